package relay

import (
	"net/http"

	"tunic/core/oblivious/wire"
)

// maxBytesPerToken keeps a large upload from costing nothing, whatever it states.
const maxBytesPerToken = 1 << 10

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
	switch bySize := wire.MessageTokens(c.r.ContentLength); {
	case receipt.BaseMissing:
		c.ticket.Settle(min(bySize, c.terms.Tokens))
	case !checked && bySize > c.terms.Tokens: // an older instance of the exit got it
		c.ticket.Charge(bySize - c.terms.Tokens)
	}
	c.record.PromptTokens = c.ticket.Spent()
}
