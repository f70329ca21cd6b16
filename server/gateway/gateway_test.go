package gateway

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"tunic/core/base/audit"
	"tunic/core/base/fault"
	"tunic/core/guard"
	"tunic/core/oblivious/wire"
	"tunic/core/privacy"
	"tunic/core/provider"
	"tunic/server/admit"
	"tunic/server/mock"
	"tunic/test/testenv"
)

// fixture is a gateway in front of the mock. Each tenant's key is its name.
type fixture struct {
	gateway  *Gateway
	upstream atomic.Int64 // the requests that reached the mock
	last     audit.Record
}

func newFixture(t *testing.T, tenants ...admit.Tenant) *fixture {
	f, model := new(fixture), mock.New(mock.Options{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.upstream.Add(1)
		model.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	router, err := provider.New(provider.Options{Hop: fault.Gateway, Shared: true, Accounts: []provider.Account{{BaseURL: server.URL + "/v1"}}})
	testenv.Must(t, err)
	for i := range tenants {
		tenants[i].Hash = admit.HashOf(tenants[i].Name)
	}
	f.gateway = &Gateway{Gate: admit.NewGate(fault.Gateway, admit.NewTenants(tenants...)), Audit: func(r audit.Record) { f.last = r }}
	f.gateway.Guard, err = guard.New(guard.Config{Hop: fault.Gateway, RefuseUnreadable: true, Heartbeat: true, Policy: privacy.GatewayPolicy()}, router)
	testenv.Must(t, err)
	return f
}

func (f *fixture) chat(key, model, prompt string) *httptest.ResponseRecorder {
	body := fmt.Sprintf(`{"model":%q,"messages":[{"role":"user","content":%q}]}`, model, prompt)
	return f.send(httptest.NewRequest(http.MethodPost, "/v1/chat/completions", strings.NewReader(body)), key)
}

func (f *fixture) send(r *http.Request, key string) *httptest.ResponseRecorder {
	r.Header = http.Header{"Authorization": {"Bearer " + key}, "Content-Type": {"application/json"}, wire.RequestID: {"the-caller's"}}
	w := httptest.NewRecorder()
	f.gateway.ServeHTTP(w, r)
	return w
}

func TestAnAnswerNamesItsAuditRecord(t *testing.T) {
	f := newFixture(t, admit.Tenant{Name: "algo"})
	w := f.chat("algo", mock.ModelText, "Write to ada@example.org")
	if !strings.Contains(w.Body.String(), "Write to [EMAIL_1]") {
		t.Error(w.Body)
	}
	if id := w.Header().Get(wire.RequestID); id != f.last.RequestID || id == "the-caller's" {
		t.Errorf("the answer has the id %q, and the record %q", id, f.last.RequestID)
	}
	if r := f.last; r.Key != "algo" || r.Model != mock.ModelText || r.Input["EMAIL"] != 1 || r.PromptTokens == 0 || r.CompletionTokens == 0 {
		t.Errorf("%+v", r)
	}
}

func TestRefusalsDoNotReachTheUpstream(t *testing.T) {
	f := newFixture(t, admit.Tenant{Name: "algo", Limits: admit.Limits{TPM: 100}})
	for _, c := range []struct{ key, prompt, reason string }{
		{"wrong", "hi", "invalid_api_key"},
		{"algo", strings.Repeat("word ", 200), "never_fits"},
	} {
		if w := f.chat(c.key, mock.ModelOK, c.prompt); f.last.Reason != c.reason || w.Code != f.last.Status || f.upstream.Load() != 0 {
			t.Errorf("%s: got %d, %+v", c.reason, w.Code, f.last)
		}
	}
}

func TestATokenRefusalComesBeforeTheScanAndCostsARequest(t *testing.T) {
	f, list := newFixture(t, admit.Tenant{Name: "algo", Limits: admit.Limits{RPM: 1, TPM: 1000}}), strings.Repeat("ada@example.org ", 10_000)
	for _, want := range []string{"never_fits", "request_limit"} {
		if f.chat("algo", mock.ModelOK, list); f.last.Reason != want || len(f.last.Input) > 0 || !f.last.Refused {
			t.Errorf("want %s, got %+v", want, f.last)
		}
	}
}

func TestAFailedCallCostsNoTokens(t *testing.T) {
	f := newFixture(t, admit.Tenant{Name: "algo", Limits: admit.Limits{TPM: 100}})
	for range 3 {
		f.chat("algo", mock.ModelError, strings.Repeat("word ", 60))
		if f.last.Reason != "upstream_error" || f.last.PromptTokens != 0 {
			t.Fatalf("%+v", f.last)
		}
	}
}
