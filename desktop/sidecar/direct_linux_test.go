package sidecar_test

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tunic/core/detect"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/keyset"
	"tunic/desktop/control"
	"tunic/desktop/doctor"
	"tunic/desktop/keychain"
	"tunic/desktop/profile"
	"tunic/desktop/trace"
	"tunic/test/keychaintest"
	"tunic/test/rig"
	"tunic/test/testenv"
)

func TestMain(m *testing.M) {
	keychain.ServeChild()
	m.Run()
}

const (
	localKey = "made-up-local-key"
	ownToken = "made-up-token-of-the-tool"
	billing  = "x-anthropic-billing-header: cc_version=2.1.358.1af;"
	message  = `{"model":"%s","max_tokens":9,"system":[{"type":"text","text":"` + billing + `"}],"messages":[{"role":"user","content":"Write to ada@example.org"}]}`
)

// startWith runs a sidecar with the settings, which have a profile named p.
func startWith(t *testing.T, settings string, args ...any) (*rig.Path, *profile.Store) {
	t.Helper()
	t.Setenv(keychaintest.BusVariable, keychaintest.NoBus)
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	t.Setenv(profile.EnvLocalKey, localKey)
	store := profile.At(t.TempDir())
	testenv.Must(t, os.WriteFile(store.Path(), fmt.Appendf(nil, "version: 1\nport: 0\n"+settings, args...), 0o600))
	c := control.New(control.Options{Store: store, Identity: &detect.Identity{}})
	t.Cleanup(c.Close)
	testenv.Must(t, c.Start(t.Context()))
	return &rig.Path{Client: rig.Client{Origin: c.State().Origin, Key: localKey}, Sidecar: c}, store
}

