package guard

import (
	"bytes"
	"slices"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/base/jsontree"
	"tunic/core/base/sse"
	"tunic/core/dialect"
)

// heldEvents are those from the start of a tool call until no call is open. A
// call that a client has seen begin cannot be taken back.
type heldEvents struct {
	events []sse.Event
	size   int
	calls  []*heldCall
}

type heldCall struct {
	toolCall
	open   bool
	pieces strings.Builder
	// rest is what the first piece is to become, if the arguments change.
	rest    string
	changed bool
}

func (h *heldEvents) any() bool { return len(h.events) > 0 }

func (h *heldEvents) call(id string) *heldCall {
	for _, call := range slices.Backward(h.calls) {
		if call.id == id {
			return call
		}
	}
	return nil
}

// callParts returns what the parsed event holds of calls. A bare piece of nothing
// that was opened as a call belongs to a tool that the provider runs.
func (s *eventStream) callParts() []dialect.CallPart {
	return slices.DeleteFunc(s.api.Calls.In(s.doc.Root()), func(part dialect.CallPart) bool {
		return part.Tool == "" && part.Form == dialect.Text && !part.Whole && s.held.call(part.ID) == nil
	})
}

// hold keeps the parsed event back, and lets all go once no call is open.
func (s *eventStream) hold(event sse.Event, parts []dialect.CallPart) *fault.Error {
	h := &s.held
	if !h.any() {
		frame := s.api.Stream.Idle(s.doc.Root())
		s.idle.Store(new(sse.Append(nil, frame.Name, []byte(frame.Data))))
	}
	event.Raw, event.Data, event.Name = bytes.Clone(event.Raw), bytes.Clone(event.Data), bytes.Clone(event.Name)
	h.events = append(h.events, event)
	if h.size += len(event.Raw); h.size > httpx.MaxResponse {
		return unreadable("a tool call's events are larger than 64 MiB")
	}
	unnamed := "" // a call whose arguments end here, and whose last word on its tool is still to come
	for _, part := range parts {
		if failure := h.add(part); failure != nil {
			return failure
		}
		if part.Whole && part.Tool == "" {
			unnamed = part.ID
		}
	}
	open := false
	for _, call := range h.calls {
		call.open = call.open && (call.id == unnamed || !isEnded(call.id, s.meaning.Ends))
		open = open || call.open
	}
	if open {
		return nil
	}
	return s.release()
}

func (h *heldEvents) add(part dialect.CallPart) *fault.Error {
	call := h.call(part.ID)
	if call == nil {
		if len(h.calls) == maxCalls {
			return errTooManyCalls
		}
		call = &heldCall{toolCall: callOf(part), open: true}
		h.calls = append(h.calls, call)
	}
	// Clients differ on which name counts, so a call with two has none that is trusted.
	if part.Tool != "" && part.Tool != call.tool {
		call.tool += part.Tool
	}
	if !part.Whole {
		call.pieces.WriteString(part.Arguments.Text())
	}
	return nil
}

// release finishes the held calls, and sends the held events.
func (s *eventStream) release() *fault.Error {
	h := &s.held
	defer func() {
		*h = heldEvents{}
		s.idle.Store(nil)
	}()
	for _, call := range h.calls {
		delete(s.withdrawn.Reasons, call.id) // some APIs number each event's calls afresh
		written := call.pieces.String()
		given, refusal := s.finishCall(call.toolCall, written)
		if refusal != nil {
			return refusal
		}
		call.rest, call.changed = given, given != written
	}
	// All verdicts come before any event, since one call's can change another's place.
	for _, send := range []bool{false, true} {
		for _, event := range h.events {
			if failure := s.replay(event, send); failure != nil {
				return failure
			}
		}
	}
	return nil
}

func (s *eventStream) replay(event sse.Event, send bool) *fault.Error {
	if failure := s.parse(event); failure != nil {
		return failure
	}
	for _, part := range s.callParts() {
		call := s.held.call(part.ID)
		switch {
		case part.Preview:
			return nil
		case part.Whole:
			if refusal := s.finishWhole(part, call.toolCall); refusal != nil {
				return refusal
			}
		case !send:
		case call.changed && part.Arguments.Inside() != "":
			part.Arguments.Replace(jsontree.Quote(call.rest))
			call.rest = ""
		default:
			part.Arguments.Replace(part.Arguments.Raw()) // so that no walk rewrites it
		}
		if send {
			s.streamed = part.ID
		}
	}
	if !send {
		return nil
	}
	return s.rewrite(event)
}
