package dialect

import "tunic/core/base/jsontree"

// Calls is how a route's answers call the client's tools. Tools that the
// provider runs itself are no calls: their input is only shown.
type Calls struct {
	// In returns what an event, or an answer that is whole, holds of calls.
	In func(root jsontree.Value) []CallPart
	// Withdraw takes calls out of an event or an answer, so that each becomes
	// text and the answer ends normally. Once a call is withdrawn it is given every
	// later event. It returns events to send first, and whether to keep this one.
	Withdraw func(root jsontree.Value, w *Withdrawn) (first []Frame, keep bool)
}

// CallPart is a tool call, or a piece of one.
type CallPart struct {
	// ID names the call across events, as a channel prefix does.
	ID string
	// Tool and Form are given where the call opens, and wherever it is whole.
	// Form is JSON, Script or Text.
	Tool string
	Form Form
	// Arguments is a string, or for JSON an object. It may be missing.
	Arguments jsontree.Value
	Whole     bool // Arguments is all of them, and no piece
	// Preview marks an event that only shows a part of arguments which come
	// whole later. It can be left out.
	Preview bool
}

// Withdrawn is what became of an answer's calls.
type Withdrawn struct {
	Reasons map[string]string // of those withdrawn, by ID
	Kept    []string          // the IDs of the others, in order
}
