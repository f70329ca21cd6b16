package control

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"tunic/desktop/demo"
	"tunic/desktop/sidecar"
	"tunic/desktop/trace"
	"tunic/test/testenv"
)

func TestDoorLetsInOnlyLocalToolsWithTheKey(t *testing.T) {
	var calls atomic.Int64
	c := startDemo(t, Options{DemoOptions: demo.Options{WrapProvider: func(provider http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			calls.Add(1)
			provider.ServeHTTP(w, r)
		})
	}}})
	for name, test := range map[string]struct {
		host   string
		header map[string]string
		want   int
	}{
		"bearer":                   {want: 200},
		"bearer in lower case":     {header: map[string]string{"Authorization": "bearer " + demo.Key}, want: 200},
		"x-api-key beside a login": {header: map[string]string{"Authorization": "Bearer other", "X-Api-Key": demo.Key}, want: 200},
		"localhost":                {host: "LocalHost:8788", want: 200},
		"IPv6":                     {host: "[::1]", want: 200},
		"Node's fetch":             {header: map[string]string{"Sec-Fetch-Mode": "cors"}, want: 200},
		"no key":                   {header: map[string]string{"Authorization": ""}, want: 401},
		"part of the key":          {header: map[string]string{"Authorization": "Bearer tenant"}, want: 401},
		"the control key":          {header: map[string]string{"Authorization": "Bearer " + c.controlKey}, want: 401},
		"a rebound name":           {host: "127.0.0.1.example.org:8788", want: 403},
		"a page":                   {header: map[string]string{"Origin": "https://example.org"}, want: 403},
		"a local page":             {header: map[string]string{"Origin": "http://localhost:3000"}, want: 403},
		"a sandboxed page":         {header: map[string]string{"Origin": "null"}, want: 403},
		"an image tag":             {header: map[string]string{"Sec-Fetch-Site": "cross-site"}, want: 403},
	} {
		r := chat(c, demo.Model, "hello", false)
		r.Host = test.host
		for name, value := range test.header {
			r.Header.Set(name, value)
		}
		before := calls.Load()
		status, body := send(t, r)
		if admitted := test.want == http.StatusOK; status != test.want || (calls.Load() > before) != admitted ||
			!admitted && !strings.Contains(body, `"hop":"sidecar"`) {
			t.Errorf("%s: %d %s", name, status, body)
		}
	}
}

func TestGreetingsNeedNoKeyAndLeaveNoTrace(t *testing.T) {
	c := startDemo(t, Options{})
	for method, path := range map[string]string{http.MethodHead: "/api/hello", http.MethodGet: "/healthz"} {
		r, _ := http.NewRequest(method, c.State().Origin+path, nil)
		r.Close = true
		if status, _ := send(t, r); status != http.StatusOK || len(c.Traces().List()) != 0 {
			t.Errorf("%s: %d", path, status)
		}
	}
}

func TestFeedTakesOnlyTheControlKey(t *testing.T) {
	c := startDemo(t, Options{})
	send(t, chat(c, demo.Model, "Write to ada@example.org", false))
	finished(t, c)
	var views []trace.View
	follow := func(key string) error {
		return sidecar.Feed{Text: trace.NewText, Once: true}.Follow(t.Context(), c.State().Address, key, func(v trace.View) { views = append(views, v) })
	}
	if follow(demo.Key) == nil || follow("") == nil || len(views) > 0 {
		t.Fatal("a tool can read the traces")
	}
	testenv.Must(t, follow(c.controlKey))
	if got := views[0].Passages[0].After; got != "Write to [EMAIL_1]" {
		t.Fatal(got)
	}
}

func TestTraceIsLiveWhileTheAnswerStreams(t *testing.T) {
	c := startDemo(t, Options{})
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	response, err := http.DefaultClient.Do(chat(c, "mock-stall", "ada@example.org is who to write to, and the trace follows a few words behind the tool. ", true).WithContext(ctx))
	testenv.Must(t, err)
	defer response.Body.Close()
	testenv.Eventually(t, "the trace shows the answer so far", func() bool {
		now := newest(c)
		return len(now.Answer) > 0 && strings.HasPrefix(now.Answer[0].After, "ada@example.org") && len(now.Seal.Cells) > 0
	})
	if c.State().Status != Busy || newest(c).State != trace.Running {
		t.Fatal(c.State().Status, newest(c).State)
	}
	hangUp()
	if got := finished(t, c); got.State != trace.Cancelled || c.State().Status != Ready {
		t.Fatal(got.State, c.State().Status)
	}
}

func TestClosingEndsAStreamInAnError(t *testing.T) {
	c := startDemo(t, Options{})
	response, err := http.DefaultClient.Do(chat(c, "mock-stall", "hello", true))
	testenv.Must(t, err)
	defer response.Body.Close()
	c.Close()
	if rest, err := io.ReadAll(response.Body); err != nil || !strings.Contains(string(rest), "tunic sidecar: the sidecar is shutting down") {
		t.Fatalf("%s, %v", rest, err)
	}
}
