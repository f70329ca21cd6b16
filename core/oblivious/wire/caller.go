package wire

import (
	"errors"
	"io"
	"net/http"
	"os"
	"strconv"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
)

// Caller is a server's side of an exchange: it reads the sealed request and
// writes the sealed response. Package httpx cuts off a peer that stalls in either.
type Caller struct {
	hop     fault.Hop
	w       http.ResponseWriter
	request *http.Request
	read    int64
}

// Accept checks the type and declared size of a sealed request, reading none
// of it. hop is the server itself.
func Accept(hop fault.Hop, w http.ResponseWriter, r *http.Request) (*Caller, *fault.Error) {
	if ResponseType(r.Header.Get("Content-Type")) == "" {
		return nil, fault.New(hop, http.StatusUnsupportedMediaType, "not_sealed", "the request must have the type "+ChunkedRequest)
	}
	if r.ContentLength > MaxSealedRequest {
		return nil, tooLarge(hop)
	}
	return &Caller{hop: hop, w: w, request: r}, nil
}

func tooLarge(hop fault.Hop) *fault.Error {
	return fault.New(hop, http.StatusRequestEntityTooLarge, "request_too_large",
		"the sealed request is larger than "+strconv.Itoa(MaxSealedRequest>>20)+" MiB")
}

// Read reads the sealed request. Its errors are *fault.Error.
func (c *Caller) Read(p []byte) (int, error) {
	n, err := c.request.Body.Read(p)
	refusal, refused := errors.AsType[*fault.Error](err)
	switch c.read += int64(n); {
	case c.read > MaxSealedRequest:
		return 0, tooLarge(c.hop)
	case refused: // by the memory budget
		return 0, refusal
	case errors.Is(err, os.ErrDeadlineExceeded):
		return 0, fault.New(c.hop, http.StatusRequestTimeout, "slow_sender", "the request arrived too slowly")
	case err != nil && err != io.EOF:
		return 0, fault.New(c.hop, http.StatusBadRequest, "request_cut_off", "the request was cut off")
	}
	return n, err
}

// Header is the outer header of the response. It is sent with the first part.
func (c *Caller) Header() http.Header { return c.w.Header() }

// SidecarStall is how long a sidecar may take over one piece of a stream. A few
// compact bytes can keep a slow tool busy for long, and the sidecar itself cuts
// off a tool that has stopped.
const SidecarStall = 10 * time.Minute

// ExpectSidecar allows the response to stall for SidecarStall.
func (c *Caller) ExpectSidecar() { httpx.AllowWriteStall(c.w, SidecarStall) }

// Begin sets the head of the sealed response, of size bytes (negative if unknown).
func (c *Caller) Begin(size int64) {
	header := c.w.Header()
	header["Content-Type"] = []string{ResponseType(c.request.Header.Get("Content-Type"))}
	header["Cache-Control"] = noStore
	if size >= 0 {
		header["Content-Length"] = []string{strconv.FormatInt(size, 10)}
	} else {
		header["Incremental"] = Incremental
		header["X-Accel-Buffering"] = unbuffered // nginx does not know Incremental
	}
}

// Incremental is the value of the field that asks intermediaries not to buffer.
var Incremental = []string{"?1"}

var noStore, unbuffered = []string{"no-store"}, []string{"no"}

// Send writes part of the sealed response, and flushes unless it is the last.
func (c *Caller) Send(sealed []byte, last bool) error {
	if _, err := c.w.Write(sealed); err != nil || last {
		return err
	}
	return http.NewResponseController(c.w).Flush()
}
