// Package handover keeps a server's ports open from one process to the next.
// Listeners come from systemd or from the process before, and a running server
// can start its own successor.
package handover

import (
	"net"
	"slices"
	"sync"
)

var (
	mu sync.Mutex
	// inherited is the listeners that this process was given and has not used.
	inherited []*net.TCPListener
	takeOver  = sync.OnceFunc(func() { inherited = inherit() })
)

// Listen returns the inherited listener for address, or else a new one.
func Listen(address string) (*net.TCPListener, error) {
	wanted, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, err
	}
	takeOver()
	mu.Lock()
	defer mu.Unlock()
	for i, listener := range inherited {
		if sameAddress(wanted, listener.Addr().(*net.TCPAddr)) {
			inherited = slices.Delete(inherited, i, i+1)
			return listener, nil
		}
	}
	return net.ListenTCP("tcp", wanted)
}

func sameAddress(a, b *net.TCPAddr) bool {
	isAny := func(ip net.IP) bool { return ip == nil || ip.IsUnspecified() }
	return a.Port == b.Port && (a.IP.Equal(b.IP) || isAny(a.IP) && isAny(b.IP))
}

// CloseUnused closes the inherited listeners that Listen has not returned, and
// returns their addresses.
func CloseUnused() (addresses []net.Addr) {
	takeOver()
	mu.Lock()
	defer mu.Unlock()
	for _, listener := range inherited {
		addresses = append(addresses, listener.Addr())
		listener.Close()
	}
	inherited = nil
	return addresses
}
