// Package admit knows who may call a server, by the hashes of their tokens, and
// how much. Each tenant has a bucket of requests and one of tokens, which hold a
// minute's allowance and fill steadily, a cap on requests at once, and perhaps a
// budget of tokens for each day and month. A refusal takes nothing from any.
package admit

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"tunic/core/base/fault"
)

const (
	// MaxRequestID bounds a request id.
	MaxRequestID = 128
	// costlyToRead is the tokens from which a request that is refused after it
	// was read still counts as a request, so that it is not free to repeat.
	costlyToRead = 16 << 10
)

// Store keeps the buckets, slots and request ids: a Memory or a Redis.
type Store interface {
	// take checks every part of the claim, and takes all of them or none.
	take(ctx context.Context, c claim) (verdict, error)
	// charge takes tokens for a running request, into debt if need be.
	charge(t *Ticket, tokens int)
	// release frees the slot and takes requests and tokens, which may be negative.
	release(t *Ticket, requests, tokens int)
	// ledger is where the budgets outlive a restart.
	ledger() *Ledger
}

type claim struct {
	ticket *Ticket
	enter  bool // wants a slot and one request
	id     string
	tokens int
}

type reason int

// In the order that redis.lua numbers them.
const (
	granted reason = iota
	repeatedID
	tooManyAtOnce
	outOfRequests
	outOfTokens
	dayIsSpent
	monthIsSpent
	recovering // Redis has lost the slots; ask again after the wait
)

type verdict struct {
	reason reason
	wait   time.Duration // until every bucket has enough
}

// Gate is the admission of one server. It is safe for concurrent use.
type Gate struct {
	Hop     fault.Hop
	Tenants *Tenants
	Store   Store
	// UnknownToken, if set, is what a caller with a wrong token is told.
	UnknownToken string
	// Audited, if set, reports why requests cannot be recorded just now. None
	// is admitted meanwhile.
	Audited func() error
}

// NewGate returns a gate that needs no other service.
func NewGate(hop fault.Hop, tenants *Tenants) *Gate {
	return &Gate{Hop: hop, Tenants: tenants, Store: NewMemory(new(Ledger))}
}

// Authenticate returns the owner of token, or a 401. Call it before reading a body.
func (g *Gate) Authenticate(token string) (*Tenant, *fault.Error) {
	if who, ok := g.Tenants.Lookup(token); ok {
		return who, nil
	}
	if who := g.Tenants.find(token); who != nil {
		return nil, fault.New(g.Hop, http.StatusUnauthorized, "key_expired",
			"this key expired at "+who.Expires.UTC().Format(time.RFC3339)+"; ask the operator for a new one")
	}
	message := cmp.Or(g.UnknownToken, "this key is unknown or has been revoked; ask the operator for a new one")
	if token == "" {
		message = "the request has no key; send it as `Authorization: Bearer KEY`"
	}
	return nil, fault.New(g.Hop, http.StatusUnauthorized, "invalid_api_key", message)
}

// Admit takes a slot, one request and tokens for who. If the size is not known
// yet, pass no tokens and call Take later. A requestID that who has used lately
// is a 409; "" is not checked. The caller must call Done on the ticket.
func (g *Gate) Admit(ctx context.Context, who *Tenant, requestID string, tokens int) (*Ticket, *fault.Error) {
	if len(requestID) > MaxRequestID {
		return nil, fault.New(g.Hop, http.StatusBadRequest, "bad_request_id", fmt.Sprintf("a request id has at most %d bytes", MaxRequestID))
	}
	return g.admit(ctx, &Ticket{gate: g, who: who}, requestID, tokens, time.Now())
}

func (g *Gate) admit(ctx context.Context, ticket *Ticket, requestID string, tokens int, at time.Time) (*Ticket, *fault.Error) {
	if g.Audited != nil && g.Audited() != nil {
		return nil, g.unavailable("audit_unavailable", "the audit log cannot be written, perhaps because the disk is full")
	}
	if ticket.who.Limits.hasBudget() {
		if g.Store.ledger().Err() != nil {
			return nil, g.unavailable("store_unavailable", "the budgets cannot be saved, perhaps because the disk is full")
		}
		ticket.day, ticket.month = periodsAt(at)
	}
	if refusal := g.take(ctx, claim{ticket: ticket, enter: true, id: requestID, tokens: tokens}); refusal != nil {
		return nil, refusal
	}
	return ticket, nil
}

// Reserve takes tokens from who's budgets for the day and month of a time, and from
// no other limit. The caller must call Done on the ticket, or Cancel.
func (g *Gate) Reserve(ctx context.Context, who *Tenant, at time.Time, tokens int) (*Ticket, *fault.Error) {
	budgets := Limits{TokensPerDay: who.Limits.TokensPerDay, TokensPerMonth: who.Limits.TokensPerMonth}
	return g.admit(ctx, &Ticket{gate: g, who: &Tenant{Name: who.Name, Limits: budgets}, apart: "\treserved:"}, "", tokens, at)
}

