package admit

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Limits are a tenant's allowances. Zero means no limit.
type Limits struct {
	RPM         int // requests a minute
	TPM         int // tokens a minute
	Concurrency int // requests at once
	// The budgets are for calendar periods in UTC.
	TokensPerDay, TokensPerMonth int
}

func (l Limits) hasBudget() bool { return l.TokensPerDay > 0 || l.TokensPerMonth > 0 }

// DefaultLimits leave room for a coding agent, which sends 25 requests at once
// with prompts of 100,000 tokens, several times a minute.
func DefaultLimits() Limits { return Limits{RPM: 600, TPM: 10_000_000, Concurrency: 64} }

// Hash is the SHA-256 of a token. Tokens are random, so it needs no salt.
type Hash [sha256.Size]byte

const hashPrefix = "sha256:"

// HashOf returns the hash of token.
func HashOf(token string) Hash { return sha256.Sum256([]byte(token)) }

func (h Hash) String() string { return hashPrefix + hex.EncodeToString(h[:]) }

// IsZero reports whether h is unset.
func (h Hash) IsZero() bool { return h == Hash{} }

// MarshalText is String.
func (h Hash) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText reads what String wrote.
func (h *Hash) UnmarshalText(text []byte) error {
	digits, ok := strings.CutPrefix(string(text), hashPrefix)
	sum, err := hex.DecodeString(digits)
	if !ok || err != nil || len(sum) != len(h) {
		return errors.New("expected " + hashPrefix + " and 64 hexadecimal digits")
	}
	*h = Hash(sum)
	return nil
}

// Tenant is one caller.
type Tenant struct {
	Name    string
	Hash    Hash
	Limits  Limits
	Models  []string  // at a gateway, the only ones that it may use; empty for all
	Expires time.Time // zero for never
	// Previous is the token that a rotation replaced.
	Previous        Hash
	PreviousExpires time.Time

	invited context.Context // ends when the token leaves its Tenants
	revoke  context.CancelFunc
}

// OnRevoke calls f, on a goroutine of its own, once the tenant's token has left
// the Tenants that it was looked up in, unless stop is called first.
func (t *Tenant) OnRevoke(f func()) (stop func() bool) { return context.AfterFunc(t.invited, f) }

// Tenants is the tenants of one server. It is safe for concurrent use.
type Tenants struct {
	replacing sync.Mutex
	listed    []Tenant
	byHash    atomic.Pointer[map[Hash]*Tenant]
}

// NewTenants returns a set of the tenants.
func NewTenants(tenants ...Tenant) *Tenants {
	set := new(Tenants)
	set.byHash.Store(&map[Hash]*Tenant{})
	set.Replace(tenants)
	return set
}

// Lookup returns the owner of token, which the caller must not change. Its time
// depends on the token's hash alone, and so tells nothing of a stored token.
func (s *Tenants) Lookup(token string) (*Tenant, bool) {
	if found := s.find(token); found != nil && !found.expired() {
		return found, true
	}
	return nil, false
}

func (t *Tenant) expired() bool { return !t.Expires.IsZero() && !time.Now().Before(t.Expires) }

func (s *Tenants) find(token string) *Tenant {
	hash := HashOf(token)
	found := (*s.byHash.Load())[hash]
	if found == nil || token == "" || subtle.ConstantTimeCompare(found.Hash[:], hash[:]) != 1 {
		return nil
	}
	return found
}

// Replace swaps the tenants for others, and revokes those that are gone.
func (s *Tenants) Replace(tenants []Tenant) {
	s.replacing.Lock()
	defer s.replacing.Unlock()
	old, next := *s.byHash.Load(), make(map[Hash]*Tenant, len(tenants))
	s.listed = slices.Clone(tenants)
	for _, t := range withPreviousTokens(tenants) {
		if kept := old[t.Hash]; kept != nil {
			t.invited, t.revoke = kept.invited, kept.revoke
		} else {
			t.invited, t.revoke = context.WithCancel(context.Background())
		}
		next[t.Hash] = &t
	}
	s.byHash.Store(&next)
	for hash, t := range old {
		if next[hash] == nil {
			t.revoke()
		}
	}
}

// withPreviousTokens lists a tenant once more for the token that it had before.
func withPreviousTokens(tenants []Tenant) []Tenant {
	all := slices.Clone(tenants)
	for _, t := range tenants {
		if t.Previous.IsZero() {
			continue
		}
		t.Hash = t.Previous
		if t.Expires.IsZero() || t.PreviousExpires.Before(t.Expires) {
			t.Expires = t.PreviousExpires
		}
		all = append(all, t)
	}
	return all
}

// Len is the number of tokens.
func (s *Tenants) Len() int { return len(*s.byHash.Load()) }

// All returns the tenants as they were given.
func (s *Tenants) All() []Tenant {
	s.replacing.Lock()
	defer s.replacing.Unlock()
	return slices.Clone(s.listed)
}
