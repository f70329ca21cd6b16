// Package sse reads server-sent events, as the HTML standard defines them,
// and keeps each event's bytes so that it can be passed on unchanged.
package sse

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"net/http"
)

// ContentType is the media type of an event stream.
const ContentType = "text/event-stream"

// MaxEvent bounds one event. A Responses event can hold a whole answer with
// its images, and an echo of the request.
const MaxEvent = 32 << 20

const startingBuffer = 4 << 10

// ErrEventTooLarge reports an event past MaxEvent.
var ErrEventTooLarge = errors.New("a stream event is larger than 32 MiB")

// IsStream reports whether header declares an event stream.
func IsStream(header http.Header) bool {
	declared := header.Get("Content-Type")
	if declared == "application/json" {
		return false
	}
	mediaType, _, _ := mime.ParseMediaType(declared)
	return mediaType == ContentType
}

// Event is a run of lines up to and including a blank one. Its slices are
// valid until the next call of Next.
type Event struct {
	Raw     []byte // as received; all Raws in a row are the stream
	Name    []byte // the event field
	Data    []byte // the data fields joined by LF; nil for comments alone
	Foreign bool   // some line is neither a comment nor shaped like a field

	unknown bool // some field is not the standard's
}

// Reader splits a stream into events. Lines may end in LF, CRLF or CR.
type Reader struct {
	source  io.Reader
	err     error
	buf     []byte
	start   int  // of the current event
	scanned int  // where the search for its end goes on
	midLine bool // the current line has text
	afterCR bool // an LF here would belong to the previous line
	started bool
}

// NewReader returns a Reader of source.
func NewReader(source io.Reader) *Reader {
	return &Reader{source: source, buf: make([]byte, 0, startingBuffer)}
}

// Buffered reports whether Next can return without waiting for the source.
func (r *Reader) Buffered() bool {
	ahead := *r
	return r.err != nil || ahead.scan()
}

// Next returns the next event. At a clean end it returns io.EOF. If the stream
// ends inside an event it returns io.ErrUnexpectedEOF and those bytes.
func (r *Reader) Next() (Event, error) {
	for !r.scan() {
		rest := r.buf[r.start:]
		switch {
		case len(rest) > MaxEvent:
			return Event{}, ErrEventTooLarge
		case r.err == io.EOF && len(bytes.TrimSpace(rest)) > 0: //nolint:errorlint // a wrapped EOF is a broken stream
			return r.take(), io.ErrUnexpectedEOF
		case r.err == io.EOF && len(rest) > 0: //nolint:errorlint // a wrapped EOF is a broken stream
			return r.take(), nil
		case r.err != nil:
			return Event{}, r.err
		}
		r.fill()
	}
	return r.take(), nil
}

// scan advances to the end of the current event and reports if it got there.
func (r *Reader) scan() bool {
	for r.scanned < len(r.buf) {
		rest := r.buf[r.scanned:]
		if r.afterCR && rest[0] == '\n' {
			r.scanned++
			r.afterCR = false
			continue
		}
		text, next := lineEnd(rest)
		r.scanned += next
		r.afterCR = rest[next-1] == '\r'
		blank := text == 0 && !r.midLine
		r.midLine = text == next
		if blank {
			return true
		}
	}
	return false
}

// lineEnd returns the length of the first line without and with its ending.
func lineEnd(b []byte) (text, next int) {
	// Searching a window at a time keeps a stream with no LF linear.
	for from := 0; from < len(b); from += 512 {
		window := b[from:min(from+512, len(b))]
		lf := bytes.IndexByte(window, '\n')
		if lf >= 0 {
			window = window[:lf]
		}
		if cr := bytes.IndexByte(window, '\r'); cr >= 0 {
			text = from + cr
			if text+1 < len(b) && b[text+1] == '\n' {
				return text, text + 2
			}
			return text, text + 1
		}
		if lf >= 0 {
			return from + lf, from + lf + 1
		}
	}
	return len(b), len(b)
}

func (r *Reader) fill() {
	if pending := r.buf[r.start:]; r.start > 0 || len(r.buf) == cap(r.buf) {
		into := r.buf[:0]
		if size := max(2*len(pending), startingBuffer); size > cap(into) || 16*size < cap(into) {
			into = make([]byte, 0, size)
		}
		r.buf = append(into, pending...)
		r.scanned -= r.start
		r.start = 0
	}
	var n int
	n, r.err = r.source.Read(r.buf[len(r.buf):cap(r.buf)])
	r.buf = r.buf[:len(r.buf)+n]
}

const byteOrderMark = "\xef\xbb\xbf"

func (r *Reader) take() Event {
	event := Event{Raw: r.buf[r.start:r.scanned:r.scanned]}
	r.start = r.scanned
	rest := event.Raw
	if !r.started {
		r.started = true
		rest = bytes.TrimPrefix(rest, []byte(byteOrderMark))
	}
	for len(rest) > 0 {
		text, next := lineEnd(rest)
		switch name, value := field(rest[:text:text]); string(name) {
		case "data":
			if event.Data == nil {
				event.Data = value
			} else {
				event.Data = append(append(event.Data, '\n'), value...)
			}
		case "event":
			event.Name = value
		case "", "id", "retry":
		default:
			event.unknown = true
			event.Foreign = event.Foreign || len(name) == text || len(bytes.Trim(name, nameBytes)) > 0
		}
		rest = rest[next:]
	}
	return event
}

const nameBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."

// Standard returns the event without the fields that the standard tells clients to ignore.
func (e Event) Standard() Event {
	if !e.unknown {
		return e
	}
	rest := bytes.TrimPrefix(e.Raw, []byte(byteOrderMark))
	for e.Raw, e.unknown = nil, false; len(rest) > 0; {
		text, next := lineEnd(rest)
		switch name, _ := field(rest[:text]); string(name) {
		case "", "data", "event", "id", "retry":
			e.Raw = append(append(e.Raw, rest[:text]...), '\n')
		}
		rest = rest[next:]
	}
	return e
}

// field splits a line. The value is never nil and has no spare capacity.
func field(line []byte) (name, value []byte) {
	name, value, found := bytes.Cut(line, []byte(":"))
	if !found {
		return name, []byte{}
	}
	return name, bytes.TrimPrefix(value, []byte(" "))
}

// AppendWithData appends the event with other data in place of its own. Its
// remaining lines stay.
func (e Event) AppendWithData(dst, data []byte) []byte {
	for rest := bytes.TrimPrefix(e.Raw, []byte(byteOrderMark)); len(rest) > 0; {
		text, next := lineEnd(rest)
		if name, _ := field(rest[:text]); text > 0 && string(name) != "data" {
			dst = append(append(dst, rest[:text]...), '\n')
		}
		rest = rest[next:]
	}
	return Append(dst, "", data)
}

// Append appends an event. An empty name is left out.
func Append(dst []byte, name string, data []byte) []byte {
	if name != "" {
		dst = append(append(append(dst, "event: "...), name...), '\n')
	}
	for line := range bytes.SplitSeq(data, []byte("\n")) {
		dst = append(append(append(dst, "data: "...), line...), '\n')
	}
	return append(dst, '\n')
}
