// Package lru is a cache with a budget in bytes.
package lru

import (
	"container/list"
	"sync"
)

// entrySize is roughly what an entry takes beside its value.
const entrySize = 160

// Cache drops what was used longest ago. It is safe for concurrent use.
type Cache[K comparable, V any] struct {
	budget int

	mu      sync.Mutex
	entries map[K]*list.Element
	order   list.List // of entry, the latest first
	size    int
}

type entry[K comparable, V any] struct {
	key   K
	value V
	size  int
}

// New returns a Cache that holds about budget bytes, or one larger value.
func New[K comparable, V any](budget int) *Cache[K, V] {
	return &Cache[K, V]{budget: budget, entries: map[K]*list.Element{}}
}

// Get returns the value under key.
func (c *Cache[K, V]) Get(key K) (value V, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	element, found := c.entries[key]
	if !found {
		return value, false
	}
	c.order.MoveToFront(element)
	return element.Value.(entry[K, V]).value, true
}

// Put stores a value that takes size bytes.
func (c *Cache[K, V]) Put(key K, value V, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if element, found := c.entries[key]; found {
		c.remove(element)
	}
	c.entries[key] = c.order.PushFront(entry[K, V]{key, value, size + entrySize})
	c.size += size + entrySize
	for c.size > c.budget && c.order.Len() > 1 {
		c.remove(c.order.Back())
	}
}

// Clear drops everything.
func (c *Cache[K, V]) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.entries)
	c.order.Init()
	c.size = 0
}

func (c *Cache[K, V]) remove(element *list.Element) {
	removed := c.order.Remove(element).(entry[K, V])
	delete(c.entries, removed.key)
	c.size -= removed.size
}
