package ui

import (
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"tunic/core/detect"
	"tunic/core/privacy"
	"tunic/desktop/control"
	"tunic/desktop/profile"
	"tunic/desktop/ui/host"
	"tunic/desktop/ui/kit"
	"tunic/test/rig"
	"tunic/test/testenv"
	"tunic/test/uitest"
)

type actionMenu interface {
	fyne.CanvasObject
	SetSelected(string)
	SelectedIndex() int
}

func actionMenus(r *running) []actionMenu { return uitest.All[actionMenu](r.Desk) }

func TestPolicyAppliesAtOnceAndFollowsTheFile(t *testing.T) {
	var store *profile.Store
	r := start(t, func(o *control.Options) { store = o.Store })
	r.Press("Settings")
	r.Shoot("settings-policy")
	r.Press("Strict")
	r.Press("Categories")
	r.See("Email addresses", "Organisations")
	r.Shoot("settings-categories")
	r.Press("What is hidden")
	r.Press("Standard")
	r.Press("Categories")
	r.wantHidden("Organisations")
	actionMenus(r)[0].SetSelected("Block") // the default, in prompts
	r.Press("What is hidden")
	r.Press("Mask")
	r.awaitSettings("both changes", func(s profile.Settings) bool { return s.Policy.Mode == privacy.Mask })
	if status, _ := r.say("ada@example.org"); status < 400 {
		t.Errorf("a blocked address gave status %d", status)
	}
	r.Press("Categories")
	actionMenus(r)[2].SetSelected("Alert") // names, in prompts
	r.awaitSettings("the exception", func(s profile.Settings) bool { return s.Policy.Input.For(detect.Person) == privacy.Alert })
	actionMenus(r)[2].SetSelected("Block")
	r.awaitSettings("the exception to go", func(s profile.Settings) bool { return len(s.Policy.Input.Categories) == 0 })

	if _, err := store.Update(func(s *profile.Settings) error {
		s.Policy.Patterns = []detect.Pattern{{Name: "order", Regex: `O-\d+`, Category: "ORDER"}}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	r.See("ORDER")

	if err := os.WriteFile(store.Path(), []byte("version: 1\nprot: 1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	r.See("The earlier settings stay in force")
}

func TestTermsAndPatternsWithTryOut(t *testing.T) {
	r := start(t)
	r.Press("Settings")
	r.Press("Terms and patterns")
	r.See("Write to [EMAIL_1]")
	r.Field("Type or paste").SetText("蓝鸟项目 is late; see ACME-20417.")
	r.Field("A name or a code word").SetText("蓝鸟项目")
	r.Press("Add")
	r.See("[TERM_1] is late")

	r.Field("Name, such as").SetText("ticket no.")
	r.Field("Pattern, such as").SetText(`ACME-(\d+`)
	r.See("missing closing )")
	r.Field("Pattern, such as").SetText(`ACME-\d+`)
	r.See("see [TICKET_NO_1].")
	r.Press("Add pattern")
	r.awaitSettings("the pattern", func(s profile.Settings) bool { return len(s.Policy.Patterns) == 1 })
	r.Await("its row", func() bool { return len(r.Buttons("Remove")) == 2 })
	r.Shoot("settings-terms")

	r.edit(func(s *profile.Settings) {
		s.Policy.Input.Categories = map[detect.Category]privacy.Action{"TICKET_NO": privacy.Block}
	})
	r.Buttons("Remove")[1].Tapped(nil)
	r.awaitSettings("the pattern and its rule to go", func(s profile.Settings) bool {
		return len(s.Policy.Patterns)+len(s.Policy.Input.Categories) == 0
	})
}

func TestPortAndTraceCount(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	port := func(address string) string { return address[strings.LastIndex(address, ":")+1:] }
	r := start(t, func(o *control.Options) {
		_, err = o.Store.Update(func(s *profile.Settings) error { s.Port = taken.Addr().(*net.TCPAddr).Port; return nil })
	})
	if err != nil {
		t.Fatal(err)
	}
	r.See("Not working", port(taken.Addr().String()))
	r.Press("Change the port")
	r.Field("Port").SetText("eighty")
	r.Press("Apply")
	r.See("is not a whole number")
	r.Shoot("settings-port-taken")
	free := testenv.FreeAddr(t)
	r.Field("Port").SetText(port(free))
	r.Press("Apply")
	r.See("Demo: no privacy")
	if status, _ := r.say("hello"); status != 200 || r.control.State().Address != free {
		t.Errorf("status %d at %s", status, r.control.State().Address)
	}

	r.wantHidden("is not a whole number")
	r.Await("the port to be saved", func() bool { return len(r.Buttons("Apply")) == 0 })
	r.Field("Traces to keep").SetText("0")
	r.Press("Apply")
	r.See("is not between 1 and")
	r.Field("Traces to keep").SetText("50")
	r.Press("Apply")
	r.awaitSettings("the count", func(s profile.Settings) bool { return s.Traces == 50 })
	r.wantHidden("is not between 1 and")
	r.Shoot("settings-general")
}

func TestToday(t *testing.T) {
	r := start(t)
	r.Press("Settings")
	r.Press("Today")
	r.See("No value has been found today")
	r.say("ada@example.org, bob@example.org, 13800138000")
	r.say("eve@example.org " + secret)
	r.See("2 Requests", "5 Values hidden", "Email addresses 3")
	r.Shoot("settings-today")
}

func TestNewKeyAsksFirstAndTurnsTheOldOneAway(t *testing.T) {
	provider := httptest.NewServer(rig.NewProvider(nil))
	defer provider.Close()
	if runtime.GOOS != "linux" {
		t.Skip("it would write to this user's real keychain")
	}
	t.Setenv(profile.EnvLocalKey, "")
	t.Setenv(profile.EnvProviderURL, provider.URL)
	r := start(t, notInDemo)
	r.See("The local key lasts for this run only")
	old := r.control.State()
	r.Press("Settings")
	r.Press("General")
	r.Press("Make a new key")
	r.Press("Make it")
	r.Await("a new key", func() bool { return r.control.State().Key != old.Key })
	r.See(kit.Abridge(r.control.State().Key))
	if status, _ := (chat{model: "mock-ok", turns: []string{"hello"}}).send(t.Context(), old); status != 401 {
		t.Errorf("the old key got status %d", status)
	}

	r.Press("On")
	r.Await("the tray to agree", func() bool { return item(r.tray.menu, "Start at login").Checked })
	item(r.tray.menu, "Start at login").Action()
	r.Await("the login item to go", func() bool { return !host.StartsAtLogin() })
}

func TestTheFloorShowsAndCannotBeLowered(t *testing.T) {
	usual := profile.FloorPath
	t.Cleanup(func() { profile.FloorPath = usual })
	profile.FloorPath = filepath.Join(t.TempDir(), "policy.yaml")
	testenv.Must(t, os.WriteFile(profile.FloorPath, []byte("version: 1\npolicy: {input: redact, strict: true, always: [Heron]}\n"), 0o600))
	r := start(t)
	r.Press("Settings")
	r.See("Locked by this computer's administrator", "input: at least redact")
	r.Shoot("settings-locked")
	if len(r.Buttons("Standard"))+len(r.Buttons("Mask")) > 0 {
		t.Error("a locked choice is open")
	}
	r.Press("Categories")
	prompts, answers := actionMenus(r)[0], actionMenus(r)[1]
	prompts.SetSelected("Off")
	answers.SetSelected("Off")
	r.awaitSettings("the open choice", func(s profile.Settings) bool { return s.Policy.Output.Default == privacy.Off })
	if r.control.Settings().Policy.Input.Default != privacy.Redact {
		t.Error("a locked action was on offer")
	}
	r.Press("Terms and patterns")
	r.See("Heron")
	r.Field("A public address").SetText("ada@example.org")
	r.Buttons("Add")[1].Tapped(nil)
	r.See("this value stays hidden")
	if len(r.Buttons("Remove")) > 0 || len(r.control.Settings().Policy.Never) > 0 {
		t.Errorf("the screen says:\n%s", r.Words())
	}
}

func TestForgetEverythingEmptiesTheVault(t *testing.T) {
	url, _ := flakyProvider(t)
	t.Setenv(profile.EnvProviderURL, url)
	r := start(t, notInDemo)
	r.say("mail ada@example.org")
	if r.control.VaultSize() == 0 {
		t.Fatal("the vault is empty")
	}
	r.Press("Settings")
	r.Press("General")
	r.Press("Forget everything")
	r.Press("Forget it all")
	r.Await("an empty vault", func() bool { return r.control.VaultSize() == 0 && len(r.control.Traces().List()) == 0 })
	r.See("0 B on disk")
}
