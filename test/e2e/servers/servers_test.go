package servers

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tunic/core/base/fault"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/wire"
	"tunic/desktop/tunnel"
	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

func TestTwoRelaysEnforceOneLimit(t *testing.T) {
	d := newDesk(t)
	_, first, _ := d.pair("https", d.provider(rig.NewProvider(nil)), "--redis", testenv.Redis(t).URL)
	text, second := d.do("relay", "invite", "ada", "--rpm", "2"), testenv.FreeAddr(t)
	d.edit("relay", "second", first, second)
	d.run("relay", "second", second)
	users := []http.RoundTripper{d.user(text, nil), d.user(text, func(c *tunnel.Config) { c.RelayURL = "https://" + second })}
	for _, want := range []string{rig.Topic, "the limit of 2 requests a minute"} {
		for _, user := range users {
			wantWithin(t, ask(user, rig.Topic), want)
		}
	}
}

type lastPost struct {
	next http.RoundTripper
	last []byte
}

func (r *lastPost) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodPost {
		r.last, _ = io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(r.last))
	}
	return r.next.RoundTrip(request)
}

func TestTwoExitsRunARequestOnce(t *testing.T) {
	d, provider, second := newDesk(t), rig.NewProvider(nil), testenv.FreeAddr(t)
	first, _, _ := d.pair("http", d.provider(provider), "--redis", testenv.Redis(t).URL)
	other, err := invite.Parse(invite.ToExit, d.do("exit", "invite", "other-relay"))
	testenv.Must(t, err)
	d.edit("exit", "second", first, second)
	secondExit := d.run("exit", "second", second)

	var recorder lastPost
	user := d.user(d.do("relay", "invite", "ada"), func(c *tunnel.Config) { recorder.next, c.Transport = c.Transport, &recorder })
	wantWithin(t, ask(user, rig.Topic), rig.Topic)
	again, err := http.NewRequest(http.MethodPost, "http://"+second+wire.RequestPath, bytes.NewReader(recorder.last))
	testenv.Must(t, err)
	again.Header = http.Header{"Content-Type": {wire.ChunkedRequest}, "Authorization": {"Bearer " + other.Token.Reveal()}}
	rig.Do(t, again)
	if calls := provider.Calls(rig.Topic); calls != 1 {
		t.Errorf("the provider was called %d times", calls)
	}
	// The second exit could open the request, and knew it for a replay.
	secondExit.End(t, os.Interrupt)
	totals, err := os.ReadFile(filepath.Join(d.dir, "second.audit.jsonl"))
	testenv.Must(t, err)
	wantWithin(t, string(totals), `"reasons":{"replay`)
}

// withAPIKey adds a field that a gateway reads and a relay does not.
type withAPIKey struct{ next http.RoundTripper }

func (w withAPIKey) RoundTrip(request *http.Request) (*http.Response, error) {
	request.Header.Set("X-Api-Key", "anything")
	return w.next.RoundTrip(request)
}

func TestRevokeEndsAStreamWhateverElseTheTenantSent(t *testing.T) {
	d := newDesk(t)
	_, _, processes := d.pair("https", d.provider(mock.New(mock.Options{})))
	user := d.user(d.do("relay", "invite", "ada"), func(c *tunnel.Config) { c.Transport = withAPIKey{c.Transport} })
	testenv.Eventually(t, "the invite works", func() bool { return strings.Contains(ask(user, rig.Topic), rig.Topic) })
	stream, err := send(user, toExit, rig.Prompt{Model: mock.ModelStall, Stream: true, Turns: []string{rig.Topic}})
	testenv.Must(t, err)
	defer stream.Body.Close()
	d.do("relay", "revoke", "ada")
	giveUp := time.AfterFunc(testenv.Patience, processes[1].Kill)
	if _, err := io.ReadAll(stream.Body); !giveUp.Stop() || fault.From(err, fault.Relay).Code != "revoked" {
		t.Errorf("the stream outlived its invite, or gave another cause: %v", err)
	}
}

func TestExitFollowsItsFile(t *testing.T) {
	d := newDesk(t)
	_, _, processes := d.pair("https", d.provider(rig.NewProvider(nil)))
	user := d.user(d.do("relay", "invite", "ada"), nil)
	wantWithin(t, ask(user, rig.Email), rig.Email)

	d.edit("exit", "exit", "# policy:", "policy:")
	testenv.Eventually(t, "the exit redacts", func() bool { return strings.Contains(ask(user, rig.Email), "[EMAIL_1]") })
	d.do("exit", "revoke", "first")
	testenv.Eventually(t, "the relay is shut out", func() bool { return strings.Contains(ask(user, "hi"), "unknown or revoked") })

	processes[0].End(t, os.Interrupt)
	totals, err := os.ReadFile(filepath.Join(d.dir, "exit.audit.jsonl"))
	testenv.Must(t, err)
	wantWithin(t, string(totals), `:00.000Z","key":"first","requests":`)
	rig.WantNone(t, "the exit's totals", string(totals), "ada", "request_id", "mock-")
}

func TestExitBehindNATOutlivesItsRelayAndFinishesItsStreams(t *testing.T) {
	d, addr := newDesk(t), testenv.FreeAddr(t)
	release := make(chan struct{})
	d.do("exit", "init", "--behind-nat", "--provider", d.provider(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mock.New(mock.Options{}).ServeHTTP(testenv.Paused(w, release), r)
	})))
	d.do("relay", "init", "--listen", addr, "--url", "https://"+addr, "--exit", d.do("exit", "invite", "first"))
	d.do("exit", "dial", d.do("relay", "dial"))
	user := d.user(d.do("relay", "invite", "ada"), nil)
	exit, relay := d.run("exit", "exit", ""), d.run("relay", "relay", addr)
	answered := func() bool { return strings.Contains(ask(user, rig.Topic), rig.Topic) }
	testenv.Eventually(t, "a request passes", answered)
	relay.Kill()
	relay.Start(t)
	testenv.Eventually(t, "a request passes again", answered)

	stream, err := send(user, toExit, rig.Prompt{Stream: true, Turns: []string{rig.Topic}})
	testenv.Must(t, err)
	for _, process := range []*rig.Process{exit, relay} {
		process.Signal(t, os.Interrupt)
		testenv.Eventually(t, "it begins to stop", func() bool { return strings.Contains(process.Log.String(), "stopping") })
	}
	close(release)
	answer, err := io.ReadAll(stream.Body)
	testenv.Must(t, err)
	wantWithin(t, string(answer), "data: [DONE]")
}
