package control

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"tunic/core/base/fault"
	"tunic/core/detect"
	"tunic/core/privacy"
	"tunic/desktop/demo"
	"tunic/desktop/doctor"
	"tunic/desktop/profile"
	"tunic/desktop/sidecar"
	"tunic/desktop/trace"
	"tunic/test/keychaintest"
	"tunic/test/testenv"
)

func TestSettingsApplyAtOnceUnlessBad(t *testing.T) {
	c := startDemo(t, demo.Options{})
	sent := func() string {
		testenv.Send(t, chat(c, demo.Model, "Bluebird, ada@example.org", false))
		prompt := finished(t, c).Prompt()
		return prompt[len(prompt)-1].After
	}
	testenv.Must(t, c.AlwaysHide(t.Context(), "bluebird"))
	testenv.Must(t, c.NeverHide(t.Context(), "ada@example.org"))
	err := c.Update(t.Context(), func(s *profile.Settings) {
		s.Policy.Always, s.Policy.Patterns = nil, []detect.Pattern{{Name: "open", Regex: "(", Category: "X"}}
	})
	if got := sent(); err == nil || got != "[TERM_1], ada@example.org" {
		t.Fatal(got, err)
	}
}

func TestExportHoldsNoValueUnderAnyPolicy(t *testing.T) {
	c := startDemo(t, demo.Options{})
	for _, mode := range []privacy.Mode{privacy.Label, privacy.Mask} {
		for _, action := range privacy.Actions() {
			testenv.Must(t, c.Update(t.Context(), func(s *profile.Settings) {
				s.Policy.Mode, s.Policy.Input.Default, s.Policy.Output.Default = mode, action, privacy.Off
			}))
			testenv.Send(t, chat(c, demo.Model, "Mail zcanary@example.org on card 4111 1111 1111 1111; the password is hunter2Xy9", true))
			exported, err := finished(t, c).Export(c.Policy())
			testenv.Must(t, err)
			for _, part := range []string{"zcanary", "example.org", "1111 1111", " 1111;", "*1111", "hunter2"} {
				if strings.Contains(string(exported), part) || !strings.Contains(string(exported), "on card") {
					t.Errorf("%s, %s: %q in\n%s", mode, action, part, exported)
				}
			}
		}
	}
}

func TestFaultOnTheWayShowsUntilItMends(t *testing.T) {
	var down atomic.Bool
	c := startDemo(t, demo.Options{WrapRelay: func(relay http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if down.Load() {
				panic(http.ErrAbortHandler)
			}
			relay.ServeHTTP(w, r)
		})
	}})
	down.Store(true)
	if _, err := c.SendTest(t.Context(), demo.Model); err == nil {
		t.Fatal("the test passed without a relay")
	}
	testenv.Eventually(t, "the state shows the fault", func() bool { return c.State().Status == Fault })
	checks := c.Check(t.Context(), nil)
	if i := slices.IndexFunc(checks, func(c doctor.Check) bool { return c.Result == doctor.Failed }); i < 0 || checks[i].Name != doctor.Relay {
		t.Fatal(checks)
	}
	down.Store(false)
	got, err := c.SendTest(t.Context(), "")
	if err != nil || got.Answer[0].After != doctor.TestPrompt || trace.Describe(got.Hidden) != "1 CREDIT_CARD, 1 EMAIL" {
		t.Fatal(got, err)
	}
	testenv.Eventually(t, "the state is ready again", func() bool { return c.State().Status == Ready })
}

