package shape

import (
	"errors"
	"io"
	"runtime"
	"sync"
	"time"

	"tunic/core/base/sse"
)

// caughtUp is how long a read must take to show that the provider had nothing waiting.
const caughtUp = 2 * time.Millisecond

// queue holds whole events between the provider and the next tick.
type queue struct {
	arrived chan struct{} // nil unless cells are off
	ended   chan struct{}
	err     error // set before ended is closed

	encoder *encoder // nil unless events are compact

	mu        sync.Mutex
	room      sync.Cond
	events    []byte
	largest   int // of the events
	rawSize   int // of all, as the provider sent them
	abandoned bool
	crowded   bool // reading may rest between ticks
	resting   bool
}

func newQueue(cells Cells) *queue {
	q := &queue{ended: make(chan struct{})}
	q.room.L = &q.mu
	if cells.Off {
		q.arrived = make(chan struct{}, 1)
	}
	if cells.compact {
		q.encoder = &encoder{}
	}
	return q
}

func (q *queue) fill(source io.ReadCloser) {
	defer close(q.ended)
	defer source.Close()
	for events := sse.NewReader(source); ; {
		began := time.Now()
		event, err := events.Next()
		// A stream that stops inside an event is passed on as it is, for the
		// sidecar to judge.
		if len(event.Raw) > 0 && (!q.add(q.encode(event), len(event.Raw)) || err != nil) || errors.Is(err, io.EOF) {
			return
		}
		if q.err = err; err != nil {
			return
		}
		if time.Since(began) >= caughtUp && !events.Buffered() {
			q.rest()
		}
	}
}

func (q *queue) encode(event sse.Event) []byte {
	if q.encoder == nil {
		return event.Raw
	}
	return q.encoder.encode(event)
}

func (q *queue) add(event []byte, rawSize int) (wanted bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.rawSize >= maxQueue && !q.abandoned {
		q.room.Wait()
	}
	q.events, q.largest = append(q.events, event...), max(q.largest, len(event))
	q.rawSize += rawSize
	select {
	case q.arrived <- struct{}{}:
	default:
	}
	return !q.abandoned
}

// rest leaves the next events in the socket until the tick, if the exit is crowded.
// One read then takes them all, where each would cost a wake-up and two system calls.
func (q *queue) rest() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.resting = q.crowded; q.resting && !q.abandoned; {
		q.room.Wait()
	}
}

// tick ends a rest, and lets the reading go first.
func (q *queue) tick(crowded bool) {
	q.mu.Lock()
	rested := q.resting
	q.crowded, q.resting = crowded, false
	q.mu.Unlock()
	if rested {
		q.room.Signal()
		runtime.Gosched()
	}
}

// drain appends the queued events to out as content, and returns the size of the largest.
func (q *queue) drain(out []byte) (_ []byte, largest int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	out = appendEvents(out, q.events)
	q.events = discard(q.events, len(q.events))
	largest, q.largest, q.rawSize = q.largest, 0, 0
	q.room.Signal()
	return out, largest
}

func (q *queue) abandon() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.abandoned = true
	q.room.Signal()
}
