package markup

import (
	"slices"
	"strconv"
	"unicode/utf8"

	"tunic/core/base/jsontree"
	"tunic/core/redact"
)

// maxShifts bounds what is kept of a text that streams without end.
const maxShifts = 1 << 16

// Shifts keeps citations on their words when labels and values differ in length.
type Shifts struct {
	Bytes         bool // citations count these, and not characters
	before, after int  // the length so far
	changes       []shift
}

// shift is where a change starts and ends in the old text, and ends in the new.
type shift struct{ start, end, newEnd int }

// Add takes the next piece of the text. origin and decode are as for NewPassage.
func (s *Shifts) Add(text string, origin int, changes []redact.Change, decode func(string) string) {
	length := func(piece string) int {
		if s.Bytes {
			return len(decode(piece))
		}
		return utf8.RuneCountInString(decode(piece))
	}
	counted := 0
	for _, change := range changes {
		if change.Effect == redact.Watched || len(s.changes) == maxShifts {
			continue
		}
		same := length(text[counted : change.Start-origin])
		counted = change.End - origin
		start := s.before + same
		s.before, s.after = start+length(text[change.Start-origin:counted]), s.after+same+length(change.Text)
		s.changes = append(s.changes, shift{start, s.before, s.after})
	}
	rest := length(text[counted:])
	s.before, s.after = s.before+rest, s.after+rest
}

// Apply moves each position. One inside a change goes to its end.
func (s *Shifts) Apply(positions []jsontree.Value) {
	for _, number := range positions {
		position := number.Int()
		if passed, _ := slices.BinarySearchFunc(s.changes, position, func(c shift, position int) int { return c.start - position }); passed > 0 {
			last := s.changes[passed-1]
			number.Replace(strconv.Itoa(last.newEnd + max(position-last.end, 0)))
		}
	}
}

// Reversed returns the Shifts that lead from the new text to the old.
func (s *Shifts) Reversed() *Shifts {
	back, gained := &Shifts{Bytes: s.Bytes}, 0
	for _, c := range s.changes {
		back.changes = append(back.changes, shift{c.start + gained, c.newEnd, c.end})
		gained = c.newEnd - c.end
	}
	return back
}
