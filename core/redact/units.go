package redact

import (
	"slices"
	"strings"

	"tunic/core/base/jsontree"
)

// Unit is one decoded text within a Text: the whole of it, or in a tool's
// arguments one key, string or number. Clients re-encode arguments, so only these
// stay the same from an answer to the next request.
type Unit struct {
	Text   string
	Number bool

	inner  string // as it stands in the arguments; empty for a whole Text
	origin int    // of inner
}

// Pair is a unit of the arguments that a tool got, and what the model wrote in its place.
type Pair struct {
	Unit
	Written string
}

// Pairs returns the units of some arguments, in an order that does not depend on
// that of their keys. Text that is not JSON is one unit.
func Pairs(given, written string) []Pair {
	doc, err := jsontree.Parse([]byte(given))
	if err != nil || doc.Root().Kind() < jsontree.Array {
		return []Pair{{Unit{Text: given}, written}}
	}
	original := doc
	if written != given {
		if original, err = jsontree.Parse([]byte(written)); err != nil {
			original = doc
		}
	}
	return appendPairs(nil, doc.Root(), original.Root())
}

func appendPairs(pairs []Pair, given, written jsontree.Value) []Pair {
	if kind := given.Kind(); kind == jsontree.String || kind == jsontree.Number {
		pair := Pair{Unit: Unit{Text: given.Text(), inner: given.Inside(), origin: given.Start() + 1}}
		if kind == jsontree.Number {
			pair.Unit = Unit{Text: given.Raw(), Number: true, inner: given.Raw(), origin: given.Start()}
		}
		if pair.Written = pair.Text; written.Kind() == jsontree.String {
			pair.Written = written.Text()
		}
		return append(pairs, pair)
	}
	children, originals := childrenOf(given), childrenOf(written)
	for i := range children {
		switch c := &children[i]; {
		case len(originals) == len(children), i < len(originals) && given.Kind() == jsontree.Array:
			c.writtenKey, c.written = originals[i].key, originals[i].value
		default:
			c.written = written.Get(c.key.Text())
		}
	}
	slices.SortStableFunc(children, func(a, b child) int { return strings.Compare(a.key.Text(), b.key.Text()) })
	for _, c := range children {
		pairs = appendPairs(appendPairs(pairs, c.key, c.writtenKey), c.value, c.written)
	}
	return pairs
}

// child is an element or a member, and its counterpart.
type child struct{ key, value, writtenKey, written jsontree.Value }

func childrenOf(container jsontree.Value) (children []child) {
	for _, element := range container.Elements() {
		children = append(children, child{value: element})
	}
	for key, value := range container.Members() {
		children = append(children, child{key: key, value: value})
	}
	return children
}

// Units returns the units of a text.
func (t *Text) Units() []Unit {
	if t.Form != JSON {
		return []Unit{{Text: t.Decoded(), Number: t.Form == Number}}
	}
	var units []Unit
	for _, pair := range Pairs(t.Decoded(), t.Decoded()) {
		units = append(units, pair.Unit)
	}
	return units
}

// Hit returns a hit for a range of a unit's Text, before Locate.
func (u Unit) Hit(start, end int) Hit {
	return Hit{Start: int32(start), End: int32(end), Source: Recurring, number: u.Number}
}

// Lift turns hits in a unit's Text into hits in the decoded text that holds it.
// They must be in order.
func (u Unit) Lift(hits []Hit) []Hit {
	if u.inner == "" {
		return hits
	}
	if !u.Number {
		hits = mapBack(hits, u.inner, false)
	}
	return appendShifted(hits[:0], hits, u.origin)
}

// Locate turns hits in the decoded text into hits in the raw one. They must be in order.
func (t *Text) Locate(hits []Hit) []Hit {
	if t.Form == Number {
		return hits
	}
	return mapBack(hits, t.Raw, false)
}

// Spell returns the raw text that puts other text in the hit's place.
func (h Hit) Spell(text string) string {
	if h.number {
		text = jsontree.Quote(text)
	}
	for range h.escapes + h.nested {
		text = jsontree.Escape(text)
	}
	return text
}
