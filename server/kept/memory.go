package kept

import (
	"container/list"
	"context"
	"sync"
	"time"

	"tunic/core/oblivious/splice"
	"tunic/core/oblivious/wire"
)

// Memory is the Store of a single exit. The zero value is empty.
type Memory struct {
	mu      sync.Mutex
	byRelay map[string]*shelf
}

// shelf is the bodies of one relay.
type shelf struct {
	byHandle map[splice.Handle]*list.Element
	byAge    list.List // of *body, oldest first
	bytes    int
}

type body struct {
	handle splice.Handle
	sealed []byte
	expiry *time.Timer
}

// Put implements Store.
func (m *Memory) Put(_ context.Context, relay string, handle splice.Handle, sealed []byte, budget int) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.shelf(relay)
	if cap(sealed) > budget || s.byHandle[handle] != nil {
		return false, nil
	}
	for s.bytes+cap(sealed) > budget {
		s.remove(s.byAge.Front().Value.(*body).handle)
	}
	expiry := time.AfterFunc(wire.KeepFor, func() { m.take(relay, handle) })
	s.byHandle[handle] = s.byAge.PushBack(&body{handle, sealed, expiry})
	s.bytes += cap(sealed)
	return true, nil
}

// Take implements Store.
func (m *Memory) Take(_ context.Context, relay string, handle splice.Handle) ([]byte, error) {
	return m.take(relay, handle), nil
}

func (m *Memory) take(relay string, handle splice.Handle) []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.shelf(relay).remove(handle)
}

func (m *Memory) shelf(relay string) *shelf {
	if m.byRelay == nil {
		m.byRelay = map[string]*shelf{}
	}
	if m.byRelay[relay] == nil {
		m.byRelay[relay] = &shelf{byHandle: map[splice.Handle]*list.Element{}}
	}
	return m.byRelay[relay]
}

func (s *shelf) remove(handle splice.Handle) []byte {
	element := s.byHandle[handle]
	if element == nil {
		return nil
	}
	delete(s.byHandle, handle)
	removed := s.byAge.Remove(element).(*body)
	removed.expiry.Stop()
	s.bytes -= cap(removed.sealed)
	return removed.sealed
}
