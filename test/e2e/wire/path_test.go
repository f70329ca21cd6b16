package wire_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"tunic/core/base/audit"
	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/wire"
	"tunic/desktop/tunnel"
	"tunic/server/admit"
	"tunic/server/exit"
	"tunic/server/relay"
	"tunic/test/testenv"
)

const (
	tenantName      = "tenant-ada"
	tenantToken     = "token-of-the-tenant"
	relayCredential = "credential-of-the-relay"
)

// networkKind is how the hops of a sealedPath are joined.
type networkKind string

const (
	overHTTP1 networkKind = "HTTP1"
	overHTTP2 networkKind = "HTTP2-TLS"
	overPipes networkKind = "pipes" // in memory, for synctest
)

func onSockets(t *testing.T, test func(*testing.T, networkKind)) {
	for _, network := range []networkKind{overHTTP1, overHTTP2} {
		t.Run(string(network), func(t *testing.T) { test(t, network) })
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// standIn stands in front of a hop, and may call it or not.
type standIn func(w http.ResponseWriter, r *http.Request, hop http.Handler)

// sealedPath is tunnel, relay and exit in front of a provider. Set the first
// group of fields, then call start.
type sealedPath struct {
	network         networkKind
	provider        roundTripper // nil for an echo
	exitConfig      exit.Config
	limits          admit.Limits
	atRelay, atExit standIn

	t                       testing.TB
	tunnel                  *tunnel.Tunnel
	exit                    atomic.Pointer[exit.Exit]
	relay                   atomic.Pointer[relay.Relay]
	relayConfig             relay.Config
	relayServer, exitServer *hopServer
	calls                   atomic.Int64 // to the provider
	relayAudit, exitAudit   syncList[audit.Record]
}

func (p *sealedPath) start(t testing.TB) *sealedPath {
	t.Helper()
	p.t = t
	if p.provider == nil {
		p.provider = echo
	}
	p.exitConfig.Identity = cmp.Or(p.exitConfig.Identity, keyset.NewIdentity())
	p.exitConfig.Relays = admit.NewTenants(admit.Tenant{Name: "relay", Hash: admit.HashOf(relayCredential)})
	p.exitConfig.Logger = slog.New(slog.DiscardHandler)
	p.exitConfig.Provider = roundTripper(func(r *http.Request) (*http.Response, error) {
		p.calls.Add(1)
		return p.provider(r)
	})
	_, benchmark := t.(*testing.B)
	relayConfig := relay.Config{Credential: relayCredential}
	if !benchmark {
		p.exitConfig.Audit, relayConfig.Audit = p.exitAudit.add, p.relayAudit.add
	}
	p.restartExit()
	p.exitServer = p.serve(p.atExit, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { p.exit.Load().ServeHTTP(w, r) }))
	relayConfig.ExitURL, relayConfig.Transport = p.exitServer.URL, p.exitServer.transport
	relayConfig.Gate = admit.NewGate(fault.Relay, admit.NewTenants(admit.Tenant{Name: tenantName, Hash: admit.HashOf(tenantToken), Limits: p.limits}))
	p.relayConfig = relayConfig
	p.restartRelay()
	p.relayServer = p.serve(p.atRelay, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { p.relay.Load().ServeHTTP(w, r) }))
	p.tunnel = p.newTunnel(tenantToken, p.exitConfig.Identity.ExitKey())
	return p
}

// restartExit replaces the exit by one that has only its configuration.
func (p *sealedPath) restartExit() {
	handler, err := exit.New(p.exitConfig)
	testenv.Must(p.t, err)
	p.exit.Store(handler)
}

func (p *sealedPath) restartRelay() {
	handler, err := relay.New(p.relayConfig)
	testenv.Must(p.t, err)
	p.relay.Store(handler)
}

func (p *sealedPath) newTunnel(token string, key keyset.ExitKey) *tunnel.Tunnel {
	made, err := tunnel.New(tunnel.Config{RelayURL: p.relayServer.URL, Token: token, ExitKey: key, Transport: p.relayServer.transport})
	testenv.Must(p.t, err)
	return made
}

type hopServer struct {
	*httptest.Server
	transport *http.Transport
}

