package wire_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/wire"
	"tunic/desktop/tunnel"
	"tunic/server/admit"
	"tunic/server/exit"
	"tunic/server/replay"
	"tunic/test/testenv"
)

func TestRotatesKeysUnderLoad(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := (&sealedPath{network: overPipes, exitConfig: exit.Config{Rotation: time.Second}}).start(t)
		var ids syncList[byte]
		ctx := tunnel.WithTrace(t.Context(), &tunnel.Trace{Sealed: func(s tunnel.Sealed) { ids.add(s.Key.ID) }})
		var users sync.WaitGroup
		for user := range 8 {
			own := p.newTunnel(tenantToken, p.exitConfig.Identity.ExitKey())
			users.Go(func() {
				for i := range 30 {
					prompt := fmt.Sprint("user ", user, " request ", i)
					if answer, err := askThrough(ctx, own, prompt); err != nil || answer != prompt {
						t.Errorf("%s: got %q, %v", prompt, answer, err)
					}
					time.Sleep(time.Duration(100+37*user) * time.Millisecond)
				}
			})
		}
		users.Wait()
		p.wantCalls(240)
		if used := slices.Compact(slices.Sorted(slices.Values(ids.all()))); len(used) < 8 || len(ids.all()) != 240 {
			t.Fatalf("%d requests were sealed, to %d keys", len(ids.all()), len(used))
		}
	})
}

func TestAcceptsAKeyForTwoPeriodsOnly(t *testing.T) {
	for delay, calls := range map[time.Duration]int64{19 * time.Minute: 1, 20*time.Minute + time.Second: 0} {
		synctest.Test(t, func(t *testing.T) {
			held := make(chan func(), 1)
			p := (&sealedPath{network: overPipes, atExit: onPost(func(_ http.ResponseWriter, r *http.Request, hop http.Handler) {
				content, r := bodyOf(r), r.Clone(r.Context())
				held <- func() { recordAnswer(hop, r, content) }
			})}).start(t)
			_, _ = p.ask("held back")
			time.Sleep(delay)
			(<-held)()
			p.wantCalls(calls)
		})
	}
}

func TestRecoversFromAnExitRestartAtOnce(t *testing.T) {
	onSockets(t, func(t *testing.T, network networkKind) {
		t.Parallel()
		p := (&sealedPath{network: network}).start(t)
		p.mustEcho("before")
		p.restartExit()
		p.mustEcho(strings.Repeat("after ", 1<<20))
		p.wantCalls(2)
	})
}

func TestExitsShareKeysAndMarksThroughRedis(t *testing.T) {
	server := testenv.Redis(t)
	client := redis.NewClient(&redis.Options{Addr: server.Addr, MaxRetries: -1, PoolSize: 100})
	defer client.Close()
	identity := keyset.NewIdentity()
	var second *exit.Exit
	// Every request is sent to both exits at once.
	p := &sealedPath{exitConfig: exit.Config{Identity: identity, Store: replay.NewRedis(client, identity.ExitKey())}}
	var duplicate atomic.Bool
	p.atExit = onPost(func(w http.ResponseWriter, r *http.Request, first http.Handler) {
		content := bodyOf(r)
		var both sync.WaitGroup
		var recorded *httptest.ResponseRecorder
		both.Go(func() { recorded = recordAnswer(second, r, content) })
		if duplicate.Load() {
			both.Go(func() { recordAnswer(first, r, content) })
		}
		both.Wait()
		playAnswer(w, recorded, recorded.Body.Bytes())
	})
	second, err := exit.New(p.start(t).exitConfig)
	testenv.Must(t, err)
	p.mustEcho("the keys come from one exit and the other opens")
	duplicate.Store(true)
	for range 20 {
		if _, err := p.ask("twice"); err != nil {
			wantFault(t, err, fault.Exit, "replayed")
		}
	}
	p.wantCalls(21)

	duplicate.Store(false)
	server.Stop()
	_, err = p.ask("while Redis is down")
	if f := wantFault(t, err, fault.Exit, "store_unavailable"); f.Status != 503 || strings.Contains(f.Message, server.Addr) {
		t.Errorf("got %#v", f)
	}
	server.Start()
	p.mustEcho("after Redis is back, empty")
	p.wantCalls(22)
}

// impatientWriter is a proxy that hangs up after a minute with no byte.
type impatientWriter struct {
	http.ResponseWriter
	idle *time.Timer
}

func (w impatientWriter) Flush() {
	w.idle.Reset(time.Minute)
	_ = http.NewResponseController(w.ResponseWriter).Flush()
}

