package anonymous

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/proxy"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/pass"
	"tunic/core/oblivious/wire"
)

// Tor can take many seconds to build a circuit, and tries others when one fails.
const (
	connectTimeout = 90 * time.Second
	pingTimeout    = 45 * time.Second
	callTimeout    = 3 * time.Minute
)

// circuit is a way to the relay that shares nothing with any other: it has its
// own SOCKS5 login, which Tor gives a circuit of its own, and its own connections.
// It is the only thing in this package that connects.
type circuit struct {
	*http.Transport
	url string
}

func newCircuit(socks string, relay invite.Link) (*circuit, error) {
	transport, err := wire.NewTransport(relay)
	if err != nil {
		return nil, err
	}
	dialer, err := proxy.SOCKS5("tcp", socks, &proxy.Auth{User: rand.Text(), Password: rand.Text()}, proxyDialer{})
	if err != nil {
		return nil, err
	}
	// The proxy is given the relay's name, so nothing is looked up here, and no
	// variable or loopback rule can lead round it.
	transport.Proxy = nil
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		ctx, cancel := context.WithTimeout(ctx, connectTimeout)
		defer cancel()
		conn, err := dialer.(proxy.ContextDialer).DialContext(ctx, network, address)
		if missing, ok := errors.AsType[*fault.Error](err); ok {
			return nil, missing
		} else if err != nil {
			return nil, fault.New(fault.Relay, http.StatusBadGateway, "unreachable", fmt.Sprintf(
				"the proxy at %s could not connect to the relay; Tor may still be starting, or this may not be its SOCKS5 port", socks))
		}
		return conn, nil
	}
	transport.TLSHandshakeTimeout, transport.HTTP2.PingTimeout = connectTimeout, pingTimeout
	transport.TLSClientConfig.SessionTicketsDisabled = true
	return &circuit{transport, relay.URL}, nil
}

// proxyDialer connects to the proxy itself.
type proxyDialer struct{ net.Dialer }

func (d proxyDialer) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := d.Dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, refusal(CodeNoProxy, "no proxy answers at %s, so nothing was sent; anonymous mode needs Tor running", address)
	}
	return conn, nil
}

func (d proxyDialer) Dial(network, address string) (net.Conn, error) {
	return d.DialContext(context.Background(), network, address)
}

// call makes one small request, and follows no redirect. Its errors are *fault.Error.
func (c *circuit) call(ctx context.Context, path string, header http.Header, content []byte, wantType string) ([]byte, http.Header, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	method, body := http.MethodGet, io.Reader(nil)
	if content != nil {
		method, body = http.MethodPost, bytes.NewReader(content)
	}
	request, err := http.NewRequestWithContext(ctx, method, c.url+path, body)
	if err != nil {
		return nil, nil, fault.From(err, fault.Relay)
	}
	request.Header = header
	header["User-Agent"] = nil
	header["Idempotency-Key"] = nil // unsent; it lets net/http try again on a connection that had died
	response, err := c.RoundTrip(request)
	if err != nil {
		return nil, nil, fault.From(err, fault.Relay)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || response.Header.Get("Content-Type") != wantType {
		return nil, nil, wire.ReadRefusal(response, fault.Relay)
	}
	answer, err := httpx.ReadBody(response.Body, response.ContentLength, pass.MaxCard)
	if err != nil {
		return nil, nil, fault.From(err, fault.Relay)
	}
	return answer, response.Header, nil
}

func post(token invite.Token, mediaType string) http.Header {
	return http.Header{"Authorization": {"Bearer " + token.Reveal()}, "Content-Type": {mediaType}}
}
