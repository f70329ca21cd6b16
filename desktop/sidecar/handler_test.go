package sidecar_test

import (
	"net/http"
	"strings"
	"testing"

	"tunic/desktop/demo"
	"tunic/desktop/sidecar"
	"tunic/desktop/trace"
	"tunic/test/rig"
	"tunic/test/testenv"
)

func TestOnlyLocalToolsWithTheKeyGetIn(t *testing.T) {
	path := rig.Start(t, rig.Options{})
	for name, test := range map[string]struct {
		host   string
		header map[string]string
		want   int
	}{
		"bearer":                   {want: 200},
		"bearer in lower case":     {header: map[string]string{"Authorization": "bearer " + demo.Key}, want: 200},
		"x-api-key beside a login": {header: map[string]string{"Authorization": "Bearer other", "X-Api-Key": demo.Key}, want: 200},
		"Google's header":          {header: map[string]string{"Authorization": "", "X-Goog-Api-Key": demo.Key}, want: 200},
		"Tunic's own header":       {header: map[string]string{"Authorization": "Bearer other", sidecar.KeyHeader: demo.Key}, want: 200},
		"the key of a run":         {header: map[string]string{"Authorization": "Bearer " + sidecar.RunKey(demo.Key, "a")}, want: 200},
		"a run of another key":     {header: map[string]string{"Authorization": "Bearer " + sidecar.RunKey("", "a")}, want: 401},
		"a container, unasked":     {host: "host.docker.internal:8788", want: 403},
		"localhost":                {host: "LocalHost:8788", want: 200},
		"IPv6":                     {host: "[::1]", want: 200},
		"Node's fetch":             {header: map[string]string{"Sec-Fetch-Mode": "cors"}, want: 200},
		"no key":                   {header: map[string]string{"Authorization": ""}, want: 401},
		"part of the key":          {header: map[string]string{"Authorization": "Bearer tenant"}, want: 401},
		"the control key":          {header: map[string]string{"Authorization": "Bearer " + path.Sidecar.ControlKey()}, want: 401},
		"a rebound name":           {host: "127.0.0.1.example.org:8788", want: 403},
		"a page":                   {header: map[string]string{"Origin": "https://example.org"}, want: 403},
		"a local page":             {header: map[string]string{"Origin": "http://localhost:3000"}, want: 403},
		"a sandboxed page":         {header: map[string]string{"Origin": "null"}, want: 403},
		"an image tag":             {header: map[string]string{"Sec-Fetch-Site": "cross-site"}, want: 403},
	} {
		r := chat(t, path, "hello")
		r.Host = test.host
		for name, value := range test.header {
			r.Header.Set(name, value)
		}
		before := len(path.Provider.Seen())
		status, body := testenv.Send(t, r)
		if admitted := test.want == http.StatusOK; status != test.want || (len(path.Provider.Seen()) > before) != admitted ||
			!admitted && !strings.Contains(body, `"hop":"sidecar"`) {
			t.Errorf("%s: %d %s", name, status, body)
		}
	}
}

func TestGreetingsNeedNoKeyAndLeaveNoTrace(t *testing.T) {
	path := rig.Start(t, rig.Options{})
	for method, route := range map[string]string{http.MethodHead: "/api/hello", http.MethodGet: "/healthz"} {
		r, _ := http.NewRequest(method, path.Origin+route, nil)
		r.Close = true
		if status, _ := testenv.Send(t, r); status != http.StatusOK || len(path.Sidecar.Traces().List()) != 0 {
			t.Errorf("%s: %d", route, status)
		}
	}
}

func TestFeedTakesOnlyTheControlKey(t *testing.T) {
	path := rig.Start(t, rig.Options{})
	testenv.Send(t, chat(t, path, "Write to ada@example.org"))
	path.LastTrace(t)
	var views []trace.View
	follow := func(key string) error {
		return sidecar.Feed{Text: trace.NewText, Once: true}.Follow(t.Context(), path.Sidecar.State().Address, key, func(v trace.View) { views = append(views, v) })
	}
	if follow(demo.Key) == nil || follow("") == nil || len(views) > 0 {
		t.Fatal("a tool can read the traces")
	}
	testenv.Must(t, follow(path.Sidecar.ControlKey()))
	if got := views[0].Passages[0].After; got != "Write to [EMAIL_1]" {
		t.Fatal(got)
	}
}

func TestEveryAPIWantsTheLocalKeyAndALocalHost(t *testing.T) {
	path := rig.Start(t, rig.Options{})
	for _, api := range rig.Conversing {
		p := rig.Prompt{API: api}.Say(rig.Personal)
		for _, key := range []string{"", "wrong", path.Key + "x"} {
			rig.Client{Origin: path.Origin, Key: key}.Ask(t, p).WantRefusal(t, http.StatusUnauthorized, "sidecar")
		}
		rebound := path.Request(t.Context(), api, p.Body())
		rebound.Host = "rebound.example:" + rebound.URL.Port()
		rig.Do(t, rebound).WantFault(t, "sidecar")
	}
	if seen := path.Provider.Seen(); len(seen) > 0 {
		t.Errorf("the provider was sent %s", seen[0].Body)
	}
}

func chat(t *testing.T, path *rig.Path, text string) *http.Request {
	body := `{"model":"mock-text","messages":[{"role":"user","content":` + rig.Quote(text) + `}]}`
	r, err := http.NewRequest(http.MethodPost, path.Origin+"/v1/chat/completions", strings.NewReader(body))
	testenv.Must(t, err)
	r.Header = http.Header{"Authorization": {"Bearer " + path.Key}, "Content-Type": {"application/json"}}
	return r
}
