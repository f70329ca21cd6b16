//go:build linux || darwin

package httpx

import (
	"context"
	"crypto/tls"
	"net"
	"syscall"

	"golang.org/x/sys/unix"
)

// limitUnsent makes a write wait for the reader, and not for the kernel. With its
// usual megabytes of buffer, a write to a slow reader can stand still for
// minutes, and look like one to a reader that has stopped.
func limitUnsent(ctx context.Context, conn net.Conn) context.Context {
	if secured, ok := conn.(*tls.Conn); ok {
		conn = secured.NetConn()
	}
	if tcp, ok := conn.(syscall.Conn); ok {
		if socket, err := tcp.SyscallConn(); err == nil {
			_ = socket.Control(func(fd uintptr) {
				_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, writePiece)
			})
		}
	}
	return ctx
}
