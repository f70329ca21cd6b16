// Package cache keeps the results of work on texts, within a budget of bytes,
// under keys that hold none of the text.
package cache

import (
	"hash/maphash"
	"sync"
)

// Key names a text in this process only: the seeds are random and secret,
// so a sender cannot make two texts share one.
type Key [2]uint64

var seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

// With returns the Key of d followed by a name and a text.
func (d Key) With(name, text string) Key {
	input := struct {
		before     Key
		name, text string
	}{d, name, text}
	return Key{maphash.Comparable(seeds[0], input), maphash.Comparable(seeds[1], input)}
}

// Cache holds at most about twice its budget in bytes. When the young half is
// full, the old half is dropped; what is used again moves to the young one.
// It is safe for concurrent use.
type Cache[V any] struct {
	Budget int

	mu         sync.Mutex
	young, old map[Key]weighed[V]
	weight     int
}

type weighed[V any] struct {
	value  V
	weight int
}

// slotSize is roughly what one key and its place in a map take.
const slotSize = 96

// Get returns what was put under a key, if it is still there.
func (c *Cache[V]) Get(key Key) (V, bool) {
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

// Put keeps a value that takes size bytes.
func (c *Cache[V]) Put(key Key, value V, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.store(key, weighed[V]{value, size + slotSize})
}

func (c *Cache[V]) store(key Key, item weighed[V]) {
	if c.young == nil || c.weight+item.weight > c.Budget {
		c.young, c.old, c.weight = map[Key]weighed[V]{}, c.young, 0
	}
	c.young[key] = item
	c.weight += item.weight
}

// Clear drops everything.
func (c *Cache[V]) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.young, c.old, c.weight = nil, nil, 0
}

// Join returns the Key of d followed by another.
func (d Key) Join(other Key) Key {
	both := [2]Key{d, other}
	return Key{maphash.Comparable(seeds[0], both), maphash.Comparable(seeds[1], both)}
}
