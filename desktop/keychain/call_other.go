//go:build !linux

package keychain

import (
	"context"
	"errors"

	"github.com/zalando/go-keyring"
)

// ServeChild does nothing here: only on Linux do calls run in a child process.
func ServeChild() {}

func call(ctx context.Context, r request) (reply, error) {
	done := make(chan reply, 1)
	go func() { done <- perform(r) }()
	select {
	case answer := <-done:
		return answer, nil
	case <-ctx.Done():
		return reply{}, ctx.Err()
	}
}

func missing(err error) bool { return errors.Is(err, keyring.ErrUnsupportedPlatform) }
