package passes

import (
	"maps"
	"time"
)

// state is what a File holds in memory. Only records change it.
type state struct {
	epochs map[ID]*epochState
	tabs   map[ID]tabState
}

type epochState struct {
	expires time.Time
	batches map[ID][]ID // by tenant
	spent   map[ID]ID   // nonce → tab
}

type tabState struct {
	Balance int       `json:"balance"`
	Expires time.Time `json:"expires"`
}

// record is one line of the file: a draw, a deposit, or a tab's new state.
type record struct {
	Epoch   Epoch    `json:"epoch,omitzero"`
	Tenant  ID       `json:"tenant,omitzero"`
	Batches []ID     `json:"batches,omitempty"`
	Tab     ID       `json:"tab,omitzero"`
	Spent   []ID     `json:"spent,omitempty"`
	State   tabState `json:"state,omitzero"`
}

func newState() state { return state{epochs: map[ID]*epochState{}, tabs: map[ID]tabState{}} }

// epoch returns the records under key, to be read only.
func (s state) epoch(key ID, now time.Time) *epochState {
	if e := s.epochs[key]; e != nil && now.Before(e.expires) {
		return e
	}
	return &epochState{}
}

func (s state) tab(id ID, now time.Time) (tabState, bool) {
	if tab := s.tabs[id]; now.Before(tab.Expires) {
		return tab, true
	}
	return tabState{}, false
}

func (s state) apply(r record) {
	if !r.State.Expires.IsZero() {
		s.tabs[r.Tab] = r.State
	}
	if len(r.Batches)+len(r.Spent) == 0 {
		return
	}
	e := s.epochs[r.Epoch.Key]
	if e == nil {
		e = &epochState{expires: r.Epoch.Expires, batches: map[ID][]ID{}, spent: map[ID]ID{}}
		s.epochs[r.Epoch.Key] = e
	}
	if len(r.Batches) > 0 {
		e.batches[r.Tenant] = append(e.batches[r.Tenant], r.Batches...)
	}
	for _, nonce := range r.Spent {
		e.spent[nonce] = r.Tab
	}
}

func (s state) expire(now time.Time) {
	maps.DeleteFunc(s.epochs, func(_ ID, e *epochState) bool { return !now.Before(e.expires) })
	maps.DeleteFunc(s.tabs, func(_ ID, tab tabState) bool { return !now.Before(tab.Expires) })
}

// records returns what would rebuild s, in an order that tells nothing of when it happened.
func (s state) records() []record {
	var all []record
	for key, e := range s.epochs {
		epoch := Epoch{key, e.expires}
		for tenant, batches := range e.batches {
			all = append(all, record{Epoch: epoch, Tenant: tenant, Batches: batches})
		}
		byTab := map[ID][]ID{}
		for nonce, tab := range e.spent {
			byTab[tab] = append(byTab[tab], nonce)
		}
		for tab, nonces := range byTab {
			all = append(all, record{Epoch: epoch, Tab: tab, Spent: nonces})
		}
	}
	for id, tab := range s.tabs {
		all = append(all, record{Tab: id, State: tab})
	}
	return all
}
