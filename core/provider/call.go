package provider

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/base/sse"
	"tunic/core/dialect"
	"tunic/core/dialect/openai"
)

const (
	// smallBody fits net/http's write buffer beside the head.
	smallBody = 3 << 10
	// maxErrorBody bounds the body of a provider's refusal.
	maxErrorBody = 1 << 20
	// maxResponseHeader bounds a provider's headers.
	maxResponseHeader = 256 << 10
)

func (t Timeouts) orDefaults() Timeouts {
	return Timeouts{cmp.Or(t.Connect, DefaultConnect), cmp.Or(t.FirstByte, DefaultFirstByte), cmp.Or(t.Idle, DefaultIdle)}
}

func newTransport(timeouts Timeouts) *http.Transport {
	return &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		DialContext:            httpx.Dialer(timeouts.Connect),
		TLSHandshakeTimeout:    timeouts.Connect,
		ForceAttemptHTTP2:      true,
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		DisableCompression:     true,
		MaxIdleConnsPerHost:    256,
		MaxResponseHeaderBytes: maxResponseHeader,
		// vLLM's server drops an idle connection after five seconds. A request
		// that met that close would fail, as it is never sent twice.
		IdleConnTimeout: 4 * time.Second,
	}
}

// answer is the result of one call: a response or an error.
type answer struct {
	*http.Response
	err     error
	outcome Outcome
	refusal []byte // the body, if the status is 400 or more
}

// call sends a request to the account, with one more member if that is not
// empty, and keeps track of the account's health.
func (p *Router) call(r *http.Request, to *account, request *dialect.Request, member string) answer {
	began := time.Now()
	to.health.begin()
	got := p.send(r, to, request, member)
	switch {
	case got.outcome == KeyRefused && !p.options.Shared:
		got.outcome = Refused // the key is the user's own
	case got.outcome == KeyRefused:
		// As a 401, this would have users look for a fault in keys of their own.
		got.Response, got.refusal, got.err = nil, nil, fault.New(p.options.Hop, http.StatusBadGateway, "provider_key_refused",
			fmt.Sprintf("the provider refuses the %[1]s's own API key; your key is fine, so tell the %[1]s's operator", p.options.Hop))
	}
	if got.outcome != Cancelled {
		to.health.note(got.outcome, began, restFor(got))
	}
	if p.options.Observer != nil {
		p.options.Observer.Called(to.Name, got.outcome)
	}
	return got
}

// send follows no redirect.
func (p *Router) send(r *http.Request, to *account, request *dialect.Request, member string) answer {
	header, _ := request.API.RequestHeader(r.Header)
	header.Set("User-Agent", "tunic")
	login := to.loginFor(r)
	login.addTo(header)
	to.authorize(header, request.API.Dialect)
	streamed, began := request.Stream, time.Now()

	ctx, cancel := context.WithCancelCause(r.Context())
	watched := &watchedBody{ctx: ctx, cancel: cancel, idle: p.options.Timeouts.Idle, health: &to.health}
	watched.timer = time.AfterFunc(p.options.Timeouts.FirstByte, func() { cancel(errSilent) })
	var connected atomic.Bool // from then on, the request may have run
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) {
		connected.Store(true)
		to.health.connected()
	}})
	out := request.Outbound(ctx, to.urlOf(request), header)
	if out.ContentLength > 0 {
		body, size := bodyWith(request.Doc.Bytes(), member)
		out.Body, out.ContentLength = body, int64(size)
	}
	out.Close = streamed && !to.outlivesStreams.Load()
	response, err := p.via.RoundTrip(out)
	watched.timer.Stop()
	if err != nil {
		defer watched.Close()
		switch {
		case r.Context().Err() != nil:
			return answer{err: watched.explain(err), outcome: Cancelled}
		case !connected.Load():
			return answer{err: watched.explain(err), outcome: Unreachable}
		}
		return answer{err: watched.explain(err), outcome: Broken}
	}
	to.outlivesStreams.Store(!to.quirkOf(response.Header).dropsAfterStream)
	login.takeAnswer(response.Header)
	watched.source = response.Body
	response.Body = watched
	got := answer{Response: response, outcome: Answered}
	if err = tidy(response, streamed); err == nil && response.StatusCode >= http.StatusBadRequest {
		got.refusal, err = hideSecrets(response, slices.AppendSeq(append(login.secrets(), to.Key), maps.Values(to.SecretHeaders)))
		got.outcome = outcomeOf(response.StatusCode, got.refusal)
	}
	if err != nil {
		watched.Close()
		return answer{err: err, outcome: Broken}
	}
	if observer := p.options.Observer; observer != nil && got.outcome == Answered && sse.IsStream(response.Header) {
		watched.onFirstByte = func() { observer.FirstEvent(to.Name, time.Since(began)) }
	}
	return got
}

