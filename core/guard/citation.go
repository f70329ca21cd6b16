package guard

import (
	"tunic/core/base/jsontree"
	"tunic/core/dialect"
	"tunic/core/markup"
)

// shiftHistory undoes the shifts in an answer that returns as history. They would
// tell the provider how long the hidden values are.
func shiftHistory(cites *dialect.Citations, turn dialect.Turn, changes markup.ByPlace) {
	turn.Walk(func(leaf *dialect.Leaf) {
		text, start := leaf.Text()
		if within := changes.Within(start, len(text)); len(within) > 0 {
			if positions := cites.Into(leaf); len(positions) > 0 {
				moved := markup.Shifts{Bytes: cites.Bytes}
				moved.Add(text, start, within, jsontree.Unescape)
				moved.Apply(positions)
			}
		}
	})
}

// documentShifts has those of the request's documents that changed, by number.
type documentShifts map[int]*markup.Shifts

func (d documentShifts) shift(quotes *dialect.Quotes, root jsontree.Value) {
	if len(d) == 0 {
		return
	}
	for _, quote := range quotes.In(root) {
		if moved := d[quote.Document]; moved != nil {
			moved.Apply(quote.Positions)
		}
	}
}

// shiftQuotes makes the history's citations count in the documents as they are
// sent, and returns the shifts that do the opposite for the answer's.
func shiftQuotes(request *dialect.Request, changes markup.ByPlace) documentShifts {
	quotes := request.API.Quotes
	if quotes == nil || len(changes) == 0 {
		return nil
	}
	forth, back := documentShifts{}, documentShifts{}
	for number, text := range quotes.Documents(request) {
		if text.Kind() != jsontree.String {
			continue
		}
		if within := changes.Within(text.Start(), len(text.Raw())); len(within) > 0 {
			moved := new(markup.Shifts)
			moved.Add(text.Inside(), text.Start()+1, within, jsontree.Unescape)
			forth[number], back[number] = moved, moved.Reversed()
		}
	}
	for _, turn := range request.Conversation().Elements() {
		forth.shift(quotes, turn)
	}
	return back
}
