package relay

import (
	"context"
	"net/http"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/server/admit"
)

// Anonymous stands for every tab in audit lines and metrics.
const Anonymous = "(anonymous)"

// Ticket is one admitted request, with the methods of an admit.Ticket.
type Ticket interface {
	Take(ctx context.Context, tokens int) *fault.Error
	Charge(tokens int)
	Spent() int
	Done()
	Settle(total int)
	Cancel()
}

// Payer is a tenant or a tab, which requests are charged to.
type Payer interface {
	// Admit is admit.Gate.Admit. header is that of the response.
	Admit(ctx context.Context, header http.Header, requestID string, tokens int) (Ticket, *fault.Error)
}

// Tabs finds the nameless payers of anonymous mode. It is an interface so that
// the relay links none of their cryptography.
type Tabs interface {
	// Find returns nil and no refusal for a token that is not a tab's.
	Find(ctx context.Context, token string) (Payer, *fault.Error)
}

type tenant struct {
	gate *admit.Gate
	who  *admit.Tenant
}

func (t tenant) Admit(ctx context.Context, _ http.Header, requestID string, tokens int) (Ticket, *fault.Error) {
	return t.gate.Admit(ctx, t.who, requestID, tokens)
}

func (c *call) authenticate() (Payer, *fault.Error) {
	token := httpx.Bearer(c.r)
	if c.config.Tabs != nil {
		if tab, refusal := c.config.Tabs.Find(c.r.Context(), token); tab != nil || refusal != nil {
			c.record.Key, c.tenant = Anonymous, admit.HashOf(token)
			return tab, refusal
		}
	}
	who, refusal := c.config.Gate.Authenticate(token)
	if refusal != nil {
		return nil, refusal
	}
	c.record.Key, c.tenant = who.Name, who.Hash
	return tenant{c.config.Gate, who}, nil
}
