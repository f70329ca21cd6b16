package relay

import (
	"net/http"
	"time"

	"tunic/core/oblivious/wire"
)

// The relay cannot count tokens, so it estimates them from what it can see.
const (
	// maxBytesPerToken keeps a large upload from costing nothing, whatever it states.
	maxBytesPerToken = 1 << 10
	// sealedOverhead is about what header and padding add to a short message.
	sealedOverhead = 3 << 10
	// tokensPerSecond is a usual pace for a hosted model.
	tokensPerSecond = 50
)

// messageTokens is the cost of a sealed request or an unstreamed response.
func messageTokens(size int64) int {
	return int(max(size-sealedOverhead, 0) / wire.BytesPerToken)
}

// streamTokens is the cost of a stream so far, by each second begun. Its size
// only caps that, so that heartbeats cost next to nothing.
func streamTokens(size int64, elapsed time.Duration) int {
	return min(int(size/wire.BytesPerToken), tokensPerSecond*(1+int(elapsed/time.Second)))
}

// readTerms returns what the tenant states, if the exit will hold them to it.
// With no terms, a request's size decides its cost.
func (c *call) readTerms() wire.Terms {
	terms := wire.ReadTerms(c.r.Header, wire.StatedField)
	if terms.Tokens == 0 || c.r.ContentLength < 0 {
		return wire.Terms{}
	}
	keys := c.keys.Held()
	if keys == nil {
		keys, _ = c.keys.Get(c.r.Context()) // a failure is reported once the request is in
	}
	if keys == nil || !keys.ChecksTerms {
		return wire.Terms{}
	}
	terms.Tokens = max(terms.Tokens, int(c.r.ContentLength/maxBytesPerToken))
	return terms
}

// settleTerms corrects the accounts by what the exit did with the request.
func (c *call) settleTerms(response http.Header) {
	receipt, checked := wire.ReadReceipt(response)
	if receipt.Kept != c.terms.Keep {
		c.kept.release(c.tenant, c.terms.Keep)
	}
	c.kept.release(c.tenant, receipt.Freed)
	switch bySize := messageTokens(c.r.ContentLength); {
	case receipt.BaseMissing:
		c.ticket.Settle(min(bySize, c.terms.Tokens))
	case !checked && bySize > c.terms.Tokens: // an older instance of the exit got it
		c.ticket.Charge(bySize - c.terms.Tokens)
	}
	c.record.PromptTokens = c.ticket.Spent()
}
