package ui

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2/widget"

	"tunic/assets"
	"tunic/core/detect"
	"tunic/core/dialect"
	"tunic/core/privacy"
	"tunic/desktop/control"
	"tunic/desktop/demo"
	"tunic/desktop/profile"
	"tunic/test/rig"
	"tunic/test/uitest"
)

func (r *running) lastSent() string {
	t, _ := r.control.Traces().Get(r.control.Traces().List()[0].ID)
	return string(t.SentBody())
}

func (r *running) setActions(actions map[detect.Category]privacy.Action) {
	r.edit(func(s *profile.Settings) { s.Policy.Input.Categories = actions })
}

func TestUndoingNeverHideKeepsATermHidden(t *testing.T) {
	r := start(t)
	r.edit(func(s *profile.Settings) { s.Policy.Always = []string{"heron"} })
	r.say("about heron")
	r.Press("Findings (1)")
	r.Press("Never hide this")
	r.Press("Never hide it")
	r.Press("Hide it again")
	r.awaitSettings("the undo", func(s profile.Settings) bool { return len(s.Policy.Never) == 0 })
	if r.say("heron again"); strings.Contains(r.lastSent(), "heron") {
		t.Errorf("sent %s", r.lastSent())
	}
}

func TestWhatIsNotHiddenDoesNotLookProtected(t *testing.T) {
	relay := servers(t, demo.Options{})
	r := start(t, joined(t, relay.Invite, relay.ExitKey))
	r.setActions(map[detect.Category]privacy.Action{detect.Secret: privacy.Alert, detect.Person: privacy.Off})
	r.say("mail ada@example.org the token " + secret)
	r.See("token ‹secret in clear›", "Sent in clear: 1 SECRET", "not looked for: PERSON", "not hidden: SECRET, PERSON", "1 not hidden", "may tell them who you are")
	r.wantHidden("Protected")
	if !strings.HasPrefix(r.tray.icon, "exposed") {
		t.Errorf("the icon is %s", r.tray.icon)
	}
	r.Shoot("traces-exposed")
}

func TestAlwaysHideSaysWhatItMatchesAndReachesExports(t *testing.T) {
	r := start(t)
	r.say("the bluebird plan")
	r.Press("Findings")
	r.Field("Something Tunic missed").SetText("blue")
	r.Press("Always hide")
	r.See("This matches nothing here")
	r.Press("Cancel")
	r.Field("Something Tunic missed").SetText("bluebird")
	r.Press("Always hide")
	r.See("It stands in 2 places") // the mock repeats the prompt
	r.Press("Export")
	r.Press("Copy")
	if got := r.App.Clipboard().Content(); strings.Contains(got, "bluebird") || !strings.Contains(got, "the [TERM] plan") {
		t.Errorf("exported %s", got)
	}
	r.Press("Export")
	r.Press("Save…")
	for _, button := range uitest.All[*widget.Button](r.Desk) {
		if button.Text == "Save" {
			button.Tapped(nil)
		}
	}
	saved, _ := filepath.Glob(filepath.Join(os.Getenv("HOME"), "tunic-trace-*.json"))
	if len(saved) != 1 {
		t.Fatalf("saved %q", saved)
	}
	defer os.Remove(saved[0])
	if info, err := os.Stat(saved[0]); err != nil || info.Size() == 0 || info.Mode().Perm() != 0o600 {
		t.Errorf("the export is %+v, %v", info, err)
	}
	r.say("another")
	r.Press("Follow newest")
	r.wantHidden("It stands in")
}

func TestPauseOutlastsARestart(t *testing.T) {
	var options control.Options
	r := start(t, func(o *control.Options) { options = *o })
	for _, paused := range []bool{true, false} {
		r.control.Pause(paused)
		next := control.New(options)
		if got := next.State().Paused; got != paused {
			t.Errorf("paused: %t, and after a restart: %t", paused, got)
		}
		next.Close()
	}
}

// flakyProvider hangs up on every request while it is down.
func flakyProvider(t *testing.T) (url string, down *atomic.Bool) {
	down, working := new(atomic.Bool), rig.NewProvider(nil)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			panic(http.ErrAbortHandler)
		}
		working.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, down
}

