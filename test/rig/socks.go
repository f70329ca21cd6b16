package rig

import (
	"encoding/binary"
	"io"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"sync"
	"testing"

	"tunic/test/testenv"
)

// Socks is a SOCKS5 proxy (RFC 1928) that demands a login (RFC 1929), and
// connects only to the places that it was given.
type Socks struct {
	Addr string

	listener net.Listener
	routes   map[string]string
	mu       sync.Mutex
	streams  []Stream
}

// Stream is one connection through a Socks.
type Stream struct {
	Login  string
	Target string // as the client named it
	From   string // the address that the target saw
}

// NewSocks starts a proxy. routes maps a host and port to the address that it stands for.
func NewSocks(t testing.TB, routes map[string]string) *Socks {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Must(t, err)
	s := &Socks{Addr: listener.Addr().String(), listener: listener, routes: routes}
	t.Cleanup(s.Close)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go s.serve(conn)
		}
	}()
	return s
}

// Close takes no more connections.
func (s *Socks) Close() { s.listener.Close() }

// Streams returns every connection so far.
func (s *Socks) Streams() []Stream {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.streams)
}

func (s *Socks) serve(near net.Conn) {
	defer near.Close()
	read := func(n int) []byte {
		data := make([]byte, n)
		_, _ = io.ReadFull(near, data) // zeros lead to no route
		return data
	}
	counted := func() []byte { return read(int(read(1)[0])) }
	const withLogin, ipv4, hostName = 2, 1, 3
	if read(1)[0] != 5 || !slices.Contains(counted(), withLogin) {
		return
	}
	_, _ = near.Write([]byte{5, withLogin})
	read(1)
	login := string(counted()) + ":" + string(counted())
	_, _ = near.Write([]byte{1, 0})
	var host string
	switch read(4)[3] {
	case ipv4:
		host = netip.AddrFrom4([4]byte(read(4))).String()
	case hostName:
		host = string(counted())
	}
	target := net.JoinHostPort(host, strconv.Itoa(int(binary.BigEndian.Uint16(read(2)))))
	address, known := s.routes[target]
	if !known {
		return
	}
	far, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	s.mu.Lock()
	s.streams = append(s.streams, Stream{login, target, far.LocalAddr().String()})
	s.mu.Unlock()
	_, _ = near.Write([]byte{5, 0, 0, ipv4, 0, 0, 0, 0, 0, 0})
	go func() {
		defer far.Close()
		_, _ = io.Copy(far, near)
	}()
	_, _ = io.Copy(near, far)
}
