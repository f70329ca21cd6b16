package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httputil"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"tunic/core/oblivious/keyset"
	"tunic/desktop/demo"
	"tunic/desktop/keychain"
	"tunic/desktop/profile"
	"tunic/test/keychaintest"
	"tunic/test/testenv"
)

func TestMain(m *testing.M) {
	keychain.ServeChild()
	profile.FloorPath = os.Getenv("TEST_FLOOR")
	testscript.Main(m, map[string]func(){"tunic": main, "ask": ask})
}

// ask is a tool: it sends its argument, a quoted Go string's inside, as a chat.
func ask() {
	text, _ := strconv.Unquote(`"` + os.Args[1] + `"`)
	quoted, _ := json.Marshal(text)
	request, _ := http.NewRequest(http.MethodPost, os.Getenv("OPENAI_BASE_URL")+"/chat/completions",
		strings.NewReader(`{"model":"mock-text","messages":[{"role":"user","content":`+string(quoted)+`}]}`))
	request.Header = http.Header{"Authorization": {"Bearer " + os.Getenv("OPENAI_API_KEY")}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	_, _ = io.Copy(os.Stdout, response.Body)
	if response.StatusCode != http.StatusOK {
		os.Exit(1)
	}
}

// world is what one script runs against.
type world struct {
	t   testing.TB
	bus *keychaintest.Bus

	mu   sync.Mutex
	seen bytes.Buffer // by the provider
}

type worldKey struct{}

func worldOf(ts *testscript.TestScript) *world { return ts.Value(worldKey{}).(*world) }

func TestScripts(t *testing.T) {
	testenv.Need(t, "git", "dbus-daemon", "gnome-keyring-daemon")
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			w := &world{t: env.T().(testing.TB)}
			env.Values[worldKey{}] = w
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("TEST_FLOOR", filepath.Join(env.WorkDir, "policy.yaml"))
			env.Setenv("USER", "zcanary")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Setenv(keychaintest.BusVariable, keychaintest.NoBus)
			return os.Mkdir(filepath.Join(env.WorkDir, "home"), 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"servers": servers, "provider-saw": providerSaw, "keyring": keyring,
			"eventually": eventually, "capture": capture, "on-disk": onDisk,
		},
	})
}

// servers starts a relay, an exit and a provider that needs the key sk-direct.
func servers(ts *testscript.TestScript, _ bool, _ []string) {
	w := worldOf(ts)
	options := demo.Options{WrapProvider: func(provider http.Handler) http.Handler {
		return http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
			dump, _ := httputil.DumpRequest(r, true)
			w.mu.Lock()
			w.seen.Write(dump)
			w.mu.Unlock()
			provider.ServeHTTP(out, r)
		})
	}}
	options.Mock.Key = "sk-direct"
	s, err := demo.Start(options)
	ts.Check(err)
	ts.Defer(s.Close)
	ts.Setenv("INVITE", s.Invite)
	ts.Setenv("EXIT_KEY", s.ExitKey)
	ts.Setenv("OTHER_EXIT_KEY", keyset.NewIdentity().ExitKey().String())
	ts.Setenv("PROVIDER", s.ProviderURL)
	ts.Setenv("TAKEN", strings.Split(s.ProviderURL, "/")[2])
}

// providerSaw prints what the provider has received since the last call.
func providerSaw(ts *testscript.TestScript, _ bool, _ []string) {
	w := worldOf(ts)
	w.mu.Lock()
	defer w.mu.Unlock()
	_, _ = w.seen.WriteTo(ts.Stdout())
}

// keyring takes start, lock, unlock or count.
func keyring(ts *testscript.TestScript, _ bool, args []string) {
	switch w := worldOf(ts); args[0] {
	case "start":
		w.bus = keychaintest.StartBus(w.t)
		ts.Setenv(keychaintest.BusVariable, w.bus.Address)
		w.bus.Unlock(w.t)
	case "lock":
		w.bus.Lock(w.t)
	case "unlock":
		w.bus.Unlock(w.t)
	case "count":
		fmt.Fprintln(ts.Stdout(), w.bus.Count(w.t))
	}
}

// eventually PATTERN PROGRAM ARG... runs a program until its output matches.
func eventually(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile(args[0])
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		_ = ts.Exec(args[1], args[2:]...)
		if pattern.MatchString(ts.ReadFile("stdout")) {
			return
		}
		if time.Now().After(deadline) {
			ts.Fatalf("no match for %s", pattern)
		}
	}
}

// capture NAME PATTERN sets a variable to the pattern's match in the last output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindString(ts.ReadFile("stdout"))
	if match == "" {
		ts.Fatalf("no match for %s", args[1])
	}
	ts.Setenv(args[0], match)
}

// onDisk prints every file under the home folder.
func onDisk(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(filepath.WalkDir(ts.Getenv("HOME"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			fmt.Fprintln(ts.Stdout(), ts.ReadFile(path))
		}
		return err
	}))
}
