package provider

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/base/sse"
	"tunic/core/dialect"
)

const (
	// anthropicVersion is sent when the tool names none.
	anthropicVersion = "2023-06-01"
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

// call sends data to the account. It follows no redirect.
func (p *Router) call(r *http.Request, to *account, api *dialect.API, data []byte, streamed bool) (*http.Response, error) {
	header, _ := api.RequestHeader(r.Header)
	header.Set("User-Agent", "tunic")
	to.authorize(header, cmp.Or(api.Kind, to.Kind, dialect.KindOf(r)))
	target := to.base
	target.Path, target.RawPath = target.Path+strings.TrimPrefix(api.Path, "/v1"), ""

	ctx, cancel := context.WithCancelCause(r.Context())
	watched := &watchedBody{ctx: ctx, cancel: cancel, idle: p.options.Timeouts.Idle}
	watched.timer = time.AfterFunc(p.options.Timeouts.FirstByte, func() { cancel(errSilent) })
	out := api.Outbound(r, target, header, data).WithContext(ctx)
	if len(data) > 0 && len(data) <= smallBody {
		out.Body = io.NopCloser(bytes.NewReader(data)) // net/http sends this type in one write with the head
	}
	out.Close = streamed && !to.outlivesStreams.Load()
	if api == dialect.Models && header.Get("Anthropic-Version") != "" {
		out.URL.RawQuery = "limit=1000" // the largest page; the default is 20
	}
	response, err := p.transport.RoundTrip(out)
	watched.timer.Stop()
	if err != nil {
		defer cancel(nil)
		return nil, watched.explain(err)
	}
	// llama.cpp promises to keep a connection and drops it after a stream, which
	// would fail the request that had taken it up meanwhile.
	to.outlivesStreams.Store(response.Header.Get("Server") != "llama.cpp")
	watched.source = response.Body
	response.Body = watched
	if err := to.tidy(response, streamed); err != nil {
		watched.Close()
		return nil, err
	}
	return response, nil
}

func (a *account) authorize(header http.Header, kind dialect.Kind) {
	if kind == dialect.Anthropic && header.Get("Anthropic-Version") == "" {
		header.Set("Anthropic-Version", anthropicVersion)
	}
	if a.Key == "" {
		return
	}
	if kind == dialect.Anthropic {
		header.Set("X-Api-Key", a.Key)
	}
	// A server of no stated kind, such as vLLM, may want Bearer on every route.
	if a.Kind != dialect.Anthropic && a.base.Hostname() != "api.anthropic.com" {
		header.Set("Authorization", "Bearer "+a.Key)
	}
}

// tidy decodes a response and leaves it only what a tool may see.
func (a *account) tidy(response *http.Response, streamed bool) error {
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
		return a.hideKey(response)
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

// hideKey reads a refusal whole, since it may quote the key that it refuses.
func (a *account) hideKey(response *http.Response) error {
	data, err := httpx.ReadBody(response.Body, response.ContentLength, maxErrorBody)
	if errors.Is(err, httpx.ErrTooLarge) {
		return badAnswer("answer_too_large", "the provider's error is larger than 1 MiB")
	} else if err != nil {
		return err
	}
	response.Body.Close()
	if len(a.Key) >= shortestKey {
		data = bytes.ReplaceAll(data, []byte(a.Key), []byte("********"))
	}
	response.Body, response.ContentLength = httpx.Body(data), int64(len(data))
	return nil
}

func badAnswer(code, message string) *fault.Error {
	return fault.New(fault.Provider, http.StatusBadGateway, code, message)
}

var errSilent = fault.New(fault.Provider, http.StatusGatewayTimeout, "timeout", "the provider was silent for too long")

// watchedBody gives up on a provider that falls silent. Time in which nobody
// is reading does not count.
type watchedBody struct {
	source io.ReadCloser
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
	idle   time.Duration
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.idle)
	n, err := b.source.Read(p)
	b.timer.Stop()
	if err != nil && err != io.EOF {
		return n, b.explain(err)
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.cancel(nil)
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
