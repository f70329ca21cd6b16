// Package spell writes a value so that the syntax around it reads it as
// itself: shells, URLs, SQL, patches, and the languages of files.
package spell

import (
	"crypto/rand"
	"iter"
	"strconv"
	"strings"
)

// A Draft is a call on its way to being finished.
//
// Syntaxes nest: a URL in JSON in a command in a JavaScript string. So each
// label is first swapped for a marker that every syntax reads as plain
// characters. A syntax decodes its text, hands that to the syntax inside it,
// and then escapes the hole of each marker for itself. The markers survive
// decoding, so no offsets need mapping.
type Draft struct {
	Find   Finder
	Holes  []*Hole
	prefix string // of every marker; random, so that the model cannot write one
	depth  int    // of commands within commands
}

// NewDraft returns a Draft whose labels find finds.
func NewDraft(find Finder) *Draft { return &Draft{Find: find} }

// A Filler spells the holes in a text of one syntax.
type Filler func(d *Draft, text string)

// A Hole is where one label stood.
type Hole struct {
	Slot
	text     string // the value, escaped for the syntaxes seen so far
	Stop     string // the place for which it cannot be escaped
	Local    bool   // it stays on this computer, so a secret needs no leave
	matching bool   // it must equal what a file holds already
	pattern  bool   // the label's brackets were escaped, as in a regular expression
	encoded  bool   // text is percent-encoded
}

// Noncharacters, which no syntax gives a meaning.
const markerStart, markerEnd = "\ufdd0", "\ufdd1"

// Mark swaps the labels in text for markers.
func (d *Draft) Mark(text string) string {
	var out strings.Builder
	done := 0
	for _, slot := range d.Find(text) {
		out.WriteString(text[done:slot.Start])
		out.WriteString(d.Marker(slot, text[slot.Start:slot.End]))
		done = slot.End
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// Marker opens a hole for a label that was written as given.
func (d *Draft) Marker(slot Slot, written string) string {
	if d.prefix == "" {
		d.prefix = markerStart + rand.Text()[:10]
	}
	h := &Hole{Slot: slot, text: slot.meaning(), pattern: strings.HasPrefix(written, `\`)}
	if slot.Percent {
		h.text, h.encoded = PercentEncode(h.text, ""), true
	}
	d.Holes = append(d.Holes, h)
	return d.prefix + strconv.Itoa(len(d.Holes)-1) + markerEnd
}

// Span is where a marker stands in a text.
type Span struct{ start, end int }

// In yields the holes whose markers text holds.
func (d *Draft) In(text string) iter.Seq2[*Hole, Span] {
	return func(yield func(*Hole, Span) bool) {
		for at := 0; d.prefix != ""; {
			start := strings.Index(text[at:], d.prefix)
			if start < 0 {
				return
			}
			start += at
			digits, _, whole := strings.Cut(text[start+len(d.prefix):], markerEnd)
			index, err := strconv.Atoi(digits)
			if !whole || err != nil {
				return
			}
			at = start + len(d.prefix) + len(digits) + len(markerEnd)
			if !yield(d.Holes[index], Span{start, at}) {
				return
			}
		}
	}
}

func (d *Draft) Marked(text string) bool { return d.prefix != "" && strings.Contains(text, d.prefix) }

// Only returns the hole whose marker is the whole of text, or nil.
func (d *Draft) Only(text string) *Hole {
	for h, at := range d.In(text) {
		if at == (Span{0, len(text)}) {
			return h
		}
		break
	}
	return nil
}

// replace swaps each marker for what spell makes of its hole.
func (d *Draft) replace(text string, spell func(*Hole) string) string {
	var out strings.Builder
	done := 0
	for h, at := range d.In(text) {
		out.WriteString(text[done:at.start])
		out.WriteString(spell(h))
		done = at.end
	}
	return out.String() + text[done:]
}

// Fill swaps the markers for their values, or with cover a secret's for dots.
func (d *Draft) Fill(text string, cover bool) string {
	return d.replace(text, func(h *Hole) string {
		if cover && h.Secret {
			return "••" + strings.Trim(h.Label, "[]") + "••"
		}
		return h.text
	})
}

// A place is somewhere in a syntax that a value can stand.
type place struct {
	name   string // completes "in ..."
	escape escaper
	// fits reports whether a text could stand here as it is. Such a text is
	// left alone if it was read from a place like this one, which source names.
	fits   func(string) bool
	source Source
}

// put spells all the holes in text for a place.
func (d *Draft) put(text string, p place) {
	for h := range d.In(text) {
		h.put(p)
	}
}

func (h *Hole) put(p place) {
	copied := h.matching || (h.Source == p.source && h.Source != Unknown && h.Spelling == "")
	if p.fits != nil && copied && h.untouched() && p.fits(h.Value) {
		h.text = h.Value
	} else if text, ok := p.escape(h.text); ok {
		h.text = text
	} else {
		h.fail(p.name)
	}
}

// untouched reports whether no inner syntax has had to change the value.
func (h *Hole) untouched() bool { return h.text == h.Value || h.text == h.meaning() }

func (h *Hole) fail(place string) {
	if h.Stop == "" {
		h.Stop = place
	}
}

// Regexp spells the holes in a regular expression.
func (d *Draft) Regexp(text string) {
	for h := range d.In(text) {
		h.pattern = true
	}
	d.Patterns(text)
}

// Patterns spells those holes as regular expressions whose labels were written as such.
func (d *Draft) Patterns(text string) {
	for h := range d.In(text) {
		if h.pattern {
			h.pattern = false
			h.put(place{name: "a regular expression", escape: quoteRegexp})
		}
	}
}

// afterBackslash reports whether text ends in a backslash that escapes what follows.
func afterBackslash(text string) bool {
	return (len(text)-len(strings.TrimRight(text, `\`)))%2 == 1
}
