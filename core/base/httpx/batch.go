package httpx

import (
	"net"
	"runtime"
)

// smallWrite is half of the buffer in which an HTTP/2 server gathers frames.
const smallWrite = 2 << 10

// Batching returns a listener for a server of many streams on few connections.
// net/http flushes as soon as no frame is waiting, which is after nearly each one.
// These connections let other handlers run before a small write, so that the
// next one carries all their frames. An idle server loses no time by it.
func Batching(listener net.Listener) net.Listener { return batchingListener{listener} }

type batchingListener struct{ net.Listener }

func (l batchingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if tcp, ok := conn.(*net.TCPConn); ok {
		return batchingConn{tcp}, err
	}
	return conn, err
}

type batchingConn struct{ *net.TCPConn }

func (c batchingConn) Write(p []byte) (int, error) {
	if len(p) < smallWrite {
		runtime.Gosched()
	}
	return c.TCPConn.Write(p)
}
