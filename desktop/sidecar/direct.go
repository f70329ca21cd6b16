package sidecar

import (
	"net/http"
	"slices"

	"tunic/core/base/fault"
	"tunic/core/dialect/apis"
	"tunic/core/provider"
	"tunic/desktop/profile"
	"tunic/desktop/trace"
)

// newDirectRoute returns the way to some of c's providers.
func newDirectRoute(c profile.Connection, providers []profile.Provider, proxy profile.Proxy) (*Route, error) {
	route := &Route{Mode: trace.Direct, Peer: c.Peer(), Providers: providers}
	var accounts []provider.Account
	for _, p := range providers {
		secrets, err := c.Secrets(p)
		if err != nil {
			return nil, err
		}
		accounts = append(accounts, provider.Account{
			Name: p.Host(), Kind: p.API, BaseURL: p.BaseURL, Models: p.Models,
			Key: secrets.Key, OwnLogin: p.OwnLogin, Headers: p.Headers, SecretHeaders: secrets.Headers,
		})
	}
	// The accounts are the user's own, so their stored objects are theirs to name.
	router, err := provider.New(provider.Options{
		Hop: fault.Sidecar, AllowRemoteURLs: true, Accounts: accounts,
		Via: func(t *http.Transport) http.RoundTripper { return peerTracer{useProxy(t, proxy)} },
	})
	if err != nil {
		return nil, err
	}
	route.next, route.closeIdle = router, router.Close
	for i := 0; len(providers) > 1 && i < len(providers); i++ {
		part, err := newDirectRoute(c, providers[i:i+1], proxy)
		if err != nil {
			return nil, err
		}
		route.parts = append(route.parts, part)
	}
	return route, nil
}

// Parts returns a Route to each provider alone, so that each can be tested. A
// private route is its own one part.
func (route *Route) Parts() []*Route {
	if route.parts == nil {
		return []*Route{route}
	}
	return route.parts
}

// withLogin marks r's own login for the provider that takes it, if the route has one.
func (route *Route) withLogin(w http.ResponseWriter, r *http.Request, localKey string) *http.Request {
	takes := func(p profile.Provider) bool { return p.TakesLogin(apis.Of(r).Kind()) }
	if route == nil || !slices.ContainsFunc(route.Providers, takes) {
		return r
	}
	login := provider.NewLogin(r, func(key string) bool {
		_, ours := matchKey(key, localKey)
		return ours
	}, w.Header())
	if login == nil {
		return r
	}
	return r.WithContext(provider.WithLogin(r.Context(), login))
}

// peerTracer notes which of the providers a request went to.
type peerTracer struct{ next http.RoundTripper }

func (p peerTracer) RoundTrip(r *http.Request) (*http.Response, error) {
	if recorder, ok := r.Context().Value(recorderKey{}).(*trace.Recorder); ok {
		recorder.Called(r.URL.Host)
	}
	return p.next.RoundTrip(r)
}
