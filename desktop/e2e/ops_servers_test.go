package e2e

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tunic/core/invite"
	"tunic/core/keyset"
	"tunic/core/testenv"
	"tunic/core/wire"
	"tunic/desktop/e2e/rig"
	"tunic/desktop/tunnel"
	"tunic/server/mock"
)

// opsDesk is a folder in which operators type tunicd's commands.
type opsDesk struct {
	testing.TB
	dir string
}

func newOpsDesk(t testing.TB) opsDesk { return opsDesk{t, t.TempDir()} }

func (d opsDesk) file(name string) string { return filepath.Join(d.dir, name+".yaml") }

func (d opsDesk) command(role, verb, name string, args ...string) []string {
	return append([]string{rig.Bin(d, "tunicd"), role, verb, "--config", d.file(name)}, args...)
}

func (d opsDesk) do(role, verb string, args ...string) string {
	d.Helper()
	return rig.Output(d, []string{}, d.command(role, verb, role, args...)...)
}

// edit saves the role's file under name, with old replaced by changed.
func (d opsDesk) edit(role, name, old, changed string) {
	text, err := os.ReadFile(d.file(role))
	rig.Must(d, err)
	rig.Must(d, os.WriteFile(d.file(name), bytes.Replace(text, []byte(old), []byte(changed), 1), 0o600))
}

func (d opsDesk) run(role, name, addr string) *rig.Process {
	process := rig.Spawn(d, []string{}, d.command(role, "run", name)...)
	if addr != "" {
		testenv.AwaitListener(d, addr)
	}
	return process
}

func (d opsDesk) provider(handler http.Handler) string {
	server := httptest.NewServer(handler)
	d.Cleanup(server.Close)
	return server.URL + "/v1"
}

// pair sets up an exit and a relay with only the usual flags, and starts them.
func (d opsDesk) pair(scheme, provider string, flags ...string) (exitAddr, relayAddr string, processes [2]*rig.Process) {
	exitAddr, relayAddr = testenv.FreeAddr(d), testenv.FreeAddr(d)
	d.do("exit", "init", append(flags, "--listen", exitAddr, "--url", scheme+"://"+exitAddr, "--provider", provider)...)
	d.do("relay", "init", append(flags, "--listen", relayAddr, "--url", scheme+"://"+relayAddr, "--exit", d.do("exit", "invite", "first"))...)
	return exitAddr, relayAddr, [2]*rig.Process{d.run("exit", "exit", exitAddr), d.run("relay", "relay", relayAddr)}
}

// user returns the sealed path for an invite, after change has had its say.
func (d opsDesk) user(text string, change func(*tunnel.Config)) http.RoundTripper {
	link, err := invite.Parse(invite.ToRelay, text)
	rig.Must(d, err)
	transport, err := link.Transport()
	rig.Must(d, err)
	d.Cleanup(transport.CloseIdleConnections)
	exitKey, err := keyset.ParseExitKey(d.do("exit", "key"))
	rig.Must(d, err)
	config := tunnel.Config{RelayURL: link.URL, Token: link.Token.Reveal(), ExitKey: exitKey, Transport: transport}
	if change != nil {
		change(&config)
	}
	sealed, err := tunnel.New(config)
	rig.Must(d, err)
	return sealed
}

func opsSend(via http.RoundTripper, to rig.Client, p rig.Prompt) (*http.Response, error) {
	p.API = mock.Chat
	return via.RoundTrip(to.Request(context.Background(), p.API, p.Body()))
}

var opsSealed = rig.Client{Origin: "https://" + wire.Authority}

// opsAsk returns the answer, or the error's text.
func opsAsk(via http.RoundTripper, text string) string {
	response, err := opsSend(via, opsSealed, rig.Prompt{Turns: []string{text}})
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return string(answer)
}

func opsWant(t testing.TB, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Fatalf("got %s, want %s", got, want)
	}
}

func TestTwoRelaysEnforceOneLimit(t *testing.T) {
	d := newOpsDesk(t)
	_, first, _ := d.pair("https", d.provider(rig.NewProvider(nil)), "--redis", testenv.Redis(t).URL)
	text, second := d.do("relay", "invite", "ada", "--rpm", "2"), testenv.FreeAddr(t)
	d.edit("relay", "second", first, second)
	d.run("relay", "second", second)
	users := []http.RoundTripper{d.user(text, nil), d.user(text, func(c *tunnel.Config) { c.RelayURL = "https://" + second })}
	for _, want := range []string{rig.Topic, "the limit of 2 requests a minute"} {
		for _, user := range users {
			opsWant(t, opsAsk(user, rig.Topic), want)
		}
	}
}

