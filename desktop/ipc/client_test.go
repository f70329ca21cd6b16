package ipc

import (
	"errors"
	"net"
	"os"
	"testing"
	"time"

	"tunic/desktop/control"
	"tunic/desktop/profile"
	"tunic/test/testenv"
)

func TestOnlyOldDeadSocketsAreRemoved(t *testing.T) {
	store := profile.At(t.TempDir())
	leave := func(age time.Duration) string {
		listener, path, err := listenPrivately(socketDir(store))
		testenv.Must(t, err)
		listener.(*net.UnixListener).SetUnlinkOnClose(false)
		testenv.Must(t, errors.Join(listener.Close(), os.Chtimes(path, time.Time{}, time.Now().Add(-age))))
		return path
	}
	old, young := leave(time.Hour), leave(-time.Hour)
	c := control.New(control.Options{Store: store})
	defer c.Close()
	defer Serve(c, "the test")()

	if running := Running(t.Context(), store); len(running) != 1 || running[0].Program != "the test" {
		t.Fatalf("found %v", running)
	}
	_, oldErr := os.Lstat(old)
	if _, youngErr := os.Lstat(young); oldErr == nil || youngErr != nil {
		t.Errorf("the old one: %v; the young one: %v", oldErr, youngErr)
	}
}
