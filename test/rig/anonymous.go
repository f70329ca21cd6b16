package rig

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/dialect"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/pass"
	"tunic/desktop/anonymous"
	"tunic/desktop/wallet"
	"tunic/server/admit"
	"tunic/server/exit"
	"tunic/server/passes"
	"tunic/server/relay"
	"tunic/test/testenv"
)

// RelayHost is a name that only a Crowd's proxies can resolve.
const RelayHost = "relay.invalid:443"

// Crowd is a relay that issues passes, and its exit, in this process. Both keep
// all that they see. The model behind them answers with the prompt's first word.
type Crowd struct {
	Link    invite.Link // to the relay, with no token
	Addr    string      // where the relay really listens
	Terms   passes.Terms
	Exit    exit.Config // as RestartExit will use it
	Tenants *admit.Tenants
	Gate    *admit.Gate // the running relay's

	t       testing.TB
	dir     string
	exitURL string
	exit    atomic.Pointer[exit.Exit]
	relay   atomic.Pointer[http.HandlerFunc]
	cheat   atomic.Pointer[Cheat]

	mu              sync.Mutex
	atRelay, atExit []Seen
}

// Seen is a request as a server saw it. At the exit it is the opened one.
type Seen struct {
	From, Path string
	Header     http.Header
	Body       []byte
	Resumed    bool // its TLS session
}

// Cheat stands in front of the relay. honest may be called any number of times.
type Cheat func(w http.ResponseWriter, r *http.Request, honest func() *httptest.ResponseRecorder)

// NewCrowd starts servers that end with the test. Their card ends with the day,
// which saves drawing for the days ahead.
func NewCrowd(t testing.TB) *Crowd {
	c := &Crowd{t: t, dir: t.TempDir(), Tenants: admit.NewTenants()}
	c.Exit = exit.Config{
		Identity: keyset.NewIdentity(), Relays: admit.NewTenants(admit.Tenant{Name: "relay", Hash: admit.HashOf("relay")}),
		Provider: model{c}, Logger: slog.New(slog.DiscardHandler),
	}
	c.RestartExit()
	exitServer := c.server(func(w http.ResponseWriter, r *http.Request) { c.exit.Load().ServeHTTP(w, r) })
	exitServer.Start()
	relayServer := c.server(c.serveRelay)
	relayServer.EnableHTTP2 = true
	relayServer.StartTLS()
	c.exitURL, c.Addr = exitServer.URL, relayServer.Listener.Addr().String()
	c.Link = invite.Link{Kind: invite.ToRelay, URL: "https://" + RelayHost, Pin: invite.PinOf(relayServer.Certificate())}
	c.Terms = passes.Terms{Issuer: c.NewIssuer(), Allowance: pass.BatchSize}
	c.RestartRelay()
	return c
}

// NewIssuer returns another card for the same relay.
func (c *Crowd) NewIssuer() *pass.Issuer {
	issuer, err := pass.NewIssuer(pass.NewSeed(), c.Link, pass.DayOf(time.Now().Add(15*time.Minute))-pass.CardDays+1)
	testenv.Must(c.t, err)
	return issuer
}

func (c *Crowd) server(handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewUnstartedServer(nil)
	server.Config = httpx.NewServer(handler, slog.New(slog.DiscardHandler))
	c.t.Cleanup(func() { server.Config.Close() })
	return server
}

// RestartExit replaces the exit by one that has only its configuration.
func (c *Crowd) RestartExit() {
	handler, err := exit.New(c.Exit)
	testenv.Must(c.t, err)
	c.exit.Store(handler)
}

// RestartRelay replaces the relay by one that has only its Terms and its file.
func (c *Crowd) RestartRelay() {
	store, err := passes.OpenFile(filepath.Join(c.dir, "relay.passes"), pass.TabIdle)
	testenv.Must(c.t, err)
	c.t.Cleanup(func() { store.Close() })
	c.Gate = admit.NewGate(fault.Relay, c.Tenants)
	service := &passes.Service{Gate: c.Gate}
	service.Set(&c.Terms, store)
	forwarder, err := relay.New(relay.Config{Gate: service.Gate, Tabs: service, ExitURL: c.exitURL, Credential: "relay", Transport: transport})
	testenv.Must(c.t, err)
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if passes.Serves(r) {
			service.ServeHTTP(w, r)
		} else {
			forwarder.ServeHTTP(w, r)
		}
	})
	c.relay.Store(&handler)
}

