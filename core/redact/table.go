package redact

import (
	"maps"
	"slices"
	"strings"

	"tunic/core/detect"
)

// entry is a label and the one byte string that it stands for.
type entry struct {
	label
	text  string // the label, written out
	value string
	// spelling is how the value stood between the quotes of some JSON text, if
	// that differs from the value.
	spelling string
	// lookalike is set where value is itself label-shaped, and hides nothing.
	lookalike bool
}

// table numbers the values of one exchange by first appearance.
type table struct {
	base    int // numbers start after this
	last    map[detect.Category]int
	byValue map[string]*entry
	byLabel map[label]*entry // nil for a number that a look-alike has reserved
}

func newTable(base int) *table {
	return &table{base: base, last: map[detect.Category]int{}, byValue: map[string]*entry{}, byLabel: map[label]*entry{}}
}

// assign returns the value's entry, making one if need be.
func (t *table) assign(value string, category detect.Category) (e *entry, fresh bool) {
	if e := t.byValue[value]; e != nil {
		return e, false
	}
	l := label{category, max(t.last[category], t.base) + 1}
	for t.holds(l) {
		l.number++
	}
	// The copy keeps a remembered entry from pinning a whole request.
	e = &entry{label: l, text: l.String(), value: strings.Clone(value)}
	t.last[category], t.byValue[e.value], t.byLabel[l] = l.number, e, e
	return e, true
}

func (t *table) holds(l label) bool {
	_, held := t.byLabel[l]
	return held
}

// reserve keeps a label that is not assigned from ever being assigned.
func (t *table) reserve(l label) {
	if !t.holds(l) {
		t.byLabel[l] = nil
	}
}

// entries returns the assigned labels in a fixed order.
func (t *table) entries() []*entry {
	return slices.SortedFunc(maps.Values(t.byValue), func(a, b *entry) int { return strings.Compare(a.text, b.text) })
}

// clone shares the entries, which never change once their request is redacted.
func (t *table) clone() *table {
	return &table{t.base, maps.Clone(t.last), maps.Clone(t.byValue), maps.Clone(t.byLabel)}
}

// entryOverhead is roughly what an entry and its map slots take.
const entryOverhead = 200

func (t *table) size() int {
	size := entryOverhead * (1 + len(t.byLabel))
	for value := range t.byValue {
		size += len(value)
	}
	return size
}
