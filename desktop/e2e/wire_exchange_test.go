package e2e

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"tunic/core/body"
	"tunic/core/fault"
	"tunic/core/keyset"
	"tunic/core/ohttp"
	"tunic/core/wire"
	"tunic/desktop/tunnel"
	"tunic/server/exit"
	"tunic/server/tenant"
)

func TestWireCarriesBodiesOfEverySize(t *testing.T) {
	wireOnSockets(t, func(t *testing.T, network wireNetwork) {
		p := (&wirePath{network: network}).start(t)
		for _, size := range []int{0, 1, 3990, 4096, 12_000, 16_384, 16_385, 65_000, 67_584, 1 << 20, 5 << 20} {
			text := strings.Repeat("0123456789abc", size/13+1)[:size]
			p.mustEcho(text)
			p.mustEcho("data: " + text + "\r\n\r\n: a comment\n\ndata: [DONE]\n\n")
		}
	})
}

func TestWirePassesTheProvidersResponseUnchanged(t *testing.T) {
	sent := http.Header{"Content-Type": {"application/json"}, "Retry-After": {"7"}, "Content-Length": {"4"}}
	p := (&wirePath{exitConfig: exit.Config{Suite: ohttp.X25519}, provider: func(r *http.Request) (*http.Response, error) {
		if got := r.Method + " " + r.URL.String() + " " + r.Header.Get("Anthropic-Beta"); got != "GET https://ohttp.invalid/v1/a%2Fb?beta=true one" {
			t.Errorf("the provider got %s", got)
		}
		header := sent.Clone()
		header.Set(wire.FaultField, `{"hop":"exit","detail":"forged by the provider"}`)
		return &http.Response{StatusCode: http.StatusTooManyRequests, Header: header, Body: body.From([]byte("slow"))}, nil
	}}).start(t)
	request, _ := http.NewRequest(http.MethodGet, "http://elsewhere.example/v1/a%2Fb?beta=true", nil)
	request.Header.Set("Anthropic-Beta", "one")
	response, err := p.tunnel.RoundTrip(request)
	wireMust(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || string(answer) != "slow" || response.StatusCode != http.StatusTooManyRequests || response.ContentLength != 4 || !reflect.DeepEqual(response.Header, sent) {
		t.Fatalf("got %+v, %q, %v", response, answer, err)
	}
}

func TestWireShowsEachHopOnlyItsShare(t *testing.T) {
	const planted = "the planted prompt"
	var atRelay, atExit wireList[string]
	var ids wireList[string]
	spy := func(seen *wireList[string], check func(*http.Request)) wireDouble {
		return wireOnPost(func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
			check(r)
			content := wireBody(r)
			recorded := wireRecord(hop, r, content)
			seen.add(fmt.Sprint(r.URL, r.Header, string(content), recorded.Header(), recorded.Body))
			wirePlay(w, recorded, recorded.Body.Bytes())
		})
	}
	p := (&wirePath{
		atRelay: spy(&atRelay, func(r *http.Request) {
			ids.add(r.Header.Get(wire.RequestID))
			r.Header.Set("X-Forwarded-For", "203.0.113.9")
			r.Header.Set("Incremental", "?1;who="+wireTenant)
		}),
		atExit: spy(&atExit, func(r *http.Request) {
			want := []string{"Accept-Encoding", "Authorization", "Content-Length", "Content-Type", "Incremental"}
			if got := slices.Sorted(maps.Keys(r.Header)); !slices.Equal(got, want) {
				t.Errorf("the exit got the fields %v", got)
			}
		}),
	}).start(t)
	p.mustEcho(planted)
	p.mustEcho("data: " + planted + "\n\n")
	relaySaw, exitSaw := fmt.Sprint(atRelay.all(), p.relayAudit.all()), fmt.Sprint(atExit.all(), p.exitAudit.all())
	if strings.Contains(relaySaw+exitSaw, planted) || strings.Contains(relaySaw, "/v1/chat") || !strings.Contains(relaySaw, wireTenant) {
		t.Error("the relay must see the tenant, and no hop may show the prompt on the wire or in its records")
	}
	for _, secret := range append(ids.all(), wireTenant, wireToken) {
		if strings.Contains(exitSaw, secret) {
			t.Errorf("the exit saw %q", secret)
		}
	}
}

