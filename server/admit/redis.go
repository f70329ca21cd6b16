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

//go:embed redis.lua
var scriptText string

var script = redis.NewScript(scriptText)

// Redis is the Store that several servers share.
type Redis struct {
	client   redis.Scripter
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
func NewRedis(client redis.Scripter, role string) *Redis { return newRedis(client, role, SlotLife) }

func newRedis(client redis.Scripter, role string, slotLife time.Duration) *Redis {
	ctx, stop := context.WithCancel(context.Background())
	r := &Redis{
		client: client, prefix: "tunic:1:" + role + ":", instance: rand.Text(),
		slotLife: slotLife, stop: stop, running: map[*Ticket]*lease{},
	}
	r.renewing.Go(func() {
		for tick := time.Tick(slotLife / 10); ; {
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

// change is one call of the script.
type change struct {
	requests, tokens int
	id               string
	slots            []string
}

func (r *Redis) run(ctx context.Context, operation string, who *Tenant, c change) (verdict, error) {
	account, limits := r.prefix+"{"+who.Name+"}:", who.Limits
	var idLife int64
	if c.id != "" {
		idLife = idLifetime.Milliseconds()
	}
	args := []any{operation, limits.RPM, limits.TPM, limits.Concurrency, c.requests, c.tokens, r.slotLife.Milliseconds(), idLife}
	for _, slot := range c.slots {
		args = append(args, slot)
	}
	reply, err := script.Run(ctx, r.client, []string{account + "buckets", account + "slots", account + "id:" + c.id}, args...).Int64Slice()
	if err != nil {
		return verdict{}, err
	}
	return verdict{reason(reply[0]), time.Duration(reply[1]) * time.Millisecond}, nil
}

func (r *Redis) take(ctx context.Context, c claim) (verdict, error) {
	wanted := change{tokens: c.tokens, id: c.id}
	if c.enter {
		wanted.requests, wanted.slots = 1, []string{r.instance + strconv.FormatUint(r.slots.Add(1), 36)}
	}
	// A caller who leaves now must not leave behind a slot that nobody knows of.
	v, err := r.run(context.WithoutCancel(ctx), "take", c.ticket.who, wanted)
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
	_, _ = r.run(context.Background(), "release", t.who, change{requests: requests, tokens: tokens + held.pending, slots: []string{held.slot}})
}

// renew keeps the running requests' slots and sends their charges, in one call
// for each tenant.
func (r *Redis) renew(ctx context.Context) {
	changes := map[*Tenant]change{}
	r.mu.Lock()
	for ticket, held := range r.running {
		c := changes[ticket.who]
		changes[ticket.who] = change{tokens: c.tokens + held.pending, slots: append(c.slots, held.slot)}
		held.pending = 0
	}
	r.mu.Unlock()
	for who, c := range changes {
		if _, err := r.run(ctx, "renew", who, c); err != nil {
			return
		}
	}
}
