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
	"maps"
	"net/http"
	"sync/atomic"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/base/memory"
	"tunic/core/base/sse"
	"tunic/core/dialect"
	"tunic/core/oblivious/bhttp"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/ohttp"
	"tunic/core/oblivious/shape"
	"tunic/core/oblivious/splice"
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
	salts   salts
	exitKey keyset.ExitKey
	keys    wire.KeyCache
	key     atomic.Pointer[sealingKey]
	bases   bases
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
	client.OnHead = t.followRelay
	return t, nil
}

// RoundTrip sends the method, path, header and body of r; its host is ignored.
// The provider's response comes back unchanged, whatever its status. Any other
// outcome, here or in a Read of the body, is a *fault.Error. A request
// is spliced only if its context has a dialect.Call, as from a guard.
func (t *Tunnel) RoundTrip(r *http.Request) (*http.Response, error) {
	content, err := readContent(r)
	if err != nil {
		return nil, err
	}
	call := dialect.CallOf(r.Context())
	out := &outgoing{Request: r, body: content, thread: t.threadOf(call), terms: termsOf(call, content)}
	if out.terms.Keep > 0 && t.bases.wants(out.thread) {
		out.base, out.patch = t.bases.patch(out.thread, content)
	} else {
		out.terms.Keep = 0
	}
	response, err := t.deliver(out)
	if errors.Is(err, errBaseMissing) {
		response, err = t.deliver(out)
	}
	if out.base != nil {
		t.bases.put(out.base) // the exit may never have seen the request
	}
	lease := memory.From(r.Context())
	lease.Sent()
	if err == nil && !sse.IsStream(response.Header) {
		response.Body = lease.Meter(response.Body, response.ContentLength)
	}
	return response, err
}

func (t *Tunnel) threadOf(call dialect.Call) thread {
	of := thread{conversation: call.Conversation}
	if request := call.Request; request != nil && (request.API.Task == dialect.Converse || request.API.Task == dialect.Complete) {
		of.salt, of.isOpening = t.salts.of(request)
	}
	return of
}

// outgoing is a request on its way to the exit.
type outgoing struct {
	*http.Request
	body []byte
	thread
	terms wire.Terms
	base  *base // nil to send the body whole
	patch []byte
}

// deliver sends a request once, and a second time only if the exit has
// withdrawn its key.
func (t *Tunnel) deliver(out *outgoing) (*http.Response, error) {
	var refused *sealingKey
	for range 2 {
		began := time.Now()
		key, err := t.currentKey(out.Context())
		if err != nil {
			return nil, err
		}
		if refused != nil && !refused.withdrawnBy(key) {
			break
		}
		response, err := t.send(out, key, began)
		if !errors.Is(err, errStaleKey) {
			return response, err
		}
		key.set.MarkStale()
		if time.Since(began) > retryWindow {
			break
		}
		refused, out.base = key, nil // what lost the key has lost the base
	}
	return nil, fault.New(fault.Relay, http.StatusBadGateway, wire.CodeStaleKey,
		"the relay says that the exit's key has changed; the request may have run, so it was not sent again")
}

var (
	// errStaleKey is the unsealed claim that a request's key is not accepted.
	errStaleKey = errors.New("stale key")
	// errBaseMissing is the exit's sealed word that a patch did not run.
	errBaseMissing = errors.New("base missing")
)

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

// inner returns the request inside the seal: its head, and the body or a patch.
func (out *outgoing) inner(keepAs splice.Secret) (bhttp.Request, []byte) {
	request := bhttp.Request{
		Method: cmp.Or(out.Method, http.MethodGet), Scheme: "https", Authority: wire.Authority, Path: out.URL.RequestURI(),
		Header: http.Header{shape.EventsField: {shape.Compact}},
	}
	maps.Copy(request.Header, out.Header)
	if out.salt != "" {
		request.Header.Set(wire.ConversationField, out.salt)
	}
	if out.terms.Keep > 0 {
		request.Header.Set(splice.KeepField, keepAs.Encode())
	}
	if out.base == nil {
		return request, out.body
	}
	request.Path = splice.PathPrefix + request.Path
	request.Header.Set(splice.BaseField, out.base.secret.Encode())
	return request, out.patch
}

// send makes one attempt. Once the exit has answered under seal, out has no base.
func (t *Tunnel) send(out *outgoing, key *sealingKey, began time.Time) (*http.Response, error) {
	keyed, keepAs := time.Now(), splice.NewSecret()
	request, content := out.inner(keepAs)
	head := bhttp.AppendRequest(make([]byte, 0, 512), request, len(content))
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
	out.terms.Write(header, wire.StatedField)
	trace, sent := traceOf(out.Context()), time.Now()
	if trace.Sealed != nil {
		trace.Sealed(Sealed{
			Key: key.Key, RealBytes: size, PaddedBytes: shape.Padded(size + 1), WireBytes: wireBytes,
			Ciphertext: bytes.Clone(start[:min(len(start), sampleLen)]), Outer: header.Clone(),
			ReusedBytes: len(out.body) - len(content),
			KeyTime:     keyed.Sub(began), SealTime: sent.Sub(keyed),
		})
	}
	key.refill()
	outer, err := t.keys.Client.Post(out.Context(), header, sealed, wireBytes)
	if err != nil {
		if fault.From(err, fault.Relay).Code == wire.CodeStaleKey {
			return nil, errStaleKey
		}
		return nil, err
	}
	answer, err := openAnswer(outer, sender, trace.Cell)
	if err != nil {
		return nil, err
	}
	wasPatch := out.base != nil
	out.base = nil
	if answer.kept && out.terms.Keep > 0 {
		// By the wall clock, which runs on while a laptop sleeps.
		t.bases.put(&base{out.thread, out.body, keepAs, sent.Add(wire.KeepFor).Round(0)})
	}
	if refusal := answer.refusal(); refusal != nil {
		if wasPatch && lacksBase(refusal) {
			return nil, errBaseMissing
		}
		return nil, refusal
	}
	return answer.response(), nil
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
