package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tunic/desktop/demo"
	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

const trayOrigin = "http://127.0.0.1:8788" // in the desktop's own network

var trayPrompt = rig.Prompt{API: mock.Chat, Stream: true}.Say("Write to ada@example.org")

func TestTrayApp(t *testing.T) {
	t.Parallel()
	d := onTrayDesk(t)
	if d == nil {
		return
	}
	servers, err := demo.Start(demo.Options{})
	testenv.Must(t, err)
	defer servers.Close()
	config := filepath.Join(os.Getenv("HOME"), ".config")

	t.Log("a new user joins a relay, by keyboard alone")
	app := d.launch(nil)
	app.menuItem("Not set up yet")
	d.awaitWindow(true)
	d.keyboard("key", "Return")
	d.keyboard("type", "--delay=1", servers.Invite+"\t"+servers.ExitKey)
	d.keyboard("key", "Return")
	app.menuItem("Protected")
	tool := rig.Client{Origin: trayOrigin, Key: d.tunic("key")}
	tool.Ask(t, trayPrompt).WantText(t, "Write to ada@example.org")
	settings, err := os.ReadFile(filepath.Join(config, "tunic", "settings.yaml"))
	testenv.Must(t, err)
	rig.WantNone(t, "the settings file", string(settings), servers.Invite, "tunic-token-", tool.Key)

	t.Log("the menu")
	app.choose("Open traces")
	app.choose("Pause")
	app.menuItem("Paused")
	tool.Ask(t, trayPrompt).WantRefusal(t, 400, "sidecar")
	app.choose("Pause")
	app.menuItem("Protected")

	t.Log("closing the window leaves the sidecar running; a click or a second launch brings it back")
	d.closeWindow()
	tool.Ask(t, trayPrompt).WantText(t, "Write to ada@example.org")
	testenv.Must(t, app.item("/StatusNotifierItem").Call("org.kde.StatusNotifierItem.Activate", 0, 0, 0).Err)
	d.awaitWindow(true)
	d.closeWindow()
	d.launch(nil).wantExit(0)
	d.awaitWindow(true)
	app.choose("Quit")
	app.wantExit(0)

	t.Log("at login it starts with no window, and with its secrets from the keychain")
	app = d.launch(nil, "--hidden")
	app.menuItem("Protected")
	tool.Ask(t, trayPrompt).WantText(t, "Write to ada@example.org")
	app.choose("Start at login")
	testenv.Eventually(t, "there is a login item", func() bool {
		entry, _ := os.ReadFile(filepath.Join(config, "autostart", "tunic.desktop"))
		return strings.Contains(string(entry), d.program("tunic-desktop")+`" --hidden`)
	})
	if d.window() != "" {
		t.Error("--hidden opened the window")
	}
	testenv.Must(t, app.process.Process.Signal(syscall.SIGTERM))
	app.wantExit(0)

	t.Log("with no tray the window shows instead")
	app = d.launch([]string{"DBUS_SESSION_BUS_ADDRESS=unix:path=" + config + "/none"}, "--hidden", "--demo")
	d.awaitWindow(true)
	d.keyboard("key", "ctrl+q")
	app.wantExit(0)

	t.Log("with no display it says what to run")
	app = d.launch([]string{"DISPLAY="})
	app.wantExit(1)
	if said := app.log.String(); !strings.Contains(said, "no display") || !strings.Contains(said, "tunic serve") {
		t.Errorf("it said: %s", said)
	}
}
