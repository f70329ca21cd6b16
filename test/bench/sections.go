package main

import (
	"bytes"
	"time"
)

const connections = 32

var sizes = []int{256, 32 << 10, 1 << 20}

func (b *bench) throughput() {
	proxy, on, gateway := b.plainProxy(), b.tunic(path{}), b.gateway(false)
	fastest, sameSuite := b.openpccChain(x25519, "openpcc-client", lineSpeed{}), b.openpccChain(xWing, "openpcc-client", lineSpeed{})
	table("throughput", "Request", "System", "Requests/s", "÷ openpcc on X25519", "p50 ms", "CPU ms/request")
	for _, size := range sizes {
		repeated, unseen := b.workload(chat, size, false, false), b.workload(chat, size, false, true)
		trials := []trial{
			{"Plain proxy", proxy, repeated},
			{"openpcc chain, X25519", fastest, repeated},
			{"openpcc chain, X-Wing", sameSuite, repeated},
			{"Tunic", on, repeated},
			{"Tunic, never seen", on, unseen},
			{"Gateway", gateway, repeated},
		}
		busy, alone := b.compare(trials, connections, b.rounds, b.window), b.compare(trials, 1, 1, b.window/2)
		for i, t := range trials {
			row(sizeName(size), t.name, whole(busy[i].rate), ratio(busy[i].rate/busy[1].rate), millis(alone[i].p50), millis(busy[i].cpu))
		}
	}
}

func (b *bench) links() {
	table("links", "Link", "256 B: p50 ms", "256 B: requests/s", "1 MiB: p50 ms", "1 MiB: requests/s")
	for _, link := range []struct {
		name string
		path
	}{
		{"Plain HTTP/1.1", path{}}, {"TLS and HTTP/2", path{tls: true}},
		{"TLS, exit behind NAT", path{tls: true, nat: true}}, {"Plain, two Redis servers", path{redis: true}},
	} {
		s, cells := b.tunic(link.path), []string{link.name}
		for _, size := range []int{sizes[0], sizes[2]} {
			w := b.workload(chat, size, false, false)
			cells = append(cells, millis(drive(s, w, 1, b.window/2).p50), whole(drive(s, w, connections, b.window).rate))
		}
		row(cells...)
		b.stopSystems()
	}
}

func (b *bench) growth() {
	table("growth", "Request", "p50 ms", "Sidecar MB", "Relay MB", "Exit MB")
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
			grown = append(grown, megabytes(p.peak()-idle[i]))
		}
		took := drive(s, w, 1, max(b.window, 2*time.Second)).p50
		row(append([]string{sizeName(size), millis(took)}, grown...)...)
		b.stopSystems()
	}
	row("Idle, in all", "", megabytes(idle[0]), megabytes(idle[1]), megabytes(idle[2]))
}