func (g *Gate) take(ctx context.Context, c claim) *fault.Error {
	limits := c.ticket.who.Limits
	for _, limit := range [...]struct {
		tokens int
		per    string
	}{{limits.TPM, "minute"}, {limits.TokensPerDay, "day"}, {limits.TokensPerMonth, "month"}} {
		if limit.tokens > 0 && c.tokens > limit.tokens {
			return fault.New(g.Hop, http.StatusRequestEntityTooLarge, "never_fits", fmt.Sprintf(
				"this request of about %d tokens can never fit the limit of %d tokens a %s; shorten it or ask the operator for more",
				c.tokens, limit.tokens, limit.per))
		}
	}
	v, err := g.Store.take(ctx, c)
	switch year, month, day := time.Now().UTC().Date(); {
	case err != nil && ctx.Err() != nil:
		return fault.From(context.Cause(ctx), g.Hop)
	case err != nil:
		return g.unavailable("store_unavailable", "the store that holds the limits (Redis) does not answer")
	case v.reason == repeatedID:
		return fault.New(g.Hop, http.StatusConflict, "duplicate_request", "this request id has been used before")
	case v.reason == tooManyAtOnce:
		return g.tooMany(v, "concurrency_limit", limits.Concurrency, "requests at once")
	case v.reason == outOfRequests:
		return g.tooMany(v, "request_limit", limits.RPM, "requests a minute")
	case v.reason == outOfTokens:
		return g.tooMany(v, "token_limit", limits.TPM, "tokens a minute")
	case v.reason == dayIsSpent:
		return g.overBudget("daily_budget", limits.TokensPerDay, "day", time.Date(year, month, day+1, 0, 0, 0, 0, time.UTC))
	case v.reason == monthIsSpent:
		return g.overBudget("monthly_budget", limits.TokensPerMonth, "month", time.Date(year, month+1, 1, 0, 0, 0, 0, time.UTC))
	}
	c.ticket.spent += c.tokens
	return nil
}

func (g *Gate) tooMany(v verdict, code string, limit int, unit string) *fault.Error {
	refusal := fault.New(g.Hop, http.StatusTooManyRequests, code, fmt.Sprintf("the limit of %d %s is reached", limit, unit))
	refusal.RetryAfter = v.wait
	return refusal
}

func (g *Gate) overBudget(code string, budget int, period string, renewed time.Time) *fault.Error {
	refusal := fault.New(g.Hop, http.StatusTooManyRequests, code, fmt.Sprintf(
		"the budget of %d tokens a %s has no room for this request; it is renewed at %s", budget, period, renewed.Format(time.RFC3339)))
	refusal.RetryAfter = time.Until(renewed)
	return refusal
}

func (g *Gate) unavailable(code, message string) *fault.Error {
	refusal := fault.New(g.Hop, http.StatusServiceUnavailable, code, message)
	refusal.RetryAfter = time.Second
	return refusal
}

// Ticket is one admitted request. It is for one goroutine at a time.
type Ticket struct {
	gate       *Gate
	who        *Tenant
	apart      string // if set, it has buckets and slots of its own, and shares only who's budgets
	spent      int
	ended      bool
	day, month period // the budgets that it counts in, if who has any
}

// Take takes tokens once the request's size is known. A refusal ends the ticket.
func (t *Ticket) Take(ctx context.Context, tokens int) *fault.Error {
	refusal := t.gate.take(ctx, claim{ticket: t, tokens: tokens})
	switch {
	case refusal == nil:
	case tokens >= costlyToRead:
		t.Settle(0)
	default:
		t.Cancel()
	}
	return refusal
}

// Charge takes more tokens as an answer runs. It never refuses or waits: a debt
// delays the tenant's next request.
func (t *Ticket) Charge(tokens int) {
	if !t.ended {
		t.spent += tokens
		t.gate.Store.charge(t, tokens)
	}
}

// Spent is the tokens taken so far.
func (t *Ticket) Spent() int { return t.spent }

// Done frees the slot. Once a ticket has ended, further calls do nothing.
func (t *Ticket) Done() { t.end(0, t.spent) }

// Settle is Done for a request that turned out to cost total tokens.
func (t *Ticket) Settle(total int) { t.end(0, max(total, 0)) }

// Cancel is Done for a request that was refused after all: it gives all back.
func (t *Ticket) Cancel() { t.end(-1, 0) }

func (t *Ticket) end(requests, total int) {
	if !t.ended {
		t.gate.Store.release(t, requests, total-t.spent)
		t.ended, t.spent = true, total
	}
}
