package shape

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"tunic/core/base/sse"
	"tunic/core/oblivious/bhttp"
	"tunic/core/oblivious/wire"
)

// maxQueue is where reading from the provider pauses. One event can exceed it.
const maxQueue = maxBurst

// Stream is one event stream on its way out as a Binary HTTP response.
type Stream struct {
	Cells Cells // as returned by Check
	// Head is the response up to its content.
	Head []byte
	// Events is read and closed by Run. A blocked Read must return once the
	// caller has seen Run return and cancelled its request.
	Events io.ReadCloser
	// Trailer describes a failure of Events, or the end of the context.
	Trailer func(error) http.Header
	// Send writes whole cells, which it must not keep.
	Send func(cells []byte, last bool) error
}

// Run sends the head at once, cells on every tick, and the end at once. It
// returns an error only if Send fails.
func (s Stream) Run(ctx context.Context) error {
	q := &queue{ended: make(chan struct{})}
	q.room.L = &q.mu
	interval := s.Cells.Interval
	if s.Cells.Off {
		interval, q.arrived = wire.Heartbeat, make(chan struct{}, 1)
	}
	defer q.abandon()
	go q.fill(s.Events)
	ticker := time.NewTicker(interval)
	defer ticker.Stop()

	rate := rate{cell: s.Cells.Size, burst: s.Cells.Size}
	out, size := s.Head, roundUp(len(s.Head), s.Cells.Size)
	for {
		if s.Cells.Off {
			size = max(len(out), minFiller)
		}
		out = appendFiller(out, size)
		if err := s.Send(out[:size], false); err != nil {
			return err
		}
		out = discard(out, size)
		select {
		case <-ctx.Done():
			return s.finish(out, ctx.Err())
		case <-q.ended:
			return s.finish(q.drain(out), q.err)
		case <-q.arrived:
		case <-ticker.C:
		}
		if len(out) < maxQueue {
			out = q.drain(out)
		}
		size = rate.next(len(out))
	}
}

func (s Stream) finish(out []byte, failure error) error {
	var trailer http.Header
	if failure != nil {
		trailer = s.Trailer(failure)
	}
	out = bhttp.AppendEnd(out, trailer)
	if !s.Cells.Off {
		out = append(out, make([]byte, s.Cells.tail(len(out))-len(out))...)
	}
	return s.Send(out, true)
}

// discard removes the first n bytes. It keeps the time linear when a huge
// event leaves a burst at a time, and lets go of the memory afterwards.
func discard(buffer []byte, n int) []byte {
	const keep = 32 << 10
	switch rest := buffer[n:]; {
	case len(rest) > n:
		return rest
	case cap(buffer) > keep && 4*n < cap(buffer):
		return append([]byte(nil), rest...)
	default:
		return append(buffer[:0], rest...)
	}
}

// queue holds whole events between the provider and the next tick.
type queue struct {
	arrived chan struct{} // nil unless cells are off
	ended   chan struct{}
	err     error // set before ended is closed

	mu        sync.Mutex
	room      sync.Cond
	events    []byte
	abandoned bool
}

func (q *queue) fill(source io.ReadCloser) {
	defer close(q.ended)
	defer source.Close()
	for events := sse.NewReader(source); ; {
		event, err := events.Next()
		// A stream that stops inside an event is passed on as it is, for the
		// sidecar to judge.
		if len(event.Raw) > 0 && (!q.add(event.Raw) || err != nil) || errors.Is(err, io.EOF) {
			return
		}
		if q.err = err; err != nil {
			return
		}
	}
}

func (q *queue) add(event []byte) (wanted bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.events) >= maxQueue && !q.abandoned {
		q.room.Wait()
	}
	q.events = append(q.events, event...)
	select {
	case q.arrived <- struct{}{}:
	default:
	}
	return !q.abandoned
}

// drain appends the queued events to out as content.
func (q *queue) drain(out []byte) []byte {
	q.mu.Lock()
	defer q.mu.Unlock()
	out = appendEvents(out, q.events)
	q.events = discard(q.events, len(q.events))
	q.room.Signal()
	return out
}

func (q *queue) abandon() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.abandoned = true
	q.room.Signal()
}
