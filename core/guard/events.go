package guard

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
	"tunic/core/base/sse"
	"tunic/core/dialect"
	"tunic/core/markup"
)

const (
	// maxChannels bounds the texts, and the choices, that a stream has open at once.
	maxChannels = 1024
	// batchSize is how much is gathered from events that have already arrived
	// before it is written.
	batchSize = 32 << 10
)

var (
	errCutShort       = fault.New(fault.Provider, http.StatusBadGateway, "stream_cut_short", "the stream ended before the answer did")
	errTooManyChoices = unreadable("the stream has too many choices")
	errTooManyTexts   = unreadable("the stream has too many texts open at once")
)

// eventStream is a streamed answer as the tool gets it. A stream that breaks
// ends in the API's error event, and never in a clean finish.
type eventStream struct {
	*exchange
	source io.Closer
	events *sse.Reader

	doc     jsontree.Doc // these three serve each event in turn
	meaning dialect.Event
	walker  dialect.Walker

	held       heldEvents
	channels   []*channel
	shifted    map[string]*markup.Shifts // by channel; a citation can come after the text's end
	streamed   string                    // the channel that had the latest piece
	unfinished map[string]bool           // by part of the answer
	addedLF    bool
	final      bool
	ended      bool
	out        []byte
	sent       int
}

type channel struct {
	*text
	// How to carry what is held, should the channel end without another piece.
	event, before, after string
}

func newEventStream(x *exchange, source io.ReadCloser) *eventStream {
	return &eventStream{exchange: x, source: source, events: sse.NewReader(source), shifted: map[string]*markup.Shifts{}, unfinished: map[string]bool{}}
}

func (s *eventStream) Close() error {
	for _, c := range s.channels {
		c.cut()
	}
	s.channels = nil
	_ = s.record.Flush(true) // what the tool had to have kept was flushed before it left
	return s.source.Close()
}

func (s *eventStream) Read(p []byte) (int, error) {
	if s.sent == len(s.out) && !s.fill() {
		return 0, io.EOF
	}
	n := copy(p, s.out[s.sent:])
	s.sent += n
	return n, nil
}

// WriteTo spares io.Copy a buffer for each stream.
func (s *eventStream) WriteTo(w io.Writer) (total int64, err error) {
	for err == nil && (s.sent < len(s.out) || s.fill()) {
		var n int
		n, err = w.Write(s.out[s.sent:])
		s.sent, total = s.sent+n, total+int64(n)
	}
	return total, err
}

// fill waits for something to send, and reports whether there is any.
func (s *eventStream) fill() bool {
	if cap(s.out) > 2*batchSize {
		s.out = nil
	}
	s.out, s.sent = s.out[:0], 0
	// What came before a held call goes out now, since the call may wait for the user.
	for !s.ended && (len(s.out) == 0 || len(s.out) < batchSize && s.events.Buffered() && !s.held.any()) {
		whole := len(s.out)
		if failure := s.next(); failure != nil {
			s.fail(failure, whole)
		}
	}
	if failure := s.vaultFailed(s.record.Flush(s.ended)); failure != nil && s.outcome.Fault == nil {
		s.fail(failure, 0)
	}
	return len(s.out) > 0
}

// fail ends the stream after some of what is waiting to be sent. What is held is
// dropped: it may be the start of a value.
func (s *eventStream) fail(failure *fault.Error, keep int) {
	s.ended, s.outcome.Fault, s.out = true, failure, s.out[:keep]
	s.idle.Store(nil)
	s.send(s.api.Stream.Fail(failure))
}

func (s *eventStream) send(frames ...dialect.Frame) {
	for _, frame := range frames {
		s.out = sse.Append(s.out, frame.Name, []byte(frame.Data))
	}
}