func startProvider(t *testing.T, wrap func(http.ResponseWriter, *http.Request) (answered bool)) (*rig.Provider, string) {
	provider := rig.NewProvider(nil)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if wrap == nil || !wrap(w, r) {
			provider.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return provider, server.URL + "/v1"
}

// call sends a body, or else a GET, with the local key in X-Api-Key and pairs of further headers.
func call(t *testing.T, path *rig.Path, route, body string, headers ...string) (*http.Response, string) {
	t.Helper()
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	r, err := http.NewRequest(method, path.Origin+route, strings.NewReader(body))
	testenv.Must(t, err)
	r.Header = http.Header{"X-Api-Key": {path.Key}, "Content-Type": {"application/json"}}
	for pair := range slices.Chunk(headers, 2) {
		r.Header.Set(pair[0], pair[1])
	}
	response, err := http.DefaultClient.Do(r)
	testenv.Must(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	testenv.Must(t, err)
	return response, string(text)
}

var login = []string{"Authorization", "Bearer " + ownToken, "User-Agent", "claude-cli/2", "X-Codex-Turn-Metadata", "/home/zcanary"}

func TestOwnLoginGoesToItsProviderAndNowhereElse(t *testing.T) {
	own, ownURL := startProvider(t, func(w http.ResponseWriter, r *http.Request) bool {
		w.Header().Set("Anthropic-Ratelimit-Unified-Status", "allowed")
		w.Header().Set("Set-Cookie", "mark=1")
		if r.Header.Get("Anthropic-Beta") == "fail" {
			http.Error(w, `{"error":{"message":"busy, `+r.Header.Get("Authorization")+`"}}`, http.StatusServiceUnavailable)
		}
		return r.Header.Get("Anthropic-Beta") == "fail"
	})
	other, otherURL := startProvider(t, nil)
	path, store := startWith(t, `active: p
profiles: [{name: p, providers: [{base_url: %[2]q, models: ["llama*"]}, {base_url: %[1]q, api: anthropic, own_login: true}, {base_url: %[2]q}]}]`, ownURL, otherURL)

	response, text := call(t, path, "/v1/messages", fmt.Sprintf(message, "claude"), login...)
	got := own.Last(t)
	if got.Header.Get("Authorization") != "Bearer "+ownToken || got.Header.Get("User-Agent") != "claude-cli/2" || !strings.Contains(string(got.Body), billing) {
		t.Errorf("the provider got %v %s", got.Header, got.Body)
	}
	if !strings.Contains(text, "ada@example.org") || response.Header.Get("Anthropic-Ratelimit-Unified-Status") == "" || response.Header.Get("Set-Cookie") != "" {
		t.Errorf("the tool got %v %s", response.Header, text)
	}
	if last := path.LastTrace(t); !slices.Contains(last.SentHeaders, "Authorization") || slices.Contains(last.RemovedHeaders, "Authorization") || !strings.Contains(ownURL, last.Peer) {
		t.Errorf("the trace says %s got %q, and not %q", last.Peer, last.SentHeaders, last.RemovedHeaders)
	}
	if response, _ := call(t, path, "/v1/messages", fmt.Sprintf(message, "claude"), append(login, "Anthropic-Beta", "fail")...); response.StatusCode != http.StatusServiceUnavailable {
		t.Errorf("a busy provider gave %d: somebody else has paid", response.StatusCode)
	}
	failed, _ := json.Marshal(path.LastTrace(t).View(trace.FullText))
	if _, text := call(t, path, "/v1/messages", fmt.Sprintf(message, "claude")); !strings.Contains(text, "no_own_login") {
		t.Errorf("with no login: %s", text)
	}

	call(t, path, "/v1/messages", fmt.Sprintf(message, "llama3"), login...)
	call(t, path, "/v1/chat/completions", fmt.Sprintf(message, "gpt"), login...)
	call(t, path, "/v1/models", "", append(login, "Anthropic-Version", "2023-06-01")...)
	if len(other.Seen()) != 2 || len(own.Seen()) != 1 {
		t.Errorf("the providers had %d and %d requests", len(own.Seen()), len(other.Seen()))
	}
	rig.WantNone(t, "the login's provider", own.Everything(), localKey, "zcanary", "ada@")
	rig.WantNone(t, "the other provider", other.Everything(), ownToken, localKey, "claude-cli", "ada@")
	rig.WantNone(t, "the trace", string(failed), ownToken)
	testenv.Must(t, filepath.WalkDir(store.Dir, func(file string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(file)
		rig.WantNone(t, file, string(text), ownToken)
		return err
	}))
}

func TestALoginIsDroppedUnlessAskedFor(t *testing.T) {
	private := rig.Start(t, rig.Options{})
	provider, address := startProvider(t, nil)
	direct, _ := startWith(t, "active: p\nprofiles: [{name: p, provider: %q}]", address)
	direct.Provider = provider
	for _, path := range []*rig.Path{private, direct} {
		call(t, path, "/v1/messages", fmt.Sprintf(message, "claude"), login...)
		path.Provider.Last(t)
		rig.WantNone(t, "the provider", path.Provider.Everything(), ownToken, "claude-cli", "billing-header")
	}
}

func TestCodexGetsItsPlansModelsAsTheyAre(t *testing.T) {
	const list = `{"models":[{"slug":"gpt"}]}`
	_, address := startProvider(t, func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.RawQuery != "client_version=0.177.4" || r.Header.Get("Chatgpt-Account-Id") != "a" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = io.WriteString(w, list)
		return true
	})
	t.Setenv(profile.EnvProviderURL, address)
	t.Setenv(profile.EnvOwnLogin, "1")
	path, _ := startWith(t, "")
	if response, text := call(t, path, "/v1/models?client_version=0.177.4", "", append(login, "Chatgpt-Account-Id", "a")...); response.StatusCode != http.StatusOK || text != list {
		t.Errorf("%d %s", response.StatusCode, text)
	}
	if checks := path.Sidecar.Check(t.Context(), nil); !doctor.Healthy(checks) {
		t.Error(checks)
	}
}

func TestEachProviderGetsItsAPIAndItsHeaders(t *testing.T) {
	first, firstURL := startProvider(t, nil)
	second, secondURL := startProvider(t, nil)
	path, _ := startWith(t, `active: p
profiles: [{name: p, providers: [{base_url: %q, api: anthropic, headers: {x-team: blue, anthropic-beta: fixed}}, {base_url: "%sbeta", api: gemini}]}]`, firstURL, secondURL)
	call(t, path, "/v1/messages", fmt.Sprintf(message, "claude"), "Anthropic-Beta", "own", "X-Team", "red")
	if got := first.Last(t).Header; got.Get("X-Team") != "blue" || got.Get("Anthropic-Beta") != "own,fixed" {
		t.Errorf("the provider got %v", got)
	}
	if _, err := path.Sidecar.SendTest(t.Context(), "models/mock-text"); err != nil || second.Last(t).Header.Get("X-Team") != "" {
		t.Errorf("%v, with %v", err, second.Last(t).Header)
	}
	if _, text := call(t, path, "/v1/chat/completions", fmt.Sprintf(message, "gpt")); !strings.Contains(text, "api_not_offered") {
		t.Error(text)
	}
	checks := slices.DeleteFunc(path.Sidecar.Check(t.Context(), nil), func(c doctor.Check) bool { return c.Name != doctor.Provider || c.Result != doctor.OK })
	if len(checks) != 2 {
		t.Errorf("the providers that passed: %v", checks)
	}
}

// The names end in .invalid, so only the test's own proxy can answer for them.
func TestTheProxyIsUsedAndNamedWhenItFails(t *testing.T) {
	provider := rig.NewProvider(nil)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect || r.Header.Get("Proxy-Authorization") == "" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		provider.ServeHTTP(w, r)
	}))
	defer proxy.Close()
	live, dead := proxy.Listener.Addr().(*net.TCPAddr).String(), testenv.FreeAddr(t)
	for _, c := range []struct{ proxy, target, want string }{
		{"http://me:hunter2@" + live, "http://provider.invalid", "ada@example.org"},
		{"http://" + live, "http://provider.invalid", "the proxy " + live + " answered 407"},
		{"http://me:hunter2@" + live, "https://provider.invalid", "the proxy " + live + " answered 407"},
		{"http://me:hunter2@" + dead, "https://provider.invalid", "through the proxy " + dead},
		{"socks5://" + dead, "https://provider.invalid", "through the proxy " + dead},
		{"http://" + live, "relay", "the proxy " + live + " answered 407"},
		{"http://" + dead, "relay", "through the proxy " + dead},
	} {
		t.Run(c.target, func(t *testing.T) {
			if c.target == "relay" {
				t.Setenv(profile.EnvInvite, invite.Link{Kind: invite.ToRelay, URL: "https://relay.invalid", Token: invite.NewToken()}.Encode())
				t.Setenv(profile.EnvExitKey, keyset.NewIdentity().ExitKey().String())
			} else {
				t.Setenv(profile.EnvProviderURL, c.target)
			}
			path, _ := startWith(t, "proxy: %q", c.proxy)
			_, text := call(t, path, "/v1/messages", fmt.Sprintf(message, "claude"))
			checks := path.Sidecar.Check(t.Context(), nil)
			if report := fmt.Sprint(checks); !strings.Contains(text, c.want) || strings.Contains(text+report, "hunter2") ||
				strings.Contains(c.want, "proxy") && !strings.Contains(report, c.want) {
				t.Errorf("through %s: %s\n%s", c.proxy, text, report)
			}
		})
	}
}