func TestOutlastsASilentProviderBehindAnImpatientProxy(t *testing.T) {
	proxy := func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
		ctx, hangUp := context.WithCancel(r.Context())
		idle := time.AfterFunc(time.Minute, hangUp)
		defer idle.Stop()
		hop.ServeHTTP(impatientWriter{w, idle}, r.WithContext(ctx))
	}
	const answer = "data: at last\n\n"
	late := streaming(func(_ *http.Request, w io.Writer) error {
		time.Sleep(10 * time.Minute)
		_, err := io.WriteString(w, answer)
		return err
	})
	for name, provider := range map[string]roundTripper{
		"before the head": func(r *http.Request) (*http.Response, error) {
			time.Sleep(10 * time.Minute)
			return echo(r)
		},
		"in a stream": late,
		"in an unstreamed body": func(r *http.Request) (*http.Response, error) {
			response, err := late(r)
			response.Header = http.Header{}
			return response, err
		},
	} {
		for _, off := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", cells off ", off), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					p := &sealedPath{network: overPipes, provider: provider, atRelay: proxy, atExit: proxy}
					p.exitConfig.Cells.Off, p.exitConfig.Cells.Interval = off, 2*time.Second
					p.start(t).mustEcho(answer)
				})
			})
		}
	}
}

// frozenWriter lets some writes through and then hangs.
type frozenWriter struct {
	http.ResponseWriter
	writes int
	done   <-chan struct{}
}

func (w *frozenWriter) Write(p []byte) (int, error) {
	if w.writes--; w.writes < 0 {
		<-w.done
		return 0, io.ErrClosedPipe
	}
	return w.ResponseWriter.Write(p)
}

func (w *frozenWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func endless(_ *http.Request, w io.Writer) (err error) {
	for err == nil {
		_, err = io.WriteString(w, "data: more\n\n")
		time.Sleep(10 * time.Millisecond)
	}
	return err
}

func TestGivesUpOnAStalledHop(t *testing.T) {
	for _, c := range []struct {
		hop    fault.Hop
		writes int
		code   string
	}{{fault.Relay, 0, "timeout"}, {fault.Relay, 3, "timeout"}, {fault.Exit, 0, "timeout"}, {fault.Exit, 3, "timeout"}} {
		synctest.Test(t, func(t *testing.T) {
			p := &sealedPath{network: overPipes, provider: streaming(endless)}
			p.atRelay = onPost(func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
				hop.ServeHTTP(&frozenWriter{w, c.writes, r.Context().Done()}, r)
			})
			if c.hop == fault.Exit {
				p.atRelay, p.atExit = nil, p.atRelay
			}
			began := time.Now()
			_, err := p.start(t).ask("x")
			if wantFault(t, err, c.hop, c.code); time.Since(began) > 80*time.Second {
				t.Errorf("%+v took %v", c, time.Since(began))
			}
			time.Sleep(time.Second) // for the provider to notice
		})
	}
}

func TestNamesAHopThatDies(t *testing.T) {
	onSockets(t, func(t *testing.T, network networkKind) {
		for _, hop := range []fault.Hop{fault.Relay, fault.Exit} {
			p := (&sealedPath{network: network, provider: streaming(endless)}).start(t)
			response, err := p.tunnel.RoundTrip(chatRequest(t.Context(), "x"))
			testenv.Must(t, err)
			map[fault.Hop]*hopServer{fault.Relay: p.relayServer, fault.Exit: p.exitServer}[hop].kill()
			_, err = io.ReadAll(response.Body)
			response.Body.Close()
			wantFault(t, err, hop, "connection_broken")
			_, err = p.ask("x")
			wantFault(t, err, hop, "unreachable")
			p.wantCalls(1)
		}
	})
}

func TestNamesAHopThatStopsARequest(t *testing.T) {
	stop := onPost(func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
		ctx, cancel := context.WithCancel(r.Context())
		time.AfterFunc(time.Second, cancel)
		hop.ServeHTTP(w, r.WithContext(ctx))
	})
	synctest.Test(t, func(t *testing.T) {
		_, err := (&sealedPath{network: overPipes, provider: streaming(endless), atExit: stop}).start(t).ask("x")
		wantFault(t, err, fault.Exit, "stopped")
		_, err = (&sealedPath{network: overPipes, provider: streaming(endless), atRelay: stop}).start(t).ask("x")
		wantFault(t, err, fault.Relay, "truncated")
		time.Sleep(time.Second) // for the provider to notice
	})
}

