// Package wallet keeps a tenant's passes on disk: owner-only, encrypted, and
// shared safely by the sidecars of one computer. It makes no connection.
package wallet

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"time"

	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/pass"
)

// Contents is what a wallet knows, but for the passes themselves.
type Contents struct {
	Days     []Day     `json:"days"`
	NextDraw time.Time `json:"next_draw,omitzero"`
	// Invite is the hash of the token that the days were drawn with.
	Invite []byte `json:"invite,omitempty"`
}

// Day is one day's passes.
type Day struct {
	Day     pass.Day `json:"day"`
	Batches []Batch  `json:"batches,omitempty"`
	// Drawn is set once the relay has no more to give.
	Drawn bool `json:"drawn,omitempty"`
	// Crowd is how many tenants the relay last said had drawn for the day.
	Crowd int `json:"crowd,omitempty"`
	// Pending is the seed of a batch that may have been sent.
	Pending []byte `json:"pending,omitempty"`
}

// Batch is passes that were drawn together.
type Batch struct {
	Left   int       `json:"left"`
	Rested time.Time `json:"rested"`
}

// Find returns a day, which is empty if nothing was drawn for it.
func (c Contents) Find(day pass.Day) Day { return *c.day(day) }

func (c *Contents) day(day pass.Day) *Day {
	i := slices.IndexFunc(c.Days, func(d Day) bool { return d.Day == day })
	if i < 0 {
		i, c.Days = len(c.Days), append(slices.Clip(c.Days), Day{Day: day})
	}
	return &c.Days[i]
}

// Left counts the passes that have rested by the given time.
func (d Day) Left(restedBy time.Time) (count int) {
	for _, batch := range d.Batches {
		if !batch.Rested.After(restedBy) {
			count += batch.Left
		}
	}
	return count
}

// Contents reads the wallet as it stands.
func (w *Wallet) Contents() (contents Contents, err error) {
	err = w.locked(func() error {
		contents, err = w.readContents()
		return err
	})
	return contents, err
}

// Take removes up to most of a day's passes that have rested by the given time.
// They are gone from the disk before it returns, so none is ever offered twice.
// It may return fewer than there are, but none only if there are none.
func (w *Wallet) Take(day pass.Day, restedBy time.Time, most int) (taken []pass.Pass, err error) {
	err = w.locked(func() error {
		contents, err := w.readContents()
		if err != nil {
			return err
		}
		batches := contents.Find(day).Batches
		for i := 0; i < len(batches) && len(taken) == 0; i++ {
			if batch := &batches[i]; batch.Left > 0 && !batch.Rested.After(restedBy) {
				passes, err := w.readBatch(day, i)
				if err != nil {
					return err
				}
				passes = passes[:min(len(passes), batch.Left)]
				batch.Left = max(len(passes)-most, 0)
				if err := w.writeContents(contents); err != nil {
					return err
				}
				// A spent pass would tie this computer to its conversation.
				if err := w.write(batchFile(day, i), pass.Join(passes[:batch.Left])); err != nil {
					return err
				}
				taken = passes[batch.Left:]
			}
		}
		return nil
	})
	return taken, err
}

// BeginBatch returns the seed of a day's next batch, once it is on disk. Until
// AddBatch it is the same seed, so a lost response costs nothing.
func (w *Wallet) BeginBatch(day pass.Day) (seed pass.BatchSeed, err error) {
	err = w.update(func(contents *Contents) error {
		d := contents.day(day)
		if seed = pass.NewBatchSeed(); len(d.Pending) == len(seed) {
			seed = pass.BatchSeed(d.Pending)
		}
		d.Pending = seed[:]
		return nil
	})
	return seed, err
}

// AddBatch keeps the passes that BeginBatch's seed gave, and forgets the seed.
func (w *Wallet) AddBatch(day pass.Day, seed pass.BatchSeed, passes []pass.Pass, rested time.Time) error {
	return w.update(func(contents *Contents) error {
		d := contents.day(day)
		if !slices.Equal(d.Pending, seed[:]) {
			return nil // they are in already, and may have been spent
		}
		d.Batches, d.Pending = append(d.Batches, Batch{len(passes), rested}), nil
		return w.write(batchFile(day, len(d.Batches)-1), pass.Join(passes))
	})
}

// EndDay notes that a day's allowance is drawn.
func (w *Wallet) EndDay(day pass.Day) error {
	return w.update(func(contents *Contents) error {
		d := contents.day(day)
		d.Drawn, d.Pending = true, nil
		return nil
	})
}

// SetInvite keeps the passes of an earlier invite, and lets a new one draw its own.
func (w *Wallet) SetInvite(token invite.Token) error {
	hash := sha256.Sum256([]byte(token.Reveal()))
	return w.update(func(contents *Contents) error {
		for i := 0; i < len(contents.Days) && !slices.Equal(contents.Invite, hash[:]); i++ {
			contents.Days[i].Drawn = false
		}
		contents.Invite = hash[:]
		return nil
	})
}

// SetCrowd notes the relay's claim.
func (w *Wallet) SetCrowd(day pass.Day, crowd int) error {
	return w.update(func(contents *Contents) error {
		contents.day(day).Crowd = crowd
		return nil
	})
}

// SetNextDraw keeps the timer across restarts.
func (w *Wallet) SetNextDraw(at time.Time) error {
	return w.update(func(contents *Contents) error {
		contents.NextDraw = at
		return nil
	})
}

func (w *Wallet) update(change func(*Contents) error) error {
	return w.locked(func() error {
		contents, err := w.readContents()
		if err != nil {
			return err
		}
		contents.Days = slices.DeleteFunc(contents.Days, func(d Day) bool {
			// A day to spare, in case the clock is ahead.
			expired := d.Day+2 < pass.DayOf(time.Now())
			for i := 0; expired && i < len(d.Batches); i++ {
				_ = os.Remove(w.path(batchFile(d.Day, i)))
			}
			return expired
		})
		if err := change(&contents); err != nil {
			return err
		}
		return w.writeContents(contents)
	})
}

func batchFile(day pass.Day, number int) string { return fmt.Sprintf("%s.%d", day, number) }

func (w *Wallet) readBatch(day pass.Day, number int) ([]pass.Pass, error) {
	joined, err := w.read(batchFile(day, number))
	if err != nil {
		return nil, err
	}
	return pass.Split(joined)
}

// Card returns the card that KeepCard was given, or nil.
func (w *Wallet) Card() *pass.Card {
	encoded, _ := w.read(cardFile) // it can be fetched again
	if card, err := pass.ParseCard(encoded); err == nil && card.Fingerprint() == w.fingerprint {
		return card
	}
	return nil
}

// KeepCard stores the card, so that the invite's URL is never needed again.
func (w *Wallet) KeepCard(card *pass.Card) error {
	return w.locked(func() error { return w.write(cardFile, card.Encode()) })
}
