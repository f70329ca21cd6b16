// Package replay keeps an exit's short-lived keys together with the marks of
// the requests that each has opened. A key and its marks live and die as one,
// so that losing marks never makes a recorded request acceptable again.
package replay

import (
	"context"
	"errors"
	"time"
)

// MaxMarks bounds the marks of one key: about 40 MB in memory, and 1,700
// requests a second over the default period. A full key is retired early.
const MaxMarks = 1 << 20

var (
	// ErrReplayed reports a mark that was claimed before.
	ErrReplayed = errors.New("the request was seen before")
	// ErrRetired reports a key that has expired, filled up or been lost.
	ErrRetired = errors.New("the key is retired")
)

// Key is a key as a Store holds it.
type Key struct {
	Name   string // never used twice
	Sealed []byte // opaque to the Store
	// Left is the time until the Store drops the key. It is the Store's clock
	// that counts, so exits need not agree on the time.
	Left time.Duration
}

// Mark identifies a request.
type Mark = [16]byte

// Store holds at most two keys. A key is current for one period and is kept
// for a second.
type Store interface {
	// Keys returns the keys that are held, newest first.
	Keys(ctx context.Context) ([]Key, error)
	// Add stores a key, unless another is current.
	Add(ctx context.Context, name string, sealed []byte, period time.Duration) error
	// Claim records mark under the named key, atomically. It returns
	// ErrReplayed, ErrRetired or the Store's failure if the request must not run.
	Claim(ctx context.Context, name string, mark Mark) error
}
