package tunnel

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/sse"
	"tunic/core/oblivious/bhttp"
	"tunic/core/oblivious/ohttp"
	"tunic/core/oblivious/shape"
	"tunic/core/oblivious/splice"
	"tunic/core/oblivious/wire"
)

// openAnswer opens a response up to its content.
func openAnswer(outer *http.Response, sender *ohttp.Sender, report func(Cell)) (*answer, error) {
	a := &answer{outer: outer, report: report, left: -1}
	var err error
	if a.opened, err = sender.OpenResponse(outer.Body, outer.ContentLength); err != nil {
		outer.Body.Close()
		return nil, a.failure(err)
	}
	if a.report != nil {
		a.opened.OnChunk = a.beginCell
	}
	if a.status, a.header, a.content, err = bhttp.ReadResponse(a.opened); err != nil {
		a.Close()
		return nil, a.failure(err)
	}
	a.source = counted{a.content, &a.cell.Real}
	if sse.IsStream(a.header) {
		a.source = a.events()
	} else if size, err := strconv.ParseUint(a.header.Get("Content-Length"), 10, 63); err == nil {
		a.left = int64(size)
	}
	a.kept = a.header.Get(splice.KeptField) != ""
	delete(a.header, shape.EventsField)
	delete(a.header, splice.KeptField)
	return a, nil
}

// events returns a stream's content as the provider sent it.
func (a *answer) events() io.Reader {
	unfilled := shape.Unfill(a.content)
	if a.header.Get(shape.EventsField) != shape.Compact {
		return counted{unfilled, &a.cell.Real}
	}
	expanded := shape.Expand(counted{unfilled, &a.cell.Real})
	expanded.Ready = func(scratch []byte) bool { return unfilled.Ready(scratch, a.opened.Buffered) }
	return expanded
}

// refusal returns the exit's refusal, if that is what the answer is, and closes it.
func (a *answer) refusal() *fault.Error {
	encoded := a.header.Get(wire.FaultField)
	if encoded == "" {
		return nil
	}
	_, _ = io.CopyN(io.Discard, a, bhttp.MaxHead) // reaching the end keeps the connection
	a.Close()
	return sealedFault(encoded)
}

func (a *answer) response() *http.Response {
	return &http.Response{
		StatusCode: a.status, Status: strconv.Itoa(a.status) + " " + http.StatusText(a.status),
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header: a.header, Body: a, ContentLength: a.left,
	}
}

// counted adds up the bytes that are read.
type counted struct {
	io.Reader
	total *int
}

func (c counted) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	*c.total += n
	return n, err
}

func sealedFault(encoded string) *fault.Error {
	f := wire.DecodeFault(encoded, fault.Exit, fault.Provider)
	f.Message = cmp.Or(f.Message, "the request failed and no cause was given")
	return f
}

// answer is the body of an opened response.
type answer struct {
	outer  *http.Response
	report func(Cell)
	status int
	header http.Header
	kept   bool // the exit keeps the request's body

	mu      sync.Mutex // Close may run beside a Read, and takes away its buffer
	opened  *ohttp.Reader
	content *bhttp.Content
	source  io.Reader
	left    int64 // of the declared length; negative if there is none
	cell    Cell
	err     error
}

func (a *answer) Read(p []byte) (int, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.err != nil {
		return 0, a.err
	}
	n, err := a.source.Read(p)
	if a.left > 0 && err == nil {
		// A caller that stops at the declared length must not miss a bad end.
		if a.left -= int64(n); a.left == 0 {
			if _, err = a.content.Next(); err != nil && !errors.Is(err, io.EOF) {
				n = 0
			}
		}
	}
	if err == nil {
		return n, nil
	}
	a.endCell()
	if a.err = io.EOF; !errors.Is(err, io.EOF) {
		a.err = a.failure(err)
	} else if failed := a.content.Trailer.Get(wire.FaultField); failed != "" {
		a.err = sealedFault(failed)
	}
	return n, a.err
}

func (a *answer) Close() error {
	err := a.outer.Body.Close()
	a.mu.Lock()
	defer a.mu.Unlock()
	a.endCell()
	a.opened.Release()
	a.err = fault.New(fault.Sidecar, fault.StatusClientGone, "cancelled", "the request was cancelled")
	return err
}

func (a *answer) beginCell(size int) {
	a.endCell()
	a.cell = Cell{At: time.Now(), Size: size}
}

func (a *answer) endCell() {
	if a.cell.Size > 0 {
		// A Read that spans two cells is counted towards the second.
		a.cell.Real = min(a.cell.Real, a.cell.Size)
		a.report(a.cell)
	}
	a.cell = Cell{}
}

// failure blames the relay for whatever does not open, and the exit for
// whatever opens and makes no sense.
func (a *answer) failure(err error) *fault.Error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	hop, code, message := fault.Exit, "bad_response", "the exit's answer is not valid Binary HTTP"
	switch {
	case errors.Is(err, shape.ErrCompact):
		message = err.Error()
	case errors.Is(err, ohttp.ErrTruncated):
		if cause := wire.ReadBreak(a.outer, fault.Relay, fault.Exit); cause != nil {
			return cause
		}
		hop, code, message = fault.Relay, "truncated", "the answer ended before its sealed end"
	case errors.Is(err, ohttp.ErrForged), errors.Is(err, ohttp.ErrChunkTooLarge):
		hop, code, message = fault.Relay, "tampered", "the answer was changed on its way from the exit"
	}
	return fault.New(hop, http.StatusBadGateway, code, message)
}