func (s *eventStream) next() *fault.Error {
	event, err := s.events.Next()
	s.joinLineEnd(&event)
	switch {
	case err == nil:
		return s.accept(event)
	case errors.Is(err, sse.ErrEventTooLarge):
		return unreadable(err.Error())
	case len(event.Raw) > 0:
		// Some servers leave out the blank line after their last event.
		event.Raw = append(event.Raw, "\n\n"...)
		if failure := s.accept(event); failure != nil {
			return errCutShort
		}
		return nil
	case err == io.EOF && !s.whole(): //nolint:errorlint // a wrapped EOF is a broken stream
		return errCutShort
	case err == io.EOF: //nolint:errorlint // a wrapped EOF is a broken stream
		s.ended = true
		return s.endAll()
	}
	failure := fault.From(err, fault.Provider)
	if s.final && failure.Status == fault.StatusClientGone {
		s.ended = true // tools hang up as soon as they have the last event
		return nil
	}
	return failure
}

// joinLineEnd mends a CRLF that was split between two reads, and so two events.
// Anything put between its halves would break clients that look only for LF.
func (s *eventStream) joinLineEnd(event *sse.Event) {
	if s.addedLF {
		event.Raw = bytes.TrimPrefix(event.Raw, []byte("\n"))
	}
	if s.addedLF = bytes.HasSuffix(event.Raw, []byte("\n\r")); s.addedLF {
		event.Raw = append(bytes.Clone(event.Raw), '\n')
	}
}

func (s *eventStream) whole() bool {
	for _, open := range s.unfinished {
		if open {
			return s.final
		}
	}
	return s.final || len(s.unfinished) > 0
}

// accept takes the next event from the provider.
func (s *eventStream) accept(event sse.Event) *fault.Error {
	if event.Foreign {
		if event = bareError(event.Raw); event.Data == nil {
			return unreadable("the stream holds a line that is not part of an event")
		}
	}
	event = event.Standard() // no client reads the other fields, and nothing has scanned them
	data := bytes.TrimSpace(event.Data)
	switch {
	case len(data) == 0:
		if !s.api.Stream.DataOnly {
			s.out = append(s.out, event.Raw...)
		}
		return nil
	case string(data) == s.api.Stream.EndMarker:
		s.final = true
		failure := s.endAll()
		s.out = append(s.out, event.Raw...)
		return failure
	}
	if s.api.Stream.DataOnly {
		event.Raw, event.Name = sse.Append(nil, "", data), nil
	}
	if failure := s.parse(event); failure != nil {
		return failure
	}
	if s.holdsCalls() {
		if parts := s.callParts(); len(parts) > 0 || s.held.any() {
			return s.hold(event, parts)
		}
	}
	return s.rewrite(event)
}

// bareError returns an event for an error that stands in a stream as plain JSON,
// as Gemini's can. For other text it returns the zero Event.
func bareError(raw []byte) sse.Event {
	var line bytes.Buffer
	if doc, err := jsontree.Parse(raw); err != nil || !doc.Root().Get("error").IsSet() || json.Compact(&line, raw) != nil {
		return sse.Event{}
	}
	return sse.Event{Raw: sse.Append(nil, "", line.Bytes()), Data: line.Bytes()}
}

func (s *eventStream) parse(event sse.Event) *fault.Error {
	if err := s.doc.Reset(bytes.Clone(event.Data)); err != nil {
		return unreadable("an event is not valid JSON: " + err.Error())
	}
	s.api.Stream.ReadEvent(&s.meaning, s.doc.Root())
	return nil
}

func (s *eventStream) endAll() *fault.Error {
	if failure := s.release(); failure != nil {
		return failure
	}
	return s.end([]string{""})
}

// rewrite sends the event that has just been parsed.
func (s *eventStream) rewrite(event sse.Event) *fault.Error {
	doc, meaning := &s.doc, &s.meaning
	if len(meaning.Opened) > maxChannels {
		return errTooManyChoices
	}
	for _, c := range s.channels {
		c.thought.signed = c.thought.signed || isEnded(c.Name, meaning.Signed)
	}
	if failure := s.rewriteTexts(doc, meaning, event.Name); failure != nil {
		return failure
	}
	// Held text goes out first: tools drop, or fail on, text after an end.
	if failure := s.end(meaning.Ends); failure != nil {
		return failure
	}
	for _, cited := range meaning.Cited {
		if moved := s.shifted[cited.Channel]; moved != nil {
			moved.Apply(cited.Positions)
		}
	}
	s.documents.Shift(doc.Root())
	s.usage.Add(s.api.Dialect.Usage(doc.Root()))
	data, first, keep := s.withdraw(doc.Bytes())
	switch s.send(first...); {
	case !keep:
	case doc.Changed() || len(s.withdrawn.Reasons) > 0:
		s.out = event.AppendWithData(s.out, data)
	default:
		s.out = append(s.out, event.Raw...)
	}
	return s.track(meaning)
}

