// Package memory keeps a process within its memory. Each request takes a Lease
// on a Budget, and pays for a body before it reads it. When there is no room it
// waits briefly, and is then refused with 503.
package memory

import (
	"math"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// DefaultLimit holds outside a container.
const DefaultLimit = 1 << 30

// Limit is what the process may use: GOMEMLIMIT if that is set, else the limit
// of its container or systemd unit, else DefaultLimit.
var Limit = sync.OnceValue(func() int64 {
	if set := debug.SetMemoryLimit(-1); set != math.MaxInt64 {
		return set
	}
	if limit, err := memlimit.FromCgroup(); err == nil && limit < math.MaxInt64 {
		return int64(limit)
	}
	return DefaultLimit
})

// Process is the Budget that all handlers of this process share.
var Process = sync.OnceValue(func() *Budget { return NewBudget(Limit()) })

// LimitHeap has Go collect garbage before the process reaches its Limit. The
// margin is for what Go does not count: the program's own pages, and the
// kernel's buffers.
func LimitHeap() { debug.SetMemoryLimit(Limit() / 100 * 85) }
