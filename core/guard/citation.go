package guard

import (
	"slices"
	"strconv"
	"unicode/utf8"

	"tunic/core/base/jsontree"
	"tunic/core/dialect"
	"tunic/core/redact"
)

// maxShifts bounds what is kept of a text that streams without end.
const maxShifts = 1 << 16

// shifts keeps citations on their words when labels and values differ in length.
type shifts struct {
	bytes         bool // citations count these, and not characters
	before, after int  // the length so far
	changes       []shift
}

// shift is where a change starts and ends in the old text, and ends in the new.
type shift struct{ start, end, newEnd int }

// add takes the next piece of the text. origin and decode are as for newPassage.
func (s *shifts) add(text string, origin int, changes []redact.Change, decode func(string) string) {
	length := func(piece string) int {
		if s.bytes {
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

// shiftHistory undoes the shifts in an answer that returns as history. They would
// tell the provider how long the hidden values are.
func shiftHistory(cites *dialect.Citations, turn dialect.Turn, changes changesByPlace) {
	turn.Walk(func(leaf *dialect.Leaf) {
		text, start := leaf.Text()
		if within := changes.within(start, len(text)); len(within) > 0 {
			if positions := cites.Into(leaf); len(positions) > 0 {
				moved := shifts{bytes: cites.Bytes}
				moved.add(text, start, within, jsontree.Unescape)
				moved.apply(positions)
			}
		}
	})
}

// reversed returns the shifts that lead from the new text to the old.
func (s *shifts) reversed() *shifts {
	back, gained := &shifts{bytes: s.bytes}, 0
	for _, c := range s.changes {
		back.changes = append(back.changes, shift{c.start + gained, c.newEnd, c.end})
		gained = c.newEnd - c.end
	}
	return back
}

// documentShifts has those of the request's documents that changed, by number.
type documentShifts map[int]*shifts

func (d documentShifts) shift(quotes *dialect.Quotes, root jsontree.Value) {
	if len(d) == 0 {
		return
	}
	for _, quote := range quotes.In(root) {
		if moved := d[quote.Document]; moved != nil {
			moved.apply(quote.Positions)
		}
	}
}

// shiftQuotes makes the history's citations count in the documents as they are
// sent, and returns the shifts that do the opposite for the answer's.
func shiftQuotes(request *dialect.Request, changes changesByPlace) documentShifts {
	quotes := request.API.Quotes
	if quotes == nil || len(changes) == 0 {
		return nil
	}
	forth, back := documentShifts{}, documentShifts{}
	for number, text := range quotes.Documents(request) {
		if text.Kind() != jsontree.String {
			continue
		}
		if within := changes.within(text.Start(), len(text.Raw())); len(within) > 0 {
			moved := new(shifts)
			moved.add(text.Inside(), text.Start()+1, within, jsontree.Unescape)
			forth[number], back[number] = moved, moved.reversed()
		}
	}
	for _, turn := range request.Conversation().Elements() {
		forth.shift(quotes, turn)
	}
	return back
}
