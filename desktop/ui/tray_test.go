package ui

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"tunic/assets"
	"tunic/desktop/control"
	"tunic/desktop/demo"
	"tunic/desktop/trace"
)

func TestOnlyThePrivatePathLooksProtected(t *testing.T) {
	for state, want := range map[control.State]assets.TrayIcon{
		{Status: control.Ready, Mode: trace.Private, Hiding: true}:  assets.Protected,
		{Status: control.Busy, Mode: trace.Private, Hiding: true}:   assets.Busy,
		{Status: control.Ready, Mode: trace.Private}:                assets.Exposed,
		{Status: control.Busy, Mode: trace.Direct, Hiding: true}:    assets.Exposed,
		{Status: control.Ready, Mode: trace.Demo, Hiding: true}:     assets.Exposed,
		{Status: control.Paused, Mode: trace.Private, Hiding: true}: assets.Paused,
		{Status: control.Fault, Mode: trace.Private, Hiding: true}:  assets.Fault,
		{Status: control.NoProfile}:                                 assets.Paused,
	} {
		if got := trayIcon(state); got != want || string(got.PNG(true)) == string(got.PNG(false)) {
			t.Errorf("%+v: %s, want %s in two variants", state, got, want)
		}
	}
}

func TestTrayMenu(t *testing.T) {
	relay := servers(t, demo.Options{})
	r := start(t, joined(t, relay.Invite, relay.ExitKey))
	if words := r.tray.menu.Items[0].Label; !strings.HasPrefix(words, "Protected") || !strings.HasPrefix(r.tray.icon, "protected") {
		t.Errorf("the tray says %q with icon %s", words, r.tray.icon)
	}
	for label, want := range map[string]string{"Copy base URL": r.control.State().BaseURL, "Copy API key": localKey} {
		item(r.tray.menu, label).Action()
		if got := r.App.Clipboard().Content(); got != want {
			t.Errorf("%s gave %q", label, got)
		}
	}
	sets := r.tray.sets
	r.say("hello")
	r.See("200 OK")
	if r.tray.sets != sets {
		t.Error("a request rebuilt the menu, which closes it")
	}
	item(r.tray.menu, "Pause").Action()
	r.Await("the pause", func() bool { return item(r.tray.menu, "Pause").Checked && strings.HasPrefix(r.tray.icon, "paused") })
	item(r.tray.menu, "Pause").Action()
	item(r.tray.menu, "Demo").Action()
	r.Await("the demo", func() bool { return strings.HasPrefix(r.tray.icon, "exposed") })
	item(r.tray.menu, "Settings").Action()
	r.See("Replace values with")
}

func TestClosingWithNoTrayAsksFirst(t *testing.T) {
	r := start(t)
	r.app.TrayShown = func() bool { return false }
	r.app.Show()
	r.Await("the Quit button", func() bool { return len(r.Buttons("Quit")) == 1 })
	r.app.window.close()
	r.See("Keep Tunic running?")
	r.Shoot("close")
	r.Press("Keep running")
	if status, _ := r.say("hello"); r.app.window.visible || status != 200 {
		t.Errorf("visible: %v, status %d", r.app.window.visible, status)
	}
}

func TestMenuTextStaysText(t *testing.T) {
	want := map[string]string{"linux": `a__b & c\nd`, "windows": `a_b && c\nd`, "darwin": `a_b & c\nd`}[runtime.GOOS]
	if got := menuText("a_b & c\nd"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := menuText(strings.Repeat("长", 500)); got != strings.Repeat("长", maxMenuRunes-1)+"…" {
		t.Errorf("got %q", got)
	}
}

func TestWindowSlowsOnlyInAFlood(t *testing.T) {
	pause := shortestPause
	for range 4 {
		pause = nextPause(pause, 1000, pause)
	}
	if pause != longestPause || nextPause(pause, 10, pause) != shortestPause || nextPause(shortestPause, 3, time.Millisecond) != shortestPause {
		t.Errorf("in a flood the pause is %v", pause)
	}
}
