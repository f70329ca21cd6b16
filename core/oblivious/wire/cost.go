package wire

import "time"

// The relay cannot count tokens, so it estimates them from what it can see. A
// sidecar that pays with passes does the same sums.
const (
	// sealedOverhead is about what header and padding add to a short message.
	sealedOverhead = 3 << 10
	// tokensPerSecond is a usual pace for a hosted model.
	tokensPerSecond = 50
)

// MessageTokens is the cost of a sealed request or an unstreamed response.
func MessageTokens(size int64) int {
	return int(max(size-sealedOverhead, 0) / BytesPerToken)
}

// StreamTokens is the cost of a stream so far, by each second begun. Its size
// only caps that, so that heartbeats cost next to nothing.
func StreamTokens(size int64, elapsed time.Duration) int {
	return min(int(size/BytesPerToken), tokensPerSecond*(1+int(elapsed/time.Second)))
}
