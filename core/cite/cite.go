// Package cite keeps citations on their words, in texts and documents that
// redacting has changed.
package cite

import (
	"slices"

	"tunic/core/base/jsontree"
	"tunic/core/dialect"
	"tunic/core/markup"
	"tunic/core/redact"
)

// ShiftHistory undoes the shifts in an answer that returns as history. They would
// tell the provider how long the hidden values are.
func ShiftHistory(cites *dialect.Citations, turn dialect.Turn, changes markup.ByPlace) {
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

// Documents knows, by their numbers, those documents of a request that the
// provider has in another form than the tool. The zero value knows none.
type Documents struct {
	quotes *dialect.Quotes
	back   map[int]*markup.Shifts
	pages  map[int]pages
}

// Of makes the history's citations count in the documents as they are sent.
// opened is the request with the changes in it, and sent is the same with each
// file as it goes out.
func Of(opened, sent *dialect.Request, changes markup.ByPlace) (Documents, *dialect.Refusal) {
	d := Documents{quotes: opened.API.Quotes}
	if d.quotes == nil || len(changes) == 0 && opened == sent {
		return d, nil
	}
	texts := d.quotes.Documents(opened)
	if len(texts) == 0 {
		return d, nil
	}
	forth, sentTexts := map[int]*markup.Shifts{}, d.quotes.Documents(sent)
	d.back, d.pages = map[int]*markup.Shifts{}, map[int]pages{}
	for number, text := range texts {
		if text.Kind() != jsontree.String {
			if number < len(sentTexts) {
				if starts := pagesOf(sentTexts[number].Text()); starts != nil {
					d.pages[number] = starts
				}
			}
		} else if within := changes.Within(text.Start(), len(text.Raw())); slices.ContainsFunc(within, rewrites) {
			moved := new(markup.Shifts)
			moved.Add(text.Inside(), text.Start()+1, within, jsontree.Unescape)
			forth[number], d.back[number] = moved, moved.Reversed()
		}
	}
	if len(d.back)+len(d.pages) == 0 {
		return d, nil
	}
	if d.quotes.Outlive(opened) {
		return d, errStored
	}
	for _, turn := range sent.Conversation().Elements() {
		for _, quote := range d.quotes.In(turn) {
			if moved := forth[quote.Document]; moved != nil && !quote.Paged {
				moved.Apply(quote.Positions)
			} else if starts := d.pages[quote.Document]; starts != nil && quote.Paged {
				start, end := starts.find(sentTexts[quote.Document].Text(), quote)
				d.quotes.Recast(quote, start, end)
			}
		}
	}
	return d, nil
}

func rewrites(change redact.Change) bool { return change.Effect != redact.Watched }

var errStored = &dialect.Refusal{Code: "stored_citations", Message: "a document that may be cited had to be changed, and in later turns of a thread " +
	"its citations would point to the wrong place; send the whole conversation without a thread, or turn its citations off"}

// Shift makes the citations in an answer or an event count in the tool's own documents.
func (d Documents) Shift(root jsontree.Value) {
	if len(d.back)+len(d.pages) == 0 {
		return
	}
	for _, quote := range d.quotes.In(root) {
		if quote.Paged {
			continue
		}
		if moved := d.back[quote.Document]; moved != nil {
			moved.Apply(quote.Positions)
		} else if starts := d.pages[quote.Document]; starts != nil {
			first, last := quote.Range()
			d.quotes.Recast(quote, starts.at(first), starts.at(max(first, last-1))+1)
		}
	}
}
