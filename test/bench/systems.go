package main

import (
	"bytes"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cloudflare/circl/hpke"
)

// system is what stands between the load and the provider.
type system struct {
	name, addr, key string
	processes       []process // from the load's side
	line            *line     // if it is behind one
}

func sum[T int | time.Duration](s *system, of func(process) T) (total T) {
	for _, p := range s.processes {
		total += of(p)
	}
	return total
}

func (s *system) cpu() time.Duration { return sum(s, process.cpu) }

func (b *bench) plainProxy() *system {
	p, addr := b.peer("proxy", b.provider, 0)
	return &system{name: "plain proxy", addr: addr, processes: []process{p}}
}

// threeProxies is the least that three hops can cost.
func (b *bench) threeProxies() *system {
	s := &system{name: "Three plain proxies", addr: strings.TrimPrefix(b.provider, "http://")}
	for range 3 {
		var p process
		p, s.addr = b.peer("proxy", "http://"+s.addr, 0)
		s.processes = slices.Insert(s.processes, 0, p)
	}
	return s
}

// openpccChain has a line before its relay, unless speed is zero.
func (b *bench) openpccChain(kem hpke.KEM, clientPeer string, speed lineSpeed) *system {
	s := &system{name: "openpcc chain"}
	gateway, addr := b.peer("openpcc-gateway", b.provider, kem)
	relay, addr := b.peer("proxy", "http://"+addr, 0)
	client, addr := b.peer(clientPeer, "http://"+s.behindLine(speed, addr), kem)
	s.addr, s.processes = addr, []process{client, relay, gateway}
	return s
}

// behindLine returns the address at which the user's computer reaches a server.
func (s *system) behindLine(speed lineSpeed, server string) string {
	if speed == (lineSpeed{}) {
		return server
	}
	s.line = newLine(speed, server)
	return s.line.addr
}

var unlimited = []string{"--rpm", "0", "--tpm", "0", "--concurrency", "0"}

func (b *bench) gateway(strict bool) *system {
	config, addr := filepath.Join(must(os.MkdirTemp(b.dir, "")), "gateway.yaml"), freeAddr()
	b.tunicd("gateway", "init", "--config", config, "--listen", addr, "--provider", b.provider+"/v1")
	if strict {
		check(os.WriteFile(config, bytes.Replace(must(os.ReadFile(config)), []byte("\npolicy:\n"), []byte("\npolicy:\n  strict: true\n"), 1), 0o600))
	}
	key := b.tunicd(append([]string{"gateway", "invite", "--config", config, "bench"}, unlimited...)...)
	return &system{name: "gateway", addr: addr, key: key, processes: []process{b.serve("gateway", config, addr)}}
}

func (b *bench) serve(hop, config, addr string) process {
	return b.start(addr, nil, filepath.Join(b.bin, "tunicd"), hop, "run", "--config", config)
}

// path says how a private path differs from the defaults on loopback.
type path struct {
	strict, tls, nat, redis bool
	line                    lineSpeed // between sidecar and relay
}

func (b *bench) tunic(options path) *system {
	dir := must(os.MkdirTemp(b.dir, ""))
	exitConfig, relayConfig := filepath.Join(dir, "exit.yaml"), filepath.Join(dir, "relay.yaml")
	exitAddr, relayAddr, addr := freeAddr(), freeAddr(), freeAddr()
	s := &system{name: "Tunic", addr: addr, key: "bench-local-key"}
	scheme := "http://"
	if options.tls {
		scheme = "https://"
	}
	exitFlags := []string{"--listen", exitAddr, "--url", scheme + exitAddr}
	if options.nat {
		exitFlags, exitAddr = []string{"--behind-nat"}, ""
	}
	b.tunicd(slices.Concat([]string{"exit", "init", "--config", exitConfig, "--provider", b.provider + "/v1"}, exitFlags, b.redis(options))...)
	link := b.tunicd("exit", "invite", "--config", exitConfig, "bench")
	b.tunicd(append([]string{"relay", "init", "--config", relayConfig, "--listen", relayAddr, "--url", scheme + s.behindLine(options.line, relayAddr), "--exit", link}, b.redis(options)...)...)
	invite := b.tunicd(append([]string{"relay", "invite", "--config", relayConfig, "bench"}, unlimited...)...)
	if options.nat {
		b.tunicd("exit", "dial", "--config", exitConfig, b.tunicd("relay", "dial", "--config", relayConfig))
	}
	relay, exit := b.serve("relay", relayConfig, relayAddr), b.serve("exit", exitConfig, exitAddr)

	args := []string{"serve", "--listen", addr}
	if options.strict {
		args = append(args, "--strict")
	}
	env := []string{"TUNIC_HOME=" + dir, "TUNIC_API_KEY=" + s.key, "TUNIC_INVITE=" + invite, "TUNIC_EXIT_KEY=" + b.tunicd("exit", "key", "--config", exitConfig)}
	s.processes = []process{b.start(addr, env, filepath.Join(b.bin, "tunic"), args...), relay, exit}
	await("the private path", func() error {
		c := must(dial(s, b.workload(chat, 256, false, false)))
		defer c.Close()
		return c.exchange(&bytes.Buffer{})
	})
	return s
}

// redis starts a server for one operator, and returns the flags that name it.
func (b *bench) redis(options path) []string {
	if !options.redis {
		return nil
	}
	addr := freeAddr()
	host, port, _ := net.SplitHostPort(addr)
	b.start(addr, nil, "redis-server", "--bind", host, "--port", port, "--save", "", "--appendonly", "no")
	return []string{"--redis", "redis://" + addr}
}