// CheatOn makes the relay dishonest on one path, in place of any earlier cheat.
// The path "" makes it honest again.
func (c *Crowd) CheatOn(path string, cheat Cheat) {
	only := Cheat(func(w http.ResponseWriter, r *http.Request, honest func() *httptest.ResponseRecorder) {
		if r.URL.Path == path {
			cheat(w, r, honest)
		} else {
			Play(w, honest())
		}
	})
	c.cheat.Store(&only)
}

// Play sends a recorded response.
func Play(w http.ResponseWriter, recorded *httptest.ResponseRecorder) {
	for name, values := range recorded.Header() {
		w.Header()[name] = values
	}
	w.WriteHeader(recorded.Code)
	_, _ = w.Write(recorded.Body.Bytes())
}

func (c *Crowd) serveRelay(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	seen := Seen{r.RemoteAddr, r.URL.Path, r.Header.Clone(), body, r.TLS.DidResume}
	c.mu.Lock()
	c.atRelay = append(c.atRelay, seen)
	c.mu.Unlock()
	r.Body = io.NopCloser(bytes.NewReader(body))
	if cheat := c.cheat.Load(); cheat != nil {
		(*cheat)(w, r, func() *httptest.ResponseRecorder { return c.Replay(seen) })
	} else {
		c.relay.Load().ServeHTTP(w, r)
	}
}

// Replay gives the honest relay a request that it has seen, or a changed one.
func (c *Crowd) Replay(seen Seen) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(http.MethodPost, seen.Path, bytes.NewReader(seen.Body)), httptest.NewRecorder()
	if r.Header = seen.Header.Clone(); len(seen.Body) == 0 {
		r.Method = http.MethodGet
	}
	c.relay.Load().ServeHTTP(w, r)
	return w
}

// AtRelay returns the requests for a path, or with "" all.
func (c *Crowd) AtRelay(path string) []Seen {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.atRelay), func(s Seen) bool { return path != "" && s.Path != path })
}

// AtExit returns the requests that have run.
func (c *Crowd) AtExit() []Seen {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.atExit)
}

type model struct{ *Crowd }

func (m model) RoundTrip(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.atExit = append(m.atExit, Seen{Path: r.URL.Path, Header: r.Header.Clone(), Body: body})
	word, _, _ := bytes.Cut(body, []byte(" "))
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: httpx.Body(word), ContentLength: int64(len(word))}, err
}

// Member is one tenant of a Crowd, with a proxy of their own.
type Member struct {
	*anonymous.Client
	Config anonymous.Config
	Socks  *Socks
	Dir    string // of the wallet
}

// Join invites a tenant whose passes need no rest. They have drawn none yet.
func (c *Crowd) Join() *Member {
	m := &Member{Socks: NewSocks(c.t, map[string]string{RelayHost: c.Addr, "marked.invalid:443": c.Addr}), Dir: c.t.TempDir()}
	m.Config = anonymous.Config{
		Invite: c.Link, Card: c.Terms.Issuer.Card.Fingerprint(), ExitKey: c.Exit.Identity.ExitKey(), Socks: m.Socks.Addr, NoRest: true,
	}
	m.Config.Invite.Token = invite.NewToken()
	c.Tenants.Replace(append(c.Tenants.All(), admit.Tenant{Name: fmt.Sprint("tenant-", c.Tenants.Len()), Hash: admit.HashOf(m.Config.Invite.Token.Reveal())}))
	m.Restart(c.t)
	return m
}

// Restart replaces the member's sidecar by one that has only its Config and its folder.
func (m *Member) Restart(t testing.TB) {
	var err error
	m.Config.Wallet, err = wallet.Open(m.Dir, []byte("made-up key"), m.Config.Card)
	testenv.Must(t, err)
	m.Client = anonymous.New(m.Config)
	t.Cleanup(m.CloseIdleConnections)
}

// Say sends a prompt as a turn of a conversation, and returns the answer.
func Say(ctx context.Context, through http.RoundTripper, conversation, prompt string) (string, error) {
	ctx = dialect.WithCall(ctx, &dialect.Call{Conversation: conversation, Tokens: len(prompt) / 4})
	r, _ := http.NewRequestWithContext(ctx, http.MethodPost, "http://tunic.invalid/v1/chat/completions", strings.NewReader(prompt))
	response, err := through.RoundTrip(r)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	return string(answer), err
}
