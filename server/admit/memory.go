package admit

import (
	"context"
	"hash/maphash"
	"sync"
	"time"
)

const (
	// idLifetime is how long a request id is remembered: as long as an exit's
	// key opens the request by default.
	idLifetime = 20 * time.Minute
	// idGeneration bounds the ids kept in memory: a tenant's last 32,768 at least
	// and twice that at most. The exit's own marks catch an older repeat.
	idGeneration = 1 << 15
)

// Memory is the Store of a single server. Tenants share no lock.
type Memory struct {
	accounts sync.Map // name → *account
	seed     maphash.Seed
	budgets  *Ledger
}

// NewMemory returns a store with full buckets.
func NewMemory(budgets *Ledger) *Memory { return &Memory{seed: maphash.MakeSeed(), budgets: budgets} }

func (m *Memory) ledger() *Ledger { return m.budgets }

type account struct {
	sync.Mutex
	requests, tokens bucket
	updated          time.Time
	running          int
	ids, olderIDs    map[uint64]struct{}
	idsSince         time.Time
}

// bucket is how much of a minute's allowance is used, so that it starts full.
type bucket float64

func (b *bucket) add(amount float64, perMinute int) {
	*b = max(*b+bucket(amount), 0)
	if perMinute == 0 {
		*b = 0
	}
}

func (b bucket) wait(amount, perMinute int) time.Duration {
	if amount == 0 || perMinute == 0 {
		return 0
	}
	minutes := max(float64(b)+float64(amount-perMinute), 0) / float64(perMinute)
	// Cut to microseconds, so that rounding cannot refuse a caller who has waited.
	return time.Duration(minutes * float64(time.Minute)).Truncate(time.Microsecond)
}

// lock returns the ticket's account, locked and brought up to now.
func (m *Memory) lock(t *Ticket) *account {
	stored, ok := m.accounts.Load(t.who.Name + t.apart)
	if !ok {
		stored, _ = m.accounts.LoadOrStore(t.who.Name+t.apart, new(account))
	}
	a, limits := stored.(*account), t.who.Limits
	a.Lock()
	now := time.Now()
	minutes := now.Sub(a.updated).Minutes()
	a.updated = now
	a.requests.add(-minutes*float64(limits.RPM), limits.RPM)
	a.tokens.add(-minutes*float64(limits.TPM), limits.TPM)
	return a
}

func (m *Memory) take(_ context.Context, c claim) (verdict, error) {
	a, limits := m.lock(c.ticket), c.ticket.who.Limits
	defer a.Unlock()
	id := maphash.String(m.seed, c.id)
	if c.id != "" && a.knows(id) {
		return verdict{reason: repeatedID}, nil
	}
	if limits.hasBudget() {
		spent := func(used, budget int) bool { return budget > 0 && used+max(c.tokens, 1) > budget }
		switch day, month := m.budgets.used(c.ticket); {
		case spent(month, limits.TokensPerMonth):
			return verdict{reason: monthIsSpent}, nil
		case spent(day, limits.TokensPerDay):
			return verdict{reason: dayIsSpent}, nil
		}
	}
	requests := 0
	if c.enter {
		requests = 1
	}
	switch forRequests, forTokens := a.requests.wait(requests, limits.RPM), a.tokens.wait(c.tokens, limits.TPM); {
	case forTokens > forRequests:
		return verdict{outOfTokens, forTokens}, nil
	case forRequests > 0:
		return verdict{outOfRequests, forRequests}, nil
	case c.enter && limits.Concurrency > 0 && a.running >= limits.Concurrency:
		return verdict{reason: tooManyAtOnce}, nil
	}
	a.running += requests
	a.requests.add(float64(requests), limits.RPM)
	a.tokens.add(float64(c.tokens), limits.TPM)
	m.budgets.add(c.ticket, c.tokens)
	if c.id != "" {
		a.ids[id] = struct{}{}
	}
	return verdict{}, nil
}

func (a *account) knows(id uint64) bool {
	if age := a.updated.Sub(a.idsSince); age >= idLifetime || len(a.ids) >= idGeneration {
		a.ids, a.olderIDs, a.idsSince = map[uint64]struct{}{}, a.ids, a.updated
	}
	_, recent := a.ids[id]
	_, older := a.olderIDs[id]
	return recent || older
}

func (m *Memory) charge(t *Ticket, tokens int) {
	a := m.lock(t)
	defer a.Unlock()
	a.tokens.add(float64(tokens), t.who.Limits.TPM)
	m.budgets.add(t, tokens)
}

func (m *Memory) release(t *Ticket, requests, tokens int) {
	a := m.lock(t)
	defer a.Unlock()
	a.running--
	a.requests.add(float64(requests), t.who.Limits.RPM)
	a.tokens.add(float64(tokens), t.who.Limits.TPM)
	m.budgets.add(t, tokens)
}
