package wire

import (
	"crypto/tls"
	"net/http"
	"strings"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/oblivious/invite"
)

const (
	connectTimeout = 10 * time.Second
	// A quiet HTTP/2 connection is pinged well inside a proxy's usual minute of
	// patience, and dropped if the peer has vanished.
	pingAfter   = 15 * time.Second
	pingTimeout = 10 * time.Second
	// idleTimeout is below the servers' own, so that the client closes first.
	idleTimeout = 90 * time.Second
	// streamWindow is the most that is buffered for one slow reader. A server's
	// 4,000 streams together stay inside the connection's 1 GiB window, so slow
	// readers cannot stall the others.
	streamWindow = 256 << 10
	// maxIdle is how many HTTP/1.1 connections are kept for reuse.
	maxIdle = 256
	// maxResponseHeader bounds the header of a Tunic server's answer.
	maxResponseHeader = 64 << 10
)

// TLSConfig returns the settings that accept only the link's server. A wrong pin
// fails the handshake with a *fault.Error.
func TLSConfig(l invite.Link) *tls.Config {
	if l.Pin == "" {
		return &tls.Config{MinVersion: tls.VersionTLS12}
	}
	hop := fault.Relay
	if l.Kind == invite.ToExit {
		hop = fault.Exit
	}
	return &tls.Config{
		MinVersion: tls.VersionTLS13,
		// The pin takes the place of authorities, names and dates.
		InsecureSkipVerify: true,
		VerifyConnection: func(state tls.ConnectionState) error {
			if invite.PinOf(state.PeerCertificates[0]) != l.Pin {
				return fault.New(hop, http.StatusBadGateway, "wrong_certificate",
					"the "+string(hop)+"'s certificate is not the one that its link names; ask its operator for a new link")
			}
			return nil
		},
	}
}

// NewTransport returns a client for the link's server: HTTP/2 with pings over TLS,
// or HTTP/1.1 on loopback. It adds no credential, and sets no deadline on the
// answer. HTTPS_PROXY is obeyed.
func NewTransport(l invite.Link) (*http.Transport, error) {
	if err := l.CheckAddress(); err != nil {
		return nil, err
	}
	transport := &http.Transport{
		DialContext:            httpx.Dialer(connectTimeout),
		TLSClientConfig:        TLSConfig(l),
		TLSHandshakeTimeout:    connectTimeout,
		ForceAttemptHTTP2:      true,
		HTTP2:                  HTTP2Config(),
		DisableCompression:     true,
		IdleConnTimeout:        idleTimeout,
		MaxIdleConnsPerHost:    maxIdle,
		MaxResponseHeaderBytes: maxResponseHeader,
		// A padded request or answer of the smallest size fits one system call.
		ReadBufferSize:  8 << 10,
		WriteBufferSize: 8 << 10,
	}
	if strings.HasPrefix(l.URL, "https://") {
		transport.Proxy = http.ProxyFromEnvironment
	}
	return transport, nil
}

// HTTP2Config returns the client's side of the HTTP/2 settings of every link.
func HTTP2Config() *http.HTTP2Config {
	return &http.HTTP2Config{SendPingTimeout: pingAfter, PingTimeout: pingTimeout, MaxReceiveBufferPerStream: streamWindow}
}
