package shape

import (
	"cmp"
	"fmt"
	"time"
)

const (
	// DefaultSize and DefaultInterval carry about 150 chat events a second.
	DefaultSize     = 2 << 10
	DefaultInterval = 50 * time.Millisecond

	minSize, maxSize         = 256, 16 << 10
	minInterval, maxInterval = time.Millisecond, 5 * time.Second

	// maxBurst bounds the bytes of one tick, and so the filler after a burst.
	maxBurst = 256 << 10
	// calmTicks is how long a lower rate must have been enough before it is used.
	calmTicks = 20
)

// Cells is the cadence of a stream. Zero fields take the defaults.
type Cells struct {
	Size     int // bytes of plaintext in each
	Interval time.Duration
	// Off sends events as they come, which shows the relay each token's size and time.
	Off bool
}

// Check returns c with its defaults, or says what is out of range.
func (c Cells) Check() (Cells, error) {
	c.Size, c.Interval = cmp.Or(c.Size, DefaultSize), cmp.Or(c.Interval, DefaultInterval)
	if c.Size < minSize || c.Size > maxSize {
		return c, fmt.Errorf("the cell size must be from %d to %d bytes", minSize, maxSize)
	}
	if c.Interval < minInterval || c.Interval > maxInterval {
		return c, fmt.Errorf("the cell interval must be from %v to %v", minInterval, maxInterval)
	}
	if c.Off {
		c.Size = maxSize
	}
	return c, nil
}

// tail returns the size to which the end of a stream is padded. Past one cell
// it is as coarse as an unstreamed answer.
func (c Cells) tail(size int) int {
	if size > c.Size {
		size = Padded(size)
	}
	return roundUp(size, c.Size)
}

// rate is the bytes to send in each tick: a cell times a power of two.
type rate struct {
	cell, burst, calm int
}

// next returns the bytes for this tick. A backlog that the next tick would
// clear changes nothing, so that a short burst of tokens does not show.
func (r *rate) next(backlog int) int {
	for backlog > 2*r.burst && 2*r.burst <= maxBurst {
		r.burst *= 2
	}
	if r.calm++; backlog > r.burst/2 {
		r.calm = 0
	}
	if r.calm >= calmTicks && r.burst > r.cell {
		r.burst, r.calm = r.burst/2, 0
	}
	return r.burst
}
