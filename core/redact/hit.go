package redact

import (
	"cmp"
	"slices"
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/detect"
)

// Form says how a Text is to be read.
type Form uint8

// The forms.
const (
	Plain      Form = iota
	JSON            // JSON that the other side will parse, such as tool arguments
	Script          // JavaScript, in which a value can only stand in a string, and so escaped
	Number          // a JSON number
	Thought         // thinking, in which nothing is restored, so that its labels are ours
	Login           // known to be the user's name, whatever it looks like
	Repository      // known to name the user's repository
	Name            // may hold no bracket or star
	Identifier      // a Name that must come back, and so is hidden whole or not at all
)

// Text is the inside of a JSON string, or a JSON number.
type Text struct {
	Key  string // the member name that holds it, as a hint
	Raw  string // as written, with its escapes
	Form Form

	decoded string
}

// Decoded returns the text as the model reads it.
func (t *Text) Decoded() string {
	if t.decoded == "" {
		t.decoded = jsontree.Unescape(t.Raw)
	}
	return t.decoded
}

// Source is why a Hit was made. Where hits coincide, the lowest names the result.
type Source uint8

// The sources.
const (
	Detected  Source = iota
	Recurring        // found earlier, or restored in an earlier answer
	Fragment         // a piece of a secret
	Lookalike        // shaped like a label
	Observed         // to be reported only
)

// Hit is a finding as a range of a Text's raw bytes. It holds no content, so it
// can be cached.
type Hit struct {
	Start, End int32
	Source     Source
	// escapes is how often the bytes are unescaped to give what the model reads,
	// and nested how often again, where that is JSON text, to give the value.
	escapes, nested uint8
	number          bool  // a JSON number, so its label needs quotes
	written         shape // of a Lookalike
	label           int32 // its number
	Category        detect.Category
	Rule            string
}

// HitSize is what a Hit takes in a cache.
const HitSize = 56

// Read returns the value, and how it stood between the quotes of some JSON text
// if it did.
func (h Hit) Read(raw string) (value, spelling string) {
	spelling = unescape(raw[h.Start:h.End], h.escapes)
	return unescape(spelling, h.nested), spelling
}

func unescape(text string, times uint8) string {
	for range times {
		text = jsontree.Unescape(text)
	}
	return text
}

func (h Hit) shifted(by int) Hit {
	h.Start, h.End = h.Start+int32(by), h.End+int32(by)
	return h
}

func sortHits(hits []Hit) { slices.SortFunc(hits, compareHits) }

func compareHits(a, b Hit) int {
	return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End), cmp.Compare(a.Source, b.Source))
}

// Beyond leaves out the hits that only repeat what a detector found in the same
// text, which in a list of values is all of them.
func Beyond(hits, scanned []Hit) (rest []Hit) {
	if !slices.IsSortedFunc(scanned, compareHits) {
		return hits
	}
	for _, h := range hits {
		at, _ := slices.BinarySearchFunc(scanned, h.Start, func(s Hit, start int32) int { return cmp.Compare(s.Start, start) })
		if at == len(scanned) || scanned[at].Source != Detected || scanned[at].Start != h.Start || scanned[at].End != h.End || scanned[at].Category != h.Category {
			rest = append(rest, h)
		}
	}
	return rest
}

// Merge returns the hits of a text in order, with no overlap. Hits that hide are
// joined, and the others give way to them. It reorders its argument.
func Merge(hits []Hit, raw string) []Hit {
	sortHits(hits)
	if widenFragments(hits, raw) {
		sortHits(hits)
	}
	merged := hits[:0]
	for _, h := range hits {
		last := len(merged) - 1
		switch {
		case last < 0 || h.Start >= merged[last].End:
			if h.written == indexing && last >= 0 && h.Start == merged[last].End {
				h.written = exact // the identifier before it may become a label
			}
			merged = append(merged, h)
		case h.Source < Lookalike && merged[last].Source < Lookalike:
			merged[last].End = max(merged[last].End, h.End)
			if h.Category == detect.Secret && h.Source != Fragment {
				merged[last].Category = h.Category // so that it is released as one
			}
		case h.Source == Lookalike && merged[last].Source < Lookalike:
			// What was left of it could still read as a label.
			merged[last].End = max(merged[last].End, h.End)
		case h.Source < Lookalike && merged[last].Source == Lookalike:
			h.Start, h.End = merged[last].Start, max(merged[last].End, h.End)
			merged[last] = h
		case h.Source < merged[last].Source:
			merged[last] = h
		}
	}
	return merged
}

// widenFragments makes each piece of a secret take in the token around it, unless
// it lies within a value that is hidden anyway.
func widenFragments(sorted []Hit, raw string) (widened bool) {
	var covered int32
	for i := range sorted {
		h := &sorted[i]
		if h.Source == Fragment && h.End > covered {
			h.Start, h.End = tokenAround(raw, h.Start, h.End, min(covered, h.Start))
			widened = true
		}
		if h.Source < Lookalike {
			covered = max(covered, h.End)
		}
	}
	return widened
}

func tokenAround(raw string, start, end, floor int32) (int32, int32) {
	inToken := func(c byte) bool { return c > ' ' && c < 0x7f && !strings.ContainsRune("\"'`<>()[]{},;:=|\\", rune(c)) }
	first, last := start, end
	for first > floor && inToken(raw[first-1]) {
		first--
	}
	if first > 0 && first < start && raw[first-1] == '\\' { // what follows is the rest of an escape
		if first++; raw[first-1] == 'u' {
			first = min(first+4, start)
		}
	}
	for int(last) < len(raw) && inToken(raw[last]) {
		last++
	}
	for last > end && raw[last-1] == '.' {
		last--
	}
	for int(last) < len(raw) && raw[last] == '=' { // base64's padding
		last++
	}
	return first, last
}
