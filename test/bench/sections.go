package main

import (
	"bytes"
	"time"
)

const connections = 32

var sizes = []int{256, 32 << 10, 1 << 20}

func (b *bench) throughput() {
	proxy, chain, three := b.plainProxy(), b.openpccChain(), b.threeProxies()
	off, on, gateway := b.tunic(path{off: true}), b.tunic(path{}), b.gateway()
	table("Chat Completions, unstreamed. Rate and CPU at 32 connections; latency at one.",
		"Request", "System", "Requests/s", "÷ openpcc", "÷ proxy", "p50 ms", "p99 ms", "CPU ms/request", "Peak MB")
	for _, size := range sizes {
		repeated, unseen := b.workload(chat, size, false, false), b.workload(chat, size, false, true)
		trials := []trial{
			{"Plain proxy", proxy, repeated},
			{"openpcc chain", chain, repeated},
			{"Three plain proxies", three, repeated},
			{"Tunic, redaction off", off, repeated},
			{"Tunic, repeated history", on, repeated},
			{"Tunic, never seen", on, unseen},
			{"Gateway, repeated history", gateway, repeated},
			{"Gateway, never seen", gateway, unseen},
		}
		busy, alone := b.compare(trials, connections, b.rounds), b.compare(trials, 1, 1)
		for i, t := range trials {
			row(sizeName(size), t.name, whole(busy[i].rate), ratio(busy[i].rate/busy[1].rate), ratio(busy[i].rate/busy[0].rate),
				millis(alone[i].p50), millis(alone[i].p99), millis(busy[i].cpu), megabytes(sum(t.system, process.peak)))
		}
	}
}

// profile prints a row of latency and rate, for a small and a large request.
func (b *bench) profile(name string, s *system, a api, stream bool) {
	cells := []string{name}
	for _, size := range []int{sizes[0], sizes[2]} {
		w := b.workload(a, size, stream, false)
		cells = append(cells, millis(drive(s, w, 1, b.window/2).p50), whole(drive(s, w, connections, b.window).rate))
	}
	row(cells...)
}

var profileColumns = []string{"", "256 B: p50 ms", "256 B: requests/s", "1 MiB: p50 ms", "1 MiB: requests/s"}

func (b *bench) apis() {
	s := b.tunic(path{})
	table("Each API through the private path, with defaults and repeated history.", profileColumns...)
	for _, a := range apis {
		b.profile(a.name, s, a, false)
		if a.streams {
			b.profile(a.name+", streamed", s, a, true)
		}
	}
}

func (b *bench) links() {
	table("Chat Completions over each kind of link, with defaults and repeated history.", profileColumns...)
	for _, link := range []struct {
		name string
		path
	}{
		{"Plain HTTP/1.1", path{}}, {"TLS and HTTP/2", path{tls: true}},
		{"TLS, exit behind NAT", path{tls: true, nat: true}}, {"Plain, two Redis servers", path{redis: true}},
	} {
		b.profile(link.name, b.tunic(link.path), chat, false)
		b.stopSystems()
	}
}

func (b *bench) growth() {
	table("Never-seen text, one request at a time, on fresh processes. Memory is the peak above idle.",
		"Request", "p50 ms", "Added to the provider's, ms", "Sidecar MB", "Relay MB", "Exit MB")
	bare := &system{name: "provider", addr: b.provider[len("http://"):]}
	var idle [3]int
	for _, size := range []int{1 << 20, 10 << 20} {
		s, w := b.tunic(path{}), b.workload(chat, size, false, true)
		for i, p := range s.processes {
			idle[i] = p.resident()
		}
		c := must(dial(s, w))
		check(c.exchange(&bytes.Buffer{}))
		c.Close()
		var grown []string
		for i, p := range s.processes {
			grown = append(grown, ratio(float64(p.peak()-idle[i])/1e6))
		}
		took := drive(s, w, 1, max(b.window, 2*time.Second)).p50
		row(append([]string{sizeName(size), millis(took), millis(took - drive(bare, w, 1, b.window/2).p50)}, grown...)...)
		b.stopSystems()
	}
	row("Idle, in all", "", "", megabytes(idle[0]), megabytes(idle[1]), megabytes(idle[2]))
}
