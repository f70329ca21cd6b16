package profile

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"slices"
	"strings"

	"tunic/core/base/fault"
	"tunic/desktop/keychain"
)

// Proxy is an HTTP or SOCKS proxy. A file may give just its URL.
type Proxy struct {
	URL    string `yaml:"url" conf:"short"`
	Except string `yaml:"except,omitempty"`         // hosts that are reached without it, as in NO_PROXY
	Entry  string `yaml:"keychain_entry,omitempty"` // holds the password for the name in the URL
}

// MarshalYAML keeps the short form.
func (p Proxy) MarshalYAML() (any, error) {
	type fields Proxy
	if p.Except == "" && p.Entry == "" {
		return p.URL, nil
	}
	return fields(p), nil
}

// SetProxy stores a proxy's URL, and its password, if any, in the keychain. An
// empty address takes the proxy away.
func (s *Store) SetProxy(ctx context.Context, address, password string) error {
	proxy := Proxy{URL: address}
	if err := proxy.check(); err != nil {
		return err
	}
	if password != "" {
		// A new name tells a running sidecar that the password has changed.
		proxy.Entry = "proxy " + strings.ToLower(rand.Text()[:10])
		if err := s.Keychain.Set(ctx, proxy.Entry, password); err != nil {
			return err
		}
	}
	var unused string
	_, err := s.Update(func(settings *Settings) error {
		if address != "" {
			proxy.Except = settings.Proxy.Except
		}
		unused, settings.Proxy = settings.Proxy.Entry, proxy
		return nil
	})
	if err != nil {
		unused = proxy.Entry
	}
	if unused == "" {
		return err
	}
	return errors.Join(err, s.forget(ctx, "the proxy", []string{unused}))
}

// OpenProxy returns a proxy with its password in its URL.
func (s *Store) OpenProxy(ctx context.Context, p Proxy) (Proxy, error) {
	if p.Entry == "" {
		return p, nil
	}
	password, err := s.Keychain.Get(ctx, p.Entry)
	if errors.Is(err, keychain.ErrNotFound) {
		err = fault.WithRemedy(errors.New("the keychain has no password for the proxy"), "Set the proxy again with `tunic proxy`.")
	}
	if err != nil {
		return p, err
	}
	address, err := url.Parse(p.URL)
	if err != nil {
		return p, p.check()
	}
	address.User = url.UserPassword(address.User.Username(), password)
	return Proxy{URL: address.String(), Except: p.Except}, nil
}

func (p Proxy) check() error {
	if p == (Proxy{}) {
		return nil
	}
	address, err := url.Parse(p.URL)
	if err != nil || address.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, address.Scheme) {
		return errors.New("it must look like http://proxy.example.org:3128 or socks5://127.0.0.1:1080")
	}
	return nil
}
