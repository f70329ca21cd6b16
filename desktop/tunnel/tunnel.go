// Package tunnel is the user's end of the private path: an http.RoundTripper
// that seals each request to the exit, sends it through the relay, and opens
// the answer.
package tunnel

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/oblivious/bhttp"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/ohttp"
	"tunic/core/oblivious/shape"
	"tunic/core/oblivious/wire"
)

const (
	// defaultTimeout is longer than the relay's, so that a silent exit is
	// reported as such and not as a silent relay.
	defaultTimeout = 5 * wire.Heartbeat
	// sealAtOnce is the size of the transport's write buffer.
	sealAtOnce = 8 << 10
	// retryWindow is how soon a claim of a stale key must come to be acted on.
	// It leaves a relay no time to wait for the exit to drop the key.
	retryWindow = 30 * time.Second
)

// Config is what a Tunnel needs.
type Config struct {
	RelayURL  string
	Token     string // the tenant's
	ExitKey   keyset.ExitKey
	Transport http.RoundTripper // to the relay
	Timeouts  wire.Timeouts     // zero for 75 s each
}

// Tunnel is safe for concurrent use, and holds nothing that needs closing.
type Tunnel struct {
	exitKey keyset.ExitKey
	keys    wire.KeyCache
	key     atomic.Pointer[sealingKey]
}

// New returns a Tunnel. It makes no connection.
func New(config Config) (*Tunnel, error) {
	if config.ExitKey.IsZero() {
		return nil, errors.New("no exit key: ask the exit's operator for it")
	}
	client, err := wire.NewClient(config.RelayURL, config.Token, config.Transport,
		config.Timeouts.Or(defaultTimeout), fault.Relay, fault.Exit)
	if err != nil {
		return nil, err
	}
	t := &Tunnel{exitKey: config.ExitKey}
	t.keys = wire.KeyCache{Client: client, Check: t.checkKeys, MaxAge: keyset.MaxPeriod}
	return t, nil
}

// RoundTrip sends the method, path, header and body of r; its host is ignored.
// The provider's response comes back unchanged, whatever its status. Any other
// outcome, here or in a Read of the body, is a *fault.Error.
func (t *Tunnel) RoundTrip(r *http.Request) (*http.Response, error) {
	content, err := readContent(r)
	if err != nil {
		return nil, err
	}
	var refused *sealingKey
	for range 2 {
		began := time.Now()
		key, err := t.currentKey(r.Context())
		if err != nil {
			return nil, err
		}
		if refused != nil && !refused.withdrawnBy(key) {
			break
		}
		response, err := t.send(r, content, key, began)
		if !errors.Is(err, errStaleKey) {
			return response, err
		}
		key.set.MarkStale()
		if time.Since(began) > retryWindow {
			break
		}
		refused = key
	}
	return nil, fault.New(fault.Relay, http.StatusBadGateway, wire.CodeStaleKey,
		"the relay says that the exit's key has changed; the request may have run, so it was not sent again")
}

// errStaleKey is the unsealed claim that a request's key is not accepted.
var errStaleKey = errors.New("stale key")

func readContent(r *http.Request) ([]byte, error) {
	if r.Body == nil {
		return nil, nil
	}
	defer r.Body.Close()
	content, err := httpx.ReadBody(r.Body, r.ContentLength, httpx.MaxForwarded)
	if errors.Is(err, httpx.ErrTooLarge) {
		return nil, fault.New(fault.Sidecar, http.StatusRequestEntityTooLarge, "request_too_large", "the request is too large to send")
	}
	if err != nil {
		return nil, fault.From(err, fault.Sidecar)
	}
	return content, nil
}

var chunkedRequest = []string{wire.ChunkedRequest}

func (t *Tunnel) send(r *http.Request, content []byte, key *sealingKey, began time.Time) (*http.Response, error) {
	keyed := time.Now()
	head := bhttp.AppendRequest(make([]byte, 0, 256), bhttp.Request{
		Method: cmp.Or(r.Method, http.MethodGet), Scheme: "https", Authority: wire.Authority, Path: r.URL.RequestURI(), Header: r.Header,
	}, len(content))
	if len(head) > bhttp.MaxHead {
		return nil, fault.New(fault.Sidecar, http.StatusRequestHeaderFieldsTooLarge, "header_too_large", "the request's "+bhttp.ErrHeadTooLarge.Error())
	}
	sender, err := key.sender()
	if err != nil {
		return nil, fault.New(fault.Exit, http.StatusBadGateway, CodeBadKeySet, "nothing can be sealed to the exit's key")
	}
	size := len(head) + len(content)
	message := sender.Request.Finish(shape.Padded(size+1), head, content) // one more for the empty trailer
	wireBytes, start := message.Len(), message.Header()
	sealed := asBody(message)
	header := http.Header{
		"Content-Type": chunkedRequest, "Incremental": wire.Incremental,
		wire.RequestID: {rand.Text()}, wire.KeyDigest: key.digest,
	}
	trace, sent := traceOf(r.Context()), time.Now()
	if trace.Sealed != nil {
		trace.Sealed(Sealed{
			Key: key.Key, RealBytes: size, PaddedBytes: shape.Padded(size + 1), WireBytes: wireBytes,
			Ciphertext: bytes.Clone(start[:min(len(start), sampleLen)]), Outer: header.Clone(), Inner: r.Header.Clone(),
			KeyTime: keyed.Sub(began), SealTime: sent.Sub(keyed),
		})
	}
	key.refill()
	outer, err := t.keys.Client.Post(r.Context(), header, sealed, wireBytes)
	if err != nil {
		if fault.From(err, fault.Relay).Code == wire.CodeStaleKey {
			return nil, errStaleKey
		}
		return nil, err
	}
	return openResponse(outer, sender, trace, sent)
}

// asBody seals a small message at once, so that it leaves in one write with the
// head. A larger one is sealed piece by piece, into the transport's own buffer.
func asBody(message *ohttp.Message) io.Reader {
	if message.Len() > sealAtOnce {
		return message
	}
	sealed := make([]byte, message.Len())
	_, _ = message.Read(sealed) // a Message fills the buffer and cannot fail
	return bytes.NewReader(sealed)
}
