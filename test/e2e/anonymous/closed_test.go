package anonymous_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"tunic/core/base/fault"
	"tunic/core/oblivious/pass"
	"tunic/core/oblivious/wire"
	"tunic/desktop/anonymous"
	"tunic/server/admit"
	"tunic/test/rig"
	"tunic/test/testenv"
)

type honestly = func() *httptest.ResponseRecorder

func drawn(t *testing.T) (*rig.Crowd, *rig.Member) {
	crowd := rig.NewCrowd(t)
	m := crowd.Join()
	testenv.Must(t, m.Draw(t.Context()))
	return crowd, m
}

func say(t *testing.T, m *rig.Member, conversation string) error {
	answer, err := rig.Say(t.Context(), m, conversation, "hello there")
	if err == nil && answer != "hello" {
		t.Errorf("the answer is %q", answer)
	}
	return err
}

func wantRefusal(t *testing.T, err error, code, words string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no refusal, and not %s", code)
	}
	if f := fault.From(err, fault.Relay); f.Status != http.StatusBadRequest || f.Code != code || !strings.Contains(f.Message, words) {
		t.Fatalf("got %d %s: %v", f.Status, f.Code, f)
	}
}

// run lets a member's timer go until the test ends, or stop is called.
func run(t *testing.T, m *rig.Member) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	client := m.Client
	running.Go(func() { client.Run(ctx, func() {}) })
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

func TestARelayCannotMarkATenant(t *testing.T) {
	crowd := rig.NewCrowd(t)
	other := crowd.NewIssuer()
	otherCard := func(w http.ResponseWriter, _ *http.Request, _ honestly) {
		w.Header().Set("Content-Type", pass.CardType)
		_, _ = w.Write(other.Card.Encode())
	}
	for name, c := range map[string]struct {
		path, code string
		cheat      rig.Cheat
	}{
		"another card": {pass.CardPath, anonymous.CodeCardChanged, otherCard},
		"other keys": {pass.DrawPath, anonymous.CodeBadProof, func(w http.ResponseWriter, r *http.Request, _ honestly) {
			request, _ := io.ReadAll(r.Body)
			day := other.Card.LastDay()
			id, _ := other.Card.KeyID(day)
			request[2] = id[len(id)-1]
			blinded, _ := other.ParseRequest(day, request)
			response, _ := blinded.Sign()
			w.Header().Set("Content-Type", pass.ResponseType)
			_, _ = w.Write(response)
		}},
		"a bad proof": {pass.DrawPath, anonymous.CodeBadProof, func(w http.ResponseWriter, _ *http.Request, honest honestly) {
			response := honest()
			response.Body.Bytes()[pass.ResponseSize-40] ^= 1
			rig.Play(w, response)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			m := crowd.Join()
			crowd.CheatOn(c.path, c.cheat)
			run(t, m)
			if wantRefusal(t, say(t, m, "c"), c.code, "drawing them failed"); m.Status().Left > 0 {
				t.Error("passes were kept")
			}
		})
	}
	crowd.CheatOn("", nil)
	m := crowd.Join()
	m.Config.Invite.URL = "https://marked.invalid"
	m.Restart(t)
	testenv.Must(t, m.Draw(t.Context()))
	crowd.CheatOn(pass.CardPath, otherCard)
	wantRefusal(t, say(t, m, "c"), anonymous.CodeCardChanged, "not the one")
	if len(crowd.AtRelay(pass.TabPath)) > 0 || m.Status().Left != pass.BatchSize {
		t.Error("a pass was shown")
	}
	for i, stream := range m.Socks.Streams() {
		for _, seen := range crowd.AtRelay("") {
			if stream.Target != rig.RelayHost && (i > 0 || seen.From == stream.From && seen.Header.Get("Authorization") != "") {
				t.Error("the invite's own address was used for more than finding the card")
			}
		}
	}
}

func TestWithNoProxyOrNoPassesNothingIsSent(t *testing.T) {
	crowd, m := drawn(t)
	before := len(crowd.AtRelay(""))
	m.Config.NoRest = false
	m.Restart(t)
	wantRefusal(t, say(t, m, "c"), anonymous.CodeNoPasses, "rest")
	if wait := time.Until(m.Status().MoreAt); wait < 50*time.Minute && time.Until((pass.DayOf(time.Now())+1).Start()) > 6*time.Hour {
		t.Errorf("they rest for %v", wait)
	}
	m.Config.NoRest = true
	m.Restart(t)
	_, err := rig.Say(t.Context(), m, "c", strings.Repeat("x", 40<<20))
	wantRefusal(t, err, anonymous.CodeNoPasses, "this request needs")
	m.Socks.Close()
	wantRefusal(t, say(t, m, "c"), anonymous.CodeNoProxy, m.Socks.Addr)
	_, err = m.Probe(t.Context())
	wantRefusal(t, err, anonymous.CodeNoProxy, "Tor")
	if len(crowd.AtRelay("")) != before || m.Status().Left != pass.BatchSize {
		t.Error("something was sent, or spent")
	}
}

func TestLostResponsesCostNothing(t *testing.T) {
	crowd := rig.NewCrowd(t)
	m := crowd.Join()
	lose := func(w http.ResponseWriter, _ *http.Request, honest honestly) {
		honest()
		w.WriteHeader(http.StatusBadGateway)
	}
	crowd.CheatOn(pass.DrawPath, lose)
	if m.Draw(t.Context()) == nil {
		t.Fatal("the draw did not fail")
	}
	m.Restart(t)
	crowd.CheatOn(pass.TabPath, lose)
	testenv.Must(t, m.Draw(t.Context()))
	if say(t, m, "c") == nil {
		t.Fatal("the deposit did not fail")
	}
	crowd.CheatOn("", nil)
	testenv.Must(t, say(t, m, "c"))
	if deposits := crowd.AtRelay(pass.TabPath); !bytes.Equal(deposits[0].Body, deposits[1].Body) || m.Status().Left != pass.BatchSize-1 {
		t.Errorf("%d passes are left", m.Status().Left)
	}
}

