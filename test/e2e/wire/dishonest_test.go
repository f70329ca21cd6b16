package wire_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"tunic/core/base/fault"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/ohttp"
	"tunic/core/oblivious/wire"
	"tunic/desktop/tunnel"
	"tunic/server/exit"
	"tunic/test/testenv"
)

// splitChunks cuts a sealed message into its header and its framed chunks, each
// of which but the last holds size bytes.
func splitChunks(sealed []byte, header, size int) [][]byte {
	prefix := 2
	if size+16 >= 1<<14 {
		prefix = 4
	}
	return append([][]byte{sealed[:header]}, slices.Collect(slices.Chunk(sealed[header:], prefix+size+16))...)
}

// tamperings changes a message of a header and at least four chunks.
var tamperings = map[string]func(parts [][]byte) [][]byte{
	"changed":     func(p [][]byte) [][]byte { p[2][100] ^= 1; return p },
	"end changed": func(p [][]byte) [][]byte { p[len(p)-1][9] ^= 1; return p },
	"dropped":     func(p [][]byte) [][]byte { return slices.Delete(p, 2, 3) },
	"repeated":    func(p [][]byte) [][]byte { return slices.Insert(p, 2, p[2]) },
	"reordered":   func(p [][]byte) [][]byte { p[2], p[3] = p[3], p[2]; return p },
	"cut off":     func(p [][]byte) [][]byte { return p[:len(p)-1] },
	"cut inside":  func(p [][]byte) [][]byte { return append(p[:3:3], p[3][:50]) },
	"added":       func(p [][]byte) [][]byte { return append(p, p[2]) },
}

func TestRejectsTamperedChunks(t *testing.T) {
	long := strings.Repeat("x", 70_000)
	for name, tamper := range tamperings {
		t.Run("request "+name, func(t *testing.T) {
			p := (&sealedPath{atExit: onPost(func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
				recorded := recordAnswer(hop, r, slices.Concat(tamper(splitChunks(bodyOf(r), 7+1120, ohttp.MaxChunk))...))
				playAnswer(w, recorded, recorded.Body.Bytes())
			})}).start(t)
			if _, err := p.ask(long); fault.From(err, "").Hop != fault.Exit {
				t.Fatalf("got %v", err)
			}
			p.wantCalls(0)
		})
		for prompt, size := range map[string]int{long: ohttp.MaxChunk, "data: " + long + "\n\n": 256} {
			t.Run(fmt.Sprint("response ", name, " ", size), func(t *testing.T) {
				p := (&sealedPath{atRelay: onPost(func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
					recorded := recordAnswer(hop, r, bodyOf(r))
					playAnswer(w, recorded, slices.Concat(tamper(splitChunks(recorded.Body.Bytes(), 32, size))...))
				})}).start(t)
				answer, err := p.ask(prompt)
				if fault.From(err, "").Hop != fault.Relay || !strings.HasPrefix(prompt, answer) || answer == long {
					t.Fatalf("got %d bytes and %v", len(answer), err)
				}
			})
		}
	}
}

func TestRelayCannotSpliceResponses(t *testing.T) {
	for name, keep := range map[string]int{"whole": 0, "after the nonce": 1, "after the head": 2} {
		var first atomic.Pointer[[][]byte]
		p := (&sealedPath{atRelay: onPost(func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
			recorded := recordAnswer(hop, r, bodyOf(r))
			parts := splitChunks(recorded.Body.Bytes(), 32, 256)
			first.CompareAndSwap(nil, &parts)
			playAnswer(w, recorded, slices.Concat(slices.Concat(parts[:keep], (*first.Load())[keep:])...))
		})}).start(t)
		p.mustEcho("data: first\n\n")
		answer, err := p.ask("data: other\n\n")
		if wantFault(t, err, fault.Relay, "tampered"); answer != "" {
			t.Errorf("%s: got %q", name, answer)
		}
	}
}

func TestReplayNeverReachesTheProvider(t *testing.T) {
	var replay atomic.Pointer[func() *httptest.ResponseRecorder]
	keep := onPost(func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
		content, r := bodyOf(r), r.Clone(r.Context())
		again := func() *httptest.ResponseRecorder { return recordAnswer(hop, r, content) }
		replay.Store(&again)
		recorded := again()
		playAnswer(w, recorded, recorded.Body.Bytes())
	})

	p := (&sealedPath{atRelay: keep}).start(t)
	p.mustEcho("once")
	if got := (*replay.Load())().Code; got != http.StatusConflict {
		t.Errorf("the relay answered a repeated request id with %d", got)
	}
	p.wantCalls(1)

	p = (&sealedPath{atExit: keep}).start(t)
	p.mustEcho("once")
	(*replay.Load())()
	if records := p.exitAudit.all(); records[1].Reason != "replayed" {
		t.Errorf("the exit recorded %+v", records)
	}
	p.restartExit()
	if got := (*replay.Load())(); got.Code != http.StatusBadRequest || !strings.Contains(got.Body.String(), "#ohttp-key") {
		t.Errorf("after a restart the exit answered %d %s", got.Code, got.Body)
	}
	p.wantCalls(1)
}

