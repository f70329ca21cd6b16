package guard

import (
	"cmp"
	"slices"
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/dialect"
	"tunic/core/redact"
)

// newPassage applies changes to text and marks where each one lands. decode
// turns a stretch of the text into what a person reads.
func newPassage(text string, origin int, changes []redact.Change, rules Rules, decode func(string) string) Passage {
	if len(changes) == 0 {
		text = decode(text)
		return Passage{Before: text, After: text}
	}
	var before, after strings.Builder
	add := func(to *strings.Builder, piece string) Span {
		to.WriteString(piece)
		return Span{to.Len() - len(piece), to.Len()}
	}
	marks, copied := make([]Mark, len(changes)), 0
	for i, change := range changes {
		between := decode(text[copied : change.Start-origin])
		add(&before, between)
		add(&after, between)
		copied = change.End - origin
		was := decode(text[change.Start-origin : copied])
		mark, now := Mark{Label: change.Label, Category: change.Category, Rule: change.Rule}, decode(change.Text)
		switch change.Effect {
		case redact.Watched:
			mark.Action, now = Alert, was
		case redact.Restored:
			mark.Restored = true
		case redact.Renamed, redact.Reverted:
			mark.Action = Redact
		case redact.Hidden:
			mark.Action = rules.For(change.Category)
		}
		mark.Before, mark.After = add(&before, was), add(&after, now)
		marks[i] = mark
	}
	rest := decode(text[copied:])
	add(&before, rest)
	add(&after, rest)
	return Passage{Before: before.String(), After: after.String(), Marks: marks}
}

func asItIs(text string) string { return text }

// changesByPlace is a request's changes in the order of its bytes, not of reading.
type changesByPlace []redact.Change

func sortByPlace(changes []redact.Change) changesByPlace {
	slices.SortFunc(changes, func(a, b redact.Change) int { return cmp.Compare(a.Start, b.Start) })
	return changes
}

// within returns the changes that start in a range of the body.
func (changes changesByPlace) within(start, length int) []redact.Change {
	from := func(offset int) int {
		i, _ := slices.BinarySearchFunc(changes, offset, func(c redact.Change, offset int) int { return cmp.Compare(c.Start, offset) })
		return i
	}
	return changes[from(start):from(start+length)]
}

// passages pairs the request's texts with the changes made in them.
func passages(request *dialect.Request, changes changesByPlace, rules Rules, note string) []Passage {
	var all []Passage
	if note != "" {
		all = append(all, Passage{Where: "Tunic's note", Role: string(dialect.System), After: note})
	}
	number, tools := 0, dialect.ToolNames{}
	for turn := range request.Turns() {
		number++
		where, role := turn.Where(), string(turn.Role)
		turn.Walk(func(leaf *dialect.Leaf) {
			tool := tools.Of(leaf)
			text, start := leaf.Text()
			within := changes.within(start, len(text))
			if leaf.Form == dialect.Media || leaf.Form.Fixed() || len(within) == 0 && (leaf.Form == dialect.Key || leaf.Form == dialect.Identifier || leaf.Form == dialect.Number) {
				return
			}
			passage := newPassage(text, start, within, rules, jsontree.Unescape)
			passage.Where, passage.Role, passage.Turn = where+leaf.Where(), role, number
			passage.Tool, passage.Foreign = tool, leaf.IsForeign(turn)
			all = append(all, passage)
		})
	}
	return all
}
