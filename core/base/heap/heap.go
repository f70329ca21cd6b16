// Package heap paces the garbage collector of a process that serves requests.
package heap

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// headroom is the garbage allowed between collections while requests come.
	// With Go's default, a server's small heap is collected every few requests.
	headroom = 32 << 20
	// mostHeadroom bounds it under load, when it is half a second's worth.
	mostHeadroom = 160 << 20
	// leastHeap is the heap at which Go collects at a percentage of 100.
	leastHeap = 4 << 20
	// largeHeap is one that must not double before it is collected.
	largeHeap = 96 << 20
	// quietFor is how long after the last request memory goes back to the system.
	quietFor  = 3 * time.Second
	paceEvery = 250 * time.Millisecond
	// idleGarbage is more than timers and pings allocate between two looks.
	idleGarbage = 64 << 10
)

// Pace gives a busy server room for garbage, and takes it back from an
// idle one. It changes the whole process, unless GOGC is set, and never returns.
func Pace() {
	if os.Getenv("GOGC") != "" {
		return
	}
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	var allocated, usual uint64
	var lastBusy time.Time
	percent := 100
	for range time.Tick(paceEvery) {
		metrics.Read(samples)
		before := allocated
		allocated = samples[2].Value.Uint64()
		// An average, so that one large request does not count as load.
		usual = (3*usual + allocated - before) / 4
		if allocated-before > idleGarbage {
			lastBusy = time.Now()
			held := max(samples[0].Value.Uint64()+samples[1].Value.Uint64(), leastHeap)
			room := min(max(2*usual, headroom), mostHeadroom)
			// In steps, because each change stops the world.
			want := max(int(room/held), 1) * 100
			if held > max(largeHeap, room) {
				want = 50
			}
			if want != percent {
				percent = want
				debug.SetGCPercent(percent)
			}
		} else if !lastBusy.IsZero() && time.Since(lastBusy) > quietFor {
			lastBusy, percent = time.Time{}, 100
			debug.SetGCPercent(percent)
			debug.FreeOSMemory()
			debug.FreeOSMemory() // a sync.Pool lets go at the second collection
		}
	}
}