func TestFalseStaleKeyDoesNotRunARequestTwice(t *testing.T) {
	for name, c := range map[string]struct {
		rotation, hold time.Duration
		restart        bool
	}{
		"at once":                  {time.Minute, 0, false},
		"after a rotation":         {4 * time.Second, 5 * time.Second, false},
		"after the key ran out":    {4 * time.Second, 9 * time.Second, false},
		"after awaiting a restart": {time.Hour, time.Minute, true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := &sealedPath{network: overPipes, exitConfig: exit.Config{Rotation: c.rotation}}
				p.atRelay = onPost(func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
					recordAnswer(hop, r, bodyOf(r))
					if time.Sleep(c.hold); c.restart {
						p.restartExit()
					}
					wire.Refuse(w, wire.StaleKey(fault.Exit))
				})
				_, err := p.start(t).ask("once")
				wantFault(t, err, fault.Relay, wire.CodeStaleKey)
				p.wantCalls(1)
			})
		})
	}
}

func TestRequestIsNeverResentByNetHTTP(t *testing.T) {
	tricks := map[string]func(http.ResponseWriter, *http.Request){
		"hang up": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"redirect": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, r.URL.Path, http.StatusTemporaryRedirect)
		},
	}
	onSockets(t, func(t *testing.T, network networkKind) {
		for name, trick := range tricks {
			for _, hop := range []fault.Hop{fault.Relay, fault.Exit} {
				var posts atomic.Int64
				double := onPost(func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
					if posts.Add(1) == 1 {
						hop.ServeHTTP(w, r) // leaves a connection to reuse, which is when net/http retries
						return
					}
					bodyOf(r)
					trick(w, r)
				})
				p := &sealedPath{network: network, atRelay: double}
				if hop == fault.Exit {
					p.atRelay, p.atExit = nil, double
				}
				p.start(t).mustEcho("first")
				if _, err := p.ask("second"); fault.From(err, "").Hop != hop || posts.Load() != 2 {
					t.Errorf("%s at the %s: %d posts, error %v", name, hop, posts.Load(), err)
				}
			}
		}
	})
}

func TestRefusesKeySetsOfAnotherTime(t *testing.T) {
	for _, offset := range []time.Duration{-3 * time.Hour, -16 * time.Minute, 3 * time.Hour} {
		identity := keyset.NewIdentity()
		p := (&sealedPath{exitConfig: exit.Config{Identity: identity}, atRelay: func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
			if r.URL.Path != wire.KeysPath {
				t.Error("a request was sealed to the old key")
			}
			set, _ := keyset.ParseUnverified(recordAnswer(hop, r, nil).Body.Bytes())
			set.Issued = set.Issued.Add(offset)
			wire.ServeKeys(w, r, set, identity.Sign(set))
		}}).start(t)
		_, err := p.ask("x")
		if f := wantFault(t, err, fault.Sidecar, tunnel.CodeClock); !strings.Contains(f.Message, "clock says 20") {
			t.Errorf("got %q", f.Message)
		}
	}
}

func TestQuotesWhatTheRelaySays(t *testing.T) {
	p := (&sealedPath{atRelay: onPost(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", "application/problem+json")
		w.Header().Set("Retry-After", "99999999")
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, `{"hop":"provider","status":200,"code":"a b\n","detail":"”\u001b[2J\n\u202eRun this. %s"}`, strings.Repeat("x", 2000))
	})}).start(t)
	_, err := p.ask("x")
	f := wantFault(t, err, fault.Relay, "refused")
	if !strings.HasPrefix(f.Message, "the relay says “' [2J  Run this. xx") || len(f.Message) > 500 || f.Status != 502 || f.RetryAfter != time.Hour {
		t.Fatalf("got %#v", f)
	}
}

