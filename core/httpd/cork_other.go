//go:build !linux

package httpd

import (
	"context"
	"net"
)

func withCork(ctx context.Context, _ net.Conn) context.Context { return ctx }

func cork(context.Context) (uncork func()) { return nil }
