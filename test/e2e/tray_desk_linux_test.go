package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/godbus/dbus/v5"

	"tunic/test/rig"
	"tunic/test/testenv"
)

// trayBins names the folder of programs, and marks the test's run on the desktop.
const trayBins = "TUNIC_TEST_BINS"

const trayWatcher = "org.kde.StatusNotifierWatcher"

// trayBuild keeps two tests from each compiling the window libraries on a new machine.
var trayBuild sync.Mutex

// trayDesk is a desktop with a display, a session bus, a keychain, a home and
// a loopback-only network of its own.
type trayDesk struct {
	t   testing.TB
	bus *dbus.Conn
}

// onTrayDesk runs the calling test again on a new desktop, and returns nil.
// In that second run it returns the desktop.
func onTrayDesk(t testing.TB) *trayDesk {
	if os.Getenv(trayBins) != "" {
		return enterTrayDesk(t)
	}
	testenv.Namespaces(t)
	testenv.Need(t, "xvfb-run", "xdotool", "dbus-run-session", "gnome-keyring-daemon", "gcc")
	home := t.TempDir()
	testenv.Must(t, os.Symlink(rig.Bin(t, "tunic"), filepath.Join(home, "tunic")))
	build := exec.Command("go", "build", "-tags=no_animations", "-buildvcs=false", "-o", home, "tunic/desktop/cmd/tunic-desktop")
	build.Env = append(os.Environ(), "CGO_ENABLED=1", "GOFLAGS=")
	trayBuild.Lock()
	out, err := build.CombinedOutput()
	if trayBuild.Unlock(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	which := []string{"-test.run=^" + t.Name() + "$"}
	b, isBenchmark := t.(*testing.B)
	if isBenchmark {
		which = []string{"-test.run=^$", "-test.bench=^" + t.Name() + "$", "-test.benchtime=1x"}
	}
	run := exec.Command("unshare", slices.Concat([]string{
		"--net", "sh", "-c", `ip link set lo up && exec "$@"`, "-",
		"xvfb-run", "-a", "-s", "-screen 0 1280x720x24 -noreset", "dbus-run-session", "--", os.Args[0],
	}, which)...)
	run.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "XDG_RUNTIME_DIR=" + home, "LANG=en_US.UTF-8", trayBins + "=" + home}
	out, err = run.CombinedOutput()
	if err != nil || !bytes.Contains(out, []byte("PASS")) {
		t.Fatalf("%v\n%s", err, out)
	}
	for line := range strings.Lines(string(out)) {
		var value float64
		var unit string
		if _, err := fmt.Sscanf(line, "measured %g %s", &value, &unit); err == nil && isBenchmark {
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(value, unit)
		}
	}
	return nil
}

func enterTrayDesk(t testing.TB) *trayDesk {
	bus, err := dbus.ConnectSessionBus()
	testenv.Must(t, err)
	d := &trayDesk{t, bus}
	keyring := exec.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	keyring.Stdin = strings.NewReader("made-up password")
	testenv.Must(t, keyring.Start())
	t.Cleanup(func() { _ = keyring.Process.Kill(); _ = keyring.Wait() })
	testenv.Eventually(t, "the keychain is on the bus", func() bool { return d.owned("org.freedesktop.secrets") })

	// This stands for the panel, which only has to say that it is there.
	register := func(string) *dbus.Error { return nil }
	testenv.Must(t, bus.ExportMethodTable(map[string]any{"RegisterStatusNotifierItem": register}, "/StatusNotifierWatcher", trayWatcher))
	_, err = bus.RequestName(trayWatcher, dbus.NameFlagDoNotQueue)
	testenv.Must(t, err)
	return d
}

func (d *trayDesk) owned(name string) (owned bool) {
	testenv.Must(d.t, d.bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, name).Store(&owned))
	return owned
}

func (*trayDesk) program(name string) string { return filepath.Join(os.Getenv(trayBins), name) }

func (d *trayDesk) tunic(args ...string) string {
	return rig.Output(d.t, os.Environ(), append([]string{d.program("tunic")}, args...)...)
}

// trayApp is one run of tunic-desktop.
type trayApp struct {
	*trayDesk
	process *exec.Cmd
	log     rig.Tape
	ended   chan struct{}
}

func (d *trayDesk) launch(env []string, args ...string) *trayApp {
	a := &trayApp{trayDesk: d, process: exec.Command(d.program("tunic-desktop"), args...), ended: make(chan struct{})}
	a.process.Env, a.process.Stdout, a.process.Stderr = append(os.Environ(), env...), &a.log, &a.log
	testenv.Must(d.t, a.process.Start())
	go func() { _ = a.process.Wait(); close(a.ended) }()
	d.t.Cleanup(func() {
		_ = a.process.Process.Kill()
		<-a.ended
		rig.WantNone(d.t, "the app's output", a.log.String(), "Error in Fyne call thread", "panic", "ada@example.org")
		if d.t.Failed() {
			d.t.Logf("tunic-desktop %s:\n%s", args, &a.log)
		}
	})
	return a
}

func (a *trayApp) wantExit(code int) {
	a.t.Helper()
	testenv.Eventually(a.t, "the app ends", func() bool {
		select {
		case <-a.ended:
			return true
		default:
			return false
		}
	})
	if got := a.process.ProcessState.ExitCode(); got != code {
		a.t.Fatalf("exit status %d, want %d", got, code)
	}
}

func (a *trayApp) item(path dbus.ObjectPath) dbus.BusObject {
	return a.bus.Object("org.kde.StatusNotifierItem-"+strconv.Itoa(a.process.Process.Pid)+"-1", path)
}

// menuItem waits for an item whose label starts so. Its id lasts only until the menu changes.
func (a *trayApp) menuItem(label string) (id int32) {
	a.t.Helper()
	type node struct {
		ID         int32
		Properties map[string]dbus.Variant
		Children   []dbus.Variant
	}
	testenv.Eventually(a.t, "the menu has "+label, func() bool {
		var revision uint32
		var root, child node
		_ = a.item("/StatusNotifierMenu").Call("com.canonical.dbusmenu.GetLayout", 0, 0, -1, []string{}).Store(&revision, &root) // not yet on the bus
		id = 0
		var text string
		for _, variant := range root.Children {
			child = node{}
			testenv.Must(a.t, variant.Store(&child))
			if text, _ = child.Properties["label"].Value().(string); strings.HasPrefix(text, label) {
				id = child.ID
			}
		}
		return id != 0 && text == "Quit" // the menu is whole
	})
	return id
}

func (a *trayApp) choose(label string) {
	a.t.Helper()
	testenv.Must(a.t, a.item("/StatusNotifierMenu").Call("com.canonical.dbusmenu.Event", 0, a.menuItem(label), "clicked", dbus.MakeVariant(""), uint32(0)).Err)
}

func (*trayDesk) window() string {
	out, _ := exec.Command("xdotool", "search", "--onlyvisible", "--name", "^Tunic$").Output() // fails if there is none
	return strings.TrimSpace(string(out))
}

func (d *trayDesk) awaitWindow(shown bool) {
	d.t.Helper()
	testenv.Eventually(d.t, fmt.Sprint("the window's being shown is ", shown), func() bool { return d.window() != "" == shown })
}

func (d *trayDesk) keyboard(args ...string) {
	d.t.Helper()
	rig.Output(d.t, os.Environ(), append([]string{"xdotool", "windowfocus", "--sync", d.window()}, args...)...)
}

func (d *trayDesk) closeWindow() {
	d.t.Helper()
	d.keyboard("key", "ctrl+w")
	d.awaitWindow(false)
}
