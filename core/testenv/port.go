package testenv

import (
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
	"testing"
)

var portsGiven sync.Map

// FreeAddr returns a loopback address for a program that cannot be handed a
// listener. Its port is below the range from which systems pick their own, so no
// connection or listener on port 0 takes it meanwhile.
func FreeAddr(t testing.TB) string {
	t.Helper()
	for range 100 {
		addr := "127.0.0.1:" + strconv.Itoa(10000+rand.IntN(22000))
		if _, given := portsGiven.LoadOrStore(addr, true); given {
			continue
		}
		if listener, err := net.Listen("tcp", addr); err == nil {
			listener.Close()
			return addr
		}
	}
	t.Fatal("found no free port")
	return ""
}
