package wire

import (
	"io"
	"net/http"
	"strconv"
	"time"

	"tunic/core/fault"
)

// minUploadRate, in bytes a second, is the pace below which a sender that has
// used up its idle time-out counts as stalled. It is half a 56k modem's.
const minUploadRate = 2 << 10

// Caller is a server's side of an exchange. It reads the sealed request and
// writes the sealed response, and gives up on a peer that stalls in either.
type Caller struct {
	hop     fault.Hop
	w       http.ResponseWriter
	control *http.ResponseController
	request *http.Request
	idle    time.Duration
	credit  time.Duration // how long the next read may wait
	read    int64
	reading watchdog
	writing watchdog
}

// Accept checks the type and declared size of a sealed request, reading none
// of it. hop is the server itself.
func Accept(hop fault.Hop, w http.ResponseWriter, r *http.Request, idle time.Duration) (*Caller, *fault.Error) {
	if ResponseType(r.Header.Get("Content-Type")) == "" {
		return nil, fault.New(hop, http.StatusUnsupportedMediaType, "not_sealed", "the request must have the type "+ChunkedRequest)
	}
	if r.ContentLength > MaxSealedRequest {
		return nil, tooLarge(hop)
	}
	c := &Caller{hop: hop, w: w, control: http.NewResponseController(w), request: r, idle: idle, credit: idle}
	past := time.Unix(1, 0)
	c.reading.interrupt = func() { _ = c.control.SetReadDeadline(past) }
	c.writing.interrupt = func() { _ = c.control.SetWriteDeadline(past) }
	return c, nil
}

func tooLarge(hop fault.Hop) *fault.Error {
	return fault.New(hop, http.StatusRequestEntityTooLarge, "request_too_large",
		"the sealed request is larger than "+strconv.Itoa(MaxSealedRequest>>20)+" MiB")
}

// Read reads the sealed request. Its errors are *fault.Error.
func (c *Caller) Read(p []byte) (int, error) {
	began := time.Now()
	c.reading.arm(c.credit)
	n, err := c.request.Body.Read(p)
	expired := c.reading.disarm()
	c.credit = min(c.credit-time.Since(began)+time.Duration(n)*time.Second/minUploadRate, c.idle)
	switch c.read += int64(n); {
	case c.read > MaxSealedRequest:
		return 0, tooLarge(c.hop)
	case expired:
		return 0, fault.New(c.hop, http.StatusRequestTimeout, "slow_sender", "the request arrived too slowly")
	case err != nil && err != io.EOF:
		return 0, fault.New(c.hop, http.StatusBadRequest, "request_cut_off", "the request was cut off")
	}
	return n, err
}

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
	c.writing.arm(c.idle)
	defer c.writing.disarm()
	if _, err := c.w.Write(sealed); err != nil || last {
		return err
	}
	return c.control.Flush()
}
