package conversation

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"tunic/core/base/lru"
	"tunic/core/redact"
)

const (
	// entryOverhead is roughly what a conversation and a Log add to each entry.
	entryOverhead = 256
	// firstSeenBudget bounds the cache of what history was hidden of when it was new.
	firstSeenBudget = 16 << 20
)

// News is what a Log has to tell.
type News uint8

// The kinds of news.
const (
	Grown     News = iota // the entries follow those already given
	Rewritten             // they are all that is left, in their old order
	Forgotten             // the user emptied it, and they are all that came since
)

// Log keeps a Store's entries across restarts, and shares them between processes.
// A Store makes one call at a time.
type Log interface {
	// Follow returns the entries that others have added.
	Follow() ([][]byte, News, error)
	// Lock keeps others from writing. Append and Rewrite are called only under
	// it, and after a Follow.
	Lock() (unlock func(), err error)
	Append(entries [][]byte) error
	Rewrite(keep func(entry []byte) bool) error
	// Persists reports whether entries are kept at all.
	Persists() bool
}

// ErrStore wraps the failures of a Log.
var ErrStore = errors.New("the vault cannot be used")

// StoreOptions configure a Store. The zero value keeps it in memory.
type StoreOptions struct {
	Key []byte // for the digests; the same wherever Log is
	Log Log
	// Floor is a number up to which history from before the Log may hold labels.
	Floor int
}

// Store holds one user's conversations. It is safe for concurrent use.
type Store struct {
	StoreOptions

	mu            sync.RWMutex
	conversations map[digest]*conversation
	index
	size     int
	tidyAt   int // the size at which to look for what to drop
	tidiedAt time.Time
	waiting  []*conversation // for their entries to be written together

	// firstSeen has where other conversations' values stood in each text when it was new.
	firstSeen *lru.Cache[lru.Key, []redact.Hit]
}

// NewStore returns a Store that reads its Log at the first request.
func NewStore(options StoreOptions) *Store {
	if options.Key == nil {
		options.Key = []byte(rand.Text())
	}
	return &Store{
		StoreOptions: options, conversations: map[digest]*conversation{}, index: newIndex(),
		firstSeen: lru.New[lru.Key, []redact.Hit](firstSeenBudget),
	}
}

// Refresh reads what is new in the Log, and drops what has expired.
func (s *Store) Refresh() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.follow(); err != nil {
		return err
	}
	return s.tidy()
}

func storeError(err error) error {
	if err != nil {
		return fmt.Errorf("%w: %w", ErrStore, err)
	}
	return nil
}

func (s *Store) persists() bool { return s.Log != nil && s.Log.Persists() }

func (s *Store) follow() error {
	if s.Log == nil {
		return nil
	}
	entries, news, err := s.Log.Follow()
	if err != nil {
		return storeError(err)
	}
	if news == Forgotten {
		s.drop(func(*conversation) bool { return true })
		s.firstSeen.Clear()
	}
	var given map[digest]int
	if news == Rewritten {
		given = map[digest]int{}
	}
	for _, entry := range entries {
		id := leadingDigest(entry)
		if given != nil {
			if given[id]++; s.conversations[id] != nil && given[id] <= s.conversations[id].logged {
				continue
			}
		}
		if err := s.load(id, entry); err != nil {
			return storeError(err)
		}
	}
	if news == Rewritten {
		s.drop(func(c *conversation) bool { return given[c.id] < c.logged })
	}
	return nil
}

func (s *Store) load(id digest, entry []byte) error {
	var u update
	if len(entry) < len(id) || json.Unmarshal(entry[len(id):], &u) != nil {
		return errors.New("it holds an entry that this version cannot read")
	}
	c := s.conversations[id]
	if c == nil {
		c = newConversation(id)
	}
	c.table.Grow(u.Table)
	c.logged++
	s.take(c, &u, len(entry))
	return nil
}

func (s *Store) take(c *conversation, u *update, size int) {
	s.conversations[c.id] = c
	c.apply(u)
	s.add(c, u)
	c.size += size + entryOverhead
	s.size += size + entryOverhead
}
