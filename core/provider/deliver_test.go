package provider

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"tunic/core/base/fault"
	"tunic/test/testenv"
)

func newRouter(t *testing.T, accounts ...Account) *Router {
	router, err := New(Options{Hop: fault.Exit, Shared: true, Accounts: accounts})
	testenv.Must(t, err)
	t.Cleanup(router.Close)
	return router
}

func open(router *Router, caller Caller, body string) (*http.Response, error) {
	r := httptest.NewRequest(http.MethodPost, "/v1/chat/completions", strings.NewReader(body))
	if body == "" {
		r = httptest.NewRequest(http.MethodGet, "/v1/models", nil)
	}
	return router.RoundTrip(r.WithContext(WithCaller(r.Context(), caller)))
}

// send returns the answer's body, or else the fault's code.
func send(router *Router, caller Caller, body string) string {
	response, err := open(router, caller, body)
	if err != nil {
		return fault.From(err, fault.Provider).Code
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return string(data)
}

// chat is a conversation in which user and model take turns.
func chat(turns ...string) string {
	for i, text := range turns {
		turns[i] = fmt.Sprintf(`{"role":%q,"content":%q}`, [2]string{"user", "assistant"}[i%2], text)
	}
	return `{"model":"m","messages":[` + strings.Join(turns, ",") + "]}\n"
}

func saying(status int, text string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.WriteHeader(status)
		fmt.Fprint(w, text)
	}
}

func dead(t *testing.T) string { return "http://" + testenv.FreeAddr(t) + "/v1" }

func TestOnlyAnAccountThatDidNotRunARequestIsPassedOver(t *testing.T) {
	second := serve(t, saying(200, "second"))
	untrusted := httptest.NewUnstartedServer(saying(200, "first"))
	untrusted.Config.ErrorLog = nil
	untrusted.StartTLS()
	defer untrusted.Close()
	const cutOff = "upstream connect error or disconnect/reset before headers. reset reason: connection termination"
	for name, c := range map[string]struct{ first, want string }{
		"dead":                 {dead(t), "second"},
		"bad certificate":      {untrusted.URL + "/v1", "second"},
		"503":                  {serve(t, saying(503, "")), "second"},
		"529":                  {serve(t, saying(529, "")), "second"},
		"429":                  {serve(t, saying(429, "")), "second"},
		"401":                  {serve(t, saying(401, "")), "second"},
		"400":                  {serve(t, saying(400, "first")), "first"},
		"500":                  {serve(t, saying(500, "first")), "first"},
		"504":                  {serve(t, saying(504, "first")), "first"},
		"cut off behind Envoy": {serve(t, saying(503, cutOff)), cutOff},
		"dies while running":   {serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }), "connection_broken"},
	} {
		for _, text := range []string{"hi", strings.Repeat("long ", 5000)} {
			if got := send(newRouter(t, Account{BaseURL: c.first}, Account{BaseURL: second}), Caller{}, chat(text)); got != c.want {
				t.Errorf("%s: got %s, want %s", name, got, c.want)
			}
		}
	}
}

