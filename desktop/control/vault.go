package control

import (
	"context"
	"fmt"
	"sync"

	"tunic/core/base/fault"
	"tunic/core/conversation"
	"tunic/desktop/profile"
	"tunic/desktop/vault"
)

// keeping is where conversations are kept.
type keeping uint8

const (
	apart    keeping = iota + 1 // in memory, with no folder of settings: the demo's
	inMemory                    // where `tunic forget` still reaches them
	onDisk
)

// applyVault opens the store of conversations that the settings call for.
func (c *Controller) applyVault(ctx context.Context) {
	s := &c.next
	wanted := onDisk
	switch {
	case s.inDemo || c.options.Store == nil:
		wanted = apart
	case s.route == nil: // there is nothing to keep yet, and no cause to wake the keychain
		return
	case !s.settings.KeepsVault():
		wanted = inMemory
	}
	if s.vaultErr = nil; wanted == s.keeping {
		return
	}
	store, err := c.openVault(ctx, wanted)
	if err != nil {
		s.vaultErr = fault.WithRemedy(fmt.Errorf("the vault stays in memory, since %w", err),
			"After a restart, a resumed conversation has only the detectors to protect it. "+
				"Start or unlock a keychain, or set "+profile.EnvLocalKey+".")
		if s.keeping == inMemory {
			return
		}
		wanted = inMemory
		if store, err = c.openVault(ctx, inMemory); err != nil {
			store = conversation.NewStore(conversation.StoreOptions{})
		}
	}
	s.conversations, s.keeping = store, wanted
	// Read now, it delays no request, and damage is known at once. A request meets any error again.
	c.workers.Go(func() { _ = store.Refresh() })
}

func (c *Controller) openVault(ctx context.Context, where keeping) (*conversation.Store, error) {
	var key []byte
	switch {
	case where == apart:
		return conversation.NewStore(conversation.StoreOptions{}), nil
	case where == onDisk && c.locked != nil:
		return nil, c.locked
	case where == onDisk:
		var err error
		if key, err = c.options.Store.DataKey(ctx, "vault"); err != nil {
			return nil, err
		}
	}
	return vault.Open(c.options.Store.Dir, key, c.Warn)
}

// embeddingKey asks for the key when it is first needed, and again after a failure.
func (c *Controller) embeddingKey() func() ([]byte, error) {
	var mu sync.Mutex
	var key string
	return func() (_ []byte, err error) {
		mu.Lock()
		defer mu.Unlock()
		if key == "" {
			key, err = c.options.Store.EmbeddingKey(c.life)
		}
		return []byte(key), err
	}
}

// VaultSize returns the bytes that the vault takes on disk.
func (c *Controller) VaultSize() int64 {
	if c.options.Store == nil {
		return 0
	}
	size, _ := vault.Size(c.options.Store.Dir) // a request says what is wrong with a vault that cannot be read
	return size
}

// Forget empties the traces, and the vault for every sidecar of this user.
func (c *Controller) Forget() error {
	c.traces.Clear()
	c.files.Clear()
	if c.options.Store == nil {
		return nil
	}
	return vault.Forget(c.options.Store.Dir)
}
