//go:build !linux && !darwin

package httpx

import (
	"context"
	"net"
)

func limitUnsent(ctx context.Context, _ net.Conn) context.Context { return ctx }
