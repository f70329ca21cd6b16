// Package nearby finds the words around a restored value, by which it is known when
// the text comes back as a summary or a note.
package nearby

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"tunic/core/base/keyed"
)

const (
	// reach is how far along its line the words around a value are looked for.
	reach = 64
	// longestWord cuts the long runs of scripts that use no spaces.
	longestWord = 12
)

// Words are the two before a value and the two after it, on its line. Numbers do
// not count, since agents put them in front of lines.
type Words struct{ farBefore, before, after, farAfter string }

// Of returns the words around a range of text.
func Of(text string, start, end int) (w Words) {
	left := text[max(start-reach, 0):start]
	left = left[strings.LastIndexByte(left, '\n')+1:]
	right, _, _ := strings.Cut(text[end:min(end+reach, len(text))], "\n")
	for word := range strings.FieldsFuncSeq(left, notLetter) {
		w.farBefore, w.before = w.before, word[max(len(word)-longestWord, 0):]
	}
	for word := range strings.FieldsFuncSeq(right, notLetter) {
		if word = word[:min(len(word), longestWord)]; w.after != "" {
			w.farAfter = word
			break
		}
		w.after = word
	}
	return w
}

func notLetter(r rune) bool { return !unicode.IsLetter(r) || r == utf8.RuneError }

// Settled reports whether a range of a text that is still growing has two words on
// one side, or can get no more.
func Settled(text string, start, end int) bool {
	w, rest := Of(text, start, end), text[end:]
	return w.farBefore != "" || w.farAfter != "" || len(rest) >= reach || strings.Contains(rest, "\n")
}

// Key names a value among these words.
func (w Words) Key(h *keyed.Hasher, value string) keyed.Digest {
	return h.Of(value, w.farBefore, w.before, w.after, w.farAfter)
}

// pairs returns each two words that stand next to the value.
func (w Words) pairs() []Words {
	pairs := make([]Words, 0, 3)
	if w.farBefore != "" {
		pairs = append(pairs, Words{farBefore: w.farBefore, before: w.before})
	}
	if w.before != "" && w.after != "" {
		pairs = append(pairs, Words{before: w.before, after: w.after})
	}
	if w.farAfter != "" {
		pairs = append(pairs, Words{after: w.after, farAfter: w.farAfter})
	}
	return pairs
}

// ToRecord returns what a restored value is known by: two words, or on a line
// that has fewer, what there is.
func (w Words) ToRecord() []Words {
	if pairs := w.pairs(); len(pairs) > 0 {
		return pairs
	}
	return []Words{w}
}

// ToLookUp returns all that ToRecord could have given for this place.
func (w Words) ToLookUp() []Words {
	all := w.pairs()
	if w.before != "" {
		all = append(all, Words{before: w.before})
	}
	if w.after != "" {
		all = append(all, Words{after: w.after})
	}
	if len(all) == 0 {
		all = append(all, w)
	}
	return all
}
