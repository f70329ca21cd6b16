package memory

import (
	"context"
	"sync"
	"time"
)

// patience is how long a request waits for room.
const patience = 10 * time.Second

// pool shares out bytes. A tenant gets half of them at most, and large claims
// leave an eighth for small ones, so that neither can shut the others out.
type pool struct {
	size int64

	mu       sync.Mutex
	used     int64
	byTenant map[string]int64
	freed    chan struct{} // set while somebody waits
}

// claim is one request's part of a pool. The pool's lock guards it.
type claim struct {
	tenant string // "" is not held to a share
	bytes  int64
	ended  bool
}

func newPool(size int64) *pool { return &pool{size: size, byTenant: map[string]int64{}} }

func (p *pool) small() int64   { return p.size / 128 }
func (p *pool) largest() int64 { return p.size - p.size/8 }

func (p *pool) fits(c *claim, bytes int64) bool {
	ceiling := p.size
	if bytes > p.small() {
		ceiling = p.largest()
	}
	// One request may be larger than a share, or it could never run.
	rest := p.byTenant[c.tenant] - c.bytes
	withinShare := c.tenant == "" || rest+bytes <= p.size/2 || rest <= p.small()
	return withinShare && p.used-c.bytes+bytes <= ceiling
}

// grow raises a claim to at least bytes, and reports whether there was room.
func (p *pool) grow(ctx context.Context, c *claim, bytes int64, wait bool) bool {
	var timeout <-chan time.Time
	for {
		grown, freed := p.tryGrow(c, bytes)
		if grown || !wait {
			return grown
		}
		if timeout == nil {
			timeout = time.After(patience)
		}
		select {
		case <-freed:
		case <-timeout:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

func (p *pool) tryGrow(c *claim, bytes int64) (grown bool, freed <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case bytes <= c.bytes || c.ended:
	case p.fits(c, bytes):
		p.set(c, bytes)
	default:
		if p.freed == nil {
			p.freed = make(chan struct{})
		}
		return false, p.freed
	}
	return true, nil
}

// shrink lowers a claim to at most bytes.
func (p *pool) shrink(c *claim, bytes int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.set(c, min(bytes, c.bytes))
}

// end frees a claim for good, even if a goroutine of its request still reads.
func (p *pool) end(c *claim) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.set(c, 0)
	c.ended = true
}

func (p *pool) set(c *claim, bytes int64) {
	if bytes < c.bytes && p.freed != nil {
		close(p.freed)
		p.freed = nil
	}
	p.used += bytes - c.bytes
	if p.byTenant[c.tenant] += bytes - c.bytes; p.byTenant[c.tenant] == 0 {
		delete(p.byTenant, c.tenant)
	}
	c.bytes = bytes
}

func (p *pool) inUse() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.used
}
