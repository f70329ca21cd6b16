package guard

import (
	"slices"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/conversation"
	"tunic/core/dialect"
	"tunic/core/markup"
	"tunic/core/redact"
)

// watchBatch is how much streamed text is gathered before it is reported on.
const watchBatch = 32

// reading is how one text of the answer is to be read.
type reading struct {
	dialect.Channel        // with no Name, it is not reported or recorded
	key             string // the member name that holds it
	streamed        bool
	// inCall is set for a tool's input that is not finished as a call: the
	// provider runs the tool, or Tunic does not know what does.
	inCall bool
}

// text is one text of the answer on its way to the tool.
type text struct {
	*exchange
	reading

	wire *redact.Stream
	// side looks for what is only to be reported. It runs beside wire, so that
	// waiting for a value's end never delays the tool.
	side      *redact.Stream
	unwatched []byte
	thought   thought
	shifts    *markup.Shifts // nil unless citations can point into the text

	recorder *conversation.Recorder
	// Arguments are recorded whole: as the model wrote them, and as the tool got them.
	written, given *strings.Builder
}

func (x *exchange) newText(how reading) *text {
	stream := redact.Reading{Key: how.key, Detector: x.output.Hide, Form: forms[how.Form]}
	switch {
	case how.Form == dialect.Thought:
		stream.Restores = redact.None
	case how.inCall:
		stream.Restores = redact.AllButSecrets
	case how.Spoken && x.structured:
		stream.Form = redact.JSON
	}
	t := &text{exchange: x, reading: how, wire: x.answer.Stream(stream)}
	if how.Name == "" {
		return t
	}
	if x.output.Watch != nil && how.Form != dialect.Thought {
		stream.Detector, stream.Watch = x.output.Watch, true
		t.side = x.answer.Stream(stream)
	}
	if how.Form != dialect.JSON {
		t.recorder = x.record.NewRecorder(how.Form != dialect.Thought && (how.streamed || how.Spoken))
	} else if x.record.Conversation() != "" {
		t.written, t.given = new(strings.Builder), new(strings.Builder)
	}
	return t
}

// write takes a piece and returns what the tool gets now.
func (t *text) write(piece string, last bool) (string, *fault.Error) {
	before, changes := t.wire.Write(piece, last)
	if t.Form == dialect.Thought {
		var failure *fault.Error
		if before, changes, failure = t.thought.settle(before, changes, last); failure != nil {
			return "", failure
		}
	}
	if t.shifts != nil {
		t.shifts.Add(before, 0, changes, markup.AsItIs)
	}
	after := redact.Apply(before, changes)
	refusal := t.blocked("answer", t.config.Policy.Output, changes)
	if t.Name == "" {
		return after, refusal
	}
	t.spoken += len(piece)
	if t.keep(before, after, changes); last {
		t.closeRecord()
	}
	if t.side == nil || t.output.Hide != nil {
		t.report(t.Channel, before, changes)
	}
	t.watch(piece, last)
	return after, refusal
}

// keep records a piece.
func (t *text) keep(before, after string, changes []redact.Change) {
	t.recorder.Write(before, changes)
	if t.given != nil {
		t.given.WriteString(after)
		t.written.WriteString(redact.Apply(before, slices.DeleteFunc(slices.Clone(changes), func(c redact.Change) bool { return c.Effect == redact.Restored })))
	}
	if t.streamed && t.api.Stream.PiecesReturn {
		t.record.RecordText(before, changes)
	}
}

func (t *text) closeRecord() {
	t.recorder.Close()
	if t.given != nil {
		t.record.RecordCall(t.written.String(), t.given.String(), redact.JSON, t.answer.Slots)
	}
}

// cut ends a text of which the tool gets no more, so that records and reports
// have all that it did get.
func (t *text) cut() {
	t.closeRecord()
	t.watch("", true)
}

// watch gives side a few words at a time, which costs far less than each token.
func (t *text) watch(piece string, last bool) {
	if t.side == nil {
		return
	}
	if len(t.unwatched) > 0 || !last {
		if t.unwatched = append(t.unwatched, piece...); len(t.unwatched) < watchBatch && !last {
			return
		}
		piece, t.unwatched = string(t.unwatched), t.unwatched[:0]
	}
	if before, changes := t.side.Write(piece, last); t.output.Hide == nil {
		t.report(t.Channel, before, changes)
	}
}

// report shows the Watcher a piece of the answer.
func (x *exchange) report(of dialect.Channel, before string, changes []redact.Change) {
	if x.call.Watcher == nil || before == "" || len(changes) == 0 && (of.Form == dialect.Key || of.Form == dialect.Number) {
		return
	}
	// The copy keeps a trace from pinning the whole of an event or a body.
	passage := markup.NewPassage(strings.Clone(before), 0, changes, x.config.Policy.Output, markup.AsItIs)
	passage.Where, passage.Role = of.Name, string(dialect.Assistant)
	x.call.Watcher.Answer(passage)
}