func TestHealthFollowsAnOutageBothWays(t *testing.T) {
	url, down := flakyProvider(t)
	t.Setenv(profile.EnvProviderURL, url)
	r := start(t, notInDemo)
	r.Press("Connect")
	r.See("models on offer")
	r.wantHidden("Testing…")
	down.Store(true)
	r.say("hello")
	r.See("Not working")
	r.wantHidden("models on offer", "Testing…")
	r.Shoot("connect-outage")
	down.Store(false)
	r.See("models on offer")
	r.wantHidden("Not working")
}

func TestProfileIsTestedBeforeItReplacesAnother(t *testing.T) {
	good, _ := flakyProvider(t)
	bad, down := flakyProvider(t)
	down.Store(true)
	r := start(t, notInDemo)
	r.Press("Use my own provider key")
	r.Press("Another")
	r.Field("Such as http").SetText(good)
	r.Press("Test and save")
	r.See("models on offer")
	r.Press("Settings")
	r.Press("Profiles")
	r.Press("Edit")
	r.See("Saving also switches")
	if got := r.Field("Such as http").Text; got != good+"/v1" {
		t.Errorf("the form has %q", got)
	}
	r.Field("Such as http").SetText(bad)
	r.Press("Test and save")
	r.See("Nothing was changed")
	r.Shoot("profile-edit")
	if status, _ := r.say("hello"); status != http.StatusOK {
		t.Errorf("the working profile now gives %d", status)
	}
	r.Press("Save it anyway")
	r.awaitSettings("the edit", func(s profile.Settings) bool { return len(s.Profiles) == 1 && s.Profiles[0].Provider == bad+"/v1" })
}

func TestToolsKeepTheirKeyInTheDemoAndCardsCanBeBlocked(t *testing.T) {
	url, _ := flakyProvider(t)
	t.Setenv(profile.EnvProviderURL, url)
	r := start(t, notInDemo)
	configured := r.control.State()
	if err := r.control.UseDemo(t.Context()); err != nil {
		t.Fatal(err)
	}
	if status, _ := (chat{model: "mock-ok", turns: []string{"hello"}}).send(t.Context(), configured); status != http.StatusOK {
		t.Errorf("status %d", status)
	}
	r.setActions(map[detect.Category]privacy.Action{detect.CreditCard: privacy.Block})
	if _, err := r.control.SendTest(t.Context(), ""); err != nil {
		t.Error(err)
	}
}

func TestFilesThatPassUnreadDoNotLookProtected(t *testing.T) {
	relay := servers(t, demo.Options{})
	r := start(t, joined(t, relay.Invite, relay.ExitKey))
	r.edit(func(s *profile.Settings) { s.Policy.Attachments = privacy.PassFiles })
	if state := r.control.State(); trayIcon(state) != assets.Exposed || !strings.HasSuffix(state.Words(), "not hidden: files") {
		t.Errorf("%s, with the icon %s", state.Words(), trayIcon(state))
	}
}

func TestTheAppKeepsTheSettingsThatItCannotEdit(t *testing.T) {
	url, _ := flakyProvider(t)
	r := start(t)
	r.edit(func(s *profile.Settings) {
		s.Proxy = profile.Proxy{URL: "http://127.0.0.1:1", Except: "127.0.0.1"}
		s.Profiles = []profile.Profile{{Name: "plain", Provider: url + "/v1", Kind: dialect.OpenAI}, {Name: "mixed", Providers: []profile.Provider{
			{BaseURL: url + "/v1", API: dialect.Anthropic, OwnLogin: true},
			{BaseURL: url + "/v1", Models: []string{"mock-*"}, Headers: map[string]string{"X-Team": "blue"}},
		}}}
	})
	want := r.control.Settings()
	r.Press("Settings")
	r.Press("Profiles")
	r.See("mixed")
	r.Buttons("Edit")[1].Tapped(nil)
	r.See("Edit this one in the settings file")
	r.Press("Close")
	r.Press("Edit")
	r.Press("Test and save")
	r.See("models on offer")
	if want.Active = "plain"; !reflect.DeepEqual(r.control.Settings(), want) {
		t.Errorf("got %+v\nwant %+v", r.control.Settings(), want)
	}
}
