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

	// compactRatio is how much smaller cells are when events are compact.
	compactRatio   = 8
	minCompactSize = 64
)

// Cells is the cadence of a stream. Zero fields take the defaults.
type Cells struct {
	Size     int // bytes of plaintext in each
	Interval time.Duration
	// Off sends events as they come, which shows the relay each token's size and time.
	Off bool

	compact bool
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

// Compact returns the cadence for a client that reads compact events.
func (c Cells) Compact() Cells {
	c.Size, c.compact = max(c.Size/compactRatio, minCompactSize), true
	return c
}
