package conversation

import (
	"cmp"
	"slices"
	"time"

	"tunic/core/base/keyed"
)

const (
	// Lifetime is how long a conversation is kept after its last use.
	Lifetime = 30 * 24 * time.Hour
	// Each class of conversation has its own room, in bytes, so that neither a
	// program's many single requests nor a long list of addresses pushes out another.
	passingRoom, largeRoom, lastingRoom = 6 << 20, 24 << 20, 32 << 20
	// largeFrom is the size from which a conversation is large.
	largeFrom = 4 << 20
	// A Store is tidied after this much growth or time.
	tidyAfter = 2 << 20
	tidyEvery = time.Hour
)

// room returns the bytes that all conversations of c's class may take together.
func (c *conversation) room() int {
	switch {
	case c.size >= largeFrom:
		return largeRoom
	case c.requests <= 1 && !c.hasSecrets && c.size < passingRoom/16:
		return passingRoom
	}
	return lastingRoom
}

// tidy keeps the Store within its bounds.
func (s *Store) tidy() error {
	now := time.Now()
	if s.size < s.tidyAt && now.Sub(s.tidiedAt) < tidyEvery {
		return nil
	}
	going := s.excess(now)
	if !slices.ContainsFunc(going, func(c *conversation) bool { return c.logged > 0 }) {
		return s.evict(going, now, false)
	}
	// Another process may have used some of them meanwhile.
	return s.withLog(func() error { return s.evict(s.excess(now), now, true) })
}

// evict drops conversations, and with logged set takes them out of the Log.
func (s *Store) evict(going []*conversation, now time.Time, logged bool) error {
	goes := map[digest]bool{}
	for _, c := range going {
		goes[c.id] = true
		if err := s.keepSecrets(c, now); err != nil {
			return err
		}
	}
	if logged {
		if err := s.Log.Rewrite(func(entry []byte) bool { return !goes[leadingDigest(entry)] }); err != nil {
			return storeError(err)
		}
	}
	s.drop(func(c *conversation) bool { return goes[c.id] })
	s.tidyAt, s.tidiedAt = s.size+tidyAfter, now
	return nil
}

// excess returns the conversations that have expired, and those that must go to
// leave room: first the ones that take the most of it for the longest unused.
func (s *Store) excess(now time.Time) (going []*conversation) {
	classes, sizes := map[int][]*conversation{}, map[int]int{}
	for _, c := range s.conversations {
		if now.Sub(c.used) > Lifetime {
			going = append(going, c)
		} else {
			classes[c.room()], sizes[c.room()] = append(classes[c.room()], c), sizes[c.room()]+c.size
		}
	}
	burden := func(c *conversation) float64 { return float64(c.size) * (now.Sub(c.used).Seconds() + 1) }
	for room, class := range classes {
		if sizes[room] <= room {
			continue
		}
		slices.SortFunc(class, func(a, b *conversation) int { return cmp.Compare(burden(b), burden(a)) })
		for size := sizes[room]; size > room/2; class = class[1:] {
			going, size = append(going, class[0]), size-class[0].size
		}
	}
	return going
}

// keepSecrets moves the secrets of a conversation that goes for want of room into
// a small one, which lasts as long as it would have.
func (s *Store) keepSecrets(c *conversation, now time.Time) error {
	if !c.hasSecrets || c.requests == 0 || now.Sub(c.used) > Lifetime {
		return nil
	}
	rest := newConversation(keyed.Random())
	secrets := slices.DeleteFunc(slices.Clone(c.values), func(v value) bool { return !v.Shared })
	if err := s.record(rest, &update{Time: c.used.Unix(), Values: secrets}); err != nil || c.logged == 0 {
		return err
	}
	return s.write(rest)
}

func (s *Store) drop(goes func(*conversation) bool) {
	dropped, hadValues := false, false
	for id, c := range s.conversations {
		if goes(c) {
			c.dropped, dropped, s.size = true, true, s.size-c.size
			hadValues = hadValues || c.hasSecrets || len(c.marks)+len(c.authored) > 0
			delete(s.conversations, id)
		}
	}
	if dropped {
		s.purgeRecords()
	}
	if hadValues {
		s.reindexValues(s.conversations)
	}
}
