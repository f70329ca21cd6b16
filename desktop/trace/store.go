package trace

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"
)

// MaxTextBytes bounds the prompts, answers and cells of all traces together.
// Past it the oldest traces lose them and keep the rest. The trace being
// written is spared, so that even the largest request can be looked at.
const MaxTextBytes = 32 << 20

// Store holds the newest traces. It is safe for concurrent use.
type Store struct {
	changes Notifier

	mu       sync.Mutex
	keep     int
	records  []*Recorder // oldest first
	bytes    int
	lastID   ID
	revision uint64
}

// NewStore returns a Store that keeps up to keep traces.
func NewStore(keep int) *Store { return &Store{keep: keep} }

// Watch reports changes as Notifier.Watch does. A stream changes its trace
// with every token, so pause between looks.
func (s *Store) Watch() (changed <-chan struct{}, stop func()) { return s.changes.Watch() }

// SetKeep changes how many traces are kept.
func (s *Store) SetKeep(keep int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keep = keep
	s.dropOldest(len(s.records) - keep)
	s.changes.Notify()
}

// Clear forgets every trace, also those still running.
func (s *Store) Clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropOldest(len(s.records))
	s.changes.Notify()
}

// List returns the traces, newest first.
func (s *Store) List() []Summary {
	list := s.Since(0)
	slices.Reverse(list)
	return list
}

// Since returns the traces that changed after a revision, oldest first.
func (s *Store) Since(revision uint64) []Summary {
	s.mu.Lock()
	defer s.mu.Unlock()
	var list []Summary
	for _, record := range s.records {
		if record.trace.Revision > revision {
			list = append(list, record.summary())
		}
	}
	return list
}

// Get returns a trace as it stands, if it is still kept.
func (s *Store) Get(id ID) (Trace, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	record := s.find(id)
	if record == nil {
		return Trace{}, false
	}
	return record.snapshot(), true
}

func (s *Store) find(id ID) *Recorder {
	i, ok := slices.BinarySearchFunc(s.records, id, func(r *Recorder, id ID) int { return cmp.Compare(r.trace.ID, id) })
	if !ok {
		return nil
	}
	return s.records[i]
}

// Search returns, newest first, the traces that hold every word of query in
// their summary, request or answer, in any letter case. It may read all the
// text that is kept, so do not call it on a UI thread.
func (s *Store) Search(query string) []Summary {
	words := strings.Fields(strings.ToLower(query))
	if len(words) == 0 {
		return s.List()
	}
	return slices.DeleteFunc(s.List(), func(summary Summary) bool {
		t, _ := s.Get(summary.ID)
		return !t.holds(slices.Clone(words))
	})
}

func (t Trace) holds(missing []string) bool {
	lookIn := func(text []byte) {
		if len(missing) > 0 {
			text = bytes.ToLower(text)
			missing = slices.DeleteFunc(missing, func(word string) bool { return bytes.Contains(text, []byte(word)) })
		}
	}
	lookIn([]byte(strings.Join([]string{
		t.Tool, t.Model, t.API, t.Path, string(t.State), t.Outcome(), Describe(t.Hidden), Describe(t.Passed), Describe(t.Blocked),
	}, "\n")))
	for _, passage := range t.Answer {
		lookIn([]byte(passage.After))
	}
	if t.request != nil {
		lookIn(t.request.Original)
		lookIn(t.request.Sent)
	}
	return len(missing) == 0
}

func (s *Store) dropOldest(n int) {
	if n <= 0 {
		return
	}
	for _, record := range s.records[:n] {
		record.dropText()
	}
	clear(s.records[:n])
	s.records = s.records[n:]
}

func (s *Store) makeRoom(spared *Recorder) {
	for _, record := range s.records {
		if s.bytes <= MaxTextBytes {
			return
		}
		if record != spared && record.bytes > 0 {
			record.dropText()
			s.stamp(record)
		}
	}
}

func (s *Store) stamp(record *Recorder) {
	s.revision++
	record.trace.Revision = s.revision
}
