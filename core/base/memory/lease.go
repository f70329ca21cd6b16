package memory

import (
	"context"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"tunic/core/base/fault"
)

// Cost is the bytes that a hop needs for each byte of a body.
type Cost int64

// The costs.
const (
	Forwarded Cost = 1 // it is held and sent on
	Rewritten Cost = 3 // as it came, its parsed tree and texts, and as it leaves
)

const (
	// perRequest is for goroutines and buffers.
	perRequest = 32 << 10
	// step is how far ahead a body of unknown size is paid for.
	step = 64 << 10
	// maxDrained is more than any hop takes.
	maxDrained = 64 << 20
)

// Budget is the memory for requests. It is safe for concurrent use.
type Budget struct {
	held *pool // bodies, and what requests keep until they end
	// work is for computing, which waits for nothing else. With one pool, requests
	// that each held a body could all be waiting for room to work on it.
	work *pool
}

// NewBudget returns the Budget of a process that may use limit bytes. What the
// pools leave is for caches and garbage.
func NewBudget(limit int64) *Budget {
	return &Budget{held: newPool(limit / 5 * 2), work: newPool(limit / 4)}
}

// Size is the bytes that requests may take.
func (b *Budget) Size() int64 { return b.held.size + b.work.size }

// InUse is the bytes that they have taken.
func (b *Budget) InUse() int64 { return b.held.inUse() + b.work.inUse() }

// Lease is one request's part of a Budget. A nil Lease allows everything.
type Lease struct {
	budget     *Budget
	ctx        context.Context
	hop        fault.Hop
	cost       Cost
	claim      claim
	kept, body atomic.Int64
}

type leaseKey struct{}

// Lease returns r with a Lease in its context and a metered body, whose Read
// fails with a *fault.Error if there is no room. A tenant other than "" is held
// to a share. The caller must Close the Lease.
func (b *Budget) Lease(r *http.Request, hop fault.Hop, tenant string, cost Cost) (*http.Request, *Lease) {
	l := &Lease{budget: b, ctx: r.Context(), hop: hop, cost: cost, claim: claim{tenant: tenant}}
	l.kept.Store(perRequest)
	r = r.WithContext(context.WithValue(r.Context(), leaseKey{}, l))
	// An HTTP/2 body does not wait: unread, it uses up a window that others share.
	r.Body = &meter{ReadCloser: r.Body, lease: l, size: r.ContentLength, http1: r.ProtoMajor == 1}
	return r, l
}

// From returns the Lease of the request that ctx belongs to, or nil.
func From(ctx context.Context) *Lease {
	l, _ := ctx.Value(leaseKey{}).(*Lease)
	return l
}

// Close gives everything back.
func (l *Lease) Close() { l.budget.held.end(&l.claim) }

// Meter pays for a body of size bytes (negative if unknown) as it is read. The
// body takes the place of the one paid for so far, as when it is that one
// decompressed, or the answer to it.
func (l *Lease) Meter(body io.ReadCloser, size int64) io.ReadCloser {
	if l == nil {
		return body
	}
	return &meter{ReadCloser: body, lease: l, size: size, keepsWaiting: true}
}

// Cover is Meter for a body that comes from no reader.
func (l *Lease) Cover(size int64) *fault.Error {
	if l == nil {
		return nil
	}
	return l.cover(size, l.holdsLittle())
}

// holdsLittle reports whether a request may wait for more. Many that each held
// much and waited would all time out together.
func (l *Lease) holdsLittle() bool { return l.body.Load()*int64(l.cost) <= l.budget.held.small() }

func (l *Lease) cover(size int64, wait bool) *fault.Error {
	held := l.budget.held
	// The first test keeps an absurd size from overflowing in the second.
	if size > held.size || l.kept.Load()+size*int64(l.cost) > held.largest() {
		return l.neverFits()
	}
	if !held.grow(l.ctx, &l.claim, l.kept.Load()+size*int64(l.cost), wait) {
		return l.refusal()
	}
	l.body.Store(size)
	return nil
}

// Keep pays for bytes that stay in use once the body has gone.
func (l *Lease) Keep(bytes int64) *fault.Error {
	if l == nil || bytes == 0 {
		return nil
	}
	l.kept.Add(bytes)
	if bytes <= l.body.Load()/2 {
		return nil // the body's cost allows for that much
	}
	return l.cover(l.body.Load(), l.holdsLittle())
}

// Sent says that the body is no longer held.
func (l *Lease) Sent() {
	if l != nil {
		l.body.Store(0)
		l.budget.held.shrink(&l.claim, l.kept.Load())
	}
}

// Work takes room for a computation that may need bytes, until done is called,
// which may be more than once. One that needs more than the pool has runs as the
// only such, and borrows from the room for garbage.
func (l *Lease) Work(bytes int64) (done func(), refusal *fault.Error) {
	if l == nil || bytes < perRequest {
		return func() {}, nil
	}
	work, c := l.budget.work, &claim{tenant: l.claim.tenant}
	done = func() { work.end(c) }
	if !work.grow(l.ctx, c, min(bytes, work.size*3/4), true) {
		return done, l.refusal()
	}
	return done, nil
}

// Affords refuses a computation that is sure to need more than Work can borrow.
func (l *Lease) Affords(bytes int64) *fault.Error {
	if l != nil && bytes > l.budget.work.size*7/4 {
		return l.neverFits()
	}
	return nil
}

func (l *Lease) neverFits() *fault.Error {
	return fault.New(l.hop, http.StatusRequestEntityTooLarge, "never_fits",
		"this needs more memory than the "+string(l.hop)+" is given; make it smaller, or have its limit raised")
}

func (l *Lease) refusal() *fault.Error {
	if l.ctx.Err() != nil {
		return fault.From(context.Cause(l.ctx), l.hop)
	}
	refusal := fault.New(l.hop, http.StatusServiceUnavailable, "overloaded", "other requests take all the memory that this one may use; try again in a moment")
	refusal.RetryAfter = 2 * time.Second
	return refusal
}

// meter pays for a body before its bytes are read.
type meter struct {
	io.ReadCloser
	lease            *Lease
	size, read, paid int64
	http1            bool // it is an upload with a connection of its own
	keepsWaiting     bool // even when it holds much: an answer is costly to lose
}

func (m *meter) Read(p []byte) (int, error) {
	if m.paid == 0 || m.read > m.paid {
		need := max(m.size, 1)
		if m.size < m.read {
			need = m.read + max(step, m.read/4)
		}
		if refusal := m.lease.cover(need, m.keepsWaiting || m.http1 && m.lease.holdsLittle()); refusal != nil {
			if m.http1 {
				// Many HTTP/1 clients look for an answer only once they have sent everything.
				_, _ = io.CopyN(io.Discard, m.ReadCloser, maxDrained)
			}
			return 0, refusal
		}
		m.paid = need
	}
	n, err := m.ReadCloser.Read(p)
	m.read += int64(n)
	return n, err
}
