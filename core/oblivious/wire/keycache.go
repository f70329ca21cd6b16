package wire

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"tunic/core/base/fault"
	"tunic/core/oblivious/keyset"
)

// maxFetchGap is the least time between two fetches of the key set. An exit
// that rotates every few seconds is asked ten times a period instead.
const maxFetchGap = time.Second

// Keys is a fetched key set.
type Keys struct {
	keyset.Set
	Signed []byte

	freshUntil time.Time
	doubted    atomic.Bool
}

// Doubt makes the next Get fetch again, because a key was refused.
func (k *Keys) Doubt() { k.doubted.Store(true) }

// KeyCache holds the key set and fetches it for all callers at once.
type KeyCache struct {
	Client *Client
	// Check turns fetched bytes into a set, or refuses them with a *fault.Error.
	Check func(signed []byte) (keyset.Set, error)
	// MaxAge bounds how long a set is kept, whatever its dates.
	MaxAge time.Duration

	held atomic.Pointer[Keys]

	mu        sync.Mutex
	pending   *fetch
	notBefore time.Time
}

type fetch struct {
	done chan struct{}
	keys *Keys
	err  error
}

// Get returns the set, and fetches it first if it is due or in doubt.
func (c *KeyCache) Get(ctx context.Context) (*Keys, error) {
	if keys := c.Held(); keys != nil && !keys.doubted.Load() {
		return keys, nil
	}
	c.mu.Lock()
	if keys := c.Held(); keys != nil && !keys.doubted.Load() {
		c.mu.Unlock()
		return keys, nil
	}
	if c.pending == nil {
		c.pending = &fetch{done: make(chan struct{})}
		go c.fetch(c.pending, time.Until(c.notBefore))
	}
	pending := c.pending
	c.mu.Unlock()
	select {
	case <-pending.done:
		return pending.keys, pending.err
	case <-ctx.Done():
		return nil, fault.From(ctx.Err(), c.Client.hops[0])
	}
}

// Held returns the set, doubted or not, or nil if it is due. It never waits.
func (c *KeyCache) Held() *Keys {
	if keys := c.held.Load(); keys != nil && time.Now().Before(keys.freshUntil) {
		return keys
	}
	return nil
}

// fetch belongs to no caller, so that one who leaves does not fail the others.
func (c *KeyCache) fetch(f *fetch, wait time.Duration) {
	time.Sleep(wait)
	began, gap := time.Now(), maxFetchGap/10
	ctx, cancel := context.WithTimeout(context.Background(), c.Client.timeouts.FirstByte)
	defer cancel()
	var set keyset.Set
	signed, err := c.Client.FetchKeys(ctx)
	if err == nil {
		set, err = c.Check(signed)
	}
	if f.err = err; err == nil {
		gap = min(maxFetchGap, set.Period/10)
		age := max(gap, min(time.Until(set.Renews()), set.Period, c.MaxAge))
		// Round drops the monotonic reading, which stands still while a laptop sleeps.
		f.keys = &Keys{Set: set, Signed: signed, freshUntil: time.Now().Add(age).Round(0)}
		c.held.Store(f.keys)
	}
	c.mu.Lock()
	c.pending, c.notBefore = nil, began.Add(gap)
	c.mu.Unlock()
	close(f.done)
}