func TestWhenAllFailTheMostUsefulAnswerIsGiven(t *testing.T) {
	busy, wrongKey := serve(t, saying(503, "busy")), serve(t, saying(401, "bad key"))
	for want, urls := range map[string][2]string{"busy": {dead(t), busy}, "unreachable": {dead(t), dead(t)}, "provider_key_refused": {wrongKey, dead(t)}} {
		if got := send(newRouter(t, Account{BaseURL: urls[0]}, Account{BaseURL: urls[1]}), Caller{}, chat("hi")); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestANamedModelDoesNotFallToTheCatchAll(t *testing.T) {
	router := newRouter(t, Account{BaseURL: dead(t), Models: []string{"m"}}, Account{BaseURL: serve(t, saying(200, "hosted"))})
	if got := send(router, Caller{}, chat("hi")); got != "unreachable" {
		t.Error(got)
	}
}

func TestAnAccountThatFailedRestsButIsTheLastResort(t *testing.T) {
	var firstStatus, secondStatus, calls atomic.Int64
	firstStatus.Store(503)
	secondStatus.Store(200)
	router := newRouter(t,
		Account{BaseURL: serve(t, func(w http.ResponseWriter, r *http.Request) {
			calls.Add(1)
			w.Header().Set("Retry-After", "3600")
			saying(int(firstStatus.Load()), "first")(w, r)
		})},
		Account{BaseURL: serve(t, func(w http.ResponseWriter, r *http.Request) { saying(int(secondStatus.Load()), "second")(w, r) })})
	for range 3 {
		if got := send(router, Caller{}, chat("hi")); got != "second" || calls.Load() != 1 || router.Statuses()[0].Up {
			t.Fatalf("%s after %d calls", got, calls.Load())
		}
	}
	firstStatus.Store(200)
	secondStatus.Store(503)
	if got := send(router, Caller{}, chat("hi")); got != "first" || !router.Statuses()[0].Up {
		t.Error(got)
	}
}

func TestASlowAnswerFromBeforeAnOverloadDoesNotEndTheRest(t *testing.T) {
	var calls atomic.Int64
	taken, finish, slow := make(chan struct{}), make(chan struct{}), make(chan string)
	router := newRouter(t,
		Account{BaseURL: serve(t, func(w http.ResponseWriter, r *http.Request) {
			if calls.Add(1) > 1 {
				w.Header().Set("Retry-After", "10")
				saying(503, "")(w, r)
				return
			}
			close(taken)
			<-finish
			saying(200, "first")(w, r)
		})},
		Account{BaseURL: serve(t, saying(200, "second"))})
	go func() { slow <- send(router, Caller{}, chat("hi")) }()
	<-taken
	during := send(router, Caller{}, chat("hi"))
	close(finish)
	got := []string{<-slow, during, send(router, Caller{}, chat("hi"))}
	if strings.Join(got, " ") != "first second second" || calls.Load() != 2 {
		t.Errorf("%q, with %d calls to the first", got, calls.Load())
	}
}

func TestAPoolSharesConversationsAndKeepsEachInOnePlace(t *testing.T) {
	var accounts []Account
	for _, name := range []string{"a", "b", "c"} {
		accounts = append(accounts, Account{BaseURL: serve(t, saying(200, name)), Pool: "gpus"})
	}
	accounts = append(accounts, Account{BaseURL: serve(t, saying(200, "standby"))})
	one, other, counts := newRouter(t, accounts...), newRouter(t, accounts...), map[string]int{}
	for i := range 150 {
		opening := fmt.Sprint("question ", i)
		first := send(one, Caller{}, strings.Replace(chat(opening), `"`+opening+`"`, `[{"type":"text","text":"`+opening+`","cache_control":{"ttl":"1h"}}]`, 1))
		if later := send(other, Caller{}, chat(opening, "answer", "more")); later != first {
			t.Fatalf("a conversation went to %s and then to %s", first, later)
		}
		counts[first]++
	}
	if len(counts) != 3 || min(counts["a"], counts["b"], counts["c"]) < 20 {
		t.Error(counts)
	}

	for range 30 {
		response, err := open(one, Caller{}, chat("all alike"))
		testenv.Must(t, err)
		defer response.Body.Close()
	}
	for _, status := range one.Statuses()[:3] {
		if status.Running < 5 {
			t.Errorf("%+v", one.Statuses())
		}
	}
}

func TestReadyNeedsOneAccountAndSendsNoRequest(t *testing.T) {
	alive := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a request came") })
	if err := newRouter(t, Account{BaseURL: dead(t)}, Account{BaseURL: alive}).Ready(); err != nil {
		t.Error(err)
	}
	if newRouter(t, Account{BaseURL: dead(t)}).Ready() == nil {
		t.Error("ready with no provider")
	}
}

func sayingSalt(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body)
	if !gjson.ValidBytes(data) || strings.Count(string(data), saltField) > 1 {
		panic(string(data))
	}
	fmt.Fprint(w, gjson.GetBytes(data, saltField).Str)
}

func TestSaltsKeepCallersAndConversationsApart(t *testing.T) {
	router := newRouter(t, Account{BaseURL: serve(t, sayingSalt)})
	ada, bo := Caller{Secret: []byte("ada")}, Caller{Secret: []byte("bo")}
	anybody, named := Caller{Secret: []byte("exit"), PerConversation: true}, Caller{Secret: []byte("exit"), PerConversation: true, Conversation: "random"}
	adas, long := send(router, ada, chat("hi")), strings.Repeat("long ", 5000)
	seen := map[string]bool{"": true}
	for _, pair := range [][2]string{
		{adas, send(router, ada, chat(long))},
		{send(router, bo, chat("hi")), send(router, bo, "{ }")},
		{send(router, bo, `{"cache_salt":"`+adas+`"}`), send(router, bo, `{"cache_salt":"`+adas+`","model":"m"}`)},
		{send(router, anybody, chat("hi")), send(router, anybody, chat("hi", "hello", "more"))},
		{send(router, anybody, chat("ho")), send(router, anybody, chat("ho"))},
		{send(router, named, chat("hi")), send(router, named, chat("compacted"))},
	} {
		if pair[0] != pair[1] || seen[pair[0]] || len(pair[0]) != 43 {
			t.Errorf("%q after %v", pair, seen)
		}
		seen[pair[0]] = true
	}
	if got := send(newRouter(t, Account{BaseURL: serve(t, sayingSalt), Salting: SaltNever}), ada, `{"cache_salt":"own"}`); got != "own" {
		t.Error(got)
	}
}

func TestOnlyAServerThatRefusesTheSaltGoesWithout(t *testing.T) {
	var calls atomic.Int64
	router := newRouter(t, Account{BaseURL: serve(t, func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		data, _ := io.ReadAll(r.Body)
		salt := gjson.GetBytes(data, saltField).Str
		if gjson.GetBytes(data, "model").Str == "strict" && salt != "" || gjson.GetBytes(data, "bad").Exists() {
			http.Error(w, "cannot take "+string(data), http.StatusBadRequest)
			return
		}
		fmt.Fprint(w, "salt:", salt)
	})})
	ada := Caller{Secret: []byte("ada")}
	for _, wantCalls := range []int64{2, 3} {
		if got := send(router, ada, `{"model":"strict"}`); got != "salt:" || calls.Load() != wantCalls {
			t.Errorf("%s after %d calls", got, calls.Load())
		}
	}
	send(router, ada, `{"model":"m","bad":1}`)
	if got := send(router, ada, `{"model":"m"}`); got == "salt:" {
		t.Error("a tenant's bad request turned the salt off")
	}
}

func TestACallerSeesAndUsesOnlyItsModels(t *testing.T) {
	router := newRouter(t, Account{BaseURL: serve(t, saying(200, `{"data":[{"id":"m"},{"id":"org/big"}]}`))})
	caller := Caller{Models: []string{"*big"}}
	if got := send(router, caller, ""); !strings.Contains(got, `"data":[{"id":"org/big"}]`) {
		t.Error(got)
	}
	if got := send(router, caller, chat("hi")); got != "model_not_allowed" {
		t.Error(got)
	}
}

func TestModelsMatchAsGlobsDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern, name := rapid.StringMatching(`[ab*]{0,6}`).Draw(t, "pattern"), rapid.StringMatching(`[ab]{0,6}`).Draw(t, "name")
		if want, _ := path.Match(pattern, name); matches(pattern, name) != want {
			t.Fatal(want)
		}
	})
}

func TestARefusedKeyIsNoRefusalOfTheSalt(t *testing.T) {
	router := newRouter(t, Account{BaseURL: serve(t, saying(http.StatusUnauthorized, "no key for a request with cache_salt"))})
	if got := send(router, Caller{Secret: []byte("ada")}, chat("hello")); got != "provider_key_refused" {
		t.Error(got)
	}
}