func TestFirstRunAndAChangeOfPort(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux can a test keep clear of the user's keychain")
	}
	t.Setenv(keychaintest.BusVariable, keychaintest.NoBus)
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	servers, err := demo.Start(demo.Options{})
	testenv.Must(t, err)
	defer servers.Close()
	squatter := httptest.NewServer(nil)
	defer squatter.Close()
	ctx, store := t.Context(), profile.At(t.TempDir())
	setPort := func(port int) func(*profile.Settings) { return func(s *profile.Settings) { s.Port = port } }
	taken := squatter.Listener.Addr().(*net.TCPAddr).Port
	_, err = store.Update(func(s *profile.Settings) error { s.Port = taken; return nil })
	testenv.Must(t, err)

	c := New(Options{Store: store, OpenDemo: demo.Options{}.Open})
	defer c.Close()
	if err := c.Start(ctx); !errors.Is(err, sidecar.ErrCannotListen) || c.State().Problem.Remedy == "" {
		t.Fatal(err)
	}
	testenv.Must(t, c.Update(ctx, setPort(0)))
	if status, body := testenv.Send(t, chat(c, demo.Model, "hello", false)); c.State().Status != NoProfile || status != http.StatusBadRequest {
		t.Fatal(c.State().Status, body)
	}
	address := c.State().Address
	if err := c.Update(ctx, setPort(taken)); fault.Remedy(err) == "" || c.State().Address != address || c.Settings().Port != 0 {
		t.Fatal(err, c.State())
	}

	testenv.Must(t, c.UseDemo(ctx))
	direct, err := profile.Direct("own", servers.ProviderURL, "", "")
	testenv.Must(t, err)
	testenv.Must(t, c.Add(ctx, direct))
	stale := chat(c, demo.Model, "hello", false)
	testenv.Must(t, c.NewKey(ctx))
	if status, _ := testenv.Send(t, stale); status != http.StatusUnauthorized || c.State().Key == demo.Key {
		t.Fatal("an old key still works")
	}
	if got, err := c.SendTest(ctx, ""); err != nil || got.Mode != trace.Direct || got.Seal != nil {
		t.Fatal(got, err)
	}
}

func TestTraceIsLiveWhileTheAnswerStreams(t *testing.T) {
	c := startDemo(t, demo.Options{})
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
	c := startDemo(t, demo.Options{})
	response, err := http.DefaultClient.Do(chat(c, "mock-stall", "hello", true))
	testenv.Must(t, err)
	defer response.Body.Close()
	c.Close()
	if rest, err := io.ReadAll(response.Body); err != nil || !strings.Contains(string(rest), "tunic sidecar: the sidecar is shutting down") {
		t.Fatalf("%s, %v", rest, err)
	}
}

func TestContainersGetInOnlyWhileTheSettingIsOn(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux can a test keep clear of the user's keychain")
	}
	servers, err := demo.Start(demo.Options{})
	testenv.Must(t, err)
	defer servers.Close()
	t.Setenv(profile.EnvProviderURL, servers.ProviderURL)
	t.Setenv(profile.EnvLocalKey, "made-up")
	dir, err := os.MkdirTemp("", "tunic") // short enough for a socket
	testenv.Must(t, err)
	defer os.RemoveAll(dir)
	store := profile.At(dir)
	c := New(Options{Store: store, Listen: "127.0.0.1:0"})
	defer c.Close()
	testenv.Must(t, c.Start(t.Context()))
	bySocket := &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("unix", store.ContainerSocket())
	}}
	status := func(transport http.RoundTripper, host, key string) int {
		r := chat(c, demo.Model, "hello", false)
		r.Host = host
		r.Header.Set("Authorization", "Bearer "+key)
		response, err := transport.RoundTrip(r)
		if err != nil {
			return 0
		}
		response.Body.Close()
		return response.StatusCode
	}
	for _, step := range []struct {
		on   bool
		want []int
	}{{false, []int{0, 0, 403, 403}}, {true, []int{200, 401, 200, 403}}, {false, []int{0, 0, 403, 403}}} {
		testenv.Must(t, c.Update(t.Context(), func(s *profile.Settings) { s.Containers = step.on }))
		got := []int{
			status(bySocket, "", "made-up"), status(bySocket, "", "wrong"),
			status(http.DefaultTransport, "host.docker.internal:8788", "made-up"), status(http.DefaultTransport, "example.org", "made-up"),
		}
		if !slices.Equal(got, step.want) {
			t.Errorf("with containers: %t, got %v", step.on, got)
		}
	}
}
