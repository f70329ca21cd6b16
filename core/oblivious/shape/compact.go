package shape

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"tunic/core/base/sse"
	"tunic/core/oblivious/delta"
)

const (
	// EventsField, inside the seal, asks for a form of events and confirms it.
	EventsField = "Tunic-Events"
	// Compact is the form in which each event is a length, in LEB128, and a
	// patch of that length on the event before.
	Compact = "compact"

	// maxEvent leaves room for the read that takes an event past sse.MaxEvent.
	maxEvent = 2*sse.MaxEvent + 1<<20
)

// ErrCompact reports compact events that cannot be read.
var ErrCompact = errors.New("the stream's compact events are malformed")

// encoder makes the events of one stream compact.
type encoder struct {
	previous, current, patch, out []byte
}

// encode returns bytes that are valid until the next call.
func (e *encoder) encode(event sse.Event) []byte {
	e.current = appendUnpadded(reuse(e.current, len(event.Raw)), event)
	e.patch = delta.Members(reuse(e.patch, len(event.Raw)), e.previous, e.current)
	e.previous, e.current = e.current, e.previous
	e.out = append(binary.AppendUvarint(reuse(e.out, len(e.patch)), uint64(len(e.patch))), e.patch...)
	return e.out
}

// reuse empties a buffer, or lets go of one that a huge event left behind.
func reuse(buffer []byte, size int) []byte {
	if cap(buffer) > max(4*size, 4<<10) {
		return nil
	}
	return buffer[:0]
}

// appendUnpadded appends an event without what providers add to hide its size,
// which cells do better: a top-level "obfuscation" member, and spaces at the end
// of its JSON.
func appendUnpadded(dst []byte, event sse.Event) []byte {
	object, isObject := bytes.CutSuffix(bytes.TrimRight(event.Data, " "), []byte("}"))
	members := bytes.TrimRight(object, " ")
	from, to := findObfuscation(members)
	if !isObject || len(members)-(to-from)+1 == len(event.Data) {
		return append(dst, event.Raw...)
	}
	start := bytes.LastIndex(event.Raw, event.Data) // data of several lines is not found
	if start < 0 || !json.Valid(event.Data) {
		return append(dst, event.Raw...)
	}
	dst = append(append(dst, event.Raw[:start]...), members[:from]...)
	dst = append(append(dst, members[to:]...), '}')
	return append(dst, event.Raw[start+len(event.Data):]...)
}

// findObfuscation returns the place of that member in an object that lacks its
// last brace, or an empty range.
func findObfuscation(members []byte) (from, to int) {
	const name = `,"obfuscation":"`
	from = bytes.Index(members, []byte(name))
	if from < 0 {
		return 0, 0
	}
	rest := members[from+len(name):]
	end := bytes.IndexAny(rest, `"\`)
	// With another brace to come, the member may belong to the model's own data.
	if end < 0 || rest[end] != '"' || bytes.IndexByte(rest[end:], '}') >= 0 {
		return 0, 0
	}
	return from, from + len(name) + end + 1
}

// Expanded is a stream of compact events, as ordinary ones.
type Expanded struct {
	// Ready, if set, reports whether the source has more at once. A reader that has
	// fallen behind then gets the events of many cells together, and catches up.
	Ready func(scratch []byte) bool

	source io.Reader
	err    error

	input          []byte
	pending        []byte // the part of input that is not decoded yet
	event, earlier []byte
	unread         []byte // of event
}

// Expand returns the events in source.
func Expand(source io.Reader) *Expanded { return &Expanded{source: source} }

// Read returns all the events that have arrived and fit, and waits only if there is none.
func (e *Expanded) Read(p []byte) (n int, err error) {
	for n < len(p) {
		switch {
		case len(e.unread) > 0:
			copied := copy(p[n:], e.unread)
			n, e.unread = n+copied, e.unread[copied:]
		case e.decode():
		case n > 0 && (e.err != nil || e.Ready == nil || !e.Ready(p[n:])):
			return n, nil
		case errors.Is(e.err, io.EOF) && len(e.pending) > 0:
			return 0, ErrCompact
		case e.err != nil:
			return 0, e.err
		default:
			e.fill()
		}
	}
	return n, nil
}

// decode reports whether a whole event was pending.
func (e *Expanded) decode() bool {
	size, prefix := binary.Uvarint(e.pending)
	if prefix == 0 || prefix > 0 && size <= maxEvent && int(size) > len(e.pending)-prefix {
		return false
	}
	var next []byte
	err := ErrCompact
	if prefix > 0 && size <= maxEvent {
		next, err = delta.Apply(reuse(e.earlier, len(e.event)), e.event, e.pending[prefix:][:size], maxEvent)
	}
	if err != nil {
		e.pending, e.err = nil, ErrCompact
		return false
	}
	e.pending = e.pending[prefix+int(size):]
	e.earlier, e.event, e.unread = e.event, next, next
	return true
}

func (e *Expanded) fill() {
	const leastRoom = 512
	if cap(e.pending)-len(e.pending) < leastRoom {
		size := 2*len(e.pending) + 2*leastRoom
		e.input = append(slices.Grow(reuse(e.input, size), size), e.pending...)
		e.pending = e.input
	}
	var n int
	n, e.err = e.source.Read(e.pending[len(e.pending):cap(e.pending)])
	e.pending = e.pending[:len(e.pending)+n]
}
