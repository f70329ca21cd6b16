package daemon

import (
	"context"
	"errors"
	"fmt"

	"tunic/core/oblivious/pass"
	"tunic/server/config"
	"tunic/server/passes"
)

// passStore is a relay's store of spent passes, which is opened when passes are
// first turned on.
type passStore struct {
	passes.Store
	file *passes.File // nil with Redis
	card pass.Fingerprint
}

// preparePasses returns the step that switches to the settings of anonymous mode in file.
func (r *relayService) preparePasses(file *config.Relay) (apply func(), err error) {
	terms, err := file.PassTerms()
	if err == nil && terms != nil && r.store.Store == nil {
		err = r.store.open(r.daemon)
	}
	if err != nil {
		return nil, fmt.Errorf("passes: %w", err)
	}
	return func() {
		r.passes.Set(terms, r.store.Store)
		if terms == nil {
			return
		}
		card, logger := terms.Issuer.Card, r.daemon.logger
		old := r.store.card
		switch r.store.card = card.Fingerprint(); old {
		case r.store.card:
		case pass.Fingerprint{}:
			logger.Info("issuing passes", "card", r.store.card, "until", card.LastDay())
		default:
			logger.Warn("the card has changed, so every user of passes must join again", "card", r.store.card, "until", card.LastDay())
		}
	}, nil
}

func (s *passStore) open(d *Daemon) (err error) {
	if d.redis == nil {
		if s.file, err = passes.OpenFile(d.started.(*config.Relay).PassFile(), pass.TabIdle); err == nil {
			s.Store = s.file
		}
		return err
	}
	store := passes.NewRedis(d.redis, pass.TabIdle)
	// One that is away is checked when it is back.
	if err := store.Check(context.Background()); errors.Is(err, passes.ErrForgetful) {
		return err
	}
	s.Store = store
	return nil
}

func (s *passStore) close() {
	if s.file != nil {
		s.file.Close()
	}
}
