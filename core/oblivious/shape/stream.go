package shape

import (
	"context"
	"io"
	"net/http"

	"tunic/core/oblivious/bhttp"
	"tunic/core/oblivious/wire"
)

// maxQueue is where reading from the provider pauses. One event can exceed it.
const maxQueue = maxRate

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
	// Crowded, if set, says when two ticks' cells are to leave together, which halves
	// the writes at every hop. It must not depend on what any stream holds.
	Crowded func() bool
}

// Run sends the head at once, cells on every tick, and the end at once. It
// returns an error only if Send fails.
func (s Stream) Run(ctx context.Context) error {
	q := newQueue(s.Cells)
	defer q.abandon()
	go q.fill(s.Events)
	interval := s.Cells.Interval
	if s.Cells.Off {
		interval = wire.Heartbeat
	}
	clock := newClock(interval)
	defer clock.Stop()

	pace := newPace(s.Cells)
	out, size := s.Head, s.Cells.opening(len(s.Head))
	for ticks := 1; ; {
		if s.Cells.Off {
			size = max(len(out), minFiller)
		}
		out = appendFiller(out, size)
		if err := s.Send(out[:size], false); err != nil {
			return err
		}
		out = discard(out, size)
		due := ticks
		select {
		case <-ctx.Done():
			return s.finish(out, ctx.Err())
		case <-q.ended:
			out, _ = q.drain(out)
			return s.finish(out, q.err)
		case <-q.arrived:
		case <-clock.C:
			if ticks = 1; !s.Cells.Off && s.Crowded != nil && s.Crowded() {
				ticks = 2
			}
			clock.wind(ticks)
			q.tick(ticks == 2)
		}
		largest := 0
		if len(out) < maxQueue {
			out, largest = q.drain(out)
		}
		if size = pace.next(len(out), largest); due == 2 {
			size += pace.next(max(len(out)-size, 0), 0)
		}
	}
}

func (s Stream) finish(out []byte, failure error) error {
	var trailer http.Header
	if failure != nil {
		trailer = s.Trailer(failure)
	}
	out = bhttp.AppendEnd(out, trailer)
	if !s.Cells.Off {
		out = append(out, make([]byte, s.Cells.burst(len(out))-len(out))...)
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
