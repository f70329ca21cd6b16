package guard

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tunic/core/base/jsontree"
	"tunic/core/dialect"
	"tunic/core/redact"
)

// maxShifts bounds what is kept of a text that streams without end.
const maxShifts = 1 << 16

// shifts keeps citations on their words when labels and values differ in length.
// It counts characters, as citations do.
type shifts struct {
	before, after int // the length so far
	changes       []shift
}

// shift is where a change starts and ends in the old text, and ends in the new.
type shift struct{ start, end, newEnd int }

// add takes the next piece of the text. origin and decode are as for newPassage.
func (s *shifts) add(text string, origin int, changes []redact.Change, decode func(string) string) {
	length := func(piece string) int { return utf8.RuneCountInString(decode(piece)) }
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

// apply moves each position. One inside a change goes to its end.
func (s *shifts) apply(positions []jsontree.Value) {
	for _, number := range positions {
		position := number.Int()
		if passed, _ := slices.BinarySearchFunc(s.changes, position, func(c shift, position int) int { return c.start - position }); passed > 0 {
			last := s.changes[passed-1]
			number.Replace(strconv.Itoa(last.newEnd + max(position-last.end, 0)))
		}
	}
}

// shiftHistory undoes the shifts in answers that return as history. They would
// tell the provider how long the hidden values are.
func shiftHistory(request *dialect.Request, changes changesByPlace) {
	if len(changes) == 0 {
		return
	}
	for turn := range request.Turns() {
		if request.API.Cites == nil || !strings.Contains(turn.Value.Raw(), `_index"`) {
			continue
		}
		turn.Walk(func(leaf *dialect.Leaf) {
			var moved shifts
			text := leaf.Value
			moved.add(text.Inside(), text.Start()+1, changes.within(text.Start(), len(text.Raw())), jsontree.Unescape)
			moved.apply(request.API.Cites.Into(leaf))
		})
	}
}
