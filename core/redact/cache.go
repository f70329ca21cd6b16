package redact

import (
	"hash/maphash"
	"sync"
)

// digest names a text in this process only: the seeds are random and secret,
// so a sender cannot make two texts share one.
type digest [2]uint64

var seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

// with returns the digest of d followed by a name and a text.
func (d digest) with(name, text string) digest {
	input := struct {
		before     digest
		name, text string
	}{d, name, text}
	return digest{maphash.Comparable(seeds[0], input), maphash.Comparable(seeds[1], input)}
}

// cache holds at most about twice its budget in bytes. When the young half is
// full, the old half is dropped; what is used again moves to the young one.
type cache[V any] struct {
	budget int

	mu         sync.Mutex
	young, old map[digest]weighed[V]
	weight     int
}

type weighed[V any] struct {
	value  V
	weight int
}

// slotSize is roughly what one key and its place in a map take.
const slotSize = 96

func (c *cache[V]) get(key digest) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	item, found := c.young[key]
	if !found {
		if item, found = c.old[key]; found {
			c.store(key, item)
		}
	}
	return item.value, found
}

func (c *cache[V]) put(key digest, value V, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.store(key, weighed[V]{value, size + slotSize})
}

func (c *cache[V]) store(key digest, item weighed[V]) {
	if c.young == nil || c.weight+item.weight > c.budget {
		c.young, c.old, c.weight = map[digest]weighed[V]{}, c.young, 0
	}
	c.young[key] = item
	c.weight += item.weight
}
