// Package host is what the app needs of the desktop that Fyne does not give:
// one instance per user, start at login, whether there is a tray, and no Dock icon.
package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrRunning says that this user's app is running already.
var ErrRunning = errors.New("the app is already running")

const (
	lockFile = "desktop.lock"
	// knockFile asks the running app to show itself. A file needs no socket
	// that other users could reach, and works alike on every system.
	knockFile = "desktop.show"
	knockPoll = 200 * time.Millisecond
)

// Instance is the claim to be the one running app. The system drops it if the
// process dies.
type Instance struct {
	dir  string
	lock *flock.Flock
}

// Claim takes the claim kept in dir, or returns ErrRunning.
func Claim(dir string) (*Instance, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("locking %s: %w", lock.Path(), err)
	case !locked:
		return nil, ErrRunning
	}
	return &Instance{dir, lock}, nil
}

// Knock asks the running app to show its window.
func Knock(dir string) error { return os.WriteFile(filepath.Join(dir, knockFile), nil, 0o600) }

// Answer calls show for each Knock, until ctx ends.
func (i *Instance) Answer(ctx context.Context, show func()) {
	ticker := time.NewTicker(knockPoll)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if os.Remove(filepath.Join(i.dir, knockFile)) == nil {
				show()
			}
		}
	}
}

// Close gives the claim up.
func (i *Instance) Close() error { return i.lock.Close() }
