package profile

import (
	"errors"
	"net/url"
	"slices"
)

// Proxy is an HTTP or SOCKS proxy. A file may give just its URL.
type Proxy struct {
	URL    string `yaml:"url" conf:"short"`
	Except string `yaml:"except,omitempty"` // hosts that are reached without it, as in NO_PROXY
}

// MarshalYAML keeps the short form.
func (p Proxy) MarshalYAML() (any, error) {
	type fields Proxy
	if p.Except == "" {
		return p.URL, nil
	}
	return fields(p), nil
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
