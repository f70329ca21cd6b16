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

// FreeAddr returns a loopback address that nothing listened on a moment ago,
// for a program that cannot be handed a listener.
func FreeAddr(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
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
