package sidecar

import (
	"errors"

	"tunic/core/base/fault"
	"tunic/core/provider"
	"tunic/desktop/profile"
	"tunic/desktop/trace"
)

func newDirectRoute(c profile.Connection, _ profile.Proxy) (*Route, error) {
	providers := c.Direct()
	var accounts []provider.Account
	for _, p := range providers {
		secrets, err := c.Secrets(p)
		if err != nil {
			return nil, err
		}
		if p.OwnLogin || len(p.Headers)+len(p.SecretHeaders) > 0 {
			return nil, errors.New("own_login and headers are not supported")
		}
		accounts = append(accounts, provider.Account{Name: p.Host(), Kind: p.API, BaseURL: p.BaseURL, Key: secrets.Key, Models: p.Models})
	}
	// The accounts are the user's own, so their stored objects are theirs to name.
	router, err := provider.New(provider.Options{Hop: fault.Sidecar, AllowRemoteURLs: true, Accounts: accounts})
	if err != nil {
		return nil, err
	}
	return &Route{Mode: trace.Direct, Kind: providers[0].API, Peer: c.Peer(), next: router, closeIdle: router.Close}, nil
}
