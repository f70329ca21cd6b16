package provider

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"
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

// call sends a request to the account. It follows no redirect.
func (p *Router) call(r *http.Request, to *account, request *dialect.Request) (*http.Response, error) {
	header, _ := request.API.RequestHeader(r.Header)
	header.Set("User-Agent", "tunic")
	to.authorize(header, request.API.Dialect)
	streamed := request.Stream

	ctx, cancel := context.WithCancelCause(r.Context())
	watched := &watchedBody{ctx: ctx, cancel: cancel, idle: p.options.Timeouts.Idle}
	watched.timer = time.AfterFunc(p.options.Timeouts.FirstByte, func() { cancel(errSilent) })
	out := request.Outbound(ctx, to.urlOf(request), header)
	if out.ContentLength > 0 && out.ContentLength <= smallBody {
		out.Body = io.NopCloser(bytes.NewReader(request.Doc.Bytes())) // net/http sends this type in one write with the head
	}
	out.Close = streamed && !to.outlivesStreams.Load()
	response, err := p.transport.RoundTrip(out)
	watched.timer.Stop()
	if err != nil {
		defer cancel(nil)
		return nil, watched.explain(err)
	}
	to.outlivesStreams.Store(!to.quirkOf(response.Header).dropsAfterStream)
	watched.source = response.Body
	response.Body = watched
	if err := to.tidy(response, streamed); err != nil {
		watched.Close()
		return nil, err
	}
	return response, nil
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
	speaks.Authorize(header, a.Key)
	// A server of no stated kind, such as vLLM, may want Bearer on every route.
	if a.Kind == "" && !a.quirkOf(nil).noBearer {
		openai.Dialect.Authorize(header, a.Key)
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
