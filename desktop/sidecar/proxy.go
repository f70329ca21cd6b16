package sidecar

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"

	"golang.org/x/net/http/httpproxy"

	"tunic/core/base/fault"
	"tunic/desktop/profile"
)

// CodeProxy is the code of a request that failed at the user's proxy.
const CodeProxy = "proxy_failed"

// proxied is a transport that names its proxy when that is what failed.
type proxied struct{ *http.Transport }

// useProxy sends t through the proxy of the settings, or else of the
// environment. Loopback is always reached without one.
func useProxy(t *http.Transport, proxy profile.Proxy) http.RoundTripper {
	config := httpproxy.FromEnvironment()
	if proxy.URL != "" {
		config = &httpproxy.Config{HTTPProxy: proxy.URL, HTTPSProxy: proxy.URL, NoProxy: proxy.Except}
	}
	choose := config.ProxyFunc()
	t.Proxy = func(r *http.Request) (*url.URL, error) { return choose(r.URL) }
	t.OnProxyConnectResponse = func(_ context.Context, address *url.URL, r *http.Request, answer *http.Response) error {
		if answer.StatusCode == http.StatusOK {
			return nil
		}
		return proxyRefused(address, r.Host, answer.StatusCode)
	}
	return proxied{t}
}

func (p proxied) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := p.Transport.RoundTrip(r)
	op, _ := errors.AsType[*net.OpError](err)
	unreachable := op != nil && (op.Op == "proxyconnect" || op.Op == "socks connect") && r.Context().Err() == nil
	if !unreachable && (err != nil || response.StatusCode != http.StatusProxyAuthRequired) {
		return response, err
	}
	address, _ := p.Proxy(r)
	switch {
	case address == nil:
		return response, err
	case unreachable:
		return nil, proxyFault("cannot connect to %s through the proxy %s", r.URL.Host, address.Host)
	}
	response.Body.Close()
	return nil, proxyRefused(address, r.URL.Host, response.StatusCode)
}

func proxyRefused(address *url.URL, target string, status int) error {
	return proxyFault("the proxy %s answered %d %s when asked for %s", address.Host, status, http.StatusText(status), target)
}

// proxyFault is given a proxy's host only, since its URL can hold a password.
func proxyFault(format string, args ...any) error {
	return fault.New(fault.Sidecar, http.StatusBadGateway, CodeProxy, fmt.Sprintf(format, args...))
}
