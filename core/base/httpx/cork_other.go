//go:build !linux

package httpx

import (
	"context"
	"net"
)

func withCork(ctx context.Context, _ net.Conn) context.Context { return ctx }

func cork(context.Context) (uncork func()) { return nil }
