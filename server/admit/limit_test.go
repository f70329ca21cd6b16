package admit

import (
	"errors"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"

	"tunic/core/base/fault"
	"tunic/test/testenv"
)

func redisStore(t testing.TB, addr string, slotLife time.Duration) *Redis {
	client := redis.NewClient(&redis.Options{Addr: addr, MaxRetries: -1})
	store := newRedis(client, "gateway", new(Ledger), slotLife)
	t.Cleanup(func() {
		store.Close()
		client.Close()
	})
	return store
}

// caller is one tenant at two servers that share their state.
type caller struct {
	*testing.T
	gates [2]*Gate
	who   *Tenant
	turn  atomic.Int64
}

func newCaller(t *testing.T, a, b Store, limits Limits) *caller {
	return &caller{T: t, gates: [2]*Gate{{Store: a}, {Store: b}}, who: &Tenant{Name: t.Name(), Limits: limits}}
}

func (c *caller) try(id string, tokens int) (*Ticket, *fault.Error) {
	return c.gates[c.turn.Add(1)%2].Admit(c.Context(), c.who, id, tokens)
}

func (c *caller) admit(id string, tokens int) *Ticket {
	c.Helper()
	ticket, refusal := c.try(id, tokens)
	if refusal != nil {
		c.Fatal(refusal)
	}
	return ticket
}

func (c *caller) refuse(id string, tokens, status int, code string) (retryAfter time.Duration) {
	c.Helper()
	_, refusal := c.try(id, tokens)
	if refusal == nil || refusal.Status != status || refusal.Code != code {
		c.Fatalf("got %#v, want %d %s", refusal, status, code)
	}
	return refusal.RetryAfter
}

func (c *caller) eventually(admitted bool, tokens int) {
	c.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		ticket, refusal := c.try("", tokens)
		if ticket != nil {
			ticket.Cancel()
		}
		if admitted == (refusal == nil) {
			return
		}
	}
	c.Fatalf("admitted never became %v", admitted)
}

// The limits are so low that the buckets hardly fill while a case runs.
var storeCases = []struct {
	name   string
	limits Limits
	run    func(c *caller)
}{
	{"requests run out", Limits{RPM: 2}, func(c *caller) {
		c.admit("", 0).Done()
		c.admit("", 0).Done()
		if wait := c.refuse("", 0, 429, "request_limit"); wait <= 0 || wait > 30*time.Second {
			c.Error(wait)
		}
	}},
	{"a refusal spends nothing", Limits{RPM: 2, TPM: 10, Concurrency: 1}, func(c *caller) {
		first := c.admit("a", 6)
		for range 5 {
			c.refuse("b", 4, 429, "concurrency_limit")
			c.refuse("b", 10, 429, "token_limit")
			c.refuse("b", 11, 413, "never_fits")
			c.refuse("a", 4, 409, "duplicate_request")
		}
		first.Done()
		if refusal := c.admit("", 0).Take(c.Context(), 10); refusal == nil || refusal.Code != "token_limit" {
			c.Fatal(refusal)
		}
		c.admit("b", 4)
	}},
	{"settling returns what was not used", Limits{TPM: 10}, func(c *caller) {
		c.admit("", 10).Settle(2)
		c.admit("", 8).Settle(100)
		if wait := c.refuse("", 1, 429, "token_limit"); wait < 8*time.Minute {
			c.Error(wait)
		}
	}},
	{"a stream is charged as it runs", Limits{TPM: 10}, func(c *caller) {
		c.admit("", 1).Charge(100)
		c.eventually(false, 1)
	}},
	{"ending twice frees one slot", Limits{Concurrency: 2}, func(c *caller) {
		c.admit("", 0)
		ticket := c.admit("", 0)
		ticket.Done()
		ticket.Cancel()
		ticket.Charge(1)
		c.admit("", 0)
		c.refuse("", 0, 429, "concurrency_limit")
	}},
	{"a race admits exactly the limit", Limits{Concurrency: 7}, func(c *caller) {
		var admitted atomic.Int64
		var all sync.WaitGroup
		for range 50 {
			all.Go(func() {
				if _, refusal := c.try("", 1); refusal == nil {
					admitted.Add(1)
				}
			})
		}
		if all.Wait(); admitted.Load() != 7 {
			c.Error(admitted.Load())
		}
	}},
	{"the defaults let an agent work", DefaultLimits(), func(c *caller) {
		for range 3 {
			var running []*Ticket
			for range 25 {
				running = append(running, c.admit("", 125_000))
			}
			for _, ticket := range running {
				ticket.Done()
			}
		}
	}},
	{"a large request that was read is not free to repeat", Limits{RPM: 1, TPM: 10}, func(c *caller) {
		if refusal := c.admit("", 0).Take(c.Context(), costlyToRead); refusal == nil {
			c.Fatal("admitted")
		}
		c.refuse("", 0, 429, "request_limit")
	}},
	{"a day's budget runs out", Limits{TokensPerDay: 100, TokensPerMonth: 1000}, func(c *caller) {
		c.refuse("", 101, 413, "never_fits")
		c.admit("", 90).Settle(60)
		c.refuse("", 41, 429, "daily_budget")
		c.admit("", 40).Done()
		if wait := c.refuse("", 0, 429, "daily_budget"); wait <= 0 || wait > 24*time.Hour {
			c.Error(wait)
		}
	}},
	{"a stream is charged to the month as it runs", Limits{TokensPerMonth: 100}, func(c *caller) {
		c.admit("", 1).Charge(100)
		c.eventually(false, 1)
		c.refuse("", 0, 429, "monthly_budget")
	}},
	{"an id has a bound", Limits{}, func(c *caller) {
		c.refuse(strings.Repeat("a", MaxRequestID+1), 0, 400, "bad_request_id")
	}},
}