func (s *eventStream) rewriteTexts(doc *jsontree.Doc, meaning *dialect.Event, name []byte) (failure *fault.Error) {
	// An item that was streamed has been reported, and its whole copy is a repeat.
	newItem := meaning.Item != "" && !strings.HasPrefix(s.streamed, meaning.Item)
	pieces := 0
	s.walker.WalkAnswer(s.api, doc.Root(), func(leaf *dialect.Leaf) {
		if s.names.Restore(leaf); failure != nil {
			return
		}
		if found, isPiece := s.api.Stream.Channel(meaning, leaf); !isPiece || leaf.Form == dialect.Key || leaf.Form == dialect.Tokens {
			failure = s.rewriteLeaf(leaf, meaning.Item, !newItem && !meaning.Failed)
		} else if pieces++; pieces > maxChannels {
			failure = errTooManyTexts // each piece costs a look at the event around it
		} else {
			failure = s.piece(found, leaf, meaning.Ends, name)
		}
	})
	return failure
}

func (s *eventStream) piece(of dialect.Channel, leaf *dialect.Leaf, ends []string, event []byte) *fault.Error {
	if passesUnchanged(of.Form) {
		return nil
	}
	at := slices.IndexFunc(s.channels, func(c *channel) bool { return c.Name == of.Name })
	if at < 0 {
		if at = len(s.channels); at == maxChannels {
			return errTooManyTexts
		}
		s.channels = append(s.channels, &channel{text: s.newText(reading{Channel: of, streamed: true, inCall: leaf.InToolCall() || of.Form == dialect.JSON})})
		if of.Spoken && s.api.Cites != nil && len(s.shifted) < maxChannels {
			s.channels[at].shifts = &markup.Shifts{Bytes: s.api.Cites.Bytes}
			s.shifted[of.Name] = s.channels[at].shifts
		}
	}
	c, before, last := s.channels[at], leaf.Value.Text(), isEnded(of.Name, ends)
	s.streamed = of.Name
	after, failure := c.write(before, last)
	if after != before {
		leaf.Value.Replace(jsontree.Quote(after))
	}
	if last {
		s.channels = slices.Delete(s.channels, at, at+1)
	} else if c.wire.Held()+c.thought.withheld.Len() > 0 {
		c.event = string(event)
		c.before, c.after = s.api.Stream.Envelope(leaf)
	}
	return failure
}

func isEnded(channel string, ends []string) bool {
	return slices.ContainsFunc(ends, func(prefix string) bool { return strings.HasPrefix(channel, prefix) })
}

// end closes channels, and sends what each still holds in an event of its own.
func (s *eventStream) end(ends []string) (failure *fault.Error) {
	s.channels = slices.DeleteFunc(s.channels, func(c *channel) bool {
		if failure != nil || !isEnded(c.Name, ends) {
			return false
		}
		var rest string
		if rest, failure = c.write("", true); rest != "" {
			s.send(dialect.Frame{Name: c.event, Data: c.before + jsontree.Quote(rest) + c.after})
		}
		return true
	})
	return failure
}

func (s *eventStream) track(meaning *dialect.Event) *fault.Error {
	s.final = s.final || meaning.Final
	for _, part := range meaning.Opened {
		if _, seen := s.unfinished[part]; !seen {
			s.unfinished[part] = true
		}
	}
	for _, part := range meaning.Finished {
		s.unfinished[part] = false
	}
	if len(s.unfinished) > maxChannels {
		return errTooManyChoices
	}
	return nil
}