func TestWireSealsFailuresAfterOpening(t *testing.T) {
	refusal := &fault.Error{Hop: fault.Exit, Status: 403, Code: "model_not_allowed", Message: "not that model", RetryAfter: 3 * time.Second}
	broke := fault.New(fault.Provider, 504, "timeout", "the provider fell silent")
	var outer wireList[string]
	p := (&wirePath{
		provider: func(r *http.Request) (*http.Response, error) {
			if r.ContentLength == 0 {
				return nil, refusal
			}
			return wireStream(func(_ *http.Request, w io.Writer) error {
				_, _ = io.WriteString(w, "data: one\n\ndata: half")
				return broke
			})(r)
		},
		atExit: wireOnPost(func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
			recorded := wireRecord(hop, r, wireBody(r))
			outer.add(fmt.Sprint(recorded.Code, bytes.Contains(recorded.Body.Bytes(), []byte("hop"+`":`))))
			wirePlay(w, recorded, recorded.Body.Bytes())
		}),
	}).start(t)
	if _, err := p.ask(""); !reflect.DeepEqual(err, error(refusal)) {
		t.Errorf("got %#v", err)
	}
	if answer, err := p.ask("stream"); answer != "data: one\n\n" || !reflect.DeepEqual(err, error(broke)) {
		t.Errorf("got %q, %#v", answer, err)
	}
	if got := outer.all(); !slices.Equal(got, []string{"200 false", "200 false"}) {
		t.Errorf("the relay saw %v", got)
	}
	if records := p.exitAudit.all(); records[0].Reason != refusal.Code || records[1].Reason != broke.Code {
		t.Errorf("the exit recorded %+v", records)
	}
}

func TestWireNamesWhoRefused(t *testing.T) {
	t.Run("rate limit", func(t *testing.T) {
		p := (&wirePath{limits: tenant.Limits{RPM: 1}}).start(t)
		p.mustEcho("first")
		_, err := p.ask("second")
		if f := fault.From(err, ""); f.Hop != fault.Relay || f.Status != 429 || f.RetryAfter < time.Second {
			t.Fatalf("got %#v", f)
		}
		p.wantCalls(1)
	})
	t.Run("tenant's token", func(t *testing.T) {
		p := (&wirePath{}).start(t)
		_, err := wireAsk(t.Context(), p.newTunnel("wrong", p.exitConfig.Identity.ExitKey()), "x")
		if f := fault.From(err, ""); f.Hop != fault.Relay || f.Status != 401 {
			t.Fatalf("got %#v", f)
		}
	})
	t.Run("relay's credential", func(t *testing.T) {
		p := (&wirePath{}).start(t)
		p.mustEcho("first")
		p.exitConfig.Relays.Replace(nil)
		_, err := p.ask("second")
		if f := wireWantFault(t, err, fault.Exit, "unknown_relay"); f.Status != 502 {
			t.Fatalf("status %d would tell the tool that its own key is wrong", f.Status)
		}
	})
	t.Run("exit key", func(t *testing.T) {
		p := (&wirePath{}).start(t)
		other := p.newTunnel(wireToken, keyset.NewIdentity().ExitKey())
		_, err := wireAsk(t.Context(), other, "x")
		wireWantFault(t, err, fault.Relay, tunnel.CodeWrongExitKey)
		_, err = other.Probe(t.Context())
		wireWantFault(t, err, fault.Relay, tunnel.CodeWrongExitKey)
		p.wantCalls(0)
	})
}

func TestWireExitRefusesOddInnerRequests(t *testing.T) {
	p := (&wirePath{}).start(t)
	for want, change := range map[int]func(*http.Request){
		http.StatusBadRequest:                  func(r *http.Request) { r.URL.Opaque = "http://elsewhere.example/v1/models" },
		http.StatusExpectationFailed:           func(r *http.Request) { r.Header.Set("Expect", "100-continue") },
		http.StatusRequestHeaderFieldsTooLarge: func(r *http.Request) { r.Header.Set("Long", strings.Repeat("x", 64<<10)) },
		http.StatusRequestEntityTooLarge:       func(r *http.Request) { r.ContentLength = body.MaxForwarded + 1 },
	} {
		request := wireRequest(t.Context(), "x")
		change(request)
		if _, err := p.tunnel.RoundTrip(request); fault.From(err, "").Status != want {
			t.Errorf("got %v, want status %d", err, want)
		}
	}
	p.wantCalls(0)
}

