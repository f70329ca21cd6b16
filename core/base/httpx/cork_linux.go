package httpx

import (
	"context"
	"net"
	"syscall"
)

type socketKey struct{}

func withCork(ctx context.Context, conn net.Conn) context.Context {
	if tcp, ok := conn.(*net.TCPConn); ok {
		if socket, err := tcp.SyscallConn(); err == nil {
			return context.WithValue(ctx, socketKey{}, socket)
		}
	}
	return ctx
}

// cork has the kernel gather writes to the request's connection until uncork
// is called. It returns nil where that cannot be done.
func cork(ctx context.Context) (uncork func()) {
	socket, ok := ctx.Value(socketKey{}).(syscall.RawConn)
	if !ok {
		return nil
	}
	set := func(on int) {
		_ = socket.Control(func(fd uintptr) { _ = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_CORK, on) })
	}
	set(1)
	return func() { set(0) }
}
