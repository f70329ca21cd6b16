package httpx

import (
	"context"
	"io"
	"net"
	"sync"
	"time"
)

// Dialer returns a DialContext for an http.Transport, whose connections send a
// large body in a few writes. On its own net/http makes a system call for each
// 32 KiB, and a new buffer for each request.
func Dialer(timeout time.Duration) func(ctx context.Context, network, addr string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: timeout}
	return func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := dialer.DialContext(ctx, network, addr)
		if err != nil {
			return nil, err
		}
		return bulkConn{conn}, nil
	}
}

type bulkConn struct{ net.Conn }

var bulkBuffers = sync.Pool{New: func() any { return new([256 << 10]byte) }}

func (c bulkConn) ReadFrom(r io.Reader) (int64, error) {
	if limited, ok := r.(*io.LimitedReader); ok {
		if h, ok := limited.R.(*held); ok && h.size() <= limited.N {
			return h.WriteTo(c.Conn)
		}
	}
	buffer := bulkBuffers.Get().(*[256 << 10]byte)
	defer bulkBuffers.Put(buffer)
	n, err := io.CopyBuffer(struct{ io.Writer }{c.Conn}, r, buffer[:])
	used := buffer[:]
	if err == nil {
		used = used[:min(n, int64(len(used)))]
	}
	clear(used) // it may have held a prompt
	return n, err
}
