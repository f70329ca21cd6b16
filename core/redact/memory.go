package redact

import (
	"sync"

	"tunic/core/detect"
)

// What a Memory holds at most, in bytes: twice each of these.
const (
	valueBudget = 2 << 20
	seenBudget  = 8 << 20
	tableBudget = 8 << 20
)

// lostBase is where numbers start when earlier turns are out of sight and
// their table is gone, so that their labels never get another value.
const lostBase = 1000

// Memory is what a sidecar carries from one exchange to the next, so that a
// value stays hidden after a conversation is compacted. It holds values, and
// is never written anywhere. It is safe for concurrent use.
type Memory struct {
	mu         sync.RWMutex
	young, old *valueSet // values that were restored

	seen   cache[[]hit]  // where they stood in each text when it was first sent
	tables cache[*table] // by the handle of the history that they number
	ledger Ledger
}

// NewMemory returns an empty Memory. ledger is the path of its Ledger, or empty
// for none.
func NewMemory(ledger string) *Memory {
	return &Memory{
		young: newValueSet(), old: newValueSet(), ledger: Ledger{Path: ledger},
		seen: cache[[]hit]{budget: seenBudget}, tables: cache[*table]{budget: tableBudget},
	}
}

func (m *Memory) remember(e *entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.young.size > valueBudget {
		m.young, m.old = newValueSet(), m.young
	}
	m.young.add(e.value, e.spelling, e.category)
}

func (m *Memory) find(text string) ([]detect.Finding, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	recent, err := m.young.find(text, "remembered")
	if err != nil {
		return nil, err
	}
	older, err := m.old.find(text, "remembered")
	return append(recent, older...), err
}

// tableFor returns the table to go on with after the history behind handle.
// It works on a nil Memory.
func (m *Memory) tableFor(handle string) *table {
	if m == nil {
		return newTable(lostBase)
	}
	if kept, found := m.tables.get(digest{}.with("", handle)); found {
		return kept.clone()
	}
	return newTable(m.ledger.nextBase(handle))
}

func (m *Memory) keep(handle string, t *table) {
	m.tables.put(digest{}.with("", handle), t.clone(), t.size())
	m.ledger.record(handle, t)
}
