package exit

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/ohttp"
	"tunic/server/replay"
)

// storeTimeout bounds each use of the Store.
const storeTimeout = 5 * time.Second

// record is a key as it is sealed into the Store. Its purpose string carries
// the version of this layout.
type record struct {
	ID             byte
	Suite          ohttp.Suite
	Seed           [ohttp.SeedSize]byte
	Issued, Period int64 // microseconds
}

const recordPurpose = "tunic exit key record 1"

// keyring makes keys when they are due and keeps the Store's ones ready for
// use. The Store has the last word: a key opens nothing without its Claim.
type keyring struct {
	identity keyset.Identity
	store    replay.Store
	suite    ohttp.Suite
	period   time.Duration
	wrap     cipher.AEAD

	loading singleflight.Group
	loaded  atomic.Pointer[loadedKeys]
}

type loadedKeys struct {
	keys   []loadedKey
	set    keyset.Set
	signed []byte
	forget *time.Timer
}

type loadedKey struct {
	*ohttp.PrivateKey
	name string
}

func newKeyring(config Config) (*keyring, error) {
	secret, err := config.Identity.Derive(recordPurpose)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(secret)
	if err != nil {
		return nil, err
	}
	wrap, err := cipher.NewGCMWithRandomNonce(block)
	return &keyring{identity: config.Identity, store: config.Store, suite: config.Suite, period: config.Rotation, wrap: wrap}, err
}

// find returns the key with an identifier. One that is not loaded may have
// been made by another exit.
func (k *keyring) find(id byte) (loadedKey, error) {
	if key, ok := k.loaded.Load().find(id); ok {
		return key, nil
	}
	loaded, err := k.load()
	if err != nil {
		return loadedKey{}, err
	}
	if key, ok := loaded.find(id); ok {
		return key, nil
	}
	return loadedKey{}, ohttp.ErrKey
}

func (l *loadedKeys) find(id byte) (loadedKey, bool) {
	for i := 0; l != nil && i < len(l.keys); i++ {
		if l.set.Keys[i].ID() == id {
			return l.keys[i], true
		}
	}
	return loadedKey{}, false
}

// load returns what the Store holds now, after rotating if that is due.
func (k *keyring) load() (*loadedKeys, error) {
	loaded, err, _ := k.loading.Do("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
		defer cancel()
		stored, records, err := k.read(ctx)
		if err == nil && (len(stored) == 0 || stored[0].Left.Microseconds() <= records[0].Period) {
			if err = k.add(ctx, records); err == nil {
				stored, records, err = k.read(ctx)
			}
		}
		if err != nil {
			return nil, err
		}
		return k.install(stored, records)
	})
	if err != nil {
		return nil, err
	}
	return loaded.(*loadedKeys), nil
}

func (k *keyring) read(ctx context.Context) ([]replay.Key, []record, error) {
	stored, err := k.store.Keys(ctx)
	records := make([]record, len(stored))
	for i, key := range stored {
		plain, err := k.wrap.Open(nil, nil, key.Sealed, []byte(key.Name))
		if err == nil {
			_, err = binary.Decode(plain, binary.BigEndian, &records[i])
		}
		if err != nil {
			return nil, nil, errors.New("the store holds a key that this exit's identity did not seal")
		}
	}
	return stored, records, err
}

func (k *keyring) add(ctx context.Context, held []record) error {
	var random [1 + ohttp.SeedSize]byte
	rand.Read(random[:])
	fresh := record{random[0], k.suite, [ohttp.SeedSize]byte(random[1:]), time.Now().UnixMicro(), k.period.Microseconds()}
	if len(held) > 0 {
		fresh.ID = held[0].ID + 1
	}
	plain, err := binary.Append(nil, binary.BigEndian, fresh)
	if err != nil {
		return err
	}
	name := rand.Text()
	return k.store.Add(ctx, name, k.wrap.Seal(nil, nil, plain, []byte(name)), k.period)
}

func (k *keyring) install(stored []replay.Key, records []record) (*loadedKeys, error) {
	if len(stored) == 0 {
		return nil, errors.New("the store lost the key that it was just given")
	}
	loaded := &loadedKeys{set: keyset.Set{
		Issued: time.UnixMicro(records[0].Issued), Period: time.Duration(records[0].Period) * time.Microsecond,
	}}
	for i, r := range records {
		key, err := ohttp.DeriveKey(r.ID, r.Suite, r.Seed)
		if err != nil {
			return nil, err
		}
		loaded.keys = append(loaded.keys, loadedKey{key, stored[i].Name})
		loaded.set.Keys = append(loaded.set.Keys, key.Config())
	}
	loaded.signed = k.identity.Sign(loaded.set)
	// No copy of a key may outlast the Store's, even on an idle exit.
	loaded.forget = time.AfterFunc(stored[len(stored)-1].Left, func() { k.loaded.Store(nil) })
	if old := k.loaded.Swap(loaded); old != nil {
		old.forget.Stop()
	}
	return loaded, nil
}
