package dialect

import (
	"strings"

	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
)

// Stream is how a route's streamed answer is put together.
type Stream struct {
	// Read fills in the meaning of an event whose Root is set.
	Read func(*Event)
	// Channel returns the text that a leaf of the event is a piece of, if any.
	Channel func(*Event, *Leaf) (Channel, bool)
	// Address says what a member at some depth is to become in an event that
	// carries one more piece of the same channel: its JSON, or "" to leave it out.
	Address func(depth int, name string, value jsontree.Value) string
	// Fail returns the event that ends a broken stream.
	Fail func(*fault.Error) Frame
	// Idle returns an event that says nothing, given the latest one. Some clients
	// take no comment for a sign of life.
	Idle func(latest jsontree.Value) Frame

	EndMarker    string // data that is not JSON and closes the stream
	DataOnly     bool   // a comment, another field or a change of line ending would break the vendor's clients
	PiecesReturn bool   // clients may send each piece back as a turn of its own
}

// Frame is an event to be written.
type Frame struct{ Name, Data string }

// Event is what one stream event means for the texts that the stream carries.
// Each text has a channel: a name that holds across events.
type Event struct {
	Root jsontree.Value
	Type string
	// Ends has prefixes of the channels and calls that get no text after this event.
	Ends []string
	// Signed has those of Ends whose thinking gets its signature.
	Signed []string
	// Opened and Finished are parts of the answer, such as choices. A stream is
	// whole at Final, or once every part that was opened is finished.
	Opened, Finished []string
	Final            bool
	Failed           bool // the provider reports an error, which is a true end too
	// Item, if set, is the channel prefix of an item that the event gives whole.
	Item  string
	Cited []Cited
}

// Channel is a text that arrives in pieces.
type Channel struct {
	Name   string
	Form   Form
	Spoken bool // see Leaf.IsSpoken
}

// ReadEvent sets event to the meaning of an event's parsed data.
func (s *Stream) ReadEvent(event *Event, root jsontree.Value) {
	*event = Event{Root: root, Type: root.Get("type").Inside(), Opened: event.Opened[:0], Ends: event.Ends[:0]}
	s.Read(event)
	event.Failed = event.Failed || root.Get("error").IsSet() || event.Type == "error"
	if event.Final = event.Final || event.Failed; event.Final {
		event.Ends = []string{""}
	}
}

// Sign notes that the thinking under a prefix ends with its signature.
func (e *Event) Sign(prefix string) {
	e.Signed, e.Ends = append(e.Signed, prefix), append(e.Ends, prefix)
}

// Envelope returns the JSON before and after the leaf in an event that carries
// one more piece of its channel and nothing else.
func (s *Stream) Envelope(l *Leaf) (before, after string) {
	var open strings.Builder
	for depth, at := range l.path {
		if at.container.Kind() == jsontree.Array {
			open.WriteByte('[')
			after = "]" + after
			continue
		}
		open.WriteByte('{')
		after = "}" + after
		for key, value := range at.container.Members() {
			if json := s.Address(depth, key.Text(), value); json != "" && key.Text() != at.name {
				open.WriteString(key.Raw() + ":" + json + ",")
			}
		}
		open.WriteString(jsontree.Quote(at.name) + ":")
	}
	return open.String(), after
}

// Citations are how an answer points into its text by counting.
type Citations struct {
	Bytes bool // they count bytes, and not characters
	// Into returns the positions in a text that stand beside it, in an answer
	// that is whole or in the history.
	Into func(text *Leaf) []jsontree.Value
}

// Cited is positions in a channel's text that an event gives.
type Cited struct {
	Channel   string
	Positions []jsontree.Value
}

// Quotes are how an answer points into the request's documents by counting characters.
type Quotes struct {
	// Documents returns the text of each, in the API's order. It is missing for
	// one that is not plain text.
	Documents func(r *Request) []jsontree.Value
	// In returns those of an answer, an event or a turn of the model's.
	In func(root jsontree.Value) []Quote
	// Recast turns a quote of characters into one of pages, or the reverse.
	Recast func(quote Quote, start, end int)
	// Outlive reports whether later requests, which will not hold the documents, may cite them.
	Outlive func(r *Request) bool
}

// Quote is positions in one document.
type Quote struct {
	Document        int
	Positions       []jsontree.Value
	Paged           bool           // they count pages, from 1
	Citation, Words jsontree.Value // the object that holds them, and the text that it cites
}

// Range returns the first position and the last, which is just past the quote.
func (q Quote) Range() (start, end int) {
	return q.Positions[0].Int(), q.Positions[len(q.Positions)-1].Int()
}

// Numbers appends the members of object that are numbers.
func Numbers(to []jsontree.Value, object jsontree.Value, names ...string) []jsontree.Value {
	for _, name := range names {
		if value := object.Get(name); value.Kind() == jsontree.Number {
			to = append(to, value)
		}
	}
	return to
}
