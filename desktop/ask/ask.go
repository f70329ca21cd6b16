// Package ask holds the questions that a request waits on until the user
// answers them in the tray app. Whatever goes wrong, the answer is the first
// choice, which must therefore be the one that lets nothing out.
package ask

import (
	"context"
	"slices"
	"sync"
	"time"

	"tunic/core/markup"
	"tunic/desktop/trace"
)

// Limit is how long a question waits, its time in the queue included.
const Limit = 2 * time.Minute

// maxWaiting bounds the queue. Nobody could answer more within the Limit.
const maxWaiting = 32

// Refused is the index of the first choice.
const Refused = 0

// Question is all that the dialog shows. Its texts may come from a model.
type Question struct {
	Title       string
	Explanation string
	Warning     string // optional
	Facts       []Fact
	Text        string           // what would be sent or run, with secrets covered; optional
	Passages    []markup.Passage `json:",omitempty"` // in place of Text, for the user to correct; their secrets are covered
	Choices     []string         // the buttons; the first refuses
}

// Fact is a name and its value.
type Fact struct{ Name, Value string }

// Waiting is a Question in a Queue.
type Waiting struct {
	Question
	Deadline time.Time
	answer   chan int
}

// Answer ends the wait with the index of a choice. Only the first answer counts.
func (w *Waiting) Answer(choice int) {
	select {
	case w.answer <- choice:
	default:
	}
}

// Queue holds questions in the order they came. The zero value works and is
// safe for concurrent use.
type Queue struct {
	changes trace.Notifier

	mu       sync.Mutex
	attended bool
	waiting  []*Waiting
}

// Ask returns the index of the user's choice. That is Refused at once if nobody
// attends the queue, and after the Limit or the end of ctx.
func (q *Queue) Ask(ctx context.Context, question Question) int {
	w := &Waiting{Question: question, Deadline: time.Now().Add(Limit), answer: make(chan int, 1)}
	if !q.add(w) {
		return Refused
	}
	defer q.remove(w)
	ctx, cancel := context.WithDeadline(ctx, w.Deadline)
	defer cancel()
	select {
	case choice := <-w.answer:
		return choice
	case <-ctx.Done():
		return Refused
	}
}

func (q *Queue) add(w *Waiting) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.attended || len(q.waiting) == maxWaiting {
		return false
	}
	q.waiting = append(q.waiting, w)
	q.changes.Notify()
	return true
}

func (q *Queue) remove(w *Waiting) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = slices.DeleteFunc(q.waiting, func(other *Waiting) bool { return other == w })
	q.changes.Notify()
}

// Attend says that a user can see the queue, until leave is called, which
// refuses what still waits. changed is as for trace.Notifier.Watch.
func (q *Queue) Attend() (changed <-chan struct{}, leave func()) {
	changed, stop := q.changes.Watch()
	q.mu.Lock()
	defer q.mu.Unlock()
	q.attended = true
	return changed, func() {
		stop()
		q.mu.Lock()
		defer q.mu.Unlock()
		q.attended = false
		for _, w := range q.waiting {
			w.Answer(Refused)
		}
	}
}

// Attended reports whether a user can see the queue.
func (q *Queue) Attended() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.attended
}

// Waiting returns the open questions, oldest first.
func (q *Queue) Waiting() []*Waiting {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.Clone(q.waiting)
}
