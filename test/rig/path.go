package rig

import (
	"net/http"
	"net/http/httputil"
	"net/url"
	"testing"
	"time"

	"tunic/core/detect"
	"tunic/core/privacy"
	"tunic/desktop/control"
	"tunic/desktop/demo"
	"tunic/desktop/profile"
	"tunic/desktop/trace"
	"tunic/server/exit"
	"tunic/server/mock"
	"tunic/test/testenv"
)

// Options adjust a Path. The zero value gives the sidecar's default policy in
// front of the mock's own models.
type Options struct {
	Script   func(mock.Request) mock.Reply
	Provider func(http.Handler) http.Handler // wraps or replaces the mock
	Policy   func(*privacy.Policy)
	Identity detect.Identity
	Demo     demo.Options // but for its provider
}

// Path is sidecar, relay, exit and provider in this process, joined by sockets.
type Path struct {
	Client
	Provider *Provider
	Sidecar  *control.Controller
}

// Start starts a Path that ends with the test. Its cells are ten times as
// frequent as usual, so that short streams end sooner.
func Start(t testing.TB, options Options) *Path {
	t.Helper()
	provider := NewProvider(options.Script)
	servers := options.Demo
	servers.WrapProvider = func(http.Handler) http.Handler {
		if options.Provider != nil {
			return options.Provider(provider)
		}
		return provider
	}
	if servers.TuneExit == nil {
		servers.TuneExit = func(c *exit.Config) { c.Cells.Interval = 5 * time.Millisecond }
	}
	sidecar := control.New(control.Options{Demo: true, Listen: "127.0.0.1:0", OpenDemo: servers.Open, Identity: &options.Identity})
	t.Cleanup(sidecar.Close)
	testenv.Must(t, sidecar.Start(t.Context()))
	if options.Policy != nil {
		testenv.Must(t, sidecar.Update(t.Context(), func(s *profile.Settings) { options.Policy(&s.Policy) }))
	}
	state := sidecar.State()
	return &Path{Client{state.Origin, state.Key}, provider, sidecar}
}

// LastTrace returns the trace of the latest request, once that has ended.
func (p *Path) LastTrace(t testing.TB) (last trace.Trace) {
	t.Helper()
	testenv.Eventually(t, "the latest trace ends", func() bool {
		if list := p.Sidecar.Traces().List(); len(list) > 0 {
			last, _ = p.Sidecar.Traces().Get(list[0].ID)
		}
		return last.ID != 0 && last.State != trace.Running
	})
	return last
}

// AsProvider returns a handler that passes requests on with the Client's key.
func (c Client) AsProvider() http.Handler {
	return &httputil.ReverseProxy{Transport: transport, Rewrite: func(r *httputil.ProxyRequest) {
		target, _ := url.Parse(c.Origin)
		r.SetURL(target)
		r.Out.Header.Del("X-Api-Key")
		r.Out.Header.Set("Authorization", "Bearer "+c.Key)
	}}
}
