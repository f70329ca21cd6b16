package detect

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"tunic/core/detect/internal/lexicon"
)

// casing is how a word uses capitals.
type casing uint8

const (
	noWord casing = iota
	lowerCase
	capitalised // also McKenzie and O'Brien
	allCaps
	initial    // a single capital
	identifier // camelCase, or run together with digits or underscores
)

// word is a word of a script that has spaces, with what is known of it.
type word struct {
	start, end int
	key        lexicon.Key
	kind       lexicon.Kind
	role       role
	casing     casing
	accented   bool
}

func (w word) is(k lexicon.Kind) bool { return w.kind&k != 0 }
func (w word) plays(r role) bool      { return w.role&r != 0 }
func (w word) capital() bool          { return w.casing == capitalised || w.casing == allCaps }

// word reads the word at i. If there is none, its casing is noWord.
func (s *scanner) word(i int) word {
	w := word{start: i, key: lexicon.Empty}
	capitals, letters, lastCapital := 0, 0, i
	for i-w.start < maxWord {
		c := s.at(i)
		if classes[c]&lower != 0 {
			w.key = w.key.AddASCII(c)
			i, letters = i+1, letters+1
			continue
		}
		if classes[c]&(upper|high|quote) == 0 {
			break
		}
		r, size := rune(c), 1
		if c >= utf8.RuneSelf {
			r, size = s.rune(i)
		}
		switch {
		case spacedLetter(r):
			w.accented = w.accented || size > 1
			if letters++; unicode.IsUpper(r) {
				capitals, lastCapital = capitals+1, i
			}
		case (r == '\'' || r == '’') && letters == 1 && oneOf(toLower(s.text[w.start]), "od") && s.is(i+size, letter):
		default:
			size = 0
		}
		if size == 0 {
			break
		}
		w.key = w.key.Add(r)
		i += size
	}
	w.end = i
	switch {
	case letters == 0:
		return w
	case s.is(i, wordByte) && (s.at(i) != '_' || s.is(i+1, alnum)), s.at(i-1) == 'n' && s.skipAny(i, "'t", "’t") > i:
		w.casing = identifier
	case capitals == 0:
		w.casing = lowerCase
	case letters == 1:
		w.casing = initial
	case capitals == letters:
		w.casing = allCaps
	case lastCapital == w.start, capitals == 2 && familyPrefixes[s.text[w.start:lastCapital]] && i-lastCapital > 2:
		w.casing = capitalised
	default:
		w.casing = identifier
	}
	if w.casing != identifier {
		w.kind, w.role = w.key.Kind(), roles().of(w.key)
	}
	if w.accented && w.is(lexicon.Word) { // Bašić is not "basic"
		w.kind = w.kind&^(lexicon.Word|lexicon.CommonWord) | lexicon.RareWord
	}
	return w
}

// familyPrefixes may stand before a second capital in a name.
var familyPrefixes = wordSet("Mc Mac O' O’ D' D’ De Di Du La Le Van Fitz")

// wordBefore reads the word that ends at i.
func (s *scanner) wordBefore(i int) word {
	start := i
	for start > i-maxWord {
		r, size := s.runeBefore(start)
		if !spacedLetter(r) || size == 1 && s.afterEscape(start) {
			break
		}
		start -= size
	}
	if start == i {
		return word{start: i, end: i}
	}
	return s.word(start)
}

// nextWord reads the word that follows one space at i.
func (s *scanner) nextWord(i int) word {
	size := 1
	if c := s.at(i); c == 0xc2 && s.at(i+1) == 0xa0 {
		size = 2
	} else if c != ' ' {
		return word{start: i, end: i}
	}
	return s.word(i + size)
}

// phraseKind looks up the words between start and end as one phrase, without its full stops.
func (s *scanner) phraseKind(start, end int) lexicon.Kind {
	return lexicon.KeyOf(strings.ReplaceAll(s.text[start:end], ".", "")).Kind()
}
