package servers

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"tunic/core/dialect"
	"tunic/desktop/tunnel"
	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// talk is a conversation that is long enough to be spliced.
type talk struct {
	via    http.RoundTripper
	prompt rig.Prompt
}

func newTalk(via http.RoundTripper) *talk {
	return &talk{via, rig.Prompt{API: mock.Chat, Stream: true}.Say(strings.Repeat("A long opening. ", 6000)).Say("noted")}
}

// turn reports whether the request was answered at the first attempt, as a patch.
func (c *talk) turn(t *testing.T) (spliced bool, err error) {
	question := "question-" + strconv.Itoa(len(c.prompt.Turns))
	asked := c.prompt.Say(question)
	c.prompt = asked.Say(question)
	ctx := dialect.WithCall(t.Context(), &dialect.Call{Conversation: "talk"})
	ctx = tunnel.WithTrace(ctx, &tunnel.Trace{Sealed: func(s tunnel.Sealed) { spliced = s.ReusedBytes > 0 }})
	response, err := c.via.RoundTrip(toExit.Request(ctx, mock.Chat, asked.Body()))
	if err != nil {
		return false, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	wantWithin(t, string(answer), "[DONE]")
	return spliced, err
}

func (c *talk) want(t *testing.T, spliced bool) {
	t.Helper()
	if got, err := c.turn(t); got != spliced || err != nil {
		t.Fatalf("turn %d: spliced %v, error %v", len(c.prompt.Turns)/2, got, err)
	}
}

func TestSplicingOverTheLinkOfAnExitBehindNAT(t *testing.T) {
	d, addr := newDesk(t), testenv.FreeAddr(t)
	d.do("exit", "init", "--behind-nat", "--provider", d.provider(rig.NewProvider(nil)))
	d.do("relay", "init", "--listen", addr, "--url", "https://"+addr, "--exit", d.do("exit", "invite", "first"))
	d.do("exit", "dial", d.do("relay", "dial"))
	user := d.user(d.do("relay", "invite", "ada"), nil)
	d.run("exit", "exit", "")
	relay, c := d.run("relay", "relay", addr), newTalk(user)
	for restarts := range 2 {
		testenv.Eventually(t, "a request passes", func() bool { return strings.Contains(ask(user, rig.Topic), rig.Topic) })
		c.want(t, restarts > 0)
		c.want(t, true)
		relay.Kill()
		relay.Start(t)
	}
}

func TestARelayWithTwoAddressesSplicesOnWhenOneExitDies(t *testing.T) {
	d, provider, second := newDesk(t), rig.NewProvider(nil), testenv.FreeAddr(t)
	first, relayAddr, running := d.pair("https", d.provider(provider), "--redis", testenv.Redis(t).URL)
	d.edit("exit", "second", first, second)
	d.run("exit", "second", second)
	d.edit("relay", "relay", "\nexit:", "\nexit_urls: [\"https://"+second+"\"]\nexit:")
	invite := d.do("relay", "invite", "ada")
	running[1].Kill()
	d.run("relay", "relay", relayAddr)
	c := newTalk(d.user(invite, nil))
	c.want(t, false)
	c.want(t, true)
	c.want(t, true)
	running[0].Kill()
	// A request can be lost on a connection that the relay does not yet know to be dead.
	testenv.Eventually(t, "the other exit answers", func() bool { return strings.Contains(ask(c.via, rig.Topic), rig.Topic) })
	for range 3 {
		c.want(t, true)
	}
	if calls := provider.Calls("question-"); calls != 6 {
		t.Errorf("the provider had %d calls", calls)
	}
}
