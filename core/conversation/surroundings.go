package conversation

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"tunic/core/base/keyed"
	"tunic/core/redact"
)

const (
	// reach is how far along its line the words around a value are looked for.
	reach = 64
	// longestWord cuts the long runs of scripts that use no spaces.
	longestWord = 12
)

// neighbours are the two words before a value and the two after it, on its line.
// Numbers do not count, since agents put them in front of lines.
type neighbours struct{ farBefore, before, after, farAfter string }

func neighboursOf(text string, start, end int) (n neighbours) {
	left := text[max(start-reach, 0):start]
	left = left[strings.LastIndexByte(left, '\n')+1:]
	right, _, _ := strings.Cut(text[end:min(end+reach, len(text))], "\n")
	notLetter := func(r rune) bool { return !unicode.IsLetter(r) || r == utf8.RuneError }
	before, after := append([]string{"", ""}, strings.FieldsFunc(left, notLetter)...), append(strings.FieldsFunc(right, notLetter), "", "")
	tail := func(word string) string { return word[max(len(word)-longestWord, 0):] }
	head := func(word string) string { return word[:min(len(word), longestWord)] }
	return neighbours{tail(before[len(before)-2]), tail(before[len(before)-1]), head(after[0]), head(after[1])}
}

func (n neighbours) key(h *keyed.Hasher, value string) digest {
	return h.Of(value, n.farBefore, n.before, n.after, n.farAfter)
}

// pairs returns each two words that stand next to the value.
func (n neighbours) pairs() (pairs []neighbours) {
	if n.farBefore != "" {
		pairs = append(pairs, neighbours{farBefore: n.farBefore, before: n.before})
	}
	if n.before != "" && n.after != "" {
		pairs = append(pairs, neighbours{before: n.before, after: n.after})
	}
	if n.farAfter != "" {
		pairs = append(pairs, neighbours{after: n.after, farAfter: n.farAfter})
	}
	return pairs
}

// toRecord returns what a restored value is known by: two words, or on a line
// that has fewer, what there is.
func (n neighbours) toRecord() []neighbours {
	if pairs := n.pairs(); len(pairs) > 0 {
		return pairs
	}
	return []neighbours{n}
}

// toLookUp returns all that toRecord could have given for this place.
func (n neighbours) toLookUp() []neighbours {
	all := n.pairs()
	if n.before != "" {
		all = append(all, neighbours{before: n.before})
	}
	if n.after != "" {
		all = append(all, neighbours{after: n.after})
	}
	if len(all) == 0 {
		all = append(all, n)
	}
	return all
}

// findElsewhere returns where a text holds the values of any conversation: a
// secret anywhere, and another value among the words with which it was restored.
func (p *pass) findElsewhere(text string) ([]redact.Hit, error) {
	p.Store.mu.RLock()
	defer p.Store.mu.RUnlock()
	hits, err := p.Store.secrets.Find(text, "remembered")
	if err != nil {
		return nil, err
	}
	restored, err := p.Store.restored.Find(text, restoredRule)
	for _, hit := range restored {
		for _, n := range neighboursOf(text, int(hit.Start), int(hit.End)).toLookUp() {
			if p.Store.surroundings[n.key(p.hasher, text[hit.Start:hit.End])] {
				hits = append(hits, hit)
				break
			}
		}
	}
	return hits, err
}
