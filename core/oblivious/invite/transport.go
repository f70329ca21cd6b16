package invite

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"strings"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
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

// Pin is the unpadded base64url SHA-256 of a certificate's public key.
type Pin string

// PinOf returns the pin of cert.
func PinOf(cert *x509.Certificate) Pin {
	sum := sha256.Sum256(cert.RawSubjectPublicKeyInfo)
	return Pin(encoding.EncodeToString(sum[:]))
}

func (p Pin) check() error {
	// Encoding it again finds line breaks, which the decoder passes over.
	if sum, _ := encoding.DecodeString(string(p)); p != "" && (len(sum) != sha256.Size || encoding.EncodeToString(sum) != string(p)) {
		return errors.New("the certificate pin is damaged")
	}
	return nil
}

// TLS returns the settings that accept only the link's server. A wrong pin
// fails the handshake with a *fault.Error.
func (l Link) TLS() *tls.Config {
	if l.Pin == "" {
		return &tls.Config{MinVersion: tls.VersionTLS12}
	}
	hop := fault.Relay
	if l.Kind == ToExit {
		hop = fault.Exit
	}
	return &tls.Config{
		MinVersion: tls.VersionTLS13,
		// The pin takes the place of authorities, names and dates.
		InsecureSkipVerify: true,
		VerifyConnection: func(state tls.ConnectionState) error {
			if PinOf(state.PeerCertificates[0]) != l.Pin {
				return fault.New(hop, http.StatusBadGateway, "wrong_certificate",
					"the "+string(hop)+"'s certificate is not the one that its link names; ask its operator for a new link")
			}
			return nil
		},
	}
}

// Transport returns a client for the link's server: HTTP/2 with pings over TLS,
// or HTTP/1.1 on loopback. It adds no credential, and sets no deadline on the
// answer. HTTPS_PROXY is obeyed.
func (l Link) Transport() (*http.Transport, error) {
	if err := l.checkAddress(); err != nil {
		return nil, err
	}
	transport := &http.Transport{
		DialContext:            httpx.Dialer(connectTimeout),
		TLSClientConfig:        l.TLS(),
		TLSHandshakeTimeout:    connectTimeout,
		ForceAttemptHTTP2:      true,
		HTTP2:                  HTTP2(),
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

// HTTP2 returns the client's side of the HTTP/2 settings of every link.
func HTTP2() *http.HTTP2Config {
	return &http.HTTP2Config{SendPingTimeout: pingAfter, PingTimeout: pingTimeout, MaxReceiveBufferPerStream: streamWindow}
}
