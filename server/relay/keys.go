package relay

import (
	"context"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"tunic/core/base/fault"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/wire"
)

const (
	// maxKeyAge keeps a relay whose clock is behind from serving an old key set.
	maxKeyAge = time.Minute
	// keyGrace is how long a key that the exit replaced early is still forwarded.
	// An exit could else leave one user on a key that nobody else has.
	keyGrace = 30 * time.Second
	// probeGap is the least time between two probes of the exit.
	probeGap = 100 * time.Millisecond
)

// exitKeys is the key set that every tenant is given.
type exitKeys struct {
	wire.KeyCache

	probing   singleflight.Group
	nextProbe time.Time // only the running probe uses it

	mu         sync.Mutex
	renews     time.Time // when the latest set was due to be replaced
	older      string    // the digest of that set's second key
	olderUntil time.Time
}

func newExitKeys(exit *wire.Client) *exitKeys {
	k := &exitKeys{}
	k.KeyCache = wire.KeyCache{Client: exit, Check: k.check, MaxAge: maxKeyAge}
	return k
}

// check reads a fetched set, and starts the grace of its older key.
func (k *exitKeys) check(signed []byte) (keyset.Set, error) {
	set, err := keyset.ParseUnverified(signed)
	if err != nil {
		return set, fault.New(fault.Exit, http.StatusBadGateway, "bad_key_set", "the exit sent a key set that the relay cannot read")
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(set.Keys) > 1 && set.Keys[1].Digest() != k.older {
		now := time.Now()
		k.older, k.olderUntil = set.Keys[1].Digest(), now.Add(keyGrace)
		if now.Add(keyset.MaxSkew).After(k.renews) {
			// It was replaced on time, which a sidecar notices by its own clock.
			k.olderUntil = k.olderUntil.Add(keyset.MaxSkew)
		}
	}
	k.renews = set.Renews()
	return set, nil
}

// keyUse is how a request names its key.
type keyUse struct {
	id      byte
	digest  string // empty from a stock client
	arrived time.Time
}

// find returns the current set, or an error unless the request may use its key.
func (k *exitKeys) find(ctx context.Context, use keyUse) (*wire.Keys, error) {
	// One tenant's stale key must not make the others wait for a fetch.
	if keys := k.Held(); keys != nil {
		if k.allows(keys, use) {
			return keys, nil
		}
		keys.MarkStale() // another relay may have handed out a newer set
	}
	keys, err := k.Get(ctx)
	if err == nil && !k.allows(keys, use) {
		return nil, errStaleKey
	}
	return keys, err
}

var errStaleKey = wire.StaleKey(fault.Relay)

func (k *exitKeys) allows(keys *wire.Keys, use keyUse) bool {
	for i, key := range keys.Keys {
		if key.ID() == use.id && (use.digest == "" || use.digest == keys.Digests[i]) {
			return i == 0 || k.inGrace(use.arrived)
		}
	}
	return false
}

func (k *exitKeys) inGrace(arrived time.Time) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return arrived.Before(k.olderUntil)
}

// name tells the tenant the current key, so that a sidecar on another moves at once.
func (k *exitKeys) name(header http.Header) {
	if keys := k.Held(); keys != nil {
		header[wire.KeyDigest] = keys.Digests[:1:1]
	}
}

// probe reports whether the exit answers now. It leaves the cached set alone, so
// that a tenant who probes cannot be handed a key of their own.
func (k *exitKeys) probe(ctx context.Context) error {
	probed := k.probing.DoChan("", func() (any, error) {
		time.Sleep(time.Until(k.nextProbe))
		k.nextProbe = time.Now().Add(probeGap)
		return k.Client.FetchKeys(context.Background())
	})
	select {
	case result := <-probed:
		return result.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}
