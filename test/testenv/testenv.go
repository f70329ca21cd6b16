// Package testenv gives tests the real programs that they run against. What is
// missing skips a test on a developer's machine and fails it under CI=true.
package testenv

import (
	"net"
	"os"
	"os/exec"
	"testing"
	"time"
)

// Need makes sure that each program is on the PATH.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			missing(t, program+" is not installed; `make test` installs it")
		}
	}
}

// Namespaces makes sure that this user can make network namespaces.
func Namespaces(t testing.TB) {
	t.Helper()
	Need(t, "unshare", "ip")
	if err := exec.Command("unshare", "--net", "true").Run(); err != nil {
		missing(t, "network namespaces need root")
	}
}

func missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// AwaitListener waits until addr accepts connections.
func AwaitListener(t testing.TB, addr string) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		conn, err := net.Dial("tcp", addr)
		if err == nil {
			conn.Close()
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("nothing listens on %s: %v", addr, err)
		}
	}
}
