package wire_test

import (
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"

	"tunic/core/base/fault"
	"tunic/core/dialect"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/wire"
	"tunic/desktop/tunnel"
	"tunic/server/admit"
	"tunic/server/exit"
	"tunic/server/kept"
	"tunic/server/replay"
	"tunic/test/testenv"
)

// conversation grows by a turn with each request, and records what went on the wire.
type conversation struct {
	path    *sealedPath
	name    string
	history string
	sent    []int
}

func words(size int) string {
	text := make([]byte, size)
	for i := range text {
		text[i] = "abcdefghijklmnop "[rand.N(17)]
	}
	return string(text)
}

func (p *sealedPath) converse(name string, size int) *conversation {
	return &conversation{path: p, name: name, history: words(size)}
}

// turn returns the bytes of each attempt.
func (c *conversation) turn() ([]int, error) {
	c.history, c.sent = c.history+words(2000), nil
	ctx := dialect.WithCall(c.path.t.Context(), &dialect.Call{Conversation: c.name})
	ctx = tunnel.WithTrace(ctx, &tunnel.Trace{Sealed: func(s tunnel.Sealed) { c.sent = append(c.sent, s.WireBytes) }})
	answer, err := askThrough(ctx, c.path.tunnel, c.history)
	if err == nil && answer != c.history {
		c.path.t.Fatalf("the provider got %d bytes for %d", len(answer), len(c.history))
	}
	return c.sent, err
}

// want takes a turn, whose attempts must each be "whole" or a "patch".
func (c *conversation) want(attempts string) {
	c.path.t.Helper()
	sent, err := c.turn()
	var got []string
	for _, size := range sent {
		got = append(got, map[bool]string{true: "patch", false: "whole"}[size < 6<<10])
	}
	if err != nil || strings.Join(got, " ") != attempts {
		c.path.t.Fatalf("sent %v, want %s; error %v", sent, attempts, err)
	}
}

func TestLaterTurnsSendOnlyWhatIsNew(t *testing.T) {
	onSockets(t, func(t *testing.T, network networkKind) {
		p := (&sealedPath{network: network}).start(t)
		c := p.converse("one", 200_000)
		c.want("whole")
		c.want("patch")
		c.history = c.history[:500] + c.history[530:90_000] + "[cleared]" + c.history[120_000:]
		c.want("patch")
		for _, name := range []string{"another", "", ""} {
			(&conversation{path: p, name: name, history: c.history}).want("whole")
		}
		c.want("patch")
		p.wantCalls(7)
		if records := p.relayAudit.all(); records[1].PromptTokens < 200_000/4 {
			t.Errorf("a spliced turn cost %d tokens", records[1].PromptTokens)
		}
	})
}

func TestSplicingOutlivesRotationsAndRestarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := (&sealedPath{network: overPipes, exitConfig: exit.Config{Rotation: time.Minute}}).start(t)
		c := p.converse("one", 100_000)
		c.want("whole")
		time.Sleep(10 * time.Minute)
		c.want("patch")
		time.Sleep(time.Second)
		p.restartExit()
		c.want("patch whole") // by a stale key
		p.restartExit()
		time.Sleep(2 * time.Minute)
		c.want("patch whole") // by a missing base
		p.restartRelay()
		c.want("patch")
		time.Sleep(wire.KeepFor)
		c.want("whole")
		p.wantCalls(6)
	})
}

func TestExitsSpliceThroughRedis(t *testing.T) {
	client := redis.NewClient(&redis.Options{Addr: testenv.Redis(t).Addr})
	defer client.Close()
	identity := keyset.NewIdentity()
	p := (&sealedPath{exitConfig: exit.Config{
		Identity: identity, Store: replay.NewRedis(client, identity.ExitKey()), Kept: kept.NewRedis(client, identity.ExitKey()),
	}}).start(t)
	c := p.converse("one", 100_000)
	c.want("whole")
	for range 3 {
		p.restartExit()
		c.want("patch")
	}
	bodies := 0
	for _, key := range client.Keys(t.Context(), "*:kept:*").Val() {
		if value := client.Get(t.Context(), key).Val(); len(value) > 100_000 {
			if bodies++; strings.Contains(value, c.history[:32]) {
				t.Error("Redis holds the prompt in the clear")
			}
		}
	}
	if bodies != 1 {
		t.Errorf("Redis holds %d bodies", bodies)
	}
}

