// Package keychaintest gives a test a real GNOME Keyring on a bus of its own.
package keychaintest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"tunic/test/testenv"
)

// BusVariable is the environment variable that leads programs to a bus.
const BusVariable = "DBUS_SESSION_BUS_ADDRESS"

// NoBus is a value of BusVariable that leads nowhere, so that a test cannot
// reach the developer's own keychain.
const NoBus = "unix:path=/nonexistent"

const (
	service    = "org.freedesktop.secrets"
	collection = dbus.ObjectPath("/org/freedesktop/secrets/collection/login")
	// The bus starts no service by itself, so no prompt can appear.
	busConfig = `<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`
)

// Bus is a session bus, at first with no keyring on it.
type Bus struct {
	Address string
	Keyring *os.Process

	home string
	conn *dbus.Conn
}

// StartBus starts a bus that lasts as long as the test.
func StartBus(t testing.TB) *Bus {
	t.Helper()
	testenv.Need(t, "dbus-daemon", "gnome-keyring-daemon")
	b := &Bus{home: t.TempDir()}
	config := filepath.Join(b.home, "bus.conf")
	testenv.Must(t, os.WriteFile(config, []byte(busConfig), 0o600))
	daemon := exec.Command("dbus-daemon", "--config-file", config, "--nofork", "--print-address")
	out, err := daemon.StdoutPipe()
	testenv.Must(t, err)
	start(t, daemon, os.Interrupt)
	address, err := bufio.NewReader(out).ReadString('\n')
	testenv.Must(t, err)
	b.Address = strings.TrimSpace(address)
	b.conn, err = dbus.Connect(b.Address)
	testenv.Must(t, err)
	t.Cleanup(func() { b.conn.Close() })
	return b
}

// Use starts a bus with a keyring, and points this process at it.
func Use(t testing.TB) *Bus {
	t.Helper()
	b := StartBus(t)
	b.Unlock(t)
	t.Setenv(BusVariable, b.Address)
	return b
}

// Unlock starts the keyring, or starts it afresh, with its password.
func (b *Bus) Unlock(t testing.TB) {
	t.Helper()
	if b.Keyring != nil {
		testenv.Must(t, b.Keyring.Kill())
		testenv.Eventually(t, "the keyring has come or gone", func() bool { return !b.unlocked() })
	}
	daemon := exec.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	daemon.Env = []string{"HOME=" + b.home, "XDG_RUNTIME_DIR=" + b.home, BusVariable + "=" + b.Address}
	daemon.Stdin = strings.NewReader("made-up password")
	start(t, daemon, os.Kill)
	b.Keyring = daemon.Process
	testenv.Eventually(t, "the keyring has come or gone", b.unlocked)
}

// Lock locks the keyring.
func (b *Bus) Lock(t testing.TB) {
	t.Helper()
	testenv.Must(t, b.conn.Object(service, "/org/freedesktop/secrets").Call("org.freedesktop.Secret.Service.Lock", 0, []dbus.ObjectPath{collection}).Err)
}

// Count returns the number of secrets in the keyring.
func (b *Bus) Count(t testing.TB) int {
	t.Helper()
	var items []dbus.ObjectPath
	testenv.Must(t, b.conn.Object(service, collection).StoreProperty("org.freedesktop.Secret.Collection.Items", &items))
	return len(items)
}

func (b *Bus) unlocked() bool {
	var locked bool
	return b.conn.Object(service, collection).StoreProperty("org.freedesktop.Secret.Collection.Locked", &locked) == nil && !locked
}

func start(t testing.TB, cmd *exec.Cmd, end os.Signal) {
	t.Helper()
	testenv.Must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Signal(end)
		_ = cmd.Wait()
	})
}
