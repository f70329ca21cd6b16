package cite

import (
	"slices"
	"strings"
	"unicode/utf8"

	"tunic/core/attach/layout"
	"tunic/core/dialect"
)

// A PDF goes out as its text, so the provider cites its characters. The tool
// sent a PDF, and expects pages.

// pages is where each page starts in a PDF's text, and then where the last ends.
type pages []offset

type offset struct{ bytes, characters int }

// pagesOf returns nil for a text that is no PDF's.
func pagesOf(text string) (starts pages) {
	var at offset
	for {
		gap := strings.Index(text[at.bytes:], layout.PageHeading(len(starts)+1))
		if gap < 0 {
			break
		}
		at = offset{at.bytes + gap, at.characters + utf8.RuneCountInString(text[at.bytes:at.bytes+gap])}
		starts = append(starts, at)
	}
	if starts == nil {
		return nil
	}
	starts[0] = offset{} // the title stands before it
	return append(starts, offset{len(text), at.characters + utf8.RuneCountInString(text[at.bytes:])})
}

// at returns the number of the page that holds a character.
func (p pages) at(character int) int {
	after, _ := slices.BinarySearchFunc(p, character+1, func(o offset, character int) int { return o.characters - character })
	return min(max(after, 1), len(p)-1)
}

// find returns the characters that a citation of pages stands for: its own words,
// or else all of the pages.
func (p pages) find(text string, quote dialect.Quote) (start, end int) {
	first, after := quote.Range()
	first = min(max(first, 1), len(p)-1)
	from, to := p[first-1], p[min(max(after-1, first), len(p)-1)]
	words := quote.Words.Text()
	at := strings.Index(text[from.bytes:to.bytes], words)
	if at < 0 || words == "" {
		return from.characters, to.characters
	}
	start = from.characters + utf8.RuneCountInString(text[from.bytes:from.bytes+at])
	return start, start + utf8.RuneCountInString(words)
}