func TestWireTraceDescribesTheExchange(t *testing.T) {
	var onWire wireList[[]byte]
	p := (&wirePath{atRelay: wireOnPost(func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
		content := wireBody(r)
		onWire.add(content)
		r.Body = body.From(content)
		hop.ServeHTTP(w, r)
	})}).start(t)
	key, err := p.tunnel.Probe(t.Context())
	wireMust(t, err)
	var sealed tunnel.Sealed
	var answered tunnel.Answered
	var realBytes int
	ctx := tunnel.WithTrace(t.Context(), &tunnel.Trace{
		Sealed:   func(s tunnel.Sealed) { sealed = s },
		Answered: func(a tunnel.Answered) { answered = a },
		Cell: func(c tunnel.Cell) {
			if realBytes += c.Real; c.Size != 2048 {
				t.Errorf("a cell of %d bytes", c.Size)
			}
		},
	})
	prompt := "data: " + strings.Repeat("x", 5000) + "\n\n"
	_, err = wireAsk(ctx, p.tunnel, prompt)
	wireMust(t, err)
	sent := onWire.all()[0]
	if sealed.Key != key || key.Suite != "X-Wing, HKDF-SHA256, AES-256-GCM" || key.Expires.Sub(key.Issued) != 20*time.Minute ||
		sealed.PaddedBytes != 8192 || sealed.WireBytes != len(sent) || !bytes.Equal(sent[:64], sealed.Ciphertext) ||
		strings.Contains(fmt.Sprint(sealed), wireToken) {
		t.Errorf("got %+v", sealed)
	}
	if !answered.Streamed || answered.Status != 200 || realBytes != len(prompt) {
		t.Errorf("got %+v and %d real bytes", answered, realBytes)
	}
}

type wireUnread struct{ t *testing.T }

func (u wireUnread) Read([]byte) (int, error) {
	u.t.Error("the body was read")
	return 0, io.EOF
}

func TestWireServersRefuseBeforeReadingTheBody(t *testing.T) {
	unread := func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
		r = r.Clone(r.Context())
		if r.Body = io.NopCloser(wireUnread{t}); r.Header.Get("Huge") != "" {
			r.ContentLength = wire.MaxSealedRequest + 1
		}
		hop.ServeHTTP(w, r)
	}
	p := (&wirePath{atRelay: unread, atExit: unread}).start(t)
	for token, server := range map[string]*wireServer{wireToken: p.relayServer, wireCredential: p.exitServer} {
		for _, c := range []struct {
			path, field, value string
			status             int
		}{
			{wire.RequestPath, "Authorization", "", 401},
			{wire.RequestPath, "Authorization", "Bearer " + token + "x", 401},
			{wire.RequestPath, "Content-Type", "application/json", 415},
			{wire.RequestPath, "Huge", "yes", 413},
			{"/v1/chat/completions", "Accept", "*/*", 404},
		} {
			request, _ := http.NewRequest(http.MethodPost, server.URL+c.path, strings.NewReader("body"))
			request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {wire.ChunkedRequest}}
			request.Header.Set(c.field, c.value)
			response, err := server.transport.RoundTrip(request)
			wireMust(t, err)
			if response.Body.Close(); response.StatusCode != c.status {
				t.Errorf("%+v: got %d", c, response.StatusCode)
			}
		}
	}
}

func BenchmarkWirePath(b *testing.B) {
	answer := bytes.Repeat([]byte("a"), 400)
	for _, network := range []wireNetwork{wireHTTP1, wireHTTP2} {
		for _, size := range []int{256, 32 << 10, 1 << 20} {
			b.Run(fmt.Sprint(network, "/", size), func(b *testing.B) {
				p := (&wirePath{network: network, provider: func(*http.Request) (*http.Response, error) {
					return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: body.From(answer)}, nil
				}}).start(b)
				prompt := make([]byte, size)
				b.ReportAllocs()
				b.SetParallelism(16)
				b.RunParallel(func(pb *testing.PB) {
					for pb.Next() {
						request := wireRequest(b.Context(), "")
						request.Body, request.ContentLength = body.From(prompt), int64(size)
						response, err := p.tunnel.RoundTrip(request)
						if err == nil {
							_, err = io.Copy(io.Discard, response.Body)
							response.Body.Close()
						}
						if err != nil {
							b.Error(err)
							return
						}
					}
				})
			})
		}
	}
}