func TestStores(t *testing.T) {
	run := func(t *testing.T, a, b Store) {
		for _, test := range storeCases {
			t.Run(test.name, func(t *testing.T) { test.run(newCaller(t, a, b, test.limits)) })
		}
	}
	t.Run("memory", func(t *testing.T) {
		store := NewMemory(new(Ledger))
		run(t, store, store)
	})
	t.Run("redis", func(t *testing.T) {
		addr := testenv.Redis(t).Addr
		run(t, redisStore(t, addr, SlotLife), redisStore(t, addr, SlotLife))
	})
}

func TestRetryAfterIsEnoughAndNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := NewMemory(new(Ledger))
		c := newCaller(t, store, store, Limits{RPM: 7, TPM: 1000})
		c.admit("", 1000).Done()
		for tokens := 200; tokens < 1000; tokens += 37 {
			wait := c.refuse("", tokens, 429, "token_limit")
			time.Sleep(wait - time.Millisecond)
			c.refuse("", tokens, 429, "token_limit")
			time.Sleep(time.Millisecond + time.Microsecond)
			c.admit("", tokens).Done()
		}
	})
}

func TestRequestIDsInMemoryAreBounded(t *testing.T) {
	store := NewMemory(new(Ledger))
	c := newCaller(t, store, store, Limits{})
	const total = 3*idGeneration + 5
	for i := range total {
		c.admit(strconv.Itoa(i), 0).Done()
	}
	c.refuse(strconv.Itoa(total-idGeneration), 0, 409, "duplicate_request")
	c.admit("0", 0)
}

func TestSlotsLastAsLongAsTheirServer(t *testing.T) {
	const life = 1500 * time.Millisecond
	addr := testenv.Redis(t).Addr
	crashing, other := redisStore(t, addr, life), redisStore(t, addr, life)
	c := newCaller(t, other, crashing, Limits{Concurrency: 1})
	c.admit("", 0)
	time.Sleep(life * 3 / 2)
	c.refuse("", 0, 429, "concurrency_limit")
	crashing.Close()
	c.eventually(true, 0)
}

func TestSlotsAndBudgetsOutliveARestartOfRedis(t *testing.T) {
	server := testenv.Redis(t)
	busy, other := redisStore(t, server.Addr, SlotLife), redisStore(t, server.Addr, SlotLife)
	c := newCaller(t, other, other, Limits{Concurrency: 2, TokensPerDay: 100})
	c.admit("", 30).Done()
	atBusy := newCaller(t, busy, busy, c.who.Limits)
	running := []*Ticket{atBusy.admit("", 25), atBusy.admit("", 25)}
	server.Stop()
	server.Start()
	c.refuse("", 0, 429, "concurrency_limit")
	atBusy.refuse("", 0, 429, "concurrency_limit")
	running[0].Done()
	c.refuse("", 21, 429, "daily_budget")
	c.admit("", 20)
}

func TestNothingIsAdmittedUnrecorded(t *testing.T) {
	gate := NewGate(fault.Gateway, NewTenants())
	gate.Audited = func() error { return errors.New("/private/path") }
	_, refusal := gate.Admit(t.Context(), &Tenant{}, "", 0)
	if refusal == nil || refusal.Status != 503 || strings.Contains(refusal.Message, "private") {
		t.Fatal(refusal)
	}
}

func BenchmarkAdmit(b *testing.B) {
	run := func(b *testing.B, store Store) {
		gate := &Gate{Store: store, Tenants: NewTenants(Tenant{Hash: HashOf("key"), Limits: Limits{RPM: 1e9, TPM: 1e9}})}
		for i := 0; b.Loop(); i++ {
			who, _ := gate.Authenticate("key")
			ticket, refusal := gate.Admit(b.Context(), who, strconv.Itoa(i), 100)
			if refusal != nil {
				b.Fatal(refusal)
			}
			ticket.Done()
		}
	}
	b.Run("memory", func(b *testing.B) { run(b, NewMemory(new(Ledger))) })
	b.Run("redis", func(b *testing.B) { run(b, redisStore(b, testenv.Redis(b).Addr, SlotLife)) })
}