// urlOf puts a request's route under the account's base URL. A base that ends in
// one dialect's version serves another's under the same root.
func (a *account) urlOf(request *dialect.Request) url.URL {
	target, version := a.base, request.API.Dialect.Version()
	if root, last := path.Split(target.Path); last == "" || a.Kind == "" && "/"+last == openai.Dialect.Version() {
		target.Path = path.Join("/", root, version)
	}
	target.Path, target.RawPath = target.Path+strings.TrimPrefix(request.Path, version), ""
	return target
}

func (a *account) authorize(header http.Header, speaks dialect.Dialect) {
	for _, fixed := range []map[string]string{a.Headers, a.SecretHeaders} {
		for name, value := range fixed {
			// Betas add up: the tool's request may depend on its own.
			if own := header.Values(name); len(own) > 0 && strings.HasSuffix(strings.ToLower(name), "-beta") {
				value = strings.Join(own, ",") + "," + value
			}
			header.Set(name, value)
		}
	}
	speaks.Authorize(header, a.Key)
	// A server of no stated kind, such as vLLM, may want Bearer on every route.
	if a.Kind == "" && a.quirkOf(nil).home == "" {
		openai.Dialect.Authorize(header, a.Key)
	}
}

// tidy decodes a response and leaves it only what a tool may see.
func tidy(response *http.Response, streamed bool) error {
	if response.StatusCode < 200 || response.StatusCode/100 == 3 {
		return badAnswer("redirect", "the provider answered with a redirect, which is not followed; check its URL")
	}
	if encoding := httpx.Encoding(response.Header); encoding != "" {
		plain, err := httpx.Decode(response.Body, encoding)
		if err != nil {
			return badAnswer("unreadable_answer", "the answer is not in gzip or zstd, or does not decompress")
		}
		response.Body, response.ContentLength = faultyBody{plain}, -1
	}
	response.Header, _ = dialect.ResponseHeader(response.Header)
	response.Request, response.Trailer, response.TransferEncoding = nil, nil, nil
	if response.StatusCode >= http.StatusBadRequest {
		return nil
	}
	// Some servers stream with no content type, or with a wrong one.
	if sse.IsStream(response.Header) || streamed && !strings.Contains(response.Header.Get("Content-Type"), "json") {
		response.Header.Set("Content-Type", sse.ContentType)
		response.ContentLength = -1
	}
	return nil
}

// shortestKey keeps a stand-in such as "x" from being struck out of every word.
const shortestKey = 8

// hideSecrets reads a refusal whole, since it may quote the key that it refuses.
func hideSecrets(response *http.Response, secrets []string) ([]byte, error) {
	data, err := httpx.ReadBody(response.Body, response.ContentLength, maxErrorBody)
	if errors.Is(err, httpx.ErrTooLarge) {
		return nil, badAnswer("answer_too_large", "the provider's error is larger than 1 MiB")
	} else if err != nil {
		return nil, err
	}
	response.Body.Close()
	for _, secret := range secrets {
		if secret = bareToken(secret); len(secret) >= shortestKey {
			data = bytes.ReplaceAll(data, []byte(secret), []byte("********"))
		}
	}
	response.Body, response.ContentLength = httpx.Body(data), int64(len(data))
	return data, nil
}

func badAnswer(code, message string) *fault.Error {
	return fault.New(fault.Provider, http.StatusBadGateway, code, message)
}

var errSilent = fault.New(fault.Provider, http.StatusGatewayTimeout, "timeout", "the provider was silent for too long")

// watchedBody gives up on a provider that falls silent. Time in which nobody
// is reading does not count.
type watchedBody struct {
	source      io.ReadCloser
	ctx         context.Context
	cancel      context.CancelCauseFunc
	timer       *time.Timer
	idle        time.Duration
	health      *health // counts the call as running until Close
	closed      atomic.Bool
	onFirstByte func()
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.idle)
	n, err := b.source.Read(p)
	b.timer.Stop()
	if n > 0 && b.onFirstByte != nil {
		b.onFirstByte()
		b.onFirstByte = nil
	}
	if err != nil && err != io.EOF {
		return n, b.explain(err)
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.cancel(nil)
	if !b.closed.Swap(true) {
		b.health.running.Add(-1)
	}
	if b.source == nil {
		return nil
	}
	return b.source.Close()
}

func (b *watchedBody) explain(err error) *fault.Error {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return badAnswer("bad_certificate", "the provider's TLS certificate is not trusted, or this machine's clock is wrong")
	}
	return fault.From(cmp.Or(context.Cause(b.ctx), err), fault.Provider)
}

// faultyBody blames a decoder's errors on the provider.
type faultyBody struct{ io.ReadCloser }

func (b faultyBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a broken stream
		if _, known := errors.AsType[*fault.Error](err); !known {
			err = badAnswer("unreadable_answer", "the answer does not decompress")
		}
	}
	return n, err
}
