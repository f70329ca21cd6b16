package conversation

import (
	"cmp"
	"encoding/json"
	"runtime"
	"slices"
	"time"
)

// change lets step grow a conversation's table and return the rest of an update,
// while no other goroutine or process changes it, and then keeps the result.
func (s *Store) change(c *conversation, step func() *update) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c.logged == 0 { // no other process knows it
		return s.keep(c, step())
	}
	return s.withLog(func() error {
		if err := s.record(c, step()); err != nil {
			return err
		}
		return s.write(c)
	})
}

// keep records an update that needs nothing from other processes, and returns once
// it is in the Log. It lets go of the Store's lock for a moment, so that all
// answers that are ready share one write.
func (s *Store) keep(c *conversation, u *update) error {
	if err := s.record(c, u); err != nil || len(c.unlogged) == 0 || !c.worthLogging(u) {
		return err
	}
	s.waiting = append(s.waiting, c)
	s.mu.Unlock()
	runtime.Gosched()
	s.mu.Lock()
	if len(c.unlogged) == 0 {
		return nil
	}
	all := append(s.waiting, c) //nolint:gocritic // the list ends here; c is not on it if another's write failed
	s.waiting = nil
	return s.withLog(func() error { return s.write(all...) })
}

// withLog runs do while the Store is up to date and no other process can write.
func (s *Store) withLog(do func() error) error {
	unlock, err := s.Log.Lock()
	if err != nil {
		return storeError(err)
	}
	defer unlock()
	if err := s.follow(); err != nil {
		return err
	}
	return do()
}

// record applies an update, and queues it for the Log.
func (s *Store) record(c *conversation, u *update) error {
	u.Time, u.Table = cmp.Or(u.Time, time.Now().Unix()), c.table.TakeGrowth()
	encoded, err := json.Marshal(u)
	if err != nil || c.dropped {
		return storeError(err)
	}
	if s.take(c, u, len(c.id)+len(encoded)); s.persists() {
		c.unlogged = append(c.unlogged, slices.Concat(c.id[:], encoded))
	}
	return nil
}

// worthLogging reports whether a conversation must be on disk after an update.
// Until it has an answer, no later request can hold its labels.
func (c *conversation) worthLogging(u *update) bool {
	return c.logged > 0 || c.hasSecrets || u.Answer != (digest{}) && c.table.Len()+len(c.values) > 0
}

// write appends what some conversations have queued. After a failure that stays
// queued, so the Log never has a gap.
func (s *Store) write(conversations ...*conversation) error {
	var entries [][]byte
	listed := map[*conversation]bool{}
	for _, c := range conversations {
		if !c.dropped && !listed[c] {
			entries, listed[c] = append(entries, c.unlogged...), true
		}
	}
	if len(entries) == 0 {
		return nil
	}
	if err := s.Log.Append(entries); err != nil {
		return storeError(err)
	}
	for c := range listed {
		c.logged, c.unlogged = c.logged+len(c.unlogged), nil
	}
	return nil
}
