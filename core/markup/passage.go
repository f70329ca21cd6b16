// Package markup shows a text before and after the guard, with each change marked.
package markup

import (
	"cmp"
	"slices"
	"strings"

	"tunic/core/detect"
	"tunic/core/privacy"
	"tunic/core/redact"
)

// Passage is one text before and after the guard.
type Passage struct {
	Where         string // such as messages[2].content
	Role          string // system, user, assistant, tool, tools, or "" for other fields
	Turn          int    // rises through a conversation
	Foreign       bool   // a tool's result or a document, whatever the Role
	Tool          string // whose call or result it is part of, if any
	Before, After string
	Marks         []Mark // in order
}

// Span is a range of bytes.
type Span struct{ Start, End int }

// Mark is one finding, or one restored label, in a Passage.
type Mark struct {
	Before, After Span
	Label         string // or the mask; empty if the value stayed
	Category      detect.Category
	Rule          string
	Action        privacy.Action // empty if Restored
	Restored      bool           // Before is the label and After the value
}

// NewPassage applies changes to text and marks where each one lands. decode
// turns a stretch of the text into what a person reads.
func NewPassage(text string, origin int, changes []redact.Change, rules privacy.Rules, decode func(string) string) Passage {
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
			mark.Action, now = privacy.Alert, was
		case redact.Restored:
			mark.Restored = true
		case redact.Renamed, redact.Reverted:
			mark.Action = privacy.Redact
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

// AsItIs is the decode function for text that is not encoded.
func AsItIs(text string) string { return text }

// ByPlace is a request's changes in the order of its bytes, not of reading.
type ByPlace []redact.Change

// SortByPlace sorts changes where they are.
func SortByPlace(changes []redact.Change) ByPlace {
	slices.SortFunc(changes, func(a, b redact.Change) int { return cmp.Compare(a.Start, b.Start) })
	return changes
}

// Within returns the changes that start in a range of the body.
func (changes ByPlace) Within(start, length int) []redact.Change {
	from := func(offset int) int {
		i, _ := slices.BinarySearchFunc(changes, offset, func(c redact.Change, offset int) int { return cmp.Compare(c.Start, offset) })
		return i
	}
	return changes[from(start):from(start+length)]
}
