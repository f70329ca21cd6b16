package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// notifications stands for the desktop's service, and records what it is to show.
func (d *trayDesk) notifications() *rig.Tape {
	const name = "org.freedesktop.Notifications"
	var shown rig.Tape
	notify := func(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
		_, _ = shown.Write([]byte(title + ": " + body + "\n"))
		return 1, nil
	}
	testenv.Must(d.t, d.bus.ExportMethodTable(map[string]any{"Notify": notify}, "/org/freedesktop/Notifications", name))
	_, err := d.bus.RequestName(name, dbus.NameFlagDoNotQueue)
	testenv.Must(d.t, err)
	return &shown
}

func questionWindow() string {
	out, _ := exec.Command("xdotool", "search", "--onlyvisible", "--name", "^Tunic asks$").Output() // fails if there is none
	return strings.TrimSpace(string(out))
}

func TestTheTrayAppAsksForASidecarInATerminal(t *testing.T) {
	t.Parallel()
	d := onTrayDesk(t)
	if d == nil {
		return
	}
	shown := d.notifications()
	app := d.launch(nil, "--hidden", "--demo")
	app.menuItem("Demo")
	const address = "127.0.0.1:8799"
	other := exec.Command(d.program("tunic"), "demo", "--listen", address)
	testenv.Must(t, other.Start())
	defer func() { _ = other.Process.Kill(); _ = other.Wait() }()
	testenv.Eventually(t, "it is ready", func() bool { return exec.Command(d.program("tunic"), "status", "--listen", address).Run() == nil })
	tool := rig.Client{Origin: "http://" + address, Key: d.tunic("key", "--listen", address)}

	call := func(answer func(keys func(...string))) *rig.Answer {
		request := tool.Request(t.Context(), mock.Chat, `{"model":"mock-tool","stream":true,"tools":[{"type":"function","function":{"name":"send"}}],`+
			`"messages":[{"role":"user","content":"password=hunter2Xy9"}]}`)
		stream, err := rig.Send(request)
		testenv.Must(t, err)
		testenv.Eventually(t, "the question shows", func() bool { return questionWindow() != "" })
		answer(func(keys ...string) {
			time.Sleep(time.Second) // the buttons that allow wait a moment
			if window := questionWindow(); window != "" {
				rig.Output(t, os.Environ(), append([]string{"xdotool", "windowfocus", "--sync", window, "key"}, keys...)...)
			}
		})
		defer testenv.Eventually(t, "the question goes", func() bool { return questionWindow() == "" })
		return stream.Finish()
	}
	withheld := call(func(keys func(...string)) { keys("Return", "space", "shift+Tab", "Return", "Escape") })
	if !strings.Contains(withheld.Text(), "Tunic withheld") || withheld.Arguments() != "" {
		t.Error(withheld)
	}
	allowed := call(func(keys func(...string)) {
		keys("shift+Tab")
		keys("space")
	})
	wantWithin(t, "the call", allowed.Arguments(), "hunter2Xy9")
	wantWithin(t, "the traces", d.tunic("trace", "--once", "--listen", address), "[SECRET_1] withheld from send", "[SECRET_1] released to send")
	wantWithin(t, "the status", d.tunic("status"), "[SECRET_1] withheld from send", "[SECRET_1] released to send", "1 secret withheld, 1 secret released")
	wantWithin(t, "the notifications", shown.String(), "Tunic needs your answer")
	rig.WantNone(t, "the notifications", shown.String(), "hunter2", "send")
}
