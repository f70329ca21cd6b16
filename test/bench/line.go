package main

import (
	"bytes"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// lineSpeed describes a user's connection.
type lineSpeed struct {
	bitsPerSecond int
	roundTrip     time.Duration
}

// line forwards TCP connections as a slow network would. All of them share each
// direction, and nothing is lost. It counts the packets' headers too.
type line struct {
	addr     string
	up, down direction
}

const (
	segment      = 1448
	packetHeader = 52 // IPv4, and TCP with timestamps
)

type direction struct {
	lineSpeed
	bytes atomic.Int64

	mu   sync.Mutex
	free time.Time // when all that is queued has left
}

// newLine leads to target for as long as the program runs.
func newLine(speed lineSpeed, target string) *line {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	l := &line{addr: listener.Addr().String(), up: direction{lineSpeed: speed}, down: direction{lineSpeed: speed}}
	go func() {
		for {
			near := must(listener.Accept())
			far, err := net.Dial("tcp", target)
			if err != nil {
				near.Close()
				continue
			}
			go l.up.carry(near, far)
			go l.down.carry(far, near)
		}
	}()
	return l
}

// schedule returns when size more bytes arrive.
func (d *direction) schedule(size int) time.Time {
	size += (size + segment - 1) / segment * packetHeader
	d.bytes.Add(int64(size))
	d.mu.Lock()
	defer d.mu.Unlock()
	if now := time.Now(); d.free.Before(now) {
		d.free = now
	}
	d.free = d.free.Add(time.Duration(size) * 8 * time.Second / time.Duration(d.bitsPerSecond))
	return d.free.Add(d.roundTrip / 2)
}

func (d *direction) carry(from, to net.Conn) {
	type packets struct {
		data    []byte
		arrival time.Time
	}
	inFlight := make(chan packets, 4096)
	defer close(inFlight)
	go func() {
		defer to.Close()
		for p := range inFlight {
			time.Sleep(time.Until(p.arrival))
			_, _ = to.Write(p.data) // the other direction notices a closed connection
		}
	}()
	for buffer := make([]byte, 8*segment); ; {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		inFlight <- packets{bytes.Clone(buffer[:n]), d.schedule(n)}
	}
}
