package rig

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tunic/test/testenv"
)

// Plan adjusts a Deployment.
type Plan struct {
	// Provider answers in the test's own process. If nil, `tunicd mock` does.
	Provider http.Handler
	// Redis gives the relay and the exit a Redis each.
	Redis bool
	// TLS gives them self-signed certificates, and with those HTTP/2.
	TLS bool
	// Taps puts a Wire in front of each hop that it names (relay, exit or
	// provider), and copies that hop's traffic to the writer.
	Taps map[string]io.Writer
	// Relay and Exit are top-level YAML lines that are set in each one's file.
	Relay, Exit []string
	// Limits are flags for `tunicd relay invite`; by default there are no limits.
	Limits []string
	// Env is added to every process's environment, and SidecarEnv to the sidecar's.
	Env, SidecarEnv []string
	// Programs replaces the program of a hop (sidecar, relay or exit) with another build.
	Programs map[string]string
}

// Tenant is the name that the relay knows the user by.
const Tenant = "tenant-heron"

// Server is one hop of a Deployment.
type Server struct {
	*Process
	Addr string
	Wire *Wire // if the Plan taps it
}

// Start runs the server again after a Kill, and waits until it listens.
func (s *Server) Start(t testing.TB) {
	t.Helper()
	s.Process.Start(t)
	testenv.AwaitListener(t, s.Addr)
}

// Deployment is the private path as separate processes, set up with the
// commands that operators and users type.
type Deployment struct {
	Client
	Sidecar, Relay, Exit, Mock *Server
	RelayRedis, ExitRedis      *testenv.RedisServer
	Invite, ExitKey            string
	Dir                        string // holds every file that any of them writes
}

// Deploy starts a Deployment that ends with the test.
func Deploy(t testing.TB, plan Plan) *Deployment {
	t.Helper()
	tunicd, d := Bin(t, "tunicd"), &Deployment{Dir: t.TempDir()}
	env := append([]string{"HOME=" + d.Dir, "TMPDIR=" + d.Dir}, plan.Env...)
	program := func(hop string) string { return cmp.Or(plan.Programs[hop], tunicd) }
	run := func(args ...string) string { return Output(t, env, append([]string{program(args[0])}, args...)...) }
	place := func(hop, addr string) (server *Server, url string) {
		scheme := "http://"
		if plan.TLS && (hop == "relay" || hop == "exit") {
			scheme = "https://"
		}
		if tap, ok := plan.Taps[hop]; ok {
			wire := NewWire(t, addr, tap)
			return &Server{Addr: addr, Wire: wire}, scheme + wire.Addr
		}
		return &Server{Addr: addr}, scheme + addr
	}
	start := func(s *Server, env []string, args ...string) {
		s.Process = Spawn(t, env, args...)
		testenv.AwaitListener(t, s.Addr)
	}
	var relayFlags, exitFlags []string
	if plan.Redis {
		d.RelayRedis, d.ExitRedis = testenv.Redis(t), testenv.Redis(t)
		relayFlags, exitFlags = []string{"--redis", d.RelayRedis.URL}, []string{"--redis", d.ExitRedis.URL}
	}

	var providerURL, exitURL, relayURL string
	if plan.Provider == nil {
		d.Mock, providerURL = place("provider", testenv.FreeAddr(t))
		start(d.Mock, env, tunicd, "mock", "--listen", d.Mock.Addr)
	} else {
		server := httptest.NewServer(plan.Provider)
		t.Cleanup(server.Close)
		d.Mock, providerURL = place("provider", server.Listener.Addr().String())
	}

	config := filepath.Join(d.Dir, "exit", "exit.yaml")
	d.Exit, exitURL = place("exit", testenv.FreeAddr(t))
	run(append([]string{"exit", "init", "--config", config, "--listen", d.Exit.Addr, "--url", exitURL, "--provider", providerURL + "/v1"}, exitFlags...)...)
	d.ExitKey = run("exit", "key", "--config", config)
	link := run("exit", "invite", "--config", config, "the-relay")
	configure(t, config, plan.Exit)
	start(d.Exit, env, program("exit"), "exit", "run", "--config", config)

	config = filepath.Join(d.Dir, "relay", "relay.yaml")
	d.Relay, relayURL = place("relay", testenv.FreeAddr(t))
	run(append([]string{"relay", "init", "--config", config, "--listen", d.Relay.Addr, "--url", relayURL, "--exit", link}, relayFlags...)...)
	d.Invite = run(slices.Concat([]string{"relay", "invite", "--config", config, Tenant, "--rpm", "0", "--tpm", "0", "--concurrency", "0"}, plan.Limits)...)
	configure(t, config, plan.Relay)
	start(d.Relay, env, program("relay"), "relay", "run", "--config", config)

	d.Sidecar, d.Origin = place("sidecar", testenv.FreeAddr(t))
	d.Key = "made-up-local-key-for-tests"
	env = slices.Concat(env, []string{"TUNIC_INVITE=" + d.Invite, "TUNIC_EXIT_KEY=" + d.ExitKey, "TUNIC_API_KEY=" + d.Key}, plan.SidecarEnv)
	start(d.Sidecar, env, cmp.Or(plan.Programs["sidecar"], Bin(t, "tunic")), "serve", "--listen", d.Sidecar.Addr)
	return d
}

// Hops returns the Deployment's own three servers by name.
func (d *Deployment) Hops() map[string]*Server {
	return map[string]*Server{"sidecar": d.Sidecar, "relay": d.Relay, "exit": d.Exit}
}

// configure sets top-level lines of a YAML file, as an operator's editor would.
func configure(t testing.TB, file string, lines []string) {
	t.Helper()
	text, err := os.ReadFile(file)
	testenv.Must(t, err)
	for _, line := range lines {
		key, _, _ := strings.Cut(line, ":")
		text = regexp.MustCompile(`(?m)^`+key+`:.*\n(?:[ -].*\n)*`).ReplaceAll(text, nil)
		text = append(text, line+"\n"...)
	}
	testenv.Must(t, os.WriteFile(file, text, 0o600))
}
