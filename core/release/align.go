package release

import (
	"strings"
	"unicode/utf8"
)

const (
	// probeLength is how much of the text after a label is looked for.
	probeLength = 24
	// maxRequoted is how many of its first bytes may have changed with the value's quoting.
	maxRequoted = 3
)

// Edit is a range of a finished text, and what the model wrote there.
type Edit struct {
	Start, End int
	Written    string
	Label      string // of the first value in the range
}

// Align returns the edits that turn the text a tool got back into what the model
// wrote, given the labels in that. A value may have been quoted in any way, so
// where it ends is a guess. A wrong one makes an edit longer, never inexact.
func Align(written, given string, slots []Slot) (edits []Edit) {
	w, g := 0, 0 // the texts agree up to here, given the edits
	label := ""  // of the first value in the open edit
	for i, slot := range slots {
		if label == "" {
			same := commonPrefix(written[w:slot.Start], given[g:])
			w, g, label = w+same, g+same, slot.Label
		}
		if i+1 == len(slots) {
			break
		}
		if skip, end, found := valueEnd(given[g:], slot.Value, written[slot.End:slots[i+1].Start]); found {
			edits = append(edits, Edit{g, g + end, written[w : slot.End+skip], label})
			w, g, label = slot.End+skip, g+end, ""
		}
	}
	rest := w
	if len(slots) > 0 {
		rest = slots[len(slots)-1].End
	}
	same := commonSuffix(written[rest:], given[min(g+1, len(given)):])
	return append(edits, Edit{g, len(given) - same, written[w : len(written)-same], label})
}

// valueEnd returns where in text, which starts with a value in some spelling, the
// model's next words go on, less skip of their bytes.
func valueEnd(text, value, next string) (skip, end int, found bool) {
	if rest, plain := strings.CutPrefix(text, value); plain && strings.HasPrefix(rest, next[:min(len(next), probeLength)]) {
		return 0, len(value), true
	}
	from := min(len(value), len(text))
	window := text[from:min(from+8*len(value)+4*probeLength, len(text))]
	for ; skip <= maxRequoted && skip < len(next); skip++ {
		at := strings.Index(window, next[skip:min(skip+probeLength, len(next))])
		if at >= 0 && utf8.RuneStart(next[skip]) {
			return skip, from + at, true
		}
	}
	return 0, 0, false
}

func commonPrefix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	for n > 0 && n < len(a) && !utf8.RuneStart(a[n]) {
		n--
	}
	return n
}

func commonSuffix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	for n > 0 && !utf8.RuneStart(a[len(a)-n]) {
		n--
	}
	return n
}
