package proof

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"tunic/core/base/fault"
	"tunic/core/oblivious/pass"
	"tunic/core/oblivious/wire"
	"tunic/test/rig"
	"tunic/test/testenv"
)

type honestly = func() *httptest.ResponseRecorder

// machine takes the real sidecar, relay and exit through a seeded series of
// steps. What the model proves of the protocol, it checks of the code.
type machine struct {
	*testing.T
	random *rand.Rand
	crowd  *rig.Crowd
	member *rig.Member

	sent      int
	withdrawn map[string]bool // the prompts whose key the exit gave up just after it ran them
	answered  int
}

var history = strings.Repeat("a long history ", 2400)

// ask sends a new prompt, which is often long enough to be spliced.
func (m *machine) ask() error {
	m.sent++
	word := fmt.Sprint("prompt-", m.sent)
	answer, err := rig.Say(m.Context(), m.member, fmt.Sprint(m.random.IntN(3)), word+" "+history[:m.random.IntN(2)*len(history)])
	if err == nil {
		if m.answered++; answer != word || m.runs()[word] == 0 {
			m.Fatalf("%s was answered with %q", word, answer)
		}
	}
	return err
}

func (m *machine) runs() map[string]int {
	runs := map[string]int{}
	for _, seen := range m.crowd.AtExit() {
		word, _, _ := strings.Cut(string(seen.Body), " ")
		runs[word]++
	}
	return runs
}

// askCheated has the relay run a request, do something, and then refuse it.
func (m *machine) askCheated(then func(), lie *fault.Error) {
	first := make(chan bool, 1)
	first <- true
	m.crowd.CheatOn(wire.RequestPath, func(w http.ResponseWriter, _ *http.Request, honest honestly) {
		response := honest()
		select {
		case <-first:
			then()
			wire.Refuse(w, lie)
		default:
			rig.Play(w, response)
		}
	})
	_ = m.ask()
	m.crowd.CheatOn("", nil)
}

func (m *machine) earlier(path string) rig.Seen {
	all := m.crowd.AtRelay(path)
	seen := all[m.random.IntN(len(all))]
	seen.Header = seen.Header.Clone()
	return seen
}

var steps = []struct {
	name string
	do   func(*machine)
}{
	{"ask", func(m *machine) {
		// An honest path may fail once for each thing that has changed, and then works.
		testenv.Eventually(m, "an answer", func() bool { return m.ask() == nil })
	}},
	{"replay a request", func(m *machine) {
		seen := m.earlier(wire.RequestPath)
		seen.Header.Del(wire.RequestID)
		seen.Header.Del(wire.StatedField)
		m.crowd.Replay(seen)
	}},
	{"spend a pass again", func(m *machine) {
		seen := m.earlier(pass.TabPath)
		seen.Header.Set("Authorization", "Bearer "+pass.TabPrefix+strings.Repeat("x", 26))
		if code := m.crowd.Replay(seen).Code; code != http.StatusConflict {
			m.Fatalf("a second spending got %d", code)
		}
	}},
	{"claim a stale key", func(m *machine) { m.askCheated(func() {}, wire.StaleKey(fault.Relay)) }},
	{"claim a stale key after a relay's restart", func(m *machine) { m.askCheated(m.crowd.RestartRelay, wire.StaleKey(fault.Relay)) }},
	{"claim a stale key after an exit's restart", func(m *machine) {
		m.withdrawn[fmt.Sprint("prompt-", m.sent+1)] = true
		m.askCheated(m.crowd.RestartExit, wire.StaleKey(fault.Relay))
	}},
	{"claim a missing base", func(m *machine) {
		m.askCheated(func() {}, fault.New(fault.Exit, http.StatusConflict, "base_missing", "lie"))
	}},
	{"claim an unpaid tab", func(m *machine) {
		m.askCheated(func() {}, fault.New(fault.Relay, http.StatusPaymentRequired, pass.CodeTabShort, "lie"))
	}},
	{"restart the relay", func(m *machine) { m.crowd.RestartRelay() }},
	{"restart the exit", func(m *machine) { m.crowd.RestartExit() }},
	{"restart the sidecar", func(m *machine) { m.member.Restart(m) }},
	{"let the key rotate", func(m *machine) { time.Sleep(m.crowd.Exit.Rotation) }},
}

func (m *machine) check() {
	for word, runs := range m.runs() {
		if runs > 2 || runs == 2 && !m.withdrawn[word] {
			m.Fatalf("%s ran %d times", word, runs)
		}
	}
	tabs := map[pass.Nonce]string{}
	for _, seen := range m.crowd.AtRelay("") {
		credential := seen.Header.Get("Authorization")
		if named := strings.Contains(credential, m.member.Config.Invite.Token.Reveal()); named != (seen.Path == pass.DrawPath) {
			m.Fatalf("the tenant's token was, or was not, sent to %s", seen.Path)
		}
		if bytes.Contains(seen.Body, []byte("prompt-")) {
			m.Fatal("the relay read a prompt")
		}
		if seen.Path != pass.TabPath {
			continue
		}
		for p := range slices.Chunk(seen.Body, pass.Size) {
			nonce := (*pass.Pass)(p).Nonce()
			if tab, offered := tabs[nonce]; offered && tab != credential {
				m.Fatal("a pass was offered on two tabs")
			}
			tabs[nonce] = credential
		}
	}
}

func TestStateMachine(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m := &machine{T: t, random: rand.New(rand.NewPCG(seed, 20)), crowd: rig.NewCrowd(t), withdrawn: map[string]bool{}}
			m.crowd.Exit.Rotation = time.Second
			m.crowd.RestartExit()
			m.member = m.crowd.Join()
			testenv.Must(t, m.member.Draw(t.Context()))
			steps[0].do(m)
			for range 3 {
				for _, i := range m.random.Perm(len(steps)) {
					t.Log(steps[i].name)
					steps[i].do(m)
					// Most steps end in an honest request, so that the next meets a live path.
					if m.random.IntN(3) > 0 {
						steps[0].do(m)
					}
					m.check()
				}
			}
			t.Logf("%d prompts, %d answered", m.sent, m.answered)
		})
	}
}