func TestSplicingEscapesNoLimitAndPaysNothingTwice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		short := func(*http.Request) (*http.Response, error) {
			return nil, fault.New(fault.Provider, 500, "ran", "it ran")
		}
		p := (&sealedPath{network: overPipes, provider: short, exitConfig: exit.Config{Rotation: time.Minute}, limits: admit.Limits{TPM: 40_000}}).start(t)
		c := p.converse("one", 100_000) // 28,672 tokens
		want := func(hop fault.Hop, code string, attempts int) {
			t.Helper()
			sent, err := c.turn()
			if wantFault(t, err, hop, code); len(sent) != attempts || len(p.relayAudit.all()) > 1 && sent[0] > 10_000 {
				t.Fatalf("sent %v", sent)
			}
		}
		want(fault.Provider, "ran", 1)
		want(fault.Relay, "token_limit", 1)
		time.Sleep(time.Minute)
		want(fault.Provider, "ran", 1) // the refusal did not cost the base
		p.restartExit()
		time.Sleep(2 * time.Minute)
		want(fault.Provider, "ran", 2)
	})
}

// withoutFields stands for a server that is too old to know them.
func withoutFields(request, response string) standIn {
	return func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
		r.Header.Del(request)
		recorded := recordAnswer(hop, r, bodyOf(r))
		recorded.Header().Del(response)
		playAnswer(w, recorded, recorded.Body.Bytes())
	}
}

func TestSizeDecidesUnlessBothServersCheckTheEstimate(t *testing.T) {
	for name, p := range map[string]*sealedPath{
		"relay": {atRelay: withoutFields(wire.StatedField, "")},
		"exit":  {atExit: withoutFields("", wire.FeaturesField)},
	} {
		p.limits.TPM = 200_000
		c := p.start(t).converse("one", 100_000)
		c.want("whole")
		c.want("whole")
		_, err := p.ask(screenshot)
		if f := wantFault(t, err, fault.Relay, "never_fits"); f.Status != http.StatusRequestEntityTooLarge {
			t.Errorf("an old %s: %#v", name, f)
		}
	}
}

// screenshot is a request with a picture of 700 kB.
var screenshot = `{"messages":[{"content":[{"type":"image_url","image_url":{"url":"data:image/png;base64,` + strings.Repeat("iVBO", 700_000/3) + `"}}]}]}`

func TestAPictureCostsAsAPicture(t *testing.T) {
	p := (&sealedPath{limits: admit.Limits{TPM: 200_000}}).start(t)
	p.mustEcho(screenshot)
	testenv.Eventually(t, "the request is recorded", func() bool { return len(p.relayAudit.all()) > 0 })
	if got := p.relayAudit.all()[0].PromptTokens; got != 2048 {
		t.Errorf("it cost %d tokens", got)
	}
}

func TestAnUnderstatedRequestDoesNotRun(t *testing.T) {
	p := (&sealedPath{atRelay: func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
		wire.Terms{Tokens: 1}.Write(r.Header, wire.StatedField)
		hop.ServeHTTP(w, r)
	}}).start(t)
	_, err := p.ask(words(100_000))
	wantFault(t, err, fault.Exit, "understated")
	p.wantCalls(0)
}

func TestRelayCannotMakeASplicedRequestRunTwice(t *testing.T) {
	var twice atomic.Bool
	p := (&sealedPath{atExit: onPost(func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
		content := bodyOf(r)
		if twice.Load() {
			recordAnswer(hop, r, content)
		}
		recorded := recordAnswer(hop, r, content)
		playAnswer(w, recorded, recorded.Body.Bytes())
	})}).start(t)
	c := p.converse("one", 100_000)
	c.want("whole")
	twice.Store(true)
	_, err := c.turn()
	wantFault(t, err, fault.Exit, "replayed")
	p.wantCalls(2)
}
