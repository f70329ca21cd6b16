package replay

import (
	"context"
	"slices"
	"sync"
	"time"
)

// Memory is the Store of a single exit.
type Memory struct {
	maxMarks int

	mu   sync.Mutex
	keys []*heldKey // newest first
}

type heldKey struct {
	name    string
	sealed  []byte
	period  time.Duration
	expires time.Time
	marks   map[Mark]struct{}
}

// NewMemory returns an empty Store.
func NewMemory() *Memory { return &Memory{maxMarks: MaxMarks} }

// Keys implements Store.
func (m *Memory) Keys(context.Context) ([]Key, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var keys []Key
	for _, k := range m.keys {
		if left := time.Until(k.expires); left > 0 {
			keys = append(keys, Key{k.name, k.sealed, left})
		}
	}
	return keys, nil
}

// Add implements Store.
func (m *Memory) Add(_ context.Context, name string, sealed []byte, period time.Duration) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if slices.ContainsFunc(m.keys, func(k *heldKey) bool { return time.Until(k.expires) > k.period }) {
		return nil
	}
	added := &heldKey{name, sealed, period, time.Now().Add(2 * period), map[Mark]struct{}{}}
	m.keys = append([]*heldKey{added}, m.keys[:min(len(m.keys), 1)]...)
	// An idle exit must forget its keys on time too.
	time.AfterFunc(2*period, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.drop(name)
	})
	return nil
}

// Claim implements Store.
func (m *Memory) Claim(_ context.Context, name string, mark Mark) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, k := range m.keys {
		if k.name != name || time.Until(k.expires) <= 0 {
			continue
		}
		if _, seen := k.marks[mark]; seen {
			return ErrReplayed
		}
		if len(k.marks) >= m.maxMarks {
			m.drop(name)
			break
		}
		k.marks[mark] = struct{}{}
		return nil
	}
	return ErrRetired
}

func (m *Memory) drop(name string) {
	m.keys = slices.DeleteFunc(m.keys, func(k *heldKey) bool { return k.name == name })
}
