package testenv

import (
	"net"
	"os/exec"
	"testing"
)

// RedisServer is a redis-server of the test's own, with no persistence.
type RedisServer struct {
	Addr string
	URL  string

	t       testing.TB
	process *exec.Cmd
}

// Redis starts a server that ends with the test.
func Redis(t testing.TB) *RedisServer {
	t.Helper()
	Need(t, "redis-server")
	addr := FreeAddr(t)
	server := &RedisServer{Addr: addr, URL: "redis://" + addr, t: t}
	t.Cleanup(server.Stop)
	server.Start()
	return server
}

// Start runs the server, empty, on its address again after a Stop.
func (s *RedisServer) Start() {
	s.t.Helper()
	host, port, _ := net.SplitHostPort(s.Addr)
	process := exec.Command("redis-server", "--bind", host, "--port", port, "--save", "", "--appendonly", "no")
	process.Dir = s.t.TempDir()
	if err := process.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.process = process
	AwaitListener(s.t, s.Addr)
}

// Stop kills the server.
func (s *RedisServer) Stop() {
	if s.process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
		s.process = nil
	}
}
