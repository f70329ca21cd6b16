package host

import (
	"encoding/xml"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestSecondLaunchRaisesTheFirst(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	first, err := Claim(dir)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Claim(dir); !errors.Is(err, ErrRunning) {
		t.Fatalf("second claim: %v", err)
	}
	shown := make(chan struct{})
	go first.Answer(t.Context(), func() { close(shown) })
	if err := Knock(dir); err != nil {
		t.Fatal(err)
	}
	<-shown
	first.Close()
	next, err := Claim(dir)
	if err != nil {
		t.Fatalf("claim after the first closed: %v", err)
	}
	next.Close()
}

func TestAutostartEntryKeepsThePathOneArgument(t *testing.T) {
	got := string(autostartEntry("/my apps/$x \"100%\"\\\nExec=evil"))
	want := `Exec="/my apps/\\$x \\"100%%\\"\\\\\nExec=evil" --hidden` + "\n"
	if !strings.HasSuffix(got, want) {
		t.Errorf("got\n%swant it to end with\n%s", got, want)
	}
}

func TestLaunchAgentKeepsThePathOneArgument(t *testing.T) {
	const program = "/Applications/R&D <1>/Tunic"
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
	}
	if err := xml.Unmarshal(launchAgent(program), &plist); err != nil || !slices.Equal(plist.Arguments, []string{program, HiddenFlag}) {
		t.Errorf("arguments %q, error %v", plist.Arguments, err)
	}
}

func TestStartAtLogin(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it would change this user's real login items")
	}
	config := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", config)
	for _, on := range []bool{false, true, true, false} {
		if err := SetStartAtLogin(on); err != nil {
			t.Fatal(err)
		}
		_, err := os.Stat(filepath.Join(config, "autostart", "tunic.desktop"))
		if StartsAtLogin() != on || (err == nil) != on {
			t.Fatalf("after setting %v: reported %v, file: %v", on, StartsAtLogin(), err)
		}
	}
}
