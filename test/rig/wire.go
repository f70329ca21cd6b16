package rig

import (
	"io"
	"net"
	"sync"
	"testing"

	"tunic/test/testenv"
)

// Wire is the network between two hops. It shows what crosses it, and can vanish.
type Wire struct {
	Addr string

	mu      sync.Mutex
	target  string
	tap     io.Writer
	gone    bool
	current int // connections made before the network last vanished have a lower number
	conns   map[net.Conn]bool
}

// NewWire leads to target, and copies the bytes of both directions to tap.
func NewWire(t testing.TB, target string, tap io.Writer) *Wire {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Must(t, err)
	w := &Wire{Addr: listener.Addr().String(), target: target, tap: tap, conns: map[net.Conn]bool{}}
	t.Cleanup(func() {
		listener.Close()
		w.mu.Lock()
		defer w.mu.Unlock()
		for conn := range w.conns {
			conn.Close()
		}
	})
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go w.carry(conn)
		}
	}()
	return w
}

// Vanish drops every byte from now on and closes nothing, as a sleeping
// laptop's network does.
func (w *Wire) Vanish() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.gone = true
}

// Return carries new connections again. The far side has forgotten the old
// ones, so the next bytes on one are answered with a reset.
func (w *Wire) Return() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.gone = false
	w.current++
}

func (w *Wire) carry(near net.Conn) {
	far, err := net.Dial("tcp", w.target)
	if err != nil {
		near.Close()
		return
	}
	w.mu.Lock()
	w.conns[near], w.conns[far] = true, true
	born := w.current
	w.mu.Unlock()
	go w.pump(near, far, born)
	w.pump(far, near, born)
}

func (w *Wire) pump(from, to net.Conn, born int) {
	defer from.Close()
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		w.mu.Lock()
		gone, forgotten := w.gone, born != w.current
		w.mu.Unlock()
		switch {
		case err != nil:
			if !gone && !forgotten {
				to.Close()
			}
			return
		case gone:
		case forgotten:
			_ = from.(*net.TCPConn).SetLinger(0)
			return
		default:
			_, _ = w.tap.Write(buffer[:n])
			if _, err := to.Write(buffer[:n]); err != nil {
				return
			}
		}
	}
}