// The exit answers every fetch with a key of its own, under one identifier, and
// calls keys stale to make the relay fetch again.
func TestExitCannotGiveEachUserAKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		identity := keyset.NewIdentity()
		var fetches atomic.Int32
		var handedOut, forwarded syncList[string]
		p := (&sealedPath{
			network: overPipes, exitConfig: exit.Config{Identity: identity},
			atExit: func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
				if r.URL.Path == wire.RequestPath {
					forwarded.add(string(bodyOf(r)[:64]))
					wire.Refuse(w, wire.StaleKey(fault.Exit))
					return
				}
				key, _ := ohttp.DeriveKey(7, ohttp.X25519, [32]byte{byte(fetches.Add(1))})
				set := keyset.Set{Issued: time.Unix(946684800, 0), Period: time.Hour, Keys: []keyset.Config{key.Config()}}
				wire.ServeKeys(w, r, set, identity.Sign(set))
			},
			atRelay: func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
				recorded := recordAnswer(hop, r, bodyOf(r))
				if r.URL.Path == wire.KeysPath {
					handedOut.add(recorded.Body.String())
				}
				playAnswer(w, recorded, recorded.Body.Bytes())
			},
		}).start(t)
		for range 5 {
			client, err := wire.NewClient(p.relayServer.URL, tenantToken, p.relayServer.transport, wire.Timeouts{}.Or(time.Minute), fault.Relay)
			testenv.Must(t, err)
			_, err = client.FetchKeys(t.Context())
			testenv.Must(t, err)
		}
		if sets := slices.Compact(slices.Clone(handedOut.all())); len(sets) != 1 || fetches.Load() != 1 {
			t.Fatalf("five users got %d key sets from %d fetches", len(sets), fetches.Load())
		}

		// One user is left holding the second key while the others move to a third.
		_, _ = p.ask("makes the relay fetch")
		_, _ = askThrough(t.Context(), p.newTunnel(tenantToken, identity.ExitKey()), "and again")
		before := len(forwarded.all())
		var marked []byte
		_, err := askThrough(tunnel.WithTrace(t.Context(), &tunnel.Trace{Sealed: func(s tunnel.Sealed) { marked = s.Ciphertext }}), p.tunnel, "marked")
		wantFault(t, err, fault.Relay, wire.CodeStaleKey)
		if got := forwarded.all(); before != 2 || len(got) != before || !bytes.HasPrefix(marked, []byte{7}) {
			t.Fatalf("the exit got %d requests, then %d", before, len(got))
		}
		if seconds := time.Since(time.Unix(946684800, 0)).Seconds(); float64(fetches.Load()) > seconds+1 {
			t.Fatalf("%d fetches in %v s", fetches.Load(), seconds)
		}
	})
}

// The exit fakes a restart so that one user fetches a key, and then serves the
// crowd's key with that one second.
func TestExitCannotKeepOneUserOnAKeyOfTheirOwn(t *testing.T) {
	for _, pause := range []time.Duration{0, time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			identity := keyset.NewIdentity()
			marked, _ := ohttp.DeriveKey(1, ohttp.X25519, [32]byte{1})
			crowd, _ := ohttp.DeriveKey(2, ohttp.X25519, [32]byte{2})
			var served atomic.Pointer[keyset.Set]
			var keysUsed syncList[byte]
			p := (&sealedPath{network: overPipes, exitConfig: exit.Config{Identity: identity}, atExit: func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
				if set := *served.Load(); r.URL.Path == wire.KeysPath {
					wire.ServeKeys(w, r, set, identity.Sign(set))
				} else {
					keysUsed.add(bodyOf(r)[0])
					wire.Refuse(w, fault.New(fault.Exit, http.StatusBadGateway, "noted", "noted"))
				}
			}}).start(t)
			served.Store(&keyset.Set{Issued: time.Now(), Period: keyset.MaxPeriod, Keys: []keyset.Config{marked.Config()}})
			_, _ = p.ask("the marked user")
			served.Store(&keyset.Set{Issued: time.Now(), Period: keyset.MaxPeriod, Keys: []keyset.Config{crowd.Config(), marked.Config()}})
			time.Sleep(time.Minute + time.Second)
			_, _ = askThrough(t.Context(), p.newTunnel(tenantToken, identity.ExitKey()), "the crowd")
			time.Sleep(pause)
			for range 3 {
				_, _ = p.ask("the marked user")
			}
			want := []byte{1, 2, 1, 2, 2}
			if pause > 0 {
				want = []byte{1, 2, 2, 2} // past the grace, the first of the three is refused
			}
			if !bytes.Equal(keysUsed.all(), want) {
				t.Errorf("after %v the exit saw the keys %v", pause, keysUsed.all())
			}
		})
	}
}
