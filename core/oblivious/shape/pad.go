// Package shape hides from the relay what sizes and timing would give away. It
// pads whole messages, and turns an event stream into cells at a fixed rate.
package shape

import "math/bits"

// minStep is the smallest padded size, and the finest step between sizes.
const minStep = 4 << 10

// Padded returns the size to which a message of size bytes is padded: the next
// multiple of 4 KiB or of a quarter of the power of two below it, whichever is
// larger. Past 16 KiB that costs at most a quarter.
func Padded(size int) int {
	return roundUp(max(size, 1), max(minStep, 1<<bits.Len(uint(size))/8))
}

func roundUp(size, step int) int { return (size + step - 1) / step * step }
