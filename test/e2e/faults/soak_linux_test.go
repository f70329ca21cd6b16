//go:build soak

package faults

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

var (
	soakAnswers = flag.Int64("answers", 1_000_000, "how many answers the soak waits for")
	soakFor     = flag.Duration("duration", 80*time.Minute, "how long it runs at most")
)

const (
	soakPerMinute = 20_000 // answered requests, at least
	soakWorkers   = 24     // for each deployment
	soakDomain    = "@corp.example.com"
)

// counter counts one kind of event, and keeps the first for the report.
type counter struct {
	n     atomic.Int64
	first atomic.Pointer[string]
}

func (c *counter) add(example string) {
	c.n.Add(1)
	c.first.CompareAndSwap(nil, &example)
}

// soak is the witness at every hop.
type soak struct {
	sent, answered, failed, relayBytes, spliced atomic.Int64
	passedOver, largeAnswered, largeRefused     atomic.Int64
	called                                      sync.Map

	valueAtProvider, textAtRelay, mixed, duplicate, unexplained, needless counter
}

var soakID = regexp.MustCompile(rig.Topic + ` _(\d+)_`)

func (s *soak) observe(r mock.Request) {
	if bytes.Contains(r.Body, []byte(soakDomain)) {
		s.valueAtProvider.add(string(r.Body))
	}
	if strconv.Itoa(len(r.Body)) != r.Header.Get("Content-Length") {
		return // its sender was killed, and the provider refuses it
	}
	ids := soakID.FindAllSubmatch(r.Body, -1) // one for each turn
	if ids == nil || bytes.Contains(r.Body, []byte(historyStart)) && !holdsItsHistory(r.Body, ids[0][1]) {
		s.mixed.add(string(r.Body))
	} else if _, again := s.called.LoadOrStore(string(ids[len(ids)-1][1]), true); again {
		s.duplicate.add(string(r.Body))
	}
}

// Write is the tap on both sides of the relay.
func (s *soak) Write(p []byte) (int, error) {
	s.relayBytes.Add(int64(len(p)))
	if usedBase.Match(p[:min(len(p), 512)]) {
		s.spliced.Add(1)
	}
	for _, text := range []string{rig.Topic, soakDomain, "[EMAIL_1]"} {
		if bytes.Contains(p, []byte(text)) {
			s.textAtRelay.add(text)
		}
	}
	return len(p), nil
}

// usedBase matches the exit's receipt for a request that was spliced.
var usedBase = regexp.MustCompile(`Tunic-Receipt: kept=\d+, freed=[1-9]\d*\r`)

const historyStart = "It began so. "

var soakOpening = historyStart + strings.Repeat(prose, 400)

// soakHistory is long enough to be spliced. Its second turn differs from one
// request to the next, so that a wrong base would show.
func soakHistory(id int64) (opening, reply string) {
	return soakOpening, strings.Repeat(string(rune('a'+id%26)), 600) + " noted"
}

func holdsItsHistory(body, id []byte) bool {
	number, _ := strconv.ParseInt(string(id), 10, 64)
	_, reply := soakHistory(number)
	return bytes.Contains(body, []byte(reply)) && bytes.Count(body, []byte("lazy dog")) == 400
}

func soakText(id int64) string {
	return fmt.Sprintf("%s _%d_ for u%d%s", rig.Topic, id, id, soakDomain)
}

// ask sends one request of a random kind, with a value of its own.
func (s *soak) ask(t *testing.T, d rig.Client, killing bool) {
	id := s.sent.Add(1)
	text := soakText(id)
	p := rig.Prompt{API: rig.Generating[rand.N(4)], Stream: rand.N(4) == 0}
	kind := rand.N(100)
	switch {
	case kind < 2:
		p.Model = mock.ModelBroken
	case kind < 4:
		p.Model, p.Stream = mock.ModelStall, true
	case p.API == mock.Completions:
	case kind < 20:
		p.Model = mock.ModelTool
	case kind < 30:
		opening, reply := soakHistory(id)
		p = p.Say(opening).Say(reply)
	}
	// Only a conversation that goes on from a real answer is spliced.
	if s.send(t, d, p, text, killing) && len(p.Turns) > 0 {
		s.send(t, d, p.Say(text).Say(text), soakText(s.sent.Add(1)), killing)
	}
}

