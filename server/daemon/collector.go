package daemon

import (
	"os"
	"runtime/debug"
	runtimemetrics "runtime/metrics"
	"time"
)

const (
	// headroom is the garbage allowed between collections while requests come.
	// With Go's default, a server's small heap is collected every few requests.
	headroom = 32 << 20
	// leastHeap is the heap at which Go collects at a percentage of 100.
	leastHeap = 4 << 20
	// quietFor is how long after the last request memory goes back to the system.
	quietFor  = 3 * time.Second
	paceEvery = 250 * time.Millisecond
)

// PaceCollector gives a busy server room for garbage, and takes it back from an
// idle one. It changes the whole process, unless GOGC is set, and never returns.
func (d *Daemon) PaceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	samples := []runtimemetrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	var served int64
	var lastBusy time.Time
	percent := 100
	for range time.Tick(paceEvery) {
		if now := d.served.Load(); now != served || d.running.Load() > 0 {
			served, lastBusy = now, time.Now()
			runtimemetrics.Read(samples)
			held := max(samples[0].Value.Uint64()+samples[1].Value.Uint64(), leastHeap)
			// In steps, because each change stops the world.
			if want := max(int(headroom/held), 1) * 100; want != percent {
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
