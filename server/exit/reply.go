package exit

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/base/pool"
	"tunic/core/base/sse"
	"tunic/core/oblivious/bhttp"
	"tunic/core/oblivious/ohttp"
	"tunic/core/oblivious/shape"
	"tunic/core/oblivious/splice"
	"tunic/core/oblivious/wire"
)

// reply writes one sealed response.
type reply struct {
	caller *wire.Caller
	sealer *ohttp.Sealer
	begun  bool
	kept   bool // the request's body was

	mu        sync.Mutex // held by a heartbeat
	heartbeat *time.Timer
}

// keepAlive sends a sealed 102 whenever the provider has been silent for a
// while. Until quiet returns, nothing else may write.
func (r *reply) keepAlive(gone func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.heartbeat = time.AfterFunc(wire.Heartbeat, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.heartbeat == nil {
			return
		}
		if r.sendChunks(r.head(http.StatusProcessing, nil), ohttp.MaxChunk, false) != nil {
			gone()
			return
		}
		r.heartbeat.Reset(wire.Heartbeat)
	})
}

func (r *reply) quiet() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.heartbeat != nil {
		r.heartbeat.Stop()
		r.heartbeat = nil
	}
}

func (r *reply) head(status int, header http.Header) []byte {
	head := make([]byte, 0, 256)
	if !r.begun {
		head = bhttp.StartResponse(head)
	}
	if r.kept && status >= http.StatusOK {
		header.Set(splice.KeptField, "?1")
	}
	return bhttp.AppendStatus(head, status, header)
}

func (r *reply) send(sealed []byte, size int64, last bool) error {
	if !r.begun {
		r.begun = true
		r.caller.Begin(size)
	}
	return r.caller.Send(sealed, last)
}

// sendChunks seals plain in chunks of one size, and writes many at a time.
func (r *reply) sendChunks(plain []byte, size int, last bool) error {
	const overhead = 64 // nonce, length and tag
	buffer := pool.Get(int64(len(plain) + (len(plain)/size+1)*overhead))
	defer buffer.Release()
	sealed := buffer.Bytes[:0]
	for chunk := range slices.Chunk(plain, size) {
		plain = plain[len(chunk):]
		end := last && len(plain) == 0
		sealed = r.sealer.AppendChunk(sealed, chunk, end)
		if len(plain) == 0 || cap(sealed)-len(sealed) < size+overhead {
			if err := r.send(sealed, -1, end); err != nil {
				return err
			}
			sealed = sealed[:0]
		}
	}
	return nil
}

// whole sends a response in one piece, padded.
func (r *reply) whole(status int, header http.Header, content []byte) error {
	r.quiet()
	header.Set("Content-Length", strconv.Itoa(len(content)))
	head := r.head(status, header)
	if len(content) > 0 {
		head = bhttp.AppendVarint(head, len(content))
	}
	// The first two zeros of the padding end the content and the trailer.
	message := r.sealer.Finish(shape.Padded(len(head)+len(content)+2), head, content)
	size := int64(message.Len())
	buffer := pool.Get(size)
	defer buffer.Release()
	for message.Len() > 0 {
		n, _ := message.Read(buffer.Bytes) // cannot fail
		if err := r.send(buffer.Bytes[:n], size, true); err != nil {
			return err
		}
	}
	return nil
}

// refuse sends f sealed. The body is for stock clients; the sidecar reads the field.
func (r *reply) refuse(f *fault.Error) *fault.Error {
	header := http.Header{"Content-Type": {"application/json"}, wire.FaultField: {wire.EncodeFault(f)}}
	if seconds := f.RetrySeconds(); seconds > 0 {
		header.Set("Retry-After", strconv.Itoa(seconds))
	}
	content, _ := json.Marshal(map[string]map[string]string{"error": {"message": f.Error(), "code": f.Code}})
	_ = r.whole(f.Status, header, content) // f is the outcome either way
	return f
}

// buffered reads all of a response and sends it.
func (r *reply) buffered(ctx context.Context, response *http.Response) *fault.Error {
	content, err := httpx.ReadBody(response.Body, response.ContentLength, httpx.MaxResponse)
	response.Body.Close()
	if err != nil {
		return r.refuse(providerFault(ctx, err))
	}
	if err := r.whole(response.StatusCode, response.Header, content); err != nil {
		return errRelayGone
	}
	return nil
}

// stream sends a response as cells.
func (r *reply) stream(ctx context.Context, response *http.Response, cells shape.Cells, compact bool, crowded func() bool) (failure *fault.Error) {
	r.quiet()
	response.Header.Del("Content-Length")
	if compact && !cells.Off {
		cells = cells.Compact()
		r.caller.ExpectSidecar()
		response.Header.Set(shape.EventsField, shape.Compact)
	}
	err := shape.Stream{
		Cells:   cells,
		Head:    r.head(response.StatusCode, response.Header),
		Events:  response.Body,
		Crowded: crowded,
		Trailer: func(err error) http.Header {
			failure = providerFault(ctx, err)
			return http.Header{wire.FaultField: {wire.EncodeFault(failure)}}
		},
		Send: func(plain []byte, last bool) error { return r.sendChunks(plain, cells.Size, last) },
	}.Run(ctx)
	if err != nil {
		return errRelayGone
	}
	return failure
}

// providerFault describes an error of the call to the provider, which is not
// to blame if the exit gave up.
func providerFault(ctx context.Context, err error) *fault.Error {
	switch {
	case ctx.Err() != nil:
		return errStopped
	case errors.Is(err, httpx.ErrTooLarge):
		return fault.New(fault.Provider, http.StatusBadGateway, "response_too_large",
			"the answer is larger than "+strconv.Itoa(httpx.MaxResponse>>20)+" MiB")
	case errors.Is(err, sse.ErrEventTooLarge):
		return fault.New(fault.Provider, http.StatusBadGateway, "event_too_large", err.Error())
	}
	return fault.From(err, fault.Provider)
}

var (
	// errStopped reaches a user only if the relay is still there to carry it.
	errStopped   = fault.New(fault.Exit, http.StatusServiceUnavailable, "stopped", "the exit stopped the request: it is shutting down, or has revoked the relay")
	errRelayGone = fault.From(context.Canceled, fault.Relay)
)
