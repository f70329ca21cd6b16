package testenv

import (
	"errors"
	"testing"

	"golang.org/x/sys/unix"
)

// Freeze stops a child process, and waits until it has: on a busy machine its
// threads can serve a whole request after the signal is sent.
func Freeze(t testing.TB, pid int) {
	t.Helper()
	err := unix.Kill(pid, unix.SIGSTOP)
	for waiting := err == nil; waiting; waiting = errors.Is(err, unix.EINTR) {
		err = unix.Waitid(unix.P_PID, pid, new(unix.Siginfo), unix.WSTOPPED|unix.WNOWAIT, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
}
