package relay

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"path"
	"sync/atomic"
	"time"

	"tunic/core/oblivious/wire"
)

// restAfterFailure is how long an address that failed is tried last.
const restAfterFailure = 10 * time.Second

// Failover is a transport to several addresses of one exit. A sealed request
// moves on to the next only if no connection was made, so it cannot run twice.
// Instances that share their keys take turns; else one is used until it fails.
type Failover struct {
	transport *http.Transport
	addresses []*address
	current   atomic.Int64
	shared    atomic.Bool
}

type address struct {
	url    *url.URL
	failed atomic.Pointer[time.Time]
}

func (a *address) rest() { a.failed.Store(new(time.Now())) }

func (a *address) resting() bool {
	failed := a.failed.Load()
	return failed != nil && time.Since(*failed) < restAfterFailure
}

// NewFailover returns a transport that ignores a request's own address.
func NewFailover(transport *http.Transport, urls []string) (*Failover, error) {
	f := &Failover{transport: transport}
	for _, text := range urls {
		parsed, err := url.Parse(text)
		if err != nil {
			return nil, errors.New("an address of the exit is not a URL")
		}
		parsed.Path = cmp.Or(parsed.Path, "/")
		f.addresses = append(f.addresses, &address{url: parsed})
	}
	return f, nil
}

// CloseIdleConnections lets go of the connections that no request is using.
func (f *Failover) CloseIdleConnections() { f.transport.CloseIdleConnections() }

// order returns the indices of the addresses, in the order in which to try them.
func (f *Failover) order() []int {
	start := f.current.Load()
	if f.shared.Load() {
		start = f.current.Add(1)
	}
	var ready, resting []int
	for n := range f.addresses {
		if i := (int(start) + n) % len(f.addresses); f.addresses[i].resting() {
			resting = append(resting, i)
		} else {
			ready = append(ready, i)
		}
	}
	return append(ready, resting...)
}

// RoundTrip implements http.RoundTripper.
func (f *Failover) RoundTrip(r *http.Request) (response *http.Response, err error) {
	for _, i := range f.order() {
		if response != nil {
			response.Body.Close()
		}
		to := f.addresses[i]
		if to.failed.Load() != nil {
			to.rest() // so that only one request waits to find out whether it is back
		}
		var connected bool
		response, connected, err = f.try(to, r)
		if err == nil && response.StatusCode < http.StatusInternalServerError {
			f.succeeded(i, r, response)
			return response, nil
		}
		// A tenant who leaves says nothing about the exit.
		if cause := context.Cause(r.Context()); cause == nil || errors.Is(cause, context.DeadlineExceeded) {
			to.rest()
		}
		if connected && r.Body != nil {
			return response, err
		}
		if r.Context().Err() != nil {
			break
		}
	}
	if r.Body != nil {
		r.Body.Close()
	}
	return response, err
}

func (f *Failover) succeeded(i int, r *http.Request, response *http.Response) {
	f.addresses[i].failed.Store(nil)
	if r.Method == http.MethodGet && response.StatusCode == http.StatusOK {
		f.shared.Store(wire.Offers(response.Header, wire.FeatureShared))
	}
	if !f.shared.Load() {
		f.current.Store(int64(i))
	}
}

func (f *Failover) try(to *address, r *http.Request) (*http.Response, bool, error) {
	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	attempt := r.WithContext(httptrace.WithClientTrace(r.Context(), trace))
	attempt.URL = to.url.JoinPath(path.Base(r.URL.Path))
	if r.Body != nil {
		attempt.Body = attemptBody{r.Body, &connected}
	}
	response, err := f.transport.RoundTrip(attempt)
	return response, connected.Load(), err
}

// attemptBody stays open for the next address if this one was never reached.
type attemptBody struct {
	io.ReadCloser
	connected *atomic.Bool
}

func (b attemptBody) Close() error {
	if !b.connected.Load() {
		return nil
	}
	return b.ReadCloser.Close()
}
