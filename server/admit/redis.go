package admit

import (
	"context"
	"crypto/rand"
	_ "embed"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

// SlotLife is how long a slot outlives the server that took it.
const SlotLife = 10 * time.Second

// renewals is how often a slot is renewed within its life.
const renewals = 10

//go:embed redis.lua
var scriptText string

var script = redis.NewScript(scriptText)

// Redis is the Store that several servers share.
type Redis struct {
	client   redis.Scripter
	budgets  *Ledger      // a copy of the counts, for a Redis that loses them
	epoch    atomic.Int64 // see redis.lua
	prefix   string
	instance string
	slotLife time.Duration
	slots    atomic.Uint64
	stop     context.CancelFunc
	renewing sync.WaitGroup

	mu      sync.Mutex
	running map[*Ticket]*lease
}

type lease struct {
	slot    string
	pending int // tokens charged since the last renewal
}

// NewRedis returns a store for all servers of one role that use this Redis.
// The client must not retry commands. The caller must Close the store.
func NewRedis(client redis.Scripter, role string, budgets *Ledger) *Redis {
	return newRedis(client, role, budgets, SlotLife)
}

func newRedis(client redis.Scripter, role string, budgets *Ledger, slotLife time.Duration) *Redis {
	budgets.copies = true
	ctx, stop := context.WithCancel(context.Background())
	r := &Redis{
		client: client, budgets: budgets, prefix: "tunic:1:" + role + ":", instance: rand.Text(),
		slotLife: slotLife, stop: stop, running: map[*Ticket]*lease{},
	}
	r.renewing.Go(func() {
		_, _ = r.run(ctx, "renew", &Ticket{who: &Tenant{}}, change{}) // to learn the epoch
		for tick := time.Tick(slotLife / renewals); ; {
			select {
			case <-tick:
				r.renew(ctx)
			case <-ctx.Done():
				return
			}
		}
	})
	return r
}

// Close stops keeping the slots alive.
func (r *Redis) Close() {
	r.stop()
	r.renewing.Wait()
}

func (r *Redis) ledger() *Ledger { return r.budgets }

// change is one call of the script.
type change struct {
	requests, tokens int
	id               string
	slots            []string
}

func (r *Redis) run(ctx context.Context, operation string, t *Ticket, c change) (verdict, error) {
	account, limits := r.prefix+"{"+t.who.Name+"}:", t.who.Limits
	var idLife int64
	if c.id != "" {
		idLife = idLifetime.Milliseconds()
	}
	var day, month int
	if limits.hasBudget() {
		day, month = r.budgets.used(t)
	}
	recovery := r.slotLife / renewals * 3 / 2
	args := []any{
		operation, r.instance, r.epoch.Load(), limits.RPM, limits.TPM, limits.Concurrency, c.requests, c.tokens,
		r.slotLife.Milliseconds(), idLife, recovery.Milliseconds(), limits.TokensPerDay, day, limits.TokensPerMonth, month,
	}
	for _, slot := range c.slots {
		args = append(args, slot)
	}
	keys := []string{
		account + t.apart + "buckets", account + t.apart + "slots", account + "id:" + c.id, r.prefix + "epoch",
		account + "budget:" + string(t.day), account + "budget:" + string(t.month),
	}
	reply, err := script.Run(ctx, r.client, keys, args...).Int64Slice()
	if err != nil {
		if operation != "take" {
			r.budgets.add(t, c.tokens)
		}
		return verdict{}, err
	}
	r.epoch.CompareAndSwap(0, reply[2]) // the first stays, so that any later one is known for a loss
	if limits.hasBudget() {
		r.budgets.set(t, int(reply[3]), int(reply[4]))
	}
	return verdict{reason(reply[0]), time.Duration(reply[1]) * time.Millisecond}, nil
}

func (r *Redis) take(ctx context.Context, c claim) (verdict, error) {
	wanted := change{tokens: c.tokens, id: c.id}
	if c.enter {
		wanted.requests, wanted.slots = 1, []string{r.instance + strconv.FormatUint(r.slots.Add(1), 36)}
	}
	// A caller who leaves now must not leave behind a slot that nobody knows of.
	v, err := r.run(context.WithoutCancel(ctx), "take", c.ticket, wanted)
	for err == nil && v.reason == recovering {
		select {
		case <-time.After(v.wait):
			v, err = r.run(context.WithoutCancel(ctx), "take", c.ticket, wanted)
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	if err == nil && v.reason == granted && c.enter {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.running[c.ticket] = &lease{slot: wanted.slots[0]}
	}
	return v, err
}

func (r *Redis) charge(t *Ticket, tokens int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.running[t].pending += tokens
}

func (r *Redis) release(t *Ticket, requests, tokens int) {
	r.mu.Lock()
	held := r.running[t]
	delete(r.running, t)
	r.mu.Unlock()
	// If Redis is away, the slot expires by itself.
	_, _ = r.run(context.Background(), "release", t, change{requests: requests, tokens: tokens + held.pending, slots: []string{held.slot}})
}

// renew keeps the running requests' slots, puts back those that Redis has lost,
// and sends their charges, in one call for each tenant.
func (r *Redis) renew(ctx context.Context) {
	type account struct {
		who *Tenant
		day period
	}
	byAccount := map[account][]*Ticket{}
	r.mu.Lock()
	for t := range r.running {
		byAccount[account{t.who, t.day}] = append(byAccount[account{t.who, t.day}], t)
	}
	r.mu.Unlock()
	for _, tickets := range byAccount {
		if r.renewAll(ctx, tickets) != nil {
			return
		}
	}
}

func (r *Redis) renewAll(ctx context.Context, tickets []*Ticket) error {
	var renewal, ended change
	slots := map[*Ticket]string{}
	r.mu.Lock()
	for _, t := range tickets {
		if held := r.running[t]; held != nil {
			renewal.tokens, renewal.slots = renewal.tokens+held.pending, append(renewal.slots, held.slot)
			slots[t], held.pending = held.slot, 0
		}
	}
	r.mu.Unlock()
	if _, err := r.run(ctx, "renew", tickets[0], renewal); err != nil {
		return err
	}
	// A request that ended meanwhile may have had its slot put back.
	r.mu.Lock()
	for t, slot := range slots {
		if r.running[t] == nil {
			ended.slots = append(ended.slots, slot)
		}
	}
	r.mu.Unlock()
	if ended.slots == nil {
		return nil
	}
	_, err := r.run(ctx, "release", tickets[0], ended)
	return err
}