// send adds text to p, and reports whether that was answered.
func (s *soak) send(t *testing.T, d rig.Client, p rig.Prompt, text string, killing bool) bool {
	answer, err := rig.Send(d.Request(t.Context(), p.API, p.Say(text).Body()))
	if err == nil && p.Model == mock.ModelStall && answer.Status == 200 {
		answer.Close() // the tool hangs up
		return false
	}
	if err == nil {
		err = answer.Finish().ReadError
	}
	switch {
	case err != nil:
		// Only the sidecar's own death leaves a tool without an explanation.
		if s.failed.Add(1); !killing {
			s.needless.add(err.Error())
		}
		time.Sleep(20 * time.Millisecond)
	case answer.OK():
		s.answered.Add(1)
		if answer.Text()+gjson.Get(answer.Arguments(), "text").Str != text || p.Model == mock.ModelBroken {
			s.mixed.add(text + ": " + answer.String())
		}
	case !strings.HasPrefix(answer.Error, "tunic "):
		s.unexplained.add(answer.String())
	case !strings.HasPrefix(text, answer.Text()) && !strings.Contains(answer.Text(), "["):
		s.mixed.add(text + ": " + answer.String())
	case p.Model != mock.ModelBroken:
		if s.failed.Add(1); !killing {
			s.needless.add(answer.String())
		}
		time.Sleep(20 * time.Millisecond)
	}
	return err == nil && answer.OK()
}

// load keeps d busy until the returned function is called.
func (s *soak) load(t *testing.T, d rig.Client, killing bool) (stop func()) {
	var workers sync.WaitGroup
	var stopped atomic.Bool
	for range soakWorkers {
		workers.Go(func() {
			for !stopped.Load() {
				s.ask(t, d, killing)
			}
		})
	}
	stop = func() {
		stopped.Store(true)
		workers.Wait()
	}
	t.Cleanup(stop)
	return stop
}

// leftovers are what a hop holds once its load has ended.
type leftovers struct{ goroutines, descriptors int }

// countLeftovers aborts each hop, whose last words list its goroutines.
func countLeftovers(t *testing.T, d *rig.Deployment) map[string]leftovers {
	time.Sleep(time.Second)
	counts := map[string]leftovers{}
	for _, name := range []string{"exit", "relay", "sidecar"} {
		counts[name] = leftovers{descriptors: descriptors(t, d.Hops()[name])}
	}
	for name, server := range d.Hops() {
		before := len(server.Log.String())
		testenv.Freeze(t, server.Pid()) // or it would tidy up after its neighbours
		defer func() {
			server.Signal(t, syscall.SIGABRT)
			server.End(t, syscall.SIGCONT)
			counts[name] = leftovers{strings.Count(server.Log.String()[before:], "\ngoroutine "), counts[name].descriptors}
		}()
	}
	return counts
}

