package ui

import (
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"

	"tunic/desktop/control"
	"tunic/desktop/demo"
	"tunic/desktop/profile"
	"tunic/test/rig"
)

func servers(t *testing.T, options demo.Options) *demo.Servers {
	started, err := demo.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(started.Close)
	return started
}

func TestFirstRunThroughTheDemo(t *testing.T) {
	r := start(t, notInDemo)
	r.See("Where should your requests go?", "Not set up yet")
	r.Shoot("welcome")
	r.Press("Try the demo")
	r.See("Relay", "Exit key", "models on offer", "tenant-local")
	r.wantHidden("Testing…")
	r.Press("Send a test request")
	r.See("The request went through")
	r.Shoot("connect")
	r.Press("See its trace")
	r.See("Write one line to [EMAIL_1]")
}

func TestOwnProviderIsHonestAboutWhatItHides(t *testing.T) {
	provider := httptest.NewServer(rig.NewProvider(nil))
	defer provider.Close()
	r := start(t, notInDemo)
	r.Press("Use my own provider key")
	r.Shoot("welcome-direct")
	r.Press("Another")
	r.Field("Such as http").SetText(provider.URL)
	r.Field("Optional").SetText("本地 model")
	r.Press("Test and save")
	r.See("knows who you are", "models on offer")
	if r.Shows(localKey) {
		t.Error("the local key is on the screen")
	}
	r.Buttons("Copy")[3].Tapped(nil)
	if got := r.App.Clipboard().Content(); !strings.Contains(got, localKey) || !strings.Contains(got, r.control.State().Origin) {
		t.Errorf("the set-up is %q", got)
	}
	r.Press("Codex")
	r.wantHidden("Testing…")
	r.Shoot("connect-direct")

	r.say("mail ada@example.org")
	r.Press("Traces")
	r.See("They learnt who you are (your key)", "there is no relay", "mail [EMAIL_1]")
	r.wantHidden("sealed")
	r.Shoot("traces-direct")

	r.Press("Settings")
	r.Press("Profiles")
	r.See("本地 model", "In use")
	r.Shoot("settings-profiles")
	r.Press("Remove")
	r.Press("Remove it")
	r.See("Requests are refused until you choose")
}

func TestJoinSaysWhatToDo(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it would write to this user's real keychain")
	}
	relay := servers(t, demo.Options{})
	r := start(t, notInDemo)
	r.Press("Join a relay")
	r.See("from two people")
	r.Field("Paste the invite").SetText(relay.ExitKey)
	r.Press("Test and save")
	r.See("An exit key stands in the invite's place")
	r.Field("Paste the invite").SetText(relay.Invite + "\n")
	r.Field("Paste the exit key").SetText(" " + relay.ExitKey)
	r.Press("Test and save")
	r.See("There is no keychain")
	r.Shoot("welcome-join")
	if len(r.control.Settings().Profiles) > 0 || len(r.Buttons("Test and save")) != 1 || r.Shows(relay.Invite) {
		t.Errorf("after a failed save, the screen says:\n%s", r.Words())
	}
}

func joined(t *testing.T, invite, exitKey string) func(*control.Options) {
	t.Setenv(profile.EnvInvite, invite)
	t.Setenv(profile.EnvExitKey, exitKey)
	return notInDemo
}

func TestWrongExitKey(t *testing.T) {
	r := start(t, joined(t, servers(t, demo.Options{}).Invite, servers(t, demo.Options{}).ExitKey))
	r.say("hello")
	r.See("Not working")
	r.Press("Test the connection")
	r.See("Ask the exit's operator for the exit key", "not tested")
	r.Shoot("connect-wrong-key")
	r.Press("Set up again")
	r.See("Where should your requests go?")
}
