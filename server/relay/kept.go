package relay

import (
	"maps"
	"slices"
	"sync"
	"time"

	"tunic/core/oblivious/wire"
	"tunic/server/admit"
)

// MaxKept bounds the bodies that one tenant has the exit keep through one relay
// instance. Past it requests still run, but are not kept.
const MaxKept = 64 << 20

// keptBodies accounts for what each tenant has the exit keep. The relay cannot
// tell bodies apart, so it knows them by their padded sizes. The zero value is empty.
type keptBodies struct {
	mu       sync.Mutex
	byTenant map[admit.Hash][]keptBody // oldest first
	swept    time.Time
}

type keptBody struct {
	size  int
	since time.Time
}

func (b keptBody) expired() bool { return time.Since(b.since) > wire.KeepFor }

// reserve counts size bytes, and reports false if the tenant has no room for them.
func (k *keptBodies) reserve(tenant admit.Hash, size int) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.sweep()
	bodies := k.byTenant[tenant]
	for len(bodies) > 0 && bodies[0].expired() {
		bodies = bodies[1:]
	}
	total := size
	for _, body := range bodies {
		total += body.size
	}
	if total > MaxKept {
		return false
	}
	k.byTenant[tenant] = append(bodies, keptBody{size, time.Now()})
	return true
}

// settle replaces a reservation by what the exit kept, and forgets what it freed.
func (k *keptBodies) settle(tenant admit.Hash, reserved int, receipt wire.Receipt) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.sweep()
	k.release(tenant, reserved)
	k.release(tenant, receipt.Freed)
	if receipt.Kept > 0 {
		k.byTenant[tenant] = append(k.byTenant[tenant], keptBody{receipt.Kept, time.Now()})
	}
}

// release forgets a body. It picks the oldest of that size, so that a wrong
// pick counts a body for too long and never for too short.
func (k *keptBodies) release(tenant admit.Hash, size int) {
	bodies := k.byTenant[tenant]
	if i := slices.IndexFunc(bodies, func(b keptBody) bool { return b.size == size && !b.expired() }); i >= 0 {
		k.byTenant[tenant] = slices.Delete(bodies, i, i+1)
	}
}

// sweep drops the tenants who have gone quiet.
func (k *keptBodies) sweep() {
	if k.byTenant == nil {
		k.byTenant = map[admit.Hash][]keptBody{}
	}
	if time.Since(k.swept) > wire.KeepFor {
		k.swept = time.Now()
		maps.DeleteFunc(k.byTenant, func(_ admit.Hash, bodies []keptBody) bool {
			return len(bodies) == 0 || bodies[len(bodies)-1].expired()
		})
	}
}
