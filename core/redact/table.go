package redact

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"tunic/core/detect"
	"tunic/core/release"
)

// Kind is why an Entry was made. The numbers are stored.
type Kind uint8

// The kinds.
const (
	Hiding   Kind = iota // a value of the user's
	Alias                // the same again, where its first label would read as the user's own word
	Renaming             // text of the user's that looks like an assigned label, and hides nothing
	Withheld             // a value in an answer, which never comes back
)

// Entry is a label and the one byte string that it stands for. It never changes.
type Entry struct {
	Label Label  `json:"l"`
	Value string `json:"v"`
	Kind  Kind   `json:"k,omitempty"`
	// Whole is the value of which this one was first a part, if it was, as wholeOf gives it.
	Whole string `json:"w,omitempty"`
	// Spelling is how the value stood between the quotes of some JSON text, if
	// that differs from the value.
	Spelling string         `json:"s,omitempty"`
	Source   release.Source `json:"c,omitempty"`
	Number   bool           `json:"n,omitempty"` // it was read as a JSON number
	Where    string         `json:"o,omitempty"` // for a secret, where it was found
}

// longestWhole is the longest value that each of its parts repeats.
const longestWhole = 512

// wholeOf returns a value, or the digest of a long one. A file of many lines would
// otherwise be stored once for each.
func wholeOf(value string) string {
	if len(value) <= longestWhole {
		return strings.Clone(value)
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(value)))
}

// WholeValue returns the value as it was found, or a stand-in for a long one of several parts.
func (e *Entry) WholeValue() string { return cmp.Or(e.Whole, e.Value) }

func (e *Entry) slot(w written) release.Slot {
	hides := e.Kind != Renaming
	return release.Slot{
		Start: w.start, End: w.end, Label: e.Label.String(), Value: e.Value, Spelling: e.Spelling, Source: e.Source,
		Secret: hides && e.Label.Category == detect.Secret, Percent: hides && w.percent, Number: e.Number,
	}
}

// Use is what a label's text has been seen as. The bits are stored.
type Use uint8

// The uses. A label with any is not assigned afterwards.
const (
	Seen     Use = 1 << iota // it stood in some text
	OwnWord                  // the user's or the model's own name for something, so only its exact form is restored
	Adjacent                 // it was sent right after an identifier
	Answered                 // it stood in an earlier answer
)

// Growth is what was added to a Table.
type Growth struct {
	Base    int           `json:"base,omitempty"`
	Entries []*Entry      `json:"entries,omitempty"`
	Uses    map[Label]Use `json:"uses,omitempty"`
}

// Table numbers the values of one conversation by first appearance. It only
// grows: a label is never renumbered or given to another value. It is safe for
// concurrent use, if those who add to it take turns.
type Table struct {
	mu      sync.RWMutex
	base    int // new numbers start after this
	last    map[detect.Category]int
	byValue map[valueKey]*Entry
	byLabel map[Label]*Entry
	uses    map[Label]Use
	numbers bool // some value could be a JSON number
	growth  Growth
}

// valueKey keeps a password apart from the same word as a name.
type valueKey struct {
	value  string
	kind   Kind
	secret bool
}

func (e *Entry) key() valueKey {
	return valueKey{e.Value, e.Kind, e.Label.Category == detect.Secret}
}

// NewTable returns an empty Table.
func NewTable() *Table {
	return &Table{last: map[detect.Category]int{}, byValue: map[valueKey]*Entry{}, byLabel: map[Label]*Entry{}, uses: map[Label]Use{}}
}

// Len returns the number of labels that are assigned.
func (t *Table) Len() int {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return len(t.byLabel)
}

// Get returns a label's entry, or nil, and how its text has been used.
func (t *Table) Get(l Label) (*Entry, Use) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.byLabel[l], t.uses[l]
}

func (t *Table) find(key valueKey) *Entry {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.byValue[key]
}

// HoldsWhole reports whether a value, other than a secret, has a label for all of it.
func (t *Table) HoldsWhole(value, spelling string, category detect.Category) bool {
	e := t.find(valueKey{value: value})
	return e != nil && category != detect.Secret && e.Whole == "" && e.Spelling == spelling
}

func (t *Table) categories() []detect.Category {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return slices.Collect(maps.Keys(t.last))
}

// Assign returns the entry for like's value, and makes one if there is none. Of
// like's label only the category counts.
func (t *Table) Assign(like Entry) *Entry {
	t.mu.Lock()
	defer t.mu.Unlock()
	if known := t.byValue[like.key()]; known != nil {
		return known
	}
	e := like
	e.Label.Number = max(t.last[e.Label.Category], t.base) + 1
	for t.uses[e.Label] != 0 {
		e.Label.Number++
	}
	// The copies keep an entry from pinning a whole request.
	e.Value, e.Spelling = strings.Clone(e.Value), strings.Clone(e.Spelling)
	t.add(&e)
	t.growth.Entries = append(t.growth.Entries, &e)
	return &e
}

func (t *Table) add(e *Entry) {
	t.last[e.Label.Category] = max(t.last[e.Label.Category], e.Label.Number)
	t.byValue[e.key()], t.byLabel[e.Label] = e, e
	t.numbers = t.numbers || isNumber(e.Value)
}

// Note adds to what a label's text has been seen as.
func (t *Table) Note(l Label, use Use) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.uses[l]&use == use {
		return
	}
	if t.growth.Uses == nil {
		t.growth.Uses = map[Label]Use{}
	}
	t.uses[l] |= use
	t.growth.Uses[l] = t.uses[l]
}

// Skip makes new numbers start after base, or after the first thousand beyond it
// that the table has not reached.
func (t *Table) Skip(base int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	reached := t.base
	for _, number := range t.last {
		reached = max(reached, number)
	}
	if reached >= base {
		base += reached / 1000 * 1000
	}
	t.base, t.growth.Base = base, base
}

// TakeGrowth returns what was added since the last call, other than by Grow.
func (t *Table) TakeGrowth() (growth Growth) {
	t.mu.Lock()
	defer t.mu.Unlock()
	growth, t.growth = t.growth, Growth{}
	return growth
}

// Grow adds what another copy of the table gained.
func (t *Table) Grow(growth Growth) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.base = max(t.base, growth.Base)
	for _, e := range growth.Entries {
		t.add(e)
	}
	for l, use := range growth.Uses {
		t.uses[l] |= use
	}
}

// Named returns the entry of a label as String writes it, or nil.
func (t *Table) Named(text string) *Entry {
	var l Label
	if l.UnmarshalText([]byte(text)) != nil {
		return nil
	}
	entry, _ := t.Get(l)
	return entry
}
