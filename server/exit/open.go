package exit

import (
	"context"
	"errors"
	"io"
	"net/http"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/oblivious/bhttp"
	"tunic/core/oblivious/ohttp"
	"tunic/core/oblivious/wire"
	"tunic/server/replay"
)

// opened is a request whose first chunk has opened, so that it can be answered
// under seal: with the provider's response to request, or with refusal.
type opened struct {
	form    ohttp.Form
	reply   *reply
	request *http.Request
	compact bool // the client reads compact events
	refusal *fault.Error
}

func (e *Exit) open(caller *wire.Caller, r *http.Request, relay string) (o opened, unsealed *fault.Error) {
	if r.Header.Get("Content-Type") == wire.WholeRequest {
		o.form = ohttp.Whole
	}
	var key loadedKey
	receiver, err := ohttp.Receive(caller, r.ContentLength, o.form, func(id byte) (_ *ohttp.PrivateKey, err error) {
		if key, err = e.keys.find(id); err != nil && !errors.Is(err, ohttp.ErrKey) {
			err = e.storeFault(err)
		}
		return key.PrivateKey, err
	})
	if errors.Is(err, ohttp.ErrKey) {
		return o, e.staleKey()
	}
	if err != nil {
		return o, unreadable(err)
	}
	defer receiver.Request.Release()
	sealer, err := receiver.Respond()
	if err != nil {
		return o, fault.New(fault.Exit, http.StatusInternalServerError, "internal", "the answer cannot be sealed")
	}
	o.reply = &reply{caller: caller, sealer: sealer}

	// The mark is claimed before the rest is read, so that a replay costs no memory.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), storeTimeout)
	defer cancel()
	switch err := e.config.Store.Claim(ctx, key.name, receiver.Mark()); {
	case errors.Is(err, replay.ErrRetired):
		return o, e.staleKey()
	case errors.Is(err, replay.ErrReplayed):
		o.refusal = fault.New(fault.Exit, http.StatusConflict, "replayed", "the exit has seen this sealed request before, and did not run it again")
	default:
		o.refusal = e.storeFault(err)
	}
	var in *inner
	if o.refusal == nil {
		in, o.refusal = readInner(receiver.Request)
	}
	if o.refusal != nil {
		// An HTTP/1.1 relay that is still sending would see a broken connection.
		_, _ = io.Copy(io.Discard, caller)
		return o, nil
	}

	ctx, cancel = context.WithTimeout(context.WithoutCancel(r.Context()), storeTimeout)
	defer cancel()
	terms := wire.ReadTerms(r.Header, wire.ChargedField)
	var receipt wire.Receipt
	receipt, o.refusal = e.applyTerms(ctx, relay, terms, in)
	if terms.Tokens > 0 {
		receipt.Write(caller.Header())
	}
	o.request, o.compact, o.reply.kept = in.request(), in.compact, receipt.Kept > 0
	return o, nil
}

// staleKey also forgets the loaded keys, which the Store may have outlived.
func (e *Exit) staleKey() *fault.Error {
	e.keys.loaded.Store(nil)
	return wire.StaleKey(fault.Exit)
}

// unreadable describes an error of ohttp, bhttp or body. None of them quotes input.
func unreadable(err error) *fault.Error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	status, code := http.StatusBadRequest, "bad_request"
	switch {
	case errors.Is(err, httpx.ErrTooLarge):
		status, code = http.StatusRequestEntityTooLarge, "request_too_large"
	case errors.Is(err, bhttp.ErrHeadTooLarge):
		status, code = http.StatusRequestHeaderFieldsTooLarge, "header_too_large"
	case errors.Is(err, ohttp.ErrForged), errors.Is(err, ohttp.ErrTruncated):
		code = "tampered"
	}
	return fault.New(fault.Exit, status, code, "cannot read the sealed request: "+err.Error())
}
