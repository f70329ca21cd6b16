package faults

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

func TestAKilledHopIsNamedAndTheFirstRequestAfterItsRestartSucceeds(t *testing.T) {
	t.Parallel()
	t.Run("HTTP1", func(t *testing.T) { killEachHop(t, newSite(t, rig.Plan{})) })
	t.Run("TLS", func(t *testing.T) { killEachHop(t, newSite(t, rig.Plan{TLS: true})) })
}

func killEachHop(t *testing.T, s *site) {
	for hop, server := range map[string]*rig.Server{"provider": s.Mock, "exit": s.Exit, "relay": s.Relay} {
		t.Run(hop+"/in mid-stream and before a request", func(t *testing.T) {
			streams := s.openStreams(t)
			server.Kill()
			for _, answer := range streams {
				answer.Finish().WantFault(t, "tunic "+hop)
			}
			s.wantFaults(t, hop)
			server.Start(t)
			s.wantWorking(t)
		})
		t.Run(hop+"/unnoticed between requests", func(t *testing.T) {
			server.Kill()
			server.Start(t)
			s.wantWorking(t)
		})
	}
}

func TestAKilledRedisIsNamedByItsOperatorsHopAndCutsNoStream(t *testing.T) {
	t.Parallel()
	// A stream of the test's pace: it ends once Redis is gone.
	var gate sync.RWMutex
	provider := mock.New(mock.Options{})
	s := newSite(t, rig.Plan{Redis: true, Limits: []string{"--rpm", "100000", "--tpm", "100000000", "--concurrency", "3"},
		Provider: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { provider.ServeHTTP(gated{w, &gate}, r) })})
	for hop, redis := range map[string]*testenv.RedisServer{"relay": s.RelayRedis, "exit": s.ExitRedis} {
		t.Run(hop, func(t *testing.T) {
			p := prompt(mock.Chat, mock.ModelText, true)
			gate.Lock()
			running := s.Open(t, p)
			redis.Stop()
			func() {
				defer gate.Unlock()
				s.wantFaults(t, hop)
			}()
			running.Finish().WantText(t, p.Turns[0])
			redis.Start()
			s.wantWorking(t)

			redis.Stop()
			redis.Start()
			s.wantWorking(t)
		})
	}
}

// gated holds a stream, after its first event, while gate is locked.
type gated struct {
	http.ResponseWriter
	gate *sync.RWMutex
}

func (g gated) FlushError() error {
	err := http.NewResponseController(g.ResponseWriter).Flush()
	g.gate.RLock()
	defer g.gate.RUnlock()
	return err
}

func TestAKilledSidecarStopsTheProviderAndGivesNoCleanFinish(t *testing.T) {
	t.Parallel()
	provider := rig.NewProvider(nil)
	s := newSite(t, rig.Plan{Provider: provider})
	streams := s.openStreams(t)
	s.Sidecar.Kill()
	for _, answer := range streams {
		if answer.Finish(); answer.Finished || answer.ReadError == nil {
			t.Errorf("got %s", answer)
		}
	}
	testenv.Eventually(t, "the provider stops", func() bool { return provider.Abandoned() == len(streams) })
	s.Sidecar.Start(t)
	s.wantWorking(t)

	streams = s.openStreams(t)
	s.Sidecar.End(t, syscall.SIGTERM)
	for _, answer := range streams {
		answer.Finish().WantFault(t, "tunic sidecar")
	}
}

func TestKeysRotateUnderLoadWithNoFailure(t *testing.T) {
	t.Parallel()
	s := newSite(t, rig.Plan{Exit: []string{"rotation: 1s"}})
	var workers sync.WaitGroup
	var failed atomic.Pointer[string]
	end := time.Now().Add(4 * time.Second)
	for worker := range 6 {
		workers.Go(func() {
			for ; time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
				p := prompt(rig.Conversing[worker%3], mock.ModelOK, worker < 3)
				if answer, err := rig.Send(s.Request(t.Context(), p.API, p.Body())); err != nil {
					failed.Store(new(err.Error()))
				} else if !answer.Finish().OK() {
					failed.Store(new(answer.String()))
				}
			}
		})
	}
	workers.Wait()
	if failure := failed.Load(); failure != nil {
		t.Error(*failure)
	}
}

// cancellation hangs up on a running request, and returns how long the provider went on.
func cancellation(tb testing.TB) func(model string, stream bool) time.Duration {
	began, stopped := make(chan struct{}, 1), make(chan time.Time, 1)
	d := rig.Deploy(tb, rig.Plan{Provider: mock.New(mock.Options{
		Observe:   func(mock.Request) { began <- struct{}{} },
		Abandoned: func(mock.Request) { stopped <- time.Now() },
		Script: func(r mock.Request) mock.Reply {
			if r.Model == "silent" {
				return mock.Reply{Wait: time.Hour}
			}
			return mock.Answer(r)
		},
	})})
	return func(model string, stream bool) time.Duration {
		ctx, cancel := context.WithCancel(tb.Context())
		defer cancel()
		request, reading := d.Request(ctx, mock.Chat, prompt(mock.Chat, model, stream).Body()), make(chan struct{})
		go func() {
			answer, err := rig.Send(request)
			close(reading)
			if err == nil {
				answer.Finish()
			}
		}()
		if <-began; stream && model != "silent" {
			<-reading
		}
		left := time.Now()
		cancel()
		select {
		case at := <-stopped:
			return at.Sub(left)
		case <-time.After(10 * time.Second): // less than a heartbeat, whose failed write would also stop it
			tb.Fatalf("the provider kept on with %s", model)
			return 0
		}
	}
}

func TestCancellationCrossesAllThreeHops(t *testing.T) {
	t.Parallel()
	hangUp := cancellation(t)
	hangUp("silent", false)
	for _, model := range []string{"silent", mock.ModelStall, mock.ModelSlow} {
		hangUp(model, true)
	}
}

// BenchmarkCancellation reports how long the provider works on after the tool has left.
func BenchmarkCancellation(b *testing.B) {
	hangUp := cancellation(b)
	var worst time.Duration
	for b.Loop() {
		worst = max(worst, hangUp("silent", false), hangUp(mock.ModelStall, true))
	}
	b.ReportMetric(worst.Seconds()*1000, "worst-ms")
}
