package relay

import (
	"net/http"

	"tunic/core/base/fault"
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

// reserveKept takes room for the body, or else forbids the exit to keep it. A
// patch replaces its base, so what is kept grows by no more than is sent.
func (c *call) reserveKept() {
	growth := min(c.terms.Keep, int(c.r.ContentLength))
	if c.terms.Keep > wire.LargeBody && c.kept.reserve(c.tenant, growth) {
		c.reserved = growth
	} else {
		c.terms.Keep = 0
	}
}

// settleFailure counts the body as kept, unless the exit cannot have opened it.
func (c *call) settleFailure(failure *fault.Error) {
	receipt := wire.Receipt{Kept: c.terms.Keep}
	if failure.Code == wire.CodeStaleKey || failure.Code == "unreachable" {
		receipt.Kept = 0
	}
	c.kept.settle(c.tenant, c.reserved, receipt)
}

// settleTerms corrects the accounts by what the exit did with the request.
func (c *call) settleTerms(response http.Header) {
	receipt, checked := wire.ReadReceipt(response)
	c.kept.settle(c.tenant, c.reserved, receipt)
	switch bySize := wire.MessageTokens(c.r.ContentLength); {
	case receipt.BaseMissing:
		c.ticket.Settle(min(bySize, c.terms.Tokens))
	case !checked && bySize > c.terms.Tokens: // an older instance of the exit got it
		c.ticket.Charge(bySize - c.terms.Tokens)
	}
	c.record.PromptTokens = c.ticket.Spent()
}
