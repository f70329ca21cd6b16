package anonymous

import (
	"context"
	"errors"
	"time"

	"tunic/core/base/fault"
	"tunic/core/oblivious/pass"
	"tunic/desktop/wallet"
)

const (
	// New passes rest, so that their first use does not follow their drawing.
	leastRest, mostRest = time.Hour, 6 * time.Hour
	// A draw that failed or was missed is put off, so that it does not mark the
	// moment at which somebody starts work.
	leastDelay, mostDelay = 10 * time.Minute, time.Hour
	lookEvery             = time.Minute
	missedAfter           = 3 * lookEvery
	// A sidecar with no passes for today has no conversation to give away, and
	// tries again sooner.
	firstRetry, lastRetry = 2 * time.Second, 10 * time.Minute
)

// drawOnTimer goes by the clock alone: no request and no low balance brings a draw about.
func (c *Client) drawOnTimer(ctx context.Context) {
	c.config.Wallet.RemoveAbandoned()
	_ = c.config.Wallet.SetInvite(c.config.Invite.Token) // a draw reports a wallet that fails
	for backoff := firstRetry; ; {
		wait, err := c.drawIfDue(ctx)
		switch {
		case ctx.Err() != nil:
			return
		case errors.Is(err, wallet.ErrBusy):
			wait = firstRetry
		case err != nil:
			failure := fault.From(err, fault.Relay)
			c.drawErr.Store(failure)
			if wait = firstRetry; failure.Code != CodeNoProxy { // of which the relay sees nothing
				wait, backoff = between(backoff, 2*backoff), min(2*backoff, lastRetry)
			}
		}
		if c.refresh(); !pause(ctx, wait) {
			return
		}
	}
}

func (c *Client) drawIfDue(ctx context.Context) (wait time.Duration, err error) {
	w := c.config.Wallet
	unlock, err := w.LockDrawing()
	if errors.Is(err, wallet.ErrBusy) {
		return 0, err
	} else if err != nil {
		return 0, walletFault(err)
	}
	defer unlock()
	contents, err := w.Contents()
	if err != nil {
		return 0, walletFault(err)
	}
	now := wallClock()
	begun, late := hasBegun(contents, pass.DayOf(now)), now.Sub(contents.NextDraw)
	if begun && late < 0 && late > -48*time.Hour { // further off, the clock has been set back
		if -late > mostDelay { // so the last draw succeeded, perhaps in another sidecar
			c.drawErr.Store(nil)
		}
		return min(-late, lookEvery), nil
	}
	if err := w.SetNextDraw(now.Add(between(leastDelay, mostDelay))); err != nil {
		return 0, walletFault(err)
	}
	if begun && late.Abs() > missedAfter {
		return lookEvery, nil
	}
	if err := c.Draw(ctx); err != nil {
		return 0, err
	}
	if err := w.SetNextDraw((pass.DayOf(now) + 1).Start().Add(between(0, 24*time.Hour))); err != nil {
		return 0, walletFault(err)
	}
	return lookEvery, nil
}

// hasBegun reports whether the relay has answered a draw for the day.
func hasBegun(contents wallet.Contents, day pass.Day) bool {
	d := contents.Find(day)
	return d.Drawn || len(d.Batches) > 0
}

// Draw takes the whole allowance for today and the days ahead, on a circuit of
// its own. Outside tests and benchmarks it is for Run to call.
func (c *Client) Draw(ctx context.Context) error {
	way, card, err := c.connect(ctx)
	if err != nil {
		return err
	}
	defer way.CloseIdleConnections()
	c.drawErr.Store(nil)
	today, rest := pass.DayOf(time.Now()), between(leastRest, mostRest)
	if today > card.LastDay() || today < card.FirstDay-1 {
		return relayRefusal(CodeCardEnded, "the relay's card is for %s to %s, and by this computer's clock today is %s", card.FirstDay, card.LastDay(), today)
	}
	for day := max(today, card.FirstDay); day <= min(today+pass.DaysAhead, card.LastDay()); day++ {
		if err := c.drawDay(ctx, way, card, day, rest); err != nil {
			return err
		}
	}
	_, err = c.fetchCard(ctx, way) // for the crowd, which now has this tenant in it
	return err
}

func (c *Client) drawDay(ctx context.Context, way *circuit, card *pass.Card, day pass.Day, rest time.Duration) error {
	w := c.config.Wallet
	contents, err := w.Contents()
	if err != nil {
		return walletFault(err)
	}
	if contents.Find(day).Drawn {
		return nil
	}
	defer c.refresh()
	for range pass.MaxAllowance/pass.BatchSize - len(contents.Find(day).Batches) {
		seed, err := w.BeginBatch(day)
		if err != nil {
			return walletFault(err)
		}
		passes, err := c.drawBatch(ctx, way, card, day, seed)
		if f, ok := errors.AsType[*fault.Error](err); ok && f.Code == pass.CodeAllowanceDrawn {
			break
		} else if err != nil {
			return err
		}
		if err := w.AddBatch(day, seed, passes, wallClock().Add(rest)); err != nil {
			return walletFault(err)
		}
	}
	if err := w.EndDay(day); err != nil {
		return walletFault(err)
	}
	return nil
}

func (c *Client) drawBatch(ctx context.Context, way *circuit, card *pass.Card, day pass.Day, seed pass.BatchSeed) ([]pass.Pass, error) {
	batch, err := card.NewBatch(day, seed)
	if err != nil {
		return nil, relayRefusal(CodeBadProof, "%v", err)
	}
	header := post(c.config.Invite.Token, pass.RequestType)
	header.Set(pass.DayField, day.String())
	response, _, err := way.call(ctx, pass.DrawPath, header, batch.Request, pass.ResponseType)
	if err != nil {
		return nil, err
	}
	passes, err := batch.Finish(response)
	if err != nil {
		return nil, relayRefusal(CodeBadProof, "%v, so it could recognise them; they were thrown away", err)
	}
	return passes, nil
}
