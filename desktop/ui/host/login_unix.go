//go:build !windows

package host

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// loginItem returns where this system looks for the item, and its format.
func loginItem() (path string, content func(program string) []byte, err error) {
	if runtime.GOOS == "darwin" {
		home, err := os.UserHomeDir()
		return filepath.Join(home, "Library", "LaunchAgents", AppID+".plist"), launchAgent, err
	}
	config, err := os.UserConfigDir()
	return filepath.Join(config, "autostart", "tunic.desktop"), autostartEntry, err
}

// StartsAtLogin reports whether the app starts when the user logs in.
func StartsAtLogin() bool {
	path, _, err := loginItem()
	if err == nil {
		_, err = os.Stat(path)
	}
	return err == nil
}

// SetStartAtLogin makes this program start when the user logs in, or not.
func SetStartAtLogin(on bool) error {
	path, content, err := loginItem()
	if err != nil {
		return err
	}
	if !on {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content(program), 0o644)
}