// Two deployments share the load. One has its processes killed at random. The
// other lives through the whole run, since a restart would hide a leak. A gateway
// runs beside them. All have a provider that keeps failing, and those that are not
// killed get bursts of large bodies.
func TestSoak(t *testing.T) {
	var s soak
	provider := mock.New(mock.Options{Observe: s.observe})
	pool := s.unreliablePool(t, provider)
	plan := rig.Plan{
		Provider: provider, Exit: []string{"rotation: 1s", "providers: " + pool}, Taps: map[string]io.Writer{"relay": &s, "exit": &s},
		Env: []string{fmt.Sprintf("GOMEMLIMIT=%dMiB", soakMiB)},
	}
	gateway := startGateway(t, soakMiB, pool)
	steady := rig.Deploy(t, plan)
	plan.Redis = true
	shaken := rig.Deploy(t, plan)

	stop := s.load(t, steady.Client, false)
	time.Sleep(5 * time.Second)
	stop()
	early := countLeftovers(t, steady)
	for _, name := range []string{"exit", "relay", "sidecar"} {
		steady.Hops()[name].Start(t)
	}
	s.answered.Store(0)

	victims := []func(){shaken.RelayRedis.Stop, shaken.ExitRedis.Stop, shaken.Sidecar.Kill, shaken.Relay.Kill, shaken.Exit.Kill}
	revivals := []func(){shaken.RelayRedis.Start, shaken.ExitRedis.Start, func() { shaken.Sidecar.Start(t) }, func() { shaken.Relay.Start(t) }, func() { shaken.Exit.Start(t) }}
	stopSteady, stopShaken := s.load(t, steady.Client, false), s.load(t, shaken.Client, true)
	stopGateway, finishFlood := s.load(t, gateway.as("light"), false), flood(t, gateway)
	stopBursts := repeat(t, 15*time.Second, func() {
		s.burst(t, steady.Client)
		s.burst(t, gateway.as("heavy"))
	})
	memory, kills, began := map[string][]int{}, 0, time.Now()
	for ; kills < 4 || s.answered.Load() < *soakAnswers && time.Since(began) < *soakFor; kills++ {
		time.Sleep(time.Second + rand.N(2*time.Second))
		victim := rand.N(len(victims))
		victims[victim]()
		time.Sleep(rand.N(300 * time.Millisecond))
		revivals[victim]()
		for name, server := range steady.Hops() {
			memory[name] = append(memory[name], memoryMiB(t, server, "VmRSS"))
		}
	}
	took := time.Since(began).Round(time.Second)
	stopBursts()
	stopGateway()
	stopSteady()
	stopShaken()
	s.ask(t, shaken.Client, false)

	t.Logf("%v: %d requests answered and %d failed around %d kills; %d MiB read at the relay", took, s.answered.Load(), s.failed.Load(), kills, s.relayBytes.Load()>>20)
	if want := int64(took.Minutes() * soakPerMinute); s.answered.Load() < want {
		t.Errorf("want at least %d answered", want)
	}
	if t.Logf("%d requests were spliced", s.spliced.Load()); s.spliced.Load() < s.answered.Load()/100 {
		t.Error("want at least one in a hundred")
	}
	t.Logf("%d calls passed over an overloaded provider; %d large bodies were answered and %d refused", s.passedOver.Load(), s.largeAnswered.Load(), s.largeRefused.Load())
	if s.passedOver.Load() == 0 || s.largeAnswered.Load() == 0 {
		t.Error("want some of the first two")
	}
	for name, server := range steady.Hops() {
		wantWithinMemory(t, name, server)
	}
	wantWithinMemory(t, "gateway", gateway.Server)
	finishFlood()
	for _, c := range []struct {
		name string
		*counter
	}{
		{"values at the provider", &s.valueAtProvider}, {"texts at the relay", &s.textAtRelay}, {"answers mixed or wrong", &s.mixed},
		{"duplicate calls", &s.duplicate}, {"errors that name no hop", &s.unexplained}, {"failures with no kill", &s.needless},
	} {
		if t.Logf("%s: %d", c.name, c.n.Load()); c.n.Load() > 0 {
			t.Errorf("the first of the %s: %.1000s", c.name, *c.first.Load())
		}
	}
	for name, late := range countLeftovers(t, steady) {
		var quarters [4]int
		for i := range quarters {
			part := memory[name][i*kills/4 : (i+1)*kills/4]
			quarters[i] = slices.Min(part) // between the bursts
		}
		t.Logf("%s: goroutines %d to %d, descriptors %d to %d, least MiB by quarter %v",
			name, early[name].goroutines, late.goroutines, early[name].descriptors, late.descriptors, quarters)
		// Idle connections vary by one a worker on each side; each has a
		// descriptor and up to two goroutines. Caches fill in the first half.
		if late.goroutines == 0 || late.goroutines > early[name].goroutines+3*soakWorkers || late.descriptors > early[name].descriptors+2*soakWorkers ||
			quarters[3] > quarters[2]*5/4+8 {
			t.Errorf("the %s is not flat", name)
		}
	}
}
