package tunnel

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"tunic/core/base/fault"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/ohttp"
	"tunic/core/oblivious/wire"
)

// Codes of the faults that Probe, or a request, finds in a key set. Others are
// "unreachable", "timeout", "bad_certificate" and the relay's own.
const (
	CodeBadKeySet    = "bad_key_set"
	CodeWrongExitKey = "wrong_exit_key"
	CodeClock        = "clock_skew"
)

// spareSenders is how many KEM runs wait ready: an agent's burst of requests.
const spareSenders = 8

// Probe fetches and checks the key set afresh. Success shows that the relay
// answers, takes the token and can reach the exit, that the exit key fits
// and that the clock is right. It costs the tenant nothing.
func (t *Tunnel) Probe(ctx context.Context) (Key, error) {
	signed, err := t.keys.Client.ProbeKeys(ctx)
	if err != nil {
		return Key{}, err
	}
	set, err := t.checkKeys(signed)
	if err != nil {
		return Key{}, err
	}
	key, err := newSealingKey(&wire.Keys{Set: set})
	if err != nil {
		return Key{}, err
	}
	return key.Key, nil
}

func (t *Tunnel) checkKeys(signed []byte) (keyset.Set, error) {
	set, err := t.exitKey.Verify(signed)
	if errors.Is(err, keyset.ErrSignature) {
		return set, fault.New(fault.Relay, http.StatusBadGateway, CodeWrongExitKey,
			"the relay's key set is not signed by your exit key: the key is another exit's, or the relay is dishonest")
	}
	if err != nil {
		return set, fault.New(fault.Relay, http.StatusBadGateway, CodeBadKeySet, "the relay sent a key set that this version cannot read")
	}
	if now := time.Now(); !set.ValidAt(now) {
		const layout = "2006-01-02 15:04 UTC"
		return set, fault.New(fault.Sidecar, http.StatusBadGateway, CodeClock, fmt.Sprintf(
			"this computer's clock says %s, but the exit's keys are for %s; if the clock is right, the exit's is wrong or the relay serves old keys",
			now.UTC().Format(layout), set.Issued.UTC().Format(layout)))
	}
	return set, nil
}

// followRelay gives up a key that is not the one that the relay hands to
// everybody now. An exit could else tell this user from the others by it.
func (t *Tunnel) followRelay(response http.Header) {
	current := response.Get(wire.KeyDigest)
	if held := t.keys.Held(); held != nil && current != "" && current != held.Digests[0] {
		held.MarkStale()
	}
}

// sealingKey is the first key of a verified set, with senders made in advance.
type sealingKey struct {
	Key
	set     *wire.Keys
	public  *ohttp.PublicKey
	digest  []string
	spare   chan *ohttp.Sender // taking one is what makes it single-use
	filling atomic.Bool
}

func newSealingKey(set *wire.Keys) (*sealingKey, error) {
	config := set.Keys[0]
	public, err := ohttp.ParseConfig(config)
	if err != nil {
		return nil, fault.New(fault.Exit, http.StatusBadGateway, CodeBadKeySet, "the exit's key is of a suite that this version does not know")
	}
	return &sealingKey{
		Key: Key{public.Algorithms(), config.ID(), set.Issued, set.Expires()},
		set: set, public: public, digest: []string{config.Digest()},
		spare: make(chan *ohttp.Sender, spareSenders),
	}, nil
}

func (t *Tunnel) currentKey(ctx context.Context) (*sealingKey, error) {
	set, err := t.keys.Get(ctx)
	if err != nil {
		return nil, err
	}
	if key := t.key.Load(); key != nil && key.set == set {
		return key, nil
	}
	key, err := newSealingKey(set)
	t.key.Store(key)
	return key, err
}

func (k *sealingKey) sender() (*ohttp.Sender, error) {
	select {
	case sender := <-k.spare:
		return sender, nil
	default:
		return k.public.NewSender()
	}
}

// refill makes senders for the next requests while this one is under way.
func (k *sealingKey) refill() {
	if !k.filling.CompareAndSwap(false, true) {
		return
	}
	go func() {
		defer k.filling.Store(false)
		for len(k.spare) < cap(k.spare) {
			sender, err := k.public.NewSender()
			if err != nil {
				return
			}
			k.spare <- sender
		}
	}()
}

// withdrawnBy reports whether the exit has signed that it gave k up early, as
// after a restart. A key that merely ran out proves nothing: a relay could
// have forwarded the request and then sat on the answer until it did.
func (k *sealingKey) withdrawnBy(next *sealingKey) bool {
	return next.Issued.After(k.Issued) && !next.set.Has(k.set.Keys[0]) && time.Now().Before(k.Expires)
}
