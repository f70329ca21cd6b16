package sidecar

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"time"

	"tunic/core/dialect"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/wire"
	"tunic/core/provider"
	"tunic/desktop/anonymous"
	"tunic/desktop/profile"
	"tunic/desktop/trace"
	"tunic/desktop/tunnel"
)

// Route is the way from the guard to a model. It has a tunnel or providers,
// never both, so a private request has nothing to fall back to.
type Route struct {
	Mode      trace.Mode
	Peer      string
	Providers []profile.Provider // in direct mode
	Tunnel    Prober             // nil in direct mode
	// Anonymous is set in that mode only. It gets no passes until it is Run.
	Anonymous *anonymous.Client

	next      http.RoundTripper
	closeIdle func()
	parts     []*Route
}

// Prober is a sealed way to an exit, which can be tested without a prompt.
type Prober interface {
	Probe(ctx context.Context) (tunnel.Key, error)
}

// NewRoute returns the way that a profile describes. It makes no connection.
func NewRoute(c profile.Connection, proxy profile.Proxy) (*Route, error) {
	if c.IsDirect() {
		return newDirectRoute(c, c.Direct(), proxy)
	}
	link, err := c.Link()
	if err != nil {
		return nil, err
	}
	exitKey, err := keyset.ParseExitKey(c.ExitKey)
	if err != nil {
		return nil, err
	}
	if c.IsAnonymous() {
		return newAnonymousRoute(c, link, exitKey)
	}
	transport, err := wire.NewTransport(link)
	if err != nil {
		return nil, err
	}
	t, err := tunnel.New(tunnel.Config{RelayURL: link.URL, Token: link.Token.Reveal(), ExitKey: exitKey, Transport: useProxy(transport, proxy)})
	if err != nil {
		return nil, err
	}
	return &Route{Mode: trace.Private, Peer: c.Peer(), Tunnel: t, next: t, closeIdle: transport.CloseIdleConnections}, nil
}

// CloseIdleConnections lets go of the connections that no request is using.
func (route *Route) CloseIdleConnections() {
	route.closeIdle()
	for _, part := range route.parts {
		part.closeIdle()
	}
}

// recorderKey finds a request's *trace.Recorder in its context.
type recorderKey struct{}

// RoundTrip sends a request that the guard has passed, and traces its way.
func (route *Route) RoundTrip(r *http.Request) (*http.Response, error) {
	if review, held := r.Context().Value(holdKey{}).(hold); held {
		if refusal := review(); refusal != nil {
			return nil, refusal
		}
	}
	if recorder, ok := r.Context().Value(recorderKey{}).(*trace.Recorder); ok {
		recorder.InConversation(dialect.CallOf(r.Context()).Conversation)
		recorder.Forwarded()
		if login := provider.LoginOf(r.Context()); login != nil {
			defer func() { recorder.Passed(login.Sent) }()
		}
		if route.Tunnel != nil {
			r = r.WithContext(tunnel.WithTrace(r.Context(), traceInto(recorder)))
		}
	}
	return route.next.RoundTrip(r)
}

func traceInto(recorder *trace.Recorder) *tunnel.Trace {
	var sent time.Time
	return &tunnel.Trace{
		Sealed: func(s tunnel.Sealed) {
			sent = time.Now()
			recorder.Sealed(trace.Seal{
				Suite: s.Key.Suite, KeyID: int(s.Key.ID), KeyExpiry: s.Key.Expires,
				RealBytes: s.RealBytes, ReusedBytes: s.ReusedBytes, PaddedBytes: s.PaddedBytes, WireBytes: s.WireBytes,
				Ciphertext: slices.Clone(s.Ciphertext), Headers: slices.Sorted(maps.Keys(s.Outer)),
			}, trace.Stage{Name: "fetch key", Took: s.KeyTime}, trace.Stage{Name: "seal", Took: s.SealTime})
		},
		Cell: func(c tunnel.Cell) { recorder.Cell(trace.Cell{At: c.At.Sub(sent), Size: c.Size, Real: c.Real}) },
	}
}
