package trace

import (
	"context"
	"maps"
	"time"

	"tunic/core/markup"
)

// followPause is the least time between two looks at the store.
const followPause = 50 * time.Millisecond

// Text is how much of the prompt a View holds.
type Text string

// The choices.
const (
	NoText   Text = "none"
	NewText  Text = "new" // the newest turn
	FullText Text = "all"
)

// View is a trace made ready to send to another process or to print. Its
// secrets are covered.
type View struct {
	Trace
	Passages []markup.Passage // of the prompt
	Earlier  int              // passages left out before those
}

// View returns the trace with the chosen part of its text.
func (t Trace) View(text Text) View {
	v := View{Trace: t}
	v.Answer, v.request = nil, nil
	if text == NoText {
		return v
	}
	prompt := t.Prompt()
	if text != FullText {
		v.Earlier = NewestTurn(prompt)
	}
	for _, p := range prompt[v.Earlier:] {
		if text == FullText || p.Role != "" || len(p.Marks) > 0 {
			v.Passages = append(v.Passages, Cover(p))
		}
	}
	for _, p := range t.Answer {
		v.Answer = append(v.Answer, Cover(p))
	}
	return v
}

// Follow calls each with every trace that is kept and then, unless once is
// set, with every change, until ctx ends or each fails. It reports the latest
// state only, so a slow follower costs no memory and delays no request.
func (s *Store) Follow(ctx context.Context, once bool, each func(Trace) error) error {
	changed, stop := s.Watch()
	defer stop()
	var seen uint64
	ended := map[ID]bool{}
	for {
		// What happened just before the end is still reported.
		last := once || ctx.Err() != nil
		for _, summary := range s.Since(seen) {
			seen = max(seen, summary.Revision)
			t, kept := s.Get(summary.ID)
			if !kept || ended[t.ID] {
				continue
			}
			if t.State != Running {
				ended[t.ID] = true
			}
			if err := each(t); err != nil {
				return err
			}
		}
		if last {
			return nil
		}
		s.forgetDropped(ended)
		time.Sleep(followPause)
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

func (s *Store) forgetDropped(ids map[ID]bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(ids) > 2*len(s.records) {
		maps.DeleteFunc(ids, func(id ID, _ bool) bool { return len(s.records) == 0 || id < s.records[0].trace.ID })
	}
}
