package tunnel

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/dialect"
	"tunic/core/dialect/apis"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/ohttp"
	"tunic/core/oblivious/splice"
	"tunic/core/oblivious/wire"
	"tunic/test/testenv"
)

func TestTermsAreAsCoarseAsPadding(t *testing.T) {
	picture := `{"input":[{"content":[{"image_url":"data:image/png;base64,` + strings.Repeat("A", 950_000) + `"}]}]}`
	for _, c := range []struct {
		body string
		want wire.Terms
	}{
		{strings.Repeat("a", wire.LargeBody), wire.Terms{}},
		{strings.Repeat("a", 40_000), wire.Terms{Tokens: 10_240, Keep: 40_960}},
		{picture, wire.Terms{Tokens: 2048, Keep: 1 << 20}},
	} {
		if got := termsOf(dialect.Call{}, []byte(c.body)); got != c.want {
			t.Errorf("%d bytes: got %+v, want %+v", len(c.body), got, c.want)
		}
	}
}

func text(seed byte, size int) []byte {
	body := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(body)
	return body
}

func held(conversation string, body []byte) *base {
	return &base{thread: thread{conversation: conversation}, body: body, expires: time.Now().Add(wire.KeepFor)}
}

func TestABaseServesOneRequestOfItsOwnConversation(t *testing.T) {
	var b bases
	main, aside := held("one", text(1, 50_000)), held("one", text(2, 50_000))
	b.put(main)
	b.put(aside)
	if found, _ := b.patch(thread{conversation: "other"}, main.body); found != nil {
		t.Error("a base crossed conversations")
	}
	if found, patch := b.patch(thread{conversation: "one"}, main.body); found != main || len(patch) > 300 {
		t.Errorf("got a patch of %d bytes", len(patch))
	}
	if found, _ := b.patch(thread{conversation: "one"}, main.body); found != nil || !slices.Equal(b.held, []*base{aside}) {
		t.Error("want the used base gone, and the other still there")
	}
}

func TestAConversationIsKnownWithoutItsRecordedAnswers(t *testing.T) {
	_, tunnel := newScripted(t, nil)
	threadOf := func(turns ...string) thread {
		for i, text := range turns {
			turns[i] = fmt.Sprintf(`{"role":%q,"content":%q}`, []string{"user", "assistant"}[i%2], text)
		}
		r := httptest.NewRequest(http.MethodPost, "/v1/chat/completions", strings.NewReader(`{"messages":[`+strings.Join(turns, ",")+`]}`))
		api, _ := apis.Route(r, fault.Sidecar)
		request, _ := api.ReadRequest(r, fault.Sidecar, httpx.MaxRequest)
		return tunnel.threadOf(dialect.Call{Request: request, Conversation: strconv.Itoa(rand.Int())})
	}
	first, second, third := threadOf("hello"), threadOf("hello", "ok", "more"), threadOf("hello", "ok", "more", "ok", "last")
	if !first.sameAs(second) || !second.sameAs(third) {
		t.Error("the turns of one conversation are not joined")
	}
	if threadOf("hello").sameAs(first) || threadOf("goodbye", "ok", "more").sameAs(second) {
		t.Error("two conversations are joined")
	}
}

func TestFirstTurnsLeaveRoomForConversationsUnderWay(t *testing.T) {
	var b bases
	opening := thread{conversation: "batch", isOpening: true}
	b.put(&base{thread: opening, body: make([]byte, maxHeldOpenings), expires: time.Now().Add(time.Hour)})
	if b.wants(opening) || b.wants(thread{}) || !b.wants(thread{conversation: "agent"}) {
		t.Error("want only the agent's turn kept")
	}
	if b.take(opening); !b.wants(opening) {
		t.Error("the room did not come back")
	}
}

func TestBasesAreBoundedInSizeAndTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var b bases
		body := make([]byte, maxHeld/4)
		for i := range 6 {
			b.put(held(strconv.Itoa(i), body))
			time.Sleep(time.Minute)
		}
		if b.take(thread{conversation: "1"}) != nil || b.take(thread{conversation: "2"}) == nil {
			t.Error("want the oldest two gone")
		}
		time.Sleep(wire.KeepFor)
		b.mu.Lock()
		defer b.mu.Unlock()
		if len(b.held) != 0 || b.bytes != 0 {
			t.Errorf("%d bodies outlive their time", len(b.held))
		}
	})
}

// scriptedRelay serves the current set, and answers every request with its refusal.
type scriptedRelay struct {
	identity keyset.Identity
	set      keyset.Set
	refusal  *fault.Error
	used     []string // the key that each request named
}

func (s *scriptedRelay) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	if r.Method == http.MethodGet {
		wire.ServeKeys(w, r, s.set, s.identity.Sign(s.set))
	} else {
		s.used = append(s.used, r.Header.Get(wire.KeyDigest))
		w.Header().Set(wire.KeyDigest, s.set.Keys[0].Digest())
		wire.Refuse(w, s.refusal)
	}
	return w.Result(), nil
}

func (s *scriptedRelay) addKey(t *testing.T, id byte) {
	key, err := ohttp.DeriveKey(id, ohttp.X25519, [32]byte{id})
	testenv.Must(t, err)
	s.set = keyset.Set{Issued: time.Now(), Period: time.Hour, Keys: append([]keyset.Config{key.Config()}, s.set.Keys...)}
}

func newScripted(t *testing.T, refusal *fault.Error) (*scriptedRelay, *Tunnel) {
	relay := &scriptedRelay{identity: keyset.NewIdentity(), refusal: refusal}
	relay.addKey(t, 1)
	tunnel, err := New(Config{RelayURL: "https://relay.example", ExitKey: relay.identity.ExitKey(), Transport: relay})
	testenv.Must(t, err)
	return relay, tunnel
}

func TestMovesAtOnceToTheKeyThatTheRelayNames(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		relay, tunnel := newScripted(t, fault.New(fault.Relay, http.StatusTooManyRequests, "request_limit", "wait"))
		for i := range 3 {
			if i == 1 {
				relay.addKey(t, 2)
			}
			_, _ = tunnel.RoundTrip(httptest.NewRequest(http.MethodGet, "/v1/models", nil))
		}
		first, second := relay.set.Keys[1].Digest(), relay.set.Keys[0].Digest()
		if !slices.Equal(relay.used, []string{first, first, second}) {
			t.Errorf("used %v", relay.used)
		}
	})
}

func TestAnUnsealedBaseMissingIsNotBelieved(t *testing.T) {
	relay, tunnel := newScripted(t, fault.New(fault.Exit, http.StatusConflict, splice.CodeBaseMissing, "send it again"))
	body := text(1, 50_000)
	tunnel.bases.put(held("c", body))
	ctx := dialect.WithCall(t.Context(), &dialect.Call{Conversation: "c"})
	_, err := tunnel.RoundTrip(httptest.NewRequestWithContext(ctx, http.MethodPost, "/v1/messages", bytes.NewReader(body)))
	if err == nil || len(relay.used) != 1 || len(tunnel.bases.held) != 1 {
		t.Errorf("%d requests, error %v", len(relay.used), err)
	}
}
