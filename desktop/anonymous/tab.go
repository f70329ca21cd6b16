package anonymous

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"tunic/core/base/fault"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/pass"
	"tunic/core/oblivious/wire"
	"tunic/desktop/tunnel"
)

// turnsAhead is how many more turns a top-up pays for, since each costs a round trip.
const turnsAhead = 2

// tab is one conversation's account at the relay. It shares no secret, circuit,
// connection, key set or spliced body with another.
type tab struct {
	client *Client
	card   *pass.Card
	secret invite.Token
	way    *circuit
	tunnel *tunnel.Tunnel
	// lag is how long after midnight it goes on spending yesterday's passes. It is
	// random, or the moment of switching would show this computer's clock.
	lag     time.Duration
	account account
	opened  atomic.Bool
	closed  atomic.Bool

	begun, wanted time.Time // under the Client's mu

	paying  chan struct{} // held while the rest is used
	offered []pass.Pass   // to the relay, with no answer yet
}

func (c *Client) newTab() (*tab, error) {
	card := c.knownCard()
	if card == nil {
		return nil, refusal(CodeWallet, "the wallet has lost the relay's card; `tunic doctor` fetches it again")
	}
	way, err := newCircuit(c.config.Socks, card.Link())
	if err != nil {
		return nil, err
	}
	t := &tab{
		client: c, card: card, secret: invite.TokenFrom(pass.TabPrefix + rand.Text()), way: way,
		lag: between(pass.Skew, pass.Grace-pass.Skew), paying: make(chan struct{}, 1),
	}
	t.account.used = wallClock()
	t.tunnel, err = tunnel.New(tunnel.Config{
		RelayURL: card.URL, Token: t.secret.Reveal(), ExitKey: c.config.ExitKey, Transport: t, Timeouts: wire.Timeouts{FirstByte: callTimeout},
	})
	return t, err
}

func (t *tab) ended() bool { return t.closed.Load() || t.account.idleFor() > tabIdle }

// lock waits for the tab's turn to pay.
func (t *tab) lock(ctx context.Context) (unlock func(), err error) {
	select {
	case t.paying <- struct{}{}:
		return func() { <-t.paying }, nil
	case <-ctx.Done():
		return nil, fault.From(ctx.Err(), fault.Relay)
	}
}

// open compares the card on the tab's own circuit, and only then shows a pass.
func (t *tab) open(ctx context.Context, tokens int) error {
	if t.opened.Load() {
		return nil
	}
	unlock, err := t.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if t.opened.Load() {
		return nil
	}
	if err := t.client.awaitPasses(ctx, t.passesFor(tokens+pass.Reserve)-len(t.offered)); err != nil {
		return err
	}
	if _, err := t.client.fetchCard(ctx, t.way); err != nil {
		return err
	}
	err = t.pay(ctx, tokens+pass.Reserve, 0)
	t.opened.Store(err == nil)
	return err
}

func (t *tab) passesFor(tokens int) int { return (tokens + t.card.Value - 1) / t.card.Value }

// pay deposits until the tab holds needed, and with that up to extra more.
func (t *tab) pay(ctx context.Context, needed, extra int) error {
	for short := needed - t.account.balance(); short > 0; short = needed - t.account.balance() {
		if len(t.offered) == 0 {
			err := t.client.awaitPasses(ctx, t.passesFor(short))
			if err == nil {
				t.offered, err = t.client.take(t.lag, t.passesFor(short+extra))
			}
			if err != nil {
				return err
			}
		}
		_, _, err := t.way.call(ctx, pass.TabPath, post(t.secret, pass.DepositType), pass.Join(t.offered), pass.BalanceType)
		if err != nil {
			return t.depositFailed(fault.From(err, fault.Relay))
		}
		t.account.credit(len(t.offered) * t.card.Value)
		t.offered = nil
	}
	return nil
}

// depositFailed keeps passes that may not have arrived, for this tab alone:
// shown on another, they would link the two.
func (t *tab) depositFailed(f *fault.Error) error {
	if f.Hop != fault.Relay || f.Status >= fault.StatusClientGone || f.Status == http.StatusTooManyRequests {
		return f
	}
	t.offered = nil
	t.closed.Store(true)
	if f.Code == pass.CodeSpent {
		// The wallet may have come back from a backup, and its next passes be spent too.
		_, _ = t.client.take(t.lag, pass.BatchSize)
	}
	return relayRefusal(CodeRefused, "the relay refused your passes, so nothing was sent: %s", f.Message)
}

// RoundTrip is the tunnel's transport. It pays before a sealed request leaves.
// A request that the relay calls unpaid is never sent again, since it may have run.
func (t *tab) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method != http.MethodPost {
		return t.way.RoundTrip(r)
	}
	charge, err := t.admit(r)
	if err != nil {
		r.Body.Close()
		return nil, err
	}
	response, err := t.way.RoundTrip(r)
	if err != nil {
		charge.end(false)
		return nil, err
	}
	charge.follow(response)
	return response, nil
}

func (t *tab) admit(r *http.Request) (*charge, error) {
	unlock, err := t.lock(r.Context())
	if err != nil {
		return nil, err
	}
	defer unlock()
	tokens := max(wire.ReadTerms(r.Header, wire.StatedField).Tokens, wire.MessageTokens(r.ContentLength))
	var extra int
	if t.account.requests() > 0 {
		extra = turnsAhead * tokens
	}
	if err := t.pay(r.Context(), tokens+pass.Reserve, extra); err != nil {
		return nil, err
	}
	return t.account.begin(tokens), nil
}

// CloseIdleConnections lets the tunnel drop connections that have slept.
func (t *tab) CloseIdleConnections() { t.way.CloseIdleConnections() }

// explain gives the tab up if the relay no longer honours it.
func (t *tab) explain(err error) error {
	f, ok := errors.AsType[*fault.Error](err)
	if !ok || f.Hop != fault.Relay || f.Code != pass.CodeNoTab && f.Code != pass.CodeTabShort && f.Status != http.StatusNotFound {
		return err
	}
	t.closed.Store(true)
	return relayRefusal(CodeRefused, "the relay does not honour this conversation's passes, and the next request will bring new ones: %s", f.Message)
}
