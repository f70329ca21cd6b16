//go:build soak

package faults

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"tunic/core/base/audit"
	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// soakMiB is the memory that each process of the soak is given.
const soakMiB = 512

// repeat calls step, with a pause between, until the returned function is called.
func repeat(t *testing.T, pause time.Duration, step func()) (stop func()) {
	var stopped atomic.Bool
	var running sync.WaitGroup
	running.Go(func() {
		for ; !stopped.Load(); time.Sleep(pause) {
			step()
		}
	})
	stop = func() {
		stopped.Store(true)
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

// unreliablePool returns a pool of two providers as YAML. The first is by turns
// well, overloaded and away, and always finishes what it has taken.
func (s *soak) unreliablePool(t *testing.T, provider http.Handler) string {
	var overloaded atomic.Bool
	shaky, steady := testenv.FreeAddr(t), testenv.FreeAddr(t)
	listen := func(addr string, keepAlive bool, handler http.HandlerFunc) net.Listener {
		listener, err := net.Listen("tcp", addr)
		if err != nil {
			panic(err)
		}
		server := &http.Server{Handler: handler}
		server.SetKeepAlivesEnabled(keepAlive)
		go func() { _ = server.Serve(listener) }()
		return listener
	}
	kept := listen(steady, true, provider.ServeHTTP)
	t.Cleanup(func() { kept.Close() })
	repeat(t, 2*time.Second, func() {
		listener := listen(shaky, false, func(w http.ResponseWriter, r *http.Request) {
			if !overloaded.Load() {
				provider.ServeHTTP(w, r)
				return
			}
			s.passedOver.Add(1)
			_, _ = io.Copy(io.Discard, r.Body)
			w.Header().Set("Retry-After", "5")
			w.WriteHeader(http.StatusServiceUnavailable)
		})
		overloaded.Store(false)
		time.Sleep(11*time.Second + rand.N(2*time.Second))
		// Callers stay away from an overloaded provider, so none is caught connecting as it goes.
		overloaded.Store(true)
		time.Sleep(3 * time.Second)
		listener.Close()
	})
	return fmt.Sprintf("[{base_url: 'http://%s/v1', pool: p}, {base_url: 'http://%s/v1', pool: p}]", shaky, steady)
}

var soakBulk = strings.Repeat(prose, 20<<20/len(prose))

// burst sends more large bodies at once than there is memory for.
func (s *soak) burst(t *testing.T, to rig.Client) {
	var sending sync.WaitGroup
	for range 6 {
		sending.Go(func() {
			id := s.sent.Add(1)
			p := rig.Prompt{API: mock.Chat, Model: mock.ModelOK}.Say(fmt.Sprintf("%s _%d_ for u%d%s %s", rig.Topic, id, id, soakDomain, soakBulk))
			answer, err := rig.Send(to.Request(t.Context(), p.API, p.Body()))
			switch {
			case err != nil:
				s.needless.add(err.Error())
			case answer.Finish().OK():
				s.largeAnswered.Add(1)
			case answer.Status == http.StatusServiceUnavailable && strings.Contains(answer.Error, "memory"):
				s.largeRefused.Add(1)
			default:
				s.needless.add(answer.String())
			}
		})
	}
	sending.Wait()
}

// flood tries a wrong key without end. The returned function stops it and the
// gateway, and requires that each try was counted and few had a line.
func flood(t *testing.T, g gatewaySite) (finish func()) {
	tries := 0
	began := time.Now()
	stop := repeat(t, time.Millisecond, func() {
		answer, err := rig.Send(g.as("wrong").Request(t.Context(), mock.Chat, "{}"))
		if tries++; err != nil || answer.Finish().Status != http.StatusUnauthorized {
			t.Errorf("a wrong key: %v, %v", answer, err)
		}
	})
	return func() {
		stop()
		g.End(t, syscall.SIGTERM)
		var usage []audit.Usage
		testenv.Must(t, json.Unmarshal([]byte(rig.Output(t, nil, rig.Bin(t, "tunicd"), "usage", "--json", "--config", g.config)), &usage))
		log, err := os.ReadFile(strings.TrimSuffix(g.config, "yaml") + "audit.jsonl")
		testenv.Must(t, err)
		lines := strings.Count(string(log), `"key":""`)
		if t.Logf("%d wrong keys took %d audit lines", tries, lines); usage[0].Requests != tries || lines > 11*(2+int(time.Since(began).Minutes())) {
			t.Errorf("%d were counted", usage[0].Requests)
		}
	}
}

func wantWithinMemory(t *testing.T, name string, server *rig.Server) {
	peak := memoryMiB(t, server, "VmHWM")
	if t.Logf("%s: peak %d MiB", name, peak); peak > soakMiB {
		t.Errorf("the %s went past %d MiB", name, soakMiB)
	}
}
