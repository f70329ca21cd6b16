// Package provider makes the call to the model: it picks an account by API and
// model, holds the request to the rules for a shared account, adds the key, and
// goes on to the next account if one cannot take the request.
package provider

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpguts"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/base/lru"
	"tunic/core/base/memory"
	"tunic/core/base/sse"
	"tunic/core/dialect"
	"tunic/core/dialect/apis"
)

// Account is one provider and the key to it.
type Account struct {
	Name    string
	Kind    dialect.Kind // empty for a server that speaks them all
	BaseURL string       // ends in /v1
	Key     string
	Models  []string // * stands for any text; empty allows all
	Pool    string   // accounts with the same one share the load
	Salting Salting
	// Headers and SecretHeaders go with every call. The latter are struck from errors, as Key is.
	Headers, SecretHeaders map[string]string
	OwnLogin               bool // it is called with each request's Login, and has no Key
}

// Timeouts bound each kind of waiting. Nothing bounds a whole exchange.
type Timeouts struct{ Connect, FirstByte, Idle time.Duration }

// Defaults for zero Timeouts. A reasoning model can be silent for many minutes.
const (
	DefaultConnect   = 10 * time.Second
	DefaultFirstByte = 20 * time.Minute
	DefaultIdle      = 20 * time.Minute
)

// Options configure a Router.
type Options struct {
	Hop      fault.Hop // the part that the Router is in, for its refusals
	Accounts []Account
	// Shared is set where strangers use one account: see dialect.Rule.
	Shared          bool
	AllowRemoteURLs bool
	Timeouts        Timeouts
	Observer        Observer // may be nil
	// Via, if set, may adjust the transport, and returns what calls go through.
	Via func(*http.Transport) http.RoundTripper
}

// Router is an http.RoundTripper that ignores the authority of its requests.
type Router struct {
	options   Options
	accounts  []*account
	transport *http.Transport
	via       http.RoundTripper
	prober    prober
}

type account struct {
	Account
	base        url.URL
	health      health
	refusedSalt *lru.Cache[saltKey, bool]
	// outlivesStreams is set once its connections are known to be of use after one.
	outlivesStreams atomic.Bool
}

// New checks the accounts and returns their Router.
func New(options Options) (*Router, error) {
	if len(options.Accounts) == 0 {
		return nil, errors.New("no provider is set")
	}
	options.Timeouts = options.Timeouts.orDefaults()
	router := &Router{options: options, transport: newTransport(options.Timeouts)}
	if router.via = router.transport; options.Via != nil {
		router.via = options.Via(router.transport)
	}
	for _, given := range options.Accounts {
		checked, err := newAccount(given)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", strings.TrimSpace("provider "+given.Name), err)
		}
		if slices.ContainsFunc(router.accounts, func(a *account) bool { return a.Name == checked.Name }) {
			checked.Name = fmt.Sprintf("%s#%d", checked.Name, len(router.accounts)+1)
		}
		router.accounts = append(router.accounts, checked)
	}
	return router, nil
}

func newAccount(given Account) (*account, error) {
	base, err := url.Parse(strings.TrimRight(given.BaseURL, "/"))
	switch {
	case err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https":
		return nil, errors.New("the URL must look like https://api.example.com/v1")
	case base.User != nil || base.RawQuery != "" || base.Fragment != "":
		return nil, errors.New("the URL must hold no password, query or fragment")
	case apis.EndsInRoute(base.Path):
		return nil, errors.New("the URL must stop before the API's own route, as https://api.example.com/v1 does")
	case given.Kind != "" && apis.Named(given.Kind) == nil:
		return nil, fmt.Errorf("kind %q is not openai, anthropic or gemini", given.Kind)
	case !httpguts.ValidHeaderFieldValue(given.Key):
		return nil, errors.New("the key holds a line break or another control character")
	}
	given.Name = cmp.Or(given.Name, base.Host)
	return &account{Account: given, base: *base, refusedSalt: lru.New[saltKey, bool](64 << 10)}, nil
}

func (a *account) speaks(kind dialect.Kind) bool { return a.Kind == "" || a.Kind == kind }

// Close drops idle connections.
func (p *Router) Close() { p.transport.CloseIdleConnections() }

// RoundTrip has the request run at most once. Its errors, and those of the
// response's body, are *fault.Error.
func (p *Router) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Body != nil {
		defer r.Body.Close()
	}
	request, refusal := p.read(r)
	if refusal != nil {
		return nil, refusal
	}
	if request.API.Models != nil {
		return p.listModels(r, request)
	}
	d := delivery{Router: p, r: r, request: request, caller: callerOf(r.Context())}
	accounts, refusal := d.candidates()
	if refusal == nil {
		accounts, refusal = d.keepLoginApart(accounts)
	}
	if refusal != nil {
		return nil, refusal
	}
	if p.options.Shared {
		rules := dialect.SharedRules{AllowRemoteURLs: p.options.AllowRemoteURLs, Servers: serverFields}
		if refusal := request.API.Dialect.Share(request, rules); refusal != nil {
			return nil, refusal.At(p.options.Hop)
		}
	}
	response, err := d.deliver(accounts)
	lease := memory.From(r.Context())
	lease.Sent()
	if err == nil && response.StatusCode < http.StatusBadRequest && !sse.IsStream(response.Header) {
		response.Body = lease.Meter(response.Body, response.ContentLength)
	}
	return response, err
}

// read takes the request from the guard in front, or else parses it.
func (p *Router) read(r *http.Request) (*dialect.Request, *fault.Error) {
	if request := dialect.CallOf(r.Context()).Request; request != nil {
		return request, nil
	}
	api, refusal := apis.Route(r, p.options.Hop)
	if refusal != nil {
		return nil, refusal
	}
	request, refusal := api.ReadRequest(r, p.options.Hop, httpx.MaxForwarded)
	if refusal == nil && p.options.Shared {
		request.RemoveIdentity() // the client need not be a sidecar
		api.Dialect.Finish(request)
	}
	return request, refusal
}

func (p *Router) refuse(code, message string) *fault.Error {
	return fault.New(p.options.Hop, http.StatusBadRequest, code, message)
}
