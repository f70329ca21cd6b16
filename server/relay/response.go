package relay

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"tunic/core/base/fault"
	"tunic/core/oblivious/wire"
)

// copyResponse passes the sealed response on, and charges for it as it goes.
// It reads only as fast as the tenant does.
func (x *exchange) copyResponse(response *http.Response) *fault.Error {
	buffer := wire.GetBuffer(response.ContentLength)
	defer buffer.Release()
	x.record.Stream = response.ContentLength < 0
	least := len(buffer.Bytes) // a response of known length goes in few writes
	if x.record.Stream {
		least = 1
	}
	for began, size := time.Now(), int64(0); ; {
		n, err := readAtLeast(response.Body, buffer.Bytes, least)
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return x.exitFault(err)
		}
		if !x.begun {
			x.begun, x.record.Status = true, http.StatusOK
			x.caller.Begin(response.ContentLength)
		}
		size += int64(n)
		cost := messageTokens(size)
		if x.record.Stream {
			cost = streamTokens(size, time.Since(began))
		}
		if owed := cost - x.record.CompletionTokens; owed > 0 {
			x.ticket.Charge(owed)
			x.record.CompletionTokens = cost
		}
		if last {
			x.ticket.Done() // before the tenant can see the end and ask again
		}
		if x.caller.Send(buffer.Bytes[:n], last) != nil {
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
