package wire

import (
	"context"
	"sync"
	"time"
)

// watchdog interrupts a wait that lasts too long. It runs only between arm and
// disarm, so time that a slow reader spends elsewhere is not held against a
// peer, and there is no overall deadline.
type watchdog struct {
	interrupt context.CancelCauseFunc

	mu      sync.Mutex
	timer   *time.Timer
	armed   bool
	expired bool
}

func (d *watchdog) arm(limit time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.armed = true
	if d.timer == nil {
		d.timer = time.AfterFunc(limit, d.fire)
	} else {
		d.timer.Reset(limit)
	}
}

// extend starts the current wait, if there is one, afresh.
func (d *watchdog) extend(limit time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.armed {
		d.timer.Reset(limit)
	}
}

// disarm reports whether any wait was interrupted. After it, interrupt does not run.
func (d *watchdog) disarm() (expired bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.armed = false
	d.timer.Stop()
	return d.expired
}

func (d *watchdog) fire() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.armed {
		d.expired = true
		d.interrupt(context.DeadlineExceeded)
	}
}
