package passes

import (
	"context"
	"crypto/sha256"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"tunic/core/base/fault"
	"tunic/core/oblivious/pass"
	"tunic/server/admit"
	"tunic/server/relay"
)

// accountPrefix starts a tab's name at the gate.
const accountPrefix = " tab "

// IsTab reports whether a bearer token has the form of a tab's secret.
func IsTab(token string) bool { return strings.HasPrefix(token, pass.TabPrefix) }

// tabID depends on the card, so that a new card closes every tab.
func (e *edition) tabID(secret string) ID { return sha256.Sum256(append(e.fingerprint[:], secret...)) }

// Find implements relay.Tabs.
func (s *Service) Find(ctx context.Context, token string) (relay.Payer, *fault.Error) {
	if !IsTab(token) {
		return nil, nil
	}
	e := s.current.Load()
	if e == nil {
		return nil, errOff
	}
	if hour := time.Now().Unix() / 3600; s.swept.Swap(hour) != hour {
		s.Gate.DropIdle(accountPrefix, 2*pass.TabIdle)
	}
	t := tab{e, e.tabID(token)}
	if err := e.store.Hold(ctx, t.id, 0); err != nil && !errors.Is(err, ErrShort) {
		return nil, storeRefusal(err)
	}
	return t, nil
}

type tab struct {
	*edition
	id ID
}

// Admit holds the request's cost and a reserve, and then applies the limits of
// this tab and of all tabs together.
func (t tab) Admit(ctx context.Context, header http.Header, requestID string, tokens int) (relay.Ticket, *fault.Error) {
	k := &ticket{tab: t, header: header}
	if refusal := k.hold(ctx, tokens, pass.Reserve); refusal != nil {
		return nil, refusal
	}
	for _, who := range []*admit.Tenant{{Name: accountPrefix + t.id.String(), Limits: t.PerTab}, t.allTabs} {
		limit, refusal := t.gate.Admit(ctx, who, requestID, tokens)
		if refusal != nil {
			k.Cancel()
			return nil, refusal
		}
		k.limits, requestID = append(k.limits, limit), "" // ids are the tab's own
	}
	return k, nil
}

// ticket is one request on a tab. It is for one goroutine at a time.
type ticket struct {
	tab
	header         http.Header
	limits         []*admit.Ticket
	prompt, answer int // what it has cost
	held           int // what the store has taken for it
	ended          bool
}

func (k *ticket) hold(ctx context.Context, tokens, reserve int) *fault.Error {
	if err := k.store.Hold(ctx, k.id, tokens+reserve); err != nil {
		return storeRefusal(err)
	}
	k.prompt, k.held = k.prompt+tokens, k.held+tokens+reserve
	k.header.Set(pass.CostField, strconv.Itoa(k.prompt))
	return nil
}

func (k *ticket) Take(ctx context.Context, tokens int) *fault.Error {
	refusal := k.hold(ctx, tokens, 0)
	for _, limit := range k.limits {
		if refusal == nil {
			refusal = limit.Take(ctx, tokens)
		}
	}
	if refusal != nil {
		k.Settle(0)
	}
	return refusal
}

// Charge goes to the store only each time that the answer outgrows its reserve.
func (k *ticket) Charge(tokens int) {
	if k.ended {
		return
	}
	for _, limit := range k.limits {
		limit.Charge(tokens)
	}
	k.answer += tokens
	k.holdExactly(k.prompt + pass.Reserved(k.answer))
}

func (k *ticket) holdExactly(tokens int) {
	if tokens != k.held {
		// An answer is never cut, so a store that is away loses this change.
		_ = k.store.Charge(context.Background(), k.id, tokens-k.held)
		k.held = tokens
	}
}

func (k *ticket) Spent() int { return k.prompt + k.answer }

func (k *ticket) Done() { k.Settle(k.Spent()) }

func (k *ticket) Settle(total int) {
	k.end(total, func(limit *admit.Ticket) { limit.Settle(total) })
}

func (k *ticket) Cancel() { k.end(0, (*admit.Ticket).Cancel) }

func (k *ticket) end(total int, release func(*admit.Ticket)) {
	if k.ended {
		return
	}
	k.ended, k.prompt, k.answer = true, total, 0
	k.header.Set(pass.CostField, strconv.Itoa(total)) // of no effect once the answer has begun
	k.holdExactly(total)
	for _, limit := range k.limits {
		release(limit)
	}
}
