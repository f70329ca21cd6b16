package wire_test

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

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/ohttp"
	"tunic/core/oblivious/wire"
	"tunic/desktop/tunnel"
	"tunic/server/admit"
	"tunic/server/exit"
	"tunic/test/testenv"
)

func TestCarriesBodiesOfEverySize(t *testing.T) {
	onSockets(t, func(t *testing.T, network networkKind) {
		p := (&sealedPath{network: network}).start(t)
		for _, size := range []int{0, 1, 3990, 4096, 12_000, 16_384, 16_385, 65_000, 67_584, 1 << 20, 5 << 20} {
			text := strings.Repeat("0123456789abc", size/13+1)[:size]
			p.mustEcho(text)
			p.mustEcho("data: " + text + "\r\n\r\n: a comment\n\ndata: [DONE]\n\n")
		}
	})
}

func TestPassesTheProvidersResponseUnchanged(t *testing.T) {
	sent := http.Header{"Content-Type": {"application/json"}, "Retry-After": {"7"}, "Content-Length": {"4"}}
	p := (&sealedPath{exitConfig: exit.Config{Suite: ohttp.X25519}, provider: func(r *http.Request) (*http.Response, error) {
		if got := r.Method + " " + r.URL.String() + " " + r.Header.Get("Anthropic-Beta"); got != "GET https://ohttp.invalid/v1/a%2Fb?beta=true one" {
			t.Errorf("the provider got %s", got)
		}
		header := sent.Clone()
		header.Set(wire.FaultField, `{"hop":"exit","detail":"forged by the provider"}`)
		return &http.Response{StatusCode: http.StatusTooManyRequests, Header: header, Body: httpx.Body([]byte("slow"))}, nil
	}}).start(t)
	request, _ := http.NewRequest(http.MethodGet, "http://elsewhere.example/v1/a%2Fb?beta=true", nil)
	request.Header.Set("Anthropic-Beta", "one")
	response, err := p.tunnel.RoundTrip(request)
	testenv.Must(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || string(answer) != "slow" || response.StatusCode != http.StatusTooManyRequests || response.ContentLength != 4 || !reflect.DeepEqual(response.Header, sent) {
		t.Fatalf("got %+v, %q, %v", response, answer, err)
	}
}

func TestShowsEachHopOnlyItsShare(t *testing.T) {
	const planted = "the planted prompt"
	var atRelay, atExit syncList[string]
	var ids syncList[string]
	spy := func(seen *syncList[string], check func(*http.Request)) standIn {
		return onPost(func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
			check(r)
			content := bodyOf(r)
			recorded := recordAnswer(hop, r, content)
			seen.add(fmt.Sprint(r.URL, r.Header, string(content), recorded.Header(), recorded.Body))
			playAnswer(w, recorded, recorded.Body.Bytes())
		})
	}
	p := (&sealedPath{
		atRelay: spy(&atRelay, func(r *http.Request) {
			ids.add(r.Header.Get(wire.RequestID))
			r.Header.Set("X-Forwarded-For", "203.0.113.9")
			r.Header.Set("Incremental", "?1;who="+tenantName)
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
	if strings.Contains(relaySaw+exitSaw, planted) || strings.Contains(relaySaw, "/v1/chat") || !strings.Contains(relaySaw, tenantName) {
		t.Error("the relay must see the tenant, and no hop may show the prompt on the wire or in its records")
	}
	for _, secret := range append(ids.all(), tenantName, tenantToken) {
		if strings.Contains(exitSaw, secret) {
			t.Errorf("the exit saw %q", secret)
		}
	}
}

func TestSealsFailuresAfterOpening(t *testing.T) {
	refusal := &fault.Error{Hop: fault.Exit, Status: 403, Code: "model_not_allowed", Message: "not that model", RetryAfter: 3 * time.Second}
	broke := fault.New(fault.Provider, 504, "timeout", "the provider fell silent")
	var outer syncList[string]
	p := (&sealedPath{
		provider: func(r *http.Request) (*http.Response, error) {
			if r.ContentLength == 0 {
				return nil, refusal
			}
			return streaming(func(_ *http.Request, w io.Writer) error {
				_, _ = io.WriteString(w, "data: one\n\ndata: half")
				return broke
			})(r)
		},
		atExit: onPost(func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
			recorded := recordAnswer(hop, r, bodyOf(r))
			outer.add(fmt.Sprint(recorded.Code, bytes.Contains(recorded.Body.Bytes(), []byte("hop"+`":`))))
			playAnswer(w, recorded, recorded.Body.Bytes())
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

func TestNamesWhoRefused(t *testing.T) {
	t.Run("rate limit", func(t *testing.T) {
		p := (&sealedPath{limits: admit.Limits{RPM: 1}}).start(t)
		p.mustEcho("first")
		_, err := p.ask("second")
		if f := fault.From(err, ""); f.Hop != fault.Relay || f.Status != 429 || f.RetryAfter < time.Second {
			t.Fatalf("got %#v", f)
		}
		p.wantCalls(1)
	})
	t.Run("tenant's token", func(t *testing.T) {
		p := (&sealedPath{}).start(t)
		_, err := askThrough(t.Context(), p.newTunnel("wrong", p.exitConfig.Identity.ExitKey()), "x")
		if f := fault.From(err, ""); f.Hop != fault.Relay || f.Status != 401 {
			t.Fatalf("got %#v", f)
		}
	})
	t.Run("relay's credential", func(t *testing.T) {
		p := (&sealedPath{}).start(t)
		p.mustEcho("first")
		p.exitConfig.Relays.Replace(nil)
		_, err := p.ask("second")
		if f := wantFault(t, err, fault.Exit, "unknown_relay"); f.Status != 502 {
			t.Fatalf("status %d would tell the tool that its own key is wrong", f.Status)
		}
	})
	t.Run("exit key", func(t *testing.T) {
		p := (&sealedPath{}).start(t)
		other := p.newTunnel(tenantToken, keyset.NewIdentity().ExitKey())
		_, err := askThrough(t.Context(), other, "x")
		wantFault(t, err, fault.Relay, tunnel.CodeWrongExitKey)
		_, err = other.Probe(t.Context())
		wantFault(t, err, fault.Relay, tunnel.CodeWrongExitKey)
		p.wantCalls(0)
	})
}

func TestExitRefusesOddInnerRequests(t *testing.T) {
	p := (&sealedPath{}).start(t)
	for want, change := range map[int]func(*http.Request){
		http.StatusBadRequest:                  func(r *http.Request) { r.URL.Opaque = "http://elsewhere.example/v1/models" },
		http.StatusExpectationFailed:           func(r *http.Request) { r.Header.Set("Expect", "100-continue") },
		http.StatusRequestHeaderFieldsTooLarge: func(r *http.Request) { r.Header.Set("Long", strings.Repeat("x", 64<<10)) },
		http.StatusRequestEntityTooLarge:       func(r *http.Request) { r.ContentLength = httpx.MaxForwarded + 1 },
	} {
		request := chatRequest(t.Context(), "x")
		change(request)
		if _, err := p.tunnel.RoundTrip(request); fault.From(err, "").Status != want {
			t.Errorf("got %v, want status %d", err, want)
		}
	}
	p.wantCalls(0)
}

func TestTraceDescribesTheExchange(t *testing.T) {
	var onWire syncList[[]byte]
	p := (&sealedPath{atRelay: onPost(func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
		content := bodyOf(r)
		onWire.add(content)
		r.Body = httpx.Body(content)
		hop.ServeHTTP(w, r)
	})}).start(t)
	key, err := p.tunnel.Probe(t.Context())
	testenv.Must(t, err)
	var sealed tunnel.Sealed
	var realBytes int
	ctx := tunnel.WithTrace(t.Context(), &tunnel.Trace{
		Sealed: func(s tunnel.Sealed) { sealed = s },
		Cell: func(c tunnel.Cell) {
			if realBytes += c.Real; c.Size != 256 {
				t.Errorf("a cell of %d bytes", c.Size)
			}
		},
	})
	prompt := "data: " + strings.Repeat("x", 5000) + "\n\n"
	_, err = askThrough(ctx, p.tunnel, prompt)
	testenv.Must(t, err)
	sent := onWire.all()[0]
	if sealed.Key != key || key.Suite != "X-Wing, HKDF-SHA256, AES-256-GCM" || key.Expires.Sub(key.Issued) != 20*time.Minute ||
		sealed.PaddedBytes != 8192 || sealed.WireBytes != len(sent) || !bytes.Equal(sent[:64], sealed.Ciphertext) ||
		strings.Contains(fmt.Sprint(sealed), tenantToken) {
		t.Errorf("got %+v", sealed)
	}
	if realBytes < len(prompt)-256 || realBytes > len(prompt)+16 {
		t.Errorf("got %d real bytes", realBytes)
	}
}

type unreadBody struct{ t *testing.T }

func (u unreadBody) Read([]byte) (int, error) {
	u.t.Error("the body was read")
	return 0, io.EOF
}

func TestServersRefuseBeforeReadingTheBody(t *testing.T) {
	unread := func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
		r = r.Clone(r.Context())
		if r.Body = io.NopCloser(unreadBody{t}); r.Header.Get("Huge") != "" {
			r.ContentLength = wire.MaxSealedRequest + 1
		}
		hop.ServeHTTP(w, r)
	}
	p := (&sealedPath{atRelay: unread, atExit: unread}).start(t)
	for token, server := range map[string]*hopServer{tenantToken: p.relayServer, relayCredential: p.exitServer} {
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
			testenv.Must(t, err)
			if response.Body.Close(); response.StatusCode != c.status {
				t.Errorf("%+v: got %d", c, response.StatusCode)
			}
		}
	}
}

func BenchmarkPath(b *testing.B) {
	answer := bytes.Repeat([]byte("a"), 400)
	for _, network := range []networkKind{overHTTP1, overHTTP2} {
		for _, size := range []int{256, 32 << 10, 1 << 20} {
			b.Run(fmt.Sprint(network, "/", size), func(b *testing.B) {
				p := (&sealedPath{network: network, provider: func(*http.Request) (*http.Response, error) {
					return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: httpx.Body(answer)}, nil
				}}).start(b)
				prompt := make([]byte, size)
				b.ReportAllocs()
				b.SetParallelism(16)
				b.RunParallel(func(pb *testing.PB) {
					for pb.Next() {
						request := chatRequest(b.Context(), "")
						request.Body, request.ContentLength = httpx.Body(prompt), int64(size)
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
