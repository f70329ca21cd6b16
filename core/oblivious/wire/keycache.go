package wire

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"tunic/core/base/fault"
	"tunic/core/oblivious/keyset"
)

// maxFetchGap is the least time between two fetches of the key set. An exit
// that rotates every few seconds is asked ten times a period instead.
const maxFetchGap = time.Second

// Keys is a fetched key set.
type Keys struct {
	keyset.Set
	Signed  []byte
	Digests []string // of each key
	// ChecksTerms is whether the exit that served the set offers FeatureTerms.
	ChecksTerms bool

	freshUntil time.Time
	stale      atomic.Bool
}

// MarkStale makes the next Get fetch again.
func (k *Keys) MarkStale() { k.stale.Store(true) }

// KeyCache holds the key set and fetches it for all callers at once.
type KeyCache struct {
	Client *Client
	// Check turns fetched bytes into a set, or refuses them with a *fault.Error.
	Check func(signed []byte) (keyset.Set, error)
	// MaxAge bounds how long a set is kept, whatever its dates.
	MaxAge time.Duration

	held      atomic.Pointer[Keys]
	fetching  singleflight.Group
	notBefore time.Time // only the running fetch uses it
}

// Get returns the set, and fetches it first if it is due or marked stale.
func (c *KeyCache) Get(ctx context.Context) (*Keys, error) {
	if keys := c.usable(); keys != nil {
		return keys, nil
	}
	select {
	case result := <-c.fetching.DoChan("", func() (any, error) { return c.fetch() }):
		return result.Val.(*Keys), result.Err
	case <-ctx.Done():
		return nil, fault.From(ctx.Err(), c.Client.hops[0])
	}
}

// Held returns the set, marked stale or not, or nil if it is due. It never waits.
func (c *KeyCache) Held() *Keys {
	if keys := c.held.Load(); keys != nil && time.Now().Before(keys.freshUntil) {
		return keys
	}
	return nil
}

func (c *KeyCache) usable() *Keys {
	if keys := c.Held(); keys != nil && !keys.stale.Load() {
		return keys
	}
	return nil
}

// fetch belongs to no caller, so that one who leaves does not fail the others.
func (c *KeyCache) fetch() (*Keys, error) {
	if keys := c.usable(); keys != nil {
		return keys, nil // another fetch ended after the caller looked
	}
	time.Sleep(time.Until(c.notBefore))
	began := time.Now()
	c.notBefore = began.Add(maxFetchGap / 10)
	ctx, cancel := context.WithTimeout(context.Background(), c.Client.timeouts.FirstByte)
	defer cancel()
	signed, header, err := c.Client.getKeys(ctx, http.Header{})
	if err != nil {
		return nil, err
	}
	set, err := c.Check(signed)
	if err != nil {
		return nil, err
	}
	gap := min(maxFetchGap, set.Period/10)
	c.notBefore = began.Add(gap)
	age := max(gap, min(time.Until(set.Renews()), set.Period, c.MaxAge))
	// Round drops the monotonic reading, which stands still while a laptop sleeps.
	keys := &Keys{Set: set, Signed: signed, ChecksTerms: Offers(header, FeatureTerms), freshUntil: time.Now().Add(age).Round(0)}
	for _, key := range set.Keys {
		keys.Digests = append(keys.Digests, key.Digest())
	}
	c.held.Store(keys)
	return keys, nil
}