func TestALostOrRestoredWalletCostsOnlyPasses(t *testing.T) {
	crowd, m := drawn(t)
	backup := t.TempDir()
	testenv.Must(t, os.CopyFS(backup, os.DirFS(m.Dir)))
	testenv.Must(t, say(t, m, "c"))
	m.Dir = backup
	m.Restart(t)
	wantRefusal(t, say(t, m, "d"), anonymous.CodeRefused, "spent before")
	wantRefusal(t, say(t, m, "e"), anonymous.CodeNoPasses, "empty")
	m.Dir = t.TempDir()
	m.Restart(t)
	run(t, m)
	wantRefusal(t, say(t, m, "f"), anonymous.CodeNoPasses, "another wallet")
	if len(crowd.AtExit()) != 1 {
		t.Errorf("%d requests ran", len(crowd.AtExit()))
	}
}

func TestOnlyTheTimerDraws(t *testing.T) {
	crowd, m := drawn(t)
	nextDraw := func() time.Time {
		contents, err := m.Config.Wallet.Contents()
		testenv.Must(t, err)
		return contents.NextDraw
	}
	for _, late := range []time.Duration{time.Hour, time.Second} {
		before := len(crowd.AtRelay(pass.CardPath))
		testenv.Must(t, m.Config.Wallet.SetNextDraw(time.Now().Add(-late)))
		stop := run(t, m)
		testenv.Eventually(t, "a new time", func() bool {
			return nextDraw().After(time.Now()) && (late == time.Hour || len(crowd.AtRelay(pass.CardPath)) > before)
		})
		if stop(); late == time.Hour && len(crowd.AtRelay(pass.CardPath)) > before {
			t.Error("a missed draw marked the sidecar's start")
		}
	}
}

func TestATabPaysForWhatItUses(t *testing.T) {
	crowd, m := drawn(t)
	prompt := "hello " + strings.Repeat("four", 100_000)
	for range 6 {
		_, err := rig.Say(t.Context(), m, "c", prompt)
		testenv.Must(t, err)
	}
	if spent := pass.BatchSize - m.Status().Left; spent < 6*100_000/pass.Value || spent > 10*115_000/pass.Value || len(crowd.AtRelay(pass.TabPath)) > 3 {
		t.Errorf("%d passes in %d deposits", spent, len(crowd.AtRelay(pass.TabPath)))
	}
	request := crowd.AtRelay(wire.RequestPath)[0]
	request.Header.Del(wire.RequestID)
	for i := 0; crowd.Replay(request).Code != http.StatusPaymentRequired; i++ {
		if i > 3 {
			t.Fatal("the tab does not run out")
		}
	}
	wantRefusal(t, func() error { _, err := rig.Say(t.Context(), m, "c", prompt); return err }(), anonymous.CodeRefused, "too little")
	testenv.Must(t, say(t, m, "c"))

	crowd.Terms.AllTabs = admit.Limits{RPM: 1}
	crowd.RestartRelay()
	testenv.Must(t, say(t, m, "c"))
	if err := say(t, m, "d"); err == nil || fault.From(err, fault.Relay).Status != http.StatusTooManyRequests {
		t.Errorf("past the limit of all tabs: %v", err)
	}
	crowd.Terms.Issuer = crowd.NewIssuer()
	crowd.RestartRelay()
	wantRefusal(t, say(t, m, "c"), anonymous.CodeRefused, "has ended")
	wantRefusal(t, say(t, m, "c"), anonymous.CodeCardChanged, "")
}

func TestABudgetIsSpentOnPassesOrByNameAndNotBoth(t *testing.T) {
	for _, namedFirst := range []bool{false, true} {
		crowd := rig.NewCrowd(t)
		m := crowd.Join()
		tenants := crowd.Tenants.All()
		tenants[0].Limits.TokensPerDay = pass.BatchSize * crowd.Terms.Issuer.Card.Value
		crowd.Tenants.Replace(tenants)
		byName := func(tokens int) bool {
			ticket, refusal := crowd.Gate.Admit(t.Context(), &tenants[0], "", tokens)
			if refusal == nil {
				ticket.Done()
			}
			return refusal == nil
		}
		if namedFirst && !byName(1000) {
			t.Fatal("a fresh budget has no room")
		}
		_ = m.Draw(t.Context()) // what counts is whether there are passes
		_, err := rig.Say(t.Context(), m, "a", "hello there")
		if named := byName(1000); named != namedFirst || (err == nil) == namedFirst {
			t.Errorf("by name first %t: by name %t, and with passes %v", namedFirst, named, err)
		}
	}
}

func TestRevokingOrABudgetStopsDrawing(t *testing.T) {
	crowd := rig.NewCrowd(t)
	m := crowd.Join()
	tenants := crowd.Tenants.All()
	tenants[0].Limits.TokensPerDay = 1_000_000
	for words, listed := range map[string][]admit.Tenant{"budget": tenants, "revoked": nil} {
		crowd.Tenants.Replace(listed)
		if err := m.Draw(t.Context()); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v", err)
		}
	}
}
