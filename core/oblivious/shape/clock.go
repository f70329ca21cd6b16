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

// wind sets the clock to go off some ticks after it last did. Missed ticks are dropped.
func (c *clock) wind(ticks int) {
	now, period := time.Now(), time.Duration(ticks)*c.interval
	c.due = c.due.Add((now.Sub(c.due)/period + 1) * period)
	c.Reset(c.due.Sub(now))
}
