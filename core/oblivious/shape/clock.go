package shape

import "time"

// clock ticks at the multiples of an interval. All streams then tick together,
// so that a connection that carries many of them writes once for all.
type clock struct {
	*time.Timer
	interval time.Duration
	due      time.Time
}

func newClock(interval time.Duration) *clock {
	now := time.Now()
	wait := interval - time.Duration(now.UnixNano())%interval
	return &clock{time.NewTimer(wait), interval, now.Add(wait)}
}

// wind sets the next tick, after one has been received. Missed ticks are dropped.
func (c *clock) wind() {
	now := time.Now()
	c.due = c.due.Add((now.Sub(c.due)/c.interval + 1) * c.interval)
	c.Reset(c.due.Sub(now))
}
