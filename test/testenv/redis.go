package testenv

import (
	"net"
	"os/exec"
	"testing"
)

// RedisServer is a redis-server of the test's own.
type RedisServer struct {
	Addr string
	URL  string

	t       testing.TB
	process *exec.Cmd
	dir     string
	logged  string // the value of appendonly
}

// Redis starts a server that ends with the test, and keeps nothing on disk.
func Redis(t testing.TB) *RedisServer { return startRedis(t, "no") }

// DurableRedis is Redis with data that outlasts a Stop.
func DurableRedis(t testing.TB) *RedisServer { return startRedis(t, "yes") }

func startRedis(t testing.TB, logged string) *RedisServer {
	t.Helper()
	Need(t, "redis-server")
	addr := FreeAddr(t)
	server := &RedisServer{Addr: addr, URL: "redis://" + addr, t: t, dir: t.TempDir(), logged: logged}
	t.Cleanup(server.Stop)
	server.Start()
	return server
}

// Start runs the server on its address again after a Stop.
func (s *RedisServer) Start() {
	s.t.Helper()
	host, port, _ := net.SplitHostPort(s.Addr)
	process := exec.Command("redis-server", "--bind", host, "--port", port, "--save", "", "--appendonly", s.logged, "--appendfsync", "always")
	process.Dir = s.dir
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
