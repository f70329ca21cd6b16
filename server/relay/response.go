package relay

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/pool"
	"tunic/core/oblivious/wire"
)

// copyResponse passes the sealed response on, and charges for it as it goes.
// It reads only as fast as the tenant does.
func (c *call) copyResponse(response *http.Response) *fault.Error {
	buffer := pool.Get(response.ContentLength)
	defer buffer.Release()
	c.record.Stream = response.ContentLength < 0
	least := len(buffer.Bytes) // a response of known length goes in few writes
	if c.record.Stream {
		least = 1
		if c.r.Header.Get(wire.KeyDigest) != "" {
			c.caller.ExpectSidecar()
		}
	}
	for began, size := time.Now(), int64(0); ; {
		n, err := readAtLeast(response.Body, buffer.Bytes, least)
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return c.exitFault(err)
		}
		if !c.begun {
			c.begun, c.record.Status = true, http.StatusOK
			c.keys.name(c.w.Header())
			c.caller.Begin(response.ContentLength)
		}
		size += int64(n)
		cost := wire.MessageTokens(size)
		if c.record.Stream {
			cost = wire.StreamTokens(size, time.Since(began))
		}
		if owed := cost - c.record.CompletionTokens; owed > 0 {
			c.ticket.Charge(owed)
			c.record.CompletionTokens = cost
		}
		if last {
			c.ticket.Done() // before the tenant can see the end and ask again
		}
		if c.caller.Send(buffer.Bytes[:n], last) != nil {
			return fault.From(context.Canceled, fault.Sidecar)
		}
		if last {
			return nil
		}
	}
}

// readAtLeast is io.ReadAtLeast, except that it returns r's own error.
func readAtLeast(r io.Reader, p []byte, least int) (n int, err error) {
	for n < least && err == nil {
		var more int
		more, err = r.Read(p[n:])
		n += more
	}
	return n, err
}
