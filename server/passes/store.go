// Package passes is the relay's side of anonymous mode: it issues passes to
// tenants, takes them in on nameless tabs, and charges requests to those. The
// relay itself sees only an interface, and no cryptography.
package passes

import (
	"context"
	"encoding/hex"
	"errors"
	"time"
)

// ID is a hash or a nonce: of a key, a tenant, a batch, a tab or a pass.
type ID [32]byte

func (id ID) String() string { return hex.EncodeToString(id[:]) }

// MarshalText is String.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText reads what String wrote.
func (id *ID) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(id)) {
		return errors.New("expected 64 hexadecimal digits")
	}
	_, err := hex.Decode(id[:], text)
	return err
}

// Epoch is one day's key, and when all records under it can go.
type Epoch struct {
	Key     ID        `json:"key"`
	Expires time.Time `json:"expires"`
}

// What a Store refuses. Any other error means that it cannot be reached.
var (
	ErrAllowance = errors.New("the allowance is drawn")
	ErrSpent     = errors.New("a pass is spent")
	ErrNoTab     = errors.New("no such tab")
	ErrShort     = errors.New("the tab holds too little")
)

// Store keeps draw counts, spent passes and tabs: a File or a Redis. Each call
// is one step, which a refusal leaves undone. A tab that goes unused for the
// store's idle time is gone, with its balance.
type Store interface {
	// Draw counts a batch towards a tenant's limit, unless it was counted before.
	Draw(ctx context.Context, epoch Epoch, tenant, batch ID, limit int) error
	// Crowd returns how many tenants have drawn under key.
	Crowd(ctx context.Context, key ID) (int, error)
	// Deposit spends passes on a tab, opening it if need be, and adds value for
	// each that it has not had before.
	Deposit(ctx context.Context, epoch Epoch, tab ID, nonces []ID, value int) (balance int, err error)
	// Hold takes tokens from a tab that has them. Holding none shows that the
	// tab is open and not in debt.
	Hold(ctx context.Context, tab ID, tokens int) error
	// Charge takes tokens, into debt if need be, or gives them back if negative.
	Charge(ctx context.Context, tab ID, tokens int) error
}
