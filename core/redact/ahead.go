package redact

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"tunic/core/dialect"
)

// aheadFrom is how much of a request must be left, at a turn that is new,
// for other cores to be worth waking.
const aheadFrom = 128 << 10

// lookahead scans the last turns of a large, new request on other cores, while
// the pass works forward from the first. It only fills the cache of scans, so
// the result is the same whatever it gets done.
type lookahead struct {
	reached atomic.Int64 // where in the body the pass is
	workers sync.WaitGroup
}

func (p *pass) scanAhead(request *dialect.Request, from dialect.Turn) {
	if p.ahead != nil || len(request.Body)-from.Value.Start() < aheadFrom {
		return
	}
	p.ahead = &lookahead{}
	p.ahead.reached.Store(int64(from.Value.Start()))
	turns := slices.Collect(request.Turns())
	var left atomic.Int64
	left.Store(int64(len(turns)))
	for range min(runtime.GOMAXPROCS(0)-1, 3) {
		p.ahead.workers.Go(func() {
			for i := left.Add(-1); i >= 0; i = left.Add(-1) {
				if turns[i].Position < 0 {
					continue
				}
				if int64(turns[i].Value.Start()) <= p.ahead.reached.Load() {
					return
				}
				texts, _ := textsOf(turns[i])
				for j := range texts {
					_ = p.scan(&texts[j]) // the pass will meet the same error
				}
			}
		})
	}
}

// advance and stop work on a nil lookahead.
func (l *lookahead) advance(to dialect.Turn) {
	if l != nil && to.Position >= 0 {
		l.reached.Store(int64(to.Value.Start()))
	}
}

func (l *lookahead) stop() {
	if l != nil {
		l.reached.Store(1 << 62)
		l.workers.Wait()
	}
}
