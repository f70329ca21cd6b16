package anonymous

import (
	"context"
	"fmt"
	"time"

	"tunic/core/base/fault"
	"tunic/core/oblivious/pass"
	"tunic/desktop/wallet"
)

// SmallCrowd is the number of tenants under which users are warned.
const SmallCrowd = 20

// Status is the wallet as users see it. It can be compared with ==.
type Status struct {
	Left   int       // passes that can be spent now
	MoreAt time.Time // when more can be; zero while the first are being drawn
	Crowd  int       // the tenants who drew today's passes, by the relay's word; zero if unknown
	// DrawError says why the last draw failed, and DrawCode is its code.
	DrawError, DrawCode string
	// Blocked says that the proxy is missing, or that the card has changed.
	Blocked string
}

// PassWords says how many passes there are, and when more come.
func (s Status) PassWords() string {
	if s.MoreAt.IsZero() && s.Left == 0 {
		return "no passes yet"
	}
	words := fmt.Sprintf("%d passes left", s.Left)
	switch s.Left {
	case 0:
		words = "no passes to spend"
	case 1:
		words = "1 pass left"
	}
	if !s.MoreAt.IsZero() {
		words += ", more on " + s.MoreAt.Local().Format("Mon 2 Jan at 15:04")
	}
	return words
}

// CrowdWords gives the relay's claim as a claim.
func (s Status) CrowdWords() string {
	switch {
	case s.Crowd == 0:
		return "the relay has not yet said how many tenants drew today's passes"
	case s.Crowd == 1:
		return "the relay says 1 tenant drew today's passes, which hides nobody"
	case s.Crowd < SmallCrowd:
		return fmt.Sprintf("the relay says %d tenants drew today's passes, which is few to hide among", s.Crowd)
	}
	return fmt.Sprintf("the relay says %d tenants drew today's passes", s.Crowd)
}

// Status never blocks.
func (c *Client) Status() Status { return *c.status.Load() }

func (c *Client) refresh() {
	c.refreshing.Lock()
	defer c.refreshing.Unlock()
	contents, err := c.config.Wallet.Contents()
	status := c.statusOf(contents)
	if err != nil {
		status.DrawError, status.DrawCode = walletFault(err).Message, CodeWallet
	}
	if old, notify := c.status.Swap(&status), c.onChange.Load(); notify != nil && *old != status {
		(*notify)()
	}
}

// restedBy is the time that passes must have rested by, to be spent now.
func (c *Client) restedBy(now time.Time) time.Time {
	if c.config.NoRest {
		return now.AddDate(1, 0, 0)
	}
	return now
}

// spendable returns the days that a relay takes at now, even with its clock a little ahead.
func spendable(now time.Time) []pass.Day {
	today := pass.DayOf(now)
	if (today - 1).SpendableAt(now.Add(pass.Skew)) {
		return []pass.Day{today, today - 1}
	}
	return []pass.Day{today}
}

func (c *Client) statusOf(contents wallet.Contents) Status {
	now := wallClock()
	today := pass.DayOf(now)
	s := Status{Crowd: contents.Find(today).Crowd}
	for _, day := range spendable(now) {
		s.Left += contents.Find(day).Left(c.restedBy(now))
	}
	if failure := c.drawErr.Load(); failure != nil {
		s.DrawError, s.DrawCode = failure.Message, failure.Code
	}
	if failure := c.blocked.Load(); failure != nil {
		s.Blocked = failure.Message
	}
	if !hasBegun(contents, today) {
		return s
	}
	for day := today; s.MoreAt.IsZero(); day++ {
		d := contents.Find(day)
		for _, batch := range d.Batches {
			if at := c.usableAt(day, batch.Rested); batch.Left > 0 && at.After(now) && at.Before(day.Expiry()) {
				s.MoreAt = at
				break
			}
		}
		if s.MoreAt.IsZero() && day > today && !d.Drawn {
			s.MoreAt = latest(c.usableAt(day, contents.NextDraw.Add(mostRest)), contents.NextDraw)
		}
	}
	return s
}

func (c *Client) usableAt(day pass.Day, rested time.Time) time.Time {
	if c.config.NoRest {
		return day.Start()
	}
	return latest(day.Start(), rested)
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// awaitPasses returns nil if the wallet has so many passes to spend, and else
// says why not. It waits only for passes that are on their way and need no rest.
func (c *Client) awaitPasses(ctx context.Context, needed int) error {
	for deadline := time.Now().Add(callTimeout); ; {
		contents, err := c.config.Wallet.Contents()
		if err != nil {
			return walletFault(err)
		}
		s, today := c.statusOf(contents), contents.Find(pass.DayOf(time.Now()))
		switch arriving := c.config.NoRest && len(today.Batches) == 0 && !today.Drawn; {
		case s.Left >= needed:
			return nil
		case s.DrawError != "" && s.Left == 0 && len(today.Batches) == 0:
			return refusal(s.DrawCode, "there are no passes, because drawing them failed: %s", s.DrawError)
		case !arriving || time.Now().After(deadline):
			return c.tooFew(s, today, needed)
		case !pause(ctx, 50*time.Millisecond):
			return fault.From(ctx.Err(), fault.Sidecar)
		}
	}
}

func (c *Client) tooFew(s Status, today wallet.Day, needed int) *fault.Error {
	cause := "the wallet is empty"
	switch all := today.Left(today.Day.Expiry().Add(mostRest)); {
	case all >= needed, len(today.Batches) == 0 && !today.Drawn && !c.config.NoRest:
		cause = "new passes rest for one to six hours, so that the relay cannot tie their use to their drawing"
	case s.Left > 0:
		cause = fmt.Sprintf("this request needs %d passes", needed)
	case today.Drawn && len(today.Batches) == 0:
		cause = "today's passes were drawn into another wallet, on another device or before this one was lost"
	}
	return refusal(CodeNoPasses, "nothing was sent: %s (%s)", cause, s.PassWords())
}

// take removes up to most passes of one day from the wallet, and at least one.
func (c *Client) take(lag time.Duration, most int) ([]pass.Pass, error) {
	defer c.refresh()
	now := wallClock()
	for _, day := range append([]pass.Day{pass.DayOf(now.Add(-lag))}, spendable(now)...) {
		passes, err := c.config.Wallet.Take(day, c.restedBy(now), min(most, pass.MaxDeposit))
		if err != nil {
			return nil, walletFault(err)
		}
		if len(passes) > 0 {
			return passes, nil
		}
	}
	return nil, refusal(CodeNoPasses, "nothing was sent: the wallet is empty")
}
