package anonymous

import (
	"context"
	"crypto/sha256"
	"net/http"
	"strconv"
	"time"

	"tunic/core/base/fault"
	"tunic/core/oblivious/pass"
)

// knownCard returns the card if it has been fetched before, and else nil.
func (c *Client) knownCard() *pass.Card {
	if c.card.Load() == nil {
		c.card.CompareAndSwap(nil, c.config.Wallet.Card())
	}
	return c.card.Load()
}

// fetchCard asks the relay for its card, and refuses any but the user's.
func (c *Client) fetchCard(ctx context.Context, way *circuit) ([]byte, error) {
	encoded, header, err := way.call(ctx, pass.CardPath, http.Header{}, nil, pass.CardType)
	if err != nil {
		if f := fault.From(err, fault.Relay); f.Status == http.StatusNotFound || f.Code == "wrong_certificate" {
			return nil, relayRefusal(CodeCardChanged, "the relay no longer serves your card: %s", f.Message)
		}
		return nil, err
	}
	if sha256.Sum256(encoded) != c.config.Card {
		return nil, relayRefusal(CodeCardChanged,
			"the relay's card is not the one that you joined with, so nothing was sent; join again only with a fingerprint that is posted for everybody")
	}
	if crowd, err := strconv.ParseUint(header.Get(pass.CrowdField), 10, 24); err == nil && int(crowd) != c.Status().Crowd {
		_ = c.config.Wallet.SetCrowd(pass.DayOf(time.Now()), int(crowd)) // it is only for show
		c.refresh()
	}
	return encoded, nil
}

// connect returns a new circuit to the card's URL, on which the card has been compared.
func (c *Client) connect(ctx context.Context) (*circuit, *pass.Card, error) {
	card, err := c.findCard(ctx)
	if err != nil {
		return nil, nil, err
	}
	way, err := newCircuit(c.config.Socks, card.Link())
	if err != nil {
		return nil, nil, err
	}
	if _, err := c.fetchCard(ctx, way); err != nil {
		way.CloseIdleConnections()
		return nil, nil, err
	}
	return way, card, nil
}

// findCard is the one use of the invite's URL, which a relay could have made for
// this tenant alone. It is sent no token and no pass.
func (c *Client) findCard(ctx context.Context) (*pass.Card, error) {
	if card := c.knownCard(); card != nil {
		return card, nil
	}
	way, err := newCircuit(c.config.Socks, c.config.Invite)
	if err != nil {
		return nil, err
	}
	defer way.CloseIdleConnections()
	encoded, err := c.fetchCard(ctx, way)
	if err != nil {
		return nil, err
	}
	card, err := pass.ParseCard(encoded)
	if err != nil {
		return nil, relayRefusal(CodeCardChanged, "%v", err)
	}
	if err := c.config.Wallet.KeepCard(card); err != nil {
		return nil, walletFault(err)
	}
	c.card.Store(card)
	return card, nil
}

// CheckCard fetches and compares the card on a new circuit. It sends no
// credential and spends nothing.
func (c *Client) CheckCard(ctx context.Context) (*pass.Card, error) {
	way, card, err := c.connect(ctx)
	c.noteOutcome(err)
	if err == nil {
		way.CloseIdleConnections()
		if running := c.onChange.Load() != nil; running {
			_ = c.awaitPasses(ctx, 1) // so that Status has those that are arriving
		}
	}
	c.refresh()
	return card, err
}