func TestCancellationReachesTheProvider(t *testing.T) {
	onSockets(t, func(t *testing.T, network networkKind) {
		for _, when := range []string{"before the head", "in the stream", "by Close"} {
			ctx, cancel := context.WithCancel(t.Context())
			stopped := make(chan struct{})
			p := (&sealedPath{network: network, provider: func(r *http.Request) (*http.Response, error) {
				context.AfterFunc(r.Context(), func() { close(stopped) })
				if when == "before the head" {
					cancel()
					<-r.Context().Done()
					return nil, r.Context().Err()
				}
				return streaming(func(r *http.Request, _ io.Writer) error { <-stopped; return nil })(r)
			}}).start(t)
			response, err := p.tunnel.RoundTrip(chatRequest(ctx, "x"))
			if err == nil {
				if when == "by Close" {
					go response.Body.Close()
				} else {
					cancel()
				}
				_, err = io.ReadAll(response.Body)
			}
			if f := fault.From(err, ""); f.Hop == "" || when != "by Close" && f.Status != fault.StatusClientGone {
				t.Errorf("%s: got %#v", when, err)
			}
			select {
			case <-stopped:
			case <-time.After(30 * time.Second):
				t.Errorf("%s: the provider is still at work", when)
			}
			cancel()
		}
	})
}

func TestStalledReaderHoldsBackTheProviderAndIsCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var written atomic.Int64
		var stopped atomic.Bool
		p := (&sealedPath{network: overPipes, limits: admit.Limits{Concurrency: 1}, provider: streaming(func(_ *http.Request, w io.Writer) error {
			for {
				n, err := io.WriteString(w, "data: "+words(1000)+"\n\n")
				if written.Add(int64(n)); err != nil {
					stopped.Store(true)
					return err
				}
			}
		})}).start(t)
		response, err := p.tunnel.RoundTrip(chatRequest(t.Context(), "x"))
		testenv.Must(t, err)
		time.Sleep(httpx.WriteStall / 2)
		if written.Load() > 1<<20 || stopped.Load() {
			t.Errorf("the provider wrote %d bytes; stopped: %v", written.Load(), stopped.Load())
		}
		time.Sleep(wire.SidecarStall)
		if _, err = io.ReadAll(response.Body); err == nil || !stopped.Load() {
			t.Errorf("error %v; the provider stopped: %v", err, stopped.Load())
		}
		response.Body.Close()
		response, err = p.tunnel.RoundTrip(chatRequest(t.Context(), "the slot is free"))
		testenv.Must(t, err)
		response.Body.Close()
	})
}

func TestSlowSenderIsCutOffAndNothingIsForwarded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := (&sealedPath{network: overPipes, atExit: func(http.ResponseWriter, *http.Request, http.Handler) { t.Error("the exit was called") }}).start(t)
		conn, err := p.relayServer.transport.DialContext(t.Context(), "", "")
		testenv.Must(t, err)
		defer conn.Close()
		fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: relay\r\nAuthorization: Bearer %s\r\nContent-Type: %s\r\nContent-Length: 50000000\r\n\r\nslow",
			wire.RequestPath, tenantToken, wire.ChunkedRequest)
		if answer, _ := io.ReadAll(conn); !strings.HasPrefix(string(answer), "HTTP/1.1 408") {
			t.Errorf("got %q", answer)
		}
		time.Sleep(time.Second) // net/http lingers before it closes
	})
}

func TestRelayChargesAStreamWhileItRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := (&sealedPath{network: overPipes, limits: admit.Limits{TPM: 1500}, provider: streaming(endless)}).start(t)
		ctx, cancel := context.WithCancel(t.Context())
		go func() { _, _ = askThrough(ctx, p.tunnel, "x") }()
		time.Sleep(40*time.Second + time.Millisecond)
		if _, err := p.ask("x"); fault.From(err, "").Status != http.StatusTooManyRequests {
			t.Errorf("got %v while the stream ran", err)
		}
		cancel()
		time.Sleep(time.Second)
		if r := p.relayAudit.all()[1]; r.PromptTokens != 542 || r.CompletionTokens != 41*50 || !r.Stream || r.Key != tenantName || r.Status != fault.StatusClientGone {
			t.Errorf("the relay recorded %+v", r)
		}
	})
}

func TestProbeFindsADeadExitBehindACachedKeySet(t *testing.T) {
	p := (&sealedPath{}).start(t)
	p.mustEcho("fills the relay's cache")
	p.exitServer.kill()
	_, err := p.tunnel.Probe(t.Context())
	wantFault(t, err, fault.Exit, "unreachable")
}
