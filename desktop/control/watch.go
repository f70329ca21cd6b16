package control

import (
	"errors"
	"time"

	"tunic/desktop/keychain"
	"tunic/desktop/profile"
)

const (
	// watchEvery is how often the settings file is looked at.
	watchEvery = 500 * time.Millisecond
	// retryEvery is how often a taken port or a missing keychain is tried
	// again: at login, either can be a matter of seconds.
	retryEvery = 5 * time.Second
)

// watch applies edits of the settings file, and retries what may mend itself.
func (c *Controller) watch(applied profile.Stamp) {
	looks, retries := time.NewTicker(watchEvery), time.NewTicker(retryEvery)
	defer looks.Stop()
	defer retries.Stop()
	last := applied
	for {
		var due bool
		select {
		case <-c.life.Done():
			return
		case <-looks.C:
			// An editor may be half-way through writing, so wait until the file rests.
			stamp := c.options.Store.Stamp()
			if due = stamp != applied && stamp == last; due {
				applied = stamp
			}
			last = stamp
		case <-retries.C:
			now := c.current()
			due = now.listenErr != nil || now.moveErr != nil || errors.Is(now.routeErr, keychain.ErrUnavailable)
		}
		if due {
			c.reread(c.life)
		}
	}
}
