// Package memory keeps a process within its memory. Each request takes a Lease
// on a Budget, and pays for a body before it reads it. When there is no room it
// waits briefly, and is then refused with 503.
package memory

import (
	"math"
	"runtime/debug"
	"sync"
)

// DefaultLimit holds outside a container.
const DefaultLimit = 1 << 30

// Limit is what the process may use: GOMEMLIMIT if that is set, else DefaultLimit.
var Limit = sync.OnceValue(func() int64 {
	if set := debug.SetMemoryLimit(-1); set != math.MaxInt64 {
		return set
	}
	return DefaultLimit
})

// Process is the Budget that all handlers of this process share.
var Process = sync.OnceValue(func() *Budget { return NewBudget(Limit()) })

// LimitHeap has Go collect garbage before the process reaches its Limit. The
// margin is for what Go does not count: the program's own pages, and the
// kernel's buffers.
func LimitHeap() { debug.SetMemoryLimit(Limit() / 100 * 85) }
