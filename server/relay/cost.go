package relay

import "time"

// The relay cannot count tokens, so it estimates them from what it can see.
const (
	bytesPerToken = 4
	// sealedOverhead is about what header and padding add to a short message.
	sealedOverhead = 3 << 10
	// tokensPerSecond is a usual pace for a hosted model.
	tokensPerSecond = 50
)

// messageTokens is the cost of a sealed request or an unstreamed response.
func messageTokens(size int64) int {
	return int(max(size-sealedOverhead, 0) / bytesPerToken)
}

// streamTokens is the cost of a stream so far, by each second begun. Its size
// only caps that, so that heartbeats cost next to nothing.
func streamTokens(size int64, elapsed time.Duration) int {
	return min(int(size/bytesPerToken), tokensPerSecond*(1+int(elapsed/time.Second)))
}