func (p *sealedPath) serve(double standIn, hop http.Handler) *hopServer {
	handler := hop
	if double != nil {
		handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { double(w, r, hop) })
	}
	s := &hopServer{Server: &httptest.Server{Config: httpx.NewServer(handler, slog.New(slog.DiscardHandler))}}
	var err error
	pipes := &pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}
	if s.Listener = pipes; p.network != overPipes {
		s.Listener, err = net.Listen("tcp", "127.0.0.1:0")
		testenv.Must(p.t, err)
	}
	link := invite.Link{Kind: invite.ToRelay}
	if s.EnableHTTP2 = p.network == overHTTP2; s.EnableHTTP2 {
		s.StartTLS()
		link.Pin = invite.PinOf(s.Certificate())
	} else {
		s.Start()
	}
	link.URL = s.URL
	s.transport, err = wire.NewTransport(link)
	testenv.Must(p.t, err)
	if p.network == overPipes {
		s.transport.DialContext = pipes.dial
	}
	p.t.Cleanup(s.kill)
	return s
}

func (s *hopServer) kill() {
	_ = s.Config.Close()
	s.transport.CloseIdleConnections()
}

type pipeListener struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func (l *pipeListener) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	select {
	case l.conns <- far:
		return near, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (*pipeListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 1} }

func chatRequest(ctx context.Context, prompt string) *http.Request {
	r, _ := http.NewRequestWithContext(ctx, http.MethodPost, "http://ignored.example/v1/chat/completions", strings.NewReader(prompt))
	r.Header.Set("Content-Type", "application/json")
	return r
}

// askThrough returns as much of the answer as came, and the error that ended it.
func askThrough(ctx context.Context, through http.RoundTripper, prompt string) (string, error) {
	response, err := through.RoundTrip(chatRequest(ctx, prompt))
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	return string(answer), err
}

func (p *sealedPath) ask(prompt string) (string, error) {
	return askThrough(p.t.Context(), p.tunnel, prompt)
}

func (p *sealedPath) mustEcho(prompt string) {
	p.t.Helper()
	if answer, err := p.ask(prompt); err != nil || answer != prompt {
		p.t.Fatalf("sent %d bytes, got %d back, error %v", len(prompt), len(answer), err)
	}
}

func (p *sealedPath) wantCalls(want int64) {
	p.t.Helper()
	if got := p.calls.Load(); got != want {
		p.t.Fatalf("the provider was called %d times, want %d", got, want)
	}
}

// echo answers with the prompt, as a stream if that looks like one.
func echo(r *http.Request) (*http.Response, error) {
	prompt, err := httpx.ReadBody(r.Body, r.ContentLength, httpx.MaxForwarded)
	contentType := "application/json"
	if bytes.HasPrefix(prompt, []byte("data:")) {
		contentType = "text/event-stream"
	}
	return &http.Response{
		StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {contentType}},
		Body: httpx.Body(prompt), ContentLength: int64(len(prompt)),
	}, err
}

// streaming is a provider whose answer is what script writes, and fails with
// script's error.
func streaming(script func(r *http.Request, w io.Writer) error) roundTripper {
	return func(r *http.Request) (*http.Response, error) {
		out, in := io.Pipe()
		context.AfterFunc(r.Context(), func() { out.CloseWithError(r.Context().Err()) })
		go func() { in.CloseWithError(script(r, in)) }()
		return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"text/event-stream"}}, Body: out, ContentLength: -1}, nil
	}
}

// onPost applies double to sealed requests only.
func onPost(double standIn) standIn {
	return func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
		if r.URL.Path == wire.RequestPath {
			double(w, r, hop)
		} else {
			hop.ServeHTTP(w, r)
		}
	}
}

// recordAnswer runs r through hop, with content as its body.
func recordAnswer(hop http.Handler, r *http.Request, content []byte) *httptest.ResponseRecorder {
	r = r.Clone(context.WithoutCancel(r.Context()))
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(content)), int64(len(content))
	recorded := httptest.NewRecorder()
	hop.ServeHTTP(recorded, r)
	return recorded
}

// playAnswer answers with a recorded head and the given content.
func playAnswer(w http.ResponseWriter, recorded *httptest.ResponseRecorder, content []byte) {
	maps.Copy(w.Header(), recorded.Header())
	w.Header().Del("Content-Length")
	w.WriteHeader(recorded.Code)
	_, _ = w.Write(content)
}

func bodyOf(r *http.Request) []byte {
	content, _ := io.ReadAll(r.Body)
	return content
}

func wantFault(t testing.TB, err error, hop fault.Hop, code string) fault.Error {
	t.Helper()
	f, ok := errors.AsType[*fault.Error](err)
	if !ok || f.Hop != hop || f.Code != code {
		t.Fatalf("got %#v, want the fault %s of the %s", err, code, hop)
	}
	return *f
}

type syncList[T any] struct {
	mu    sync.Mutex
	items []T
}

func (l *syncList[T]) add(item T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.items = append(l.items, item)
}

func (l *syncList[T]) all() []T {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.items[:len(l.items):len(l.items)]
}
