package redact

import (
	"slices"
	"strings"

	"tunic/core/detect"
	"tunic/core/release"
)

// maxUnrestored bounds the labels that an Answer lists as not restored.
const maxUnrestored = 1000

// Answer rewrites the texts of one answer. It is not safe for concurrent use.
type Answer struct {
	Found      Tally
	Unrestored []string // labels that the model invented, or put where none is restored

	redactor *Redactor
	table    *Table
	grow     func(change func())
	labels   *labelFinder
	restores bool
	restored map[Label]*Entry
}

// Answer starts on the answer to a request that was labelled from table. Each
// change to the table is made within a call of grow.
func (r *Redactor) Answer(table *Table, grow func(change func())) *Answer {
	a := &Answer{Found: Tally{}, redactor: r, table: table, grow: grow, restored: map[Label]*Entry{}}
	var bare []detect.Category
	if a.restores = r.Restore && table.Len() > 0; a.restores {
		bare = table.categories()
	}
	a.labels = newLabelFinder(r.Categories, bare)
	return a
}

// Restores reports whether any value can come back.
func (a *Answer) Restores() bool { return a.restores }

// RestoresNumbers reports whether some value that can come back could be a JSON number.
func (a *Answer) RestoresNumbers() bool {
	a.table.mu.RLock()
	defer a.table.mu.RUnlock()
	return a.restores && a.table.numbers
}

// Restored returns how many different values came back, whole or in part.
func (a *Answer) Restored() int {
	values := map[string]bool{}
	for _, entry := range a.restored {
		values[entry.WholeValue()] = true
	}
	return len(values)
}

// hide returns the stand-in for a value in the answer. Labels go on from the
// request's numbering.
func (a *Answer) hide(value string, category detect.Category) string {
	a.Found.Add(category, value)
	if a.redactor.Mask {
		return detect.Mask(category, value)
	}
	var text strings.Builder
	copied := 0
	for _, part := range partsOf(category, value, "") {
		like := Entry{Label: Label{Category: category}, Value: value[part.start:part.end]}
		entry := a.table.find(like.key())
		if like.Kind = Withheld; entry == nil {
			entry = &like // it stands if the table cannot grow, and the answer then ends in an error
			a.grow(func() { entry = a.table.Assign(like) })
		}
		text.WriteString(value[copied:part.start] + entry.Label.String())
		copied = part.end
	}
	return text.String() + value[copied:]
}

// lookUp returns the entry for a label that is to come back, or nil.
func (a *Answer) lookUp(w written) *Entry {
	entry, uses := a.table.Get(w.Label)
	switch {
	case w.shape == variable:
		if uses&OwnWord == 0 {
			a.grow(func() { a.table.Note(w.Label, OwnWord) })
		}
	case entry == nil && uses == 0 && w.shape < bare:
		// It will return as history, and must not mean anything by then.
		a.grow(func() { a.table.Note(w.Label, Seen) })
		a.unrestored(w.Label)
	case entry == nil, entry.Kind == Withheld, !a.redactor.Restore && entry.Kind != Renaming:
	case restorable(w.shape, uses, entry):
		return entry
	case uses&OwnWord == 0:
		a.unrestored(w.Label)
	}
	return nil
}

func (a *Answer) unrestored(l Label) {
	if len(a.Unrestored) < maxUnrestored && !slices.Contains(a.Unrestored, l.String()) {
		a.Unrestored = append(a.Unrestored, l.String())
	}
}

// Slots returns the labels in a whole text that can come back. It is a release.Finder.
func (a *Answer) Slots(text string) (slots []release.Slot) {
	a.labels.each(text, func(w written) bool {
		if entry := a.lookUp(w); entry != nil {
			slots = append(slots, entry.slot(w))
		}
		return true
	})
	return slots
}

// Entry returns what a slot's label stands for.
func (a *Answer) Entry(slot release.Slot) *Entry { return a.table.Named(slot.Label) }

// Used counts slots whose values were put back.
func (a *Answer) Used(slots []release.Slot) {
	for _, slot := range slots {
		entry := a.Entry(slot)
		a.restored[entry.Label] = entry
	}
}

// Relabel returns text with each label that from has assigned replaced by what
// into calls the same value.
func (r *Redactor) Relabel(text string, from, into *Table) string {
	var changes []Change
	r.labels.each(text, func(w written) bool {
		if old, uses := from.Get(w.Label); old != nil && restorable(w.shape, uses, old) {
			if now := into.Assign(*old).Label; now != old.Label {
				changes = append(changes, Change{Start: w.start, End: w.end, Text: now.String()})
			}
		}
		return true
	})
	return Apply(text, changes)
}
