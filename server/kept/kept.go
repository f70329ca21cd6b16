// Package kept holds request bodies between the turns of a conversation, for an
// exit to splice. They are encrypted under keys that no server keeps.
package kept

import (
	"context"

	"tunic/core/oblivious/splice"
)

// Store keeps each body until it is taken, or for wire.KeepFor. A relay's bodies
// are apart from every other's.
type Store interface {
	// Put keeps sealed, which then belongs to the Store. The relay's oldest
	// bodies go, to keep it within budget bytes. It reports false if sealed does
	// not fit, or its handle is in use.
	Put(ctx context.Context, relay string, handle splice.Handle, sealed []byte, budget int) (bool, error)
	// Take removes a body and returns it, or nil if there is none.
	Take(ctx context.Context, relay string, handle splice.Handle) ([]byte, error)
}