type opsRecorder struct {
	next http.RoundTripper
	last []byte
}

func (r *opsRecorder) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodPost {
		r.last, _ = io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(r.last))
	}
	return r.next.RoundTrip(request)
}

func TestTwoExitsRunARequestOnce(t *testing.T) {
	d, provider, second := newOpsDesk(t), rig.NewProvider(nil), testenv.FreeAddr(t)
	first, _, _ := d.pair("http", d.provider(provider), "--redis", testenv.Redis(t).URL)
	other, err := invite.Parse(invite.ToExit, d.do("exit", "invite", "other-relay"))
	rig.Must(t, err)
	d.edit("exit", "second", first, second)
	secondExit := d.run("exit", "second", second)

	var recorder opsRecorder
	user := d.user(d.do("relay", "invite", "ada"), func(c *tunnel.Config) { recorder.next, c.Transport = c.Transport, &recorder })
	opsWant(t, opsAsk(user, rig.Topic), rig.Topic)
	again, err := http.NewRequest(http.MethodPost, "http://"+second+wire.RequestPath, bytes.NewReader(recorder.last))
	rig.Must(t, err)
	again.Header = http.Header{"Content-Type": {wire.ChunkedRequest}, "Authorization": {"Bearer " + other.Token.Reveal()}}
	rig.Do(t, again)
	if calls := provider.Calls(rig.Topic); calls != 1 {
		t.Errorf("the provider was called %d times", calls)
	}
	// The second exit could open the request, and knew it for a replay.
	secondExit.End(t, os.Interrupt)
	totals, err := os.ReadFile(filepath.Join(d.dir, "second.audit.jsonl"))
	rig.Must(t, err)
	opsWant(t, string(totals), `"reasons":{"replay`)
}

func TestExitFollowsItsFile(t *testing.T) {
	d := newOpsDesk(t)
	_, _, processes := d.pair("https", d.provider(rig.NewProvider(nil)))
	user := d.user(d.do("relay", "invite", "ada"), nil)
	opsWant(t, opsAsk(user, rig.Email), rig.Email)

	d.edit("exit", "exit", "# pii:", "pii:")
	rig.Eventually(t, "the exit redacts", func() bool { return strings.Contains(opsAsk(user, rig.Email), "[EMAIL_1]") })
	d.do("exit", "revoke", "first")
	rig.Eventually(t, "the relay is shut out", func() bool { return strings.Contains(opsAsk(user, "hi"), "unknown or revoked") })

	processes[0].End(t, os.Interrupt)
	totals, err := os.ReadFile(filepath.Join(d.dir, "exit.audit.jsonl"))
	rig.Must(t, err)
	opsWant(t, string(totals), `:00.000Z","key":"first","requests":`)
	rig.WantNone(t, "the exit's totals", string(totals), "ada", "request_id", "mock-")
}

func TestExitBehindNATOutlivesItsRelayAndFinishesItsStreams(t *testing.T) {
	d, addr := newOpsDesk(t), testenv.FreeAddr(t)
	release := make(chan struct{})
	d.do("exit", "init", "--behind-nat", "--provider", d.provider(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mock.New(mock.Options{}).ServeHTTP(opsPausing{w, release}, r)
	})))
	d.do("relay", "init", "--listen", addr, "--url", "https://"+addr, "--exit", d.do("exit", "invite", "first"))
	d.do("exit", "dial", d.do("relay", "dial"))
	user := d.user(d.do("relay", "invite", "ada"), nil)
	exit, relay := d.run("exit", "exit", ""), d.run("relay", "relay", addr)
	answered := func() bool { return strings.Contains(opsAsk(user, rig.Topic), rig.Topic) }
	rig.Eventually(t, "a request passes", answered)
	relay.Kill()
	relay.Start(t)
	rig.Eventually(t, "a request passes again", answered)

	stream, err := opsSend(user, opsSealed, rig.Prompt{Stream: true, Turns: []string{rig.Topic}})
	rig.Must(t, err)
	for _, process := range []*rig.Process{exit, relay} {
		process.Signal(t, os.Interrupt)
		rig.Eventually(t, "it begins to stop", func() bool { return strings.Contains(process.Log.String(), "stopping") })
	}
	close(release)
	answer, err := io.ReadAll(stream.Body)
	rig.Must(t, err)
	opsWant(t, string(answer), "data: [DONE]")
}

// opsPausing holds a stream after its first piece.
type opsPausing struct {
	http.ResponseWriter
	release chan struct{}
}

func (p opsPausing) Flush() {
	p.ResponseWriter.(http.Flusher).Flush()
	<-p.release
}
