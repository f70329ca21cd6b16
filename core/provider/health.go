package provider

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// An account that has failed is tried last for a while: for shortRest if it
	// is overloaded and names no time, and never for more than longRest.
	shortRest = 2 * time.Second
	longRest  = 10 * time.Second
	// probeEvery bounds the connections that Ready makes, since anybody may ask it.
	probeEvery   = time.Second
	probeTimeout = 2 * time.Second
)

// Outcome is how one call to an account went, up to the head of its answer.
type Outcome string

// The outcomes.
const (
	Answered    Outcome = "ok"
	Refused     Outcome = "error"     // with any other status from 400 up
	Broken      Outcome = "broken"    // it may have run
	Cancelled   Outcome = "cancelled" // by the client
	Unreachable Outcome = "unreachable"
	Overloaded  Outcome = "overloaded"
	KeyRefused  Outcome = "key_refused"
)

// passedOver reports whether another account can be tried: this one did not run
// the request, and is itself to blame.
func (o Outcome) passedOver() bool { return o == Unreachable || o == Overloaded || o == KeyRefused }

// Observer follows the calls of a Router. Accounts go by name, or else by host.
type Observer interface {
	Called(account string, outcome Outcome)
	// FirstEvent gives the time from a call to the start of its stream.
	FirstEvent(account string, after time.Duration)
}

// health is what a Router has lately seen of an account.
type health struct {
	running atomic.Int64

	mu        sync.Mutex
	last      Outcome
	at        time.Time
	restUntil time.Time
}

func (h *health) resting() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Now().Before(h.restUntil)
}

// away reports whether the account is resting because it could not be reached.
func (h *health) away() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.last == Unreachable && time.Now().Before(h.restUntil)
}

// begin lets one call find out whether an account is back, while the others
// stay clear of its connect timeout.
func (h *health) begin() {
	h.running.Add(1)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.last == Unreachable {
		h.restUntil = time.Now().Add(longRest)
	}
}

// note records how a call that began at a given time went. One that the account
// took before it failed says nothing of whether it is back.
func (h *health) note(outcome Outcome, began time.Time, rest time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.last.passedOver() && !outcome.passedOver() && began.Before(h.at) {
		return
	}
	h.last, h.at, h.restUntil = outcome, time.Now(), time.Time{}
	if outcome.passedOver() {
		h.restUntil = h.at.Add(rest)
	}
}

// connected notes that the account takes connections again.
func (h *health) connected() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.last == Unreachable {
		h.last, h.restUntil = "", time.Time{}
	}
}

func (h *health) answeredLately() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.last == Answered && time.Since(h.at) < probeEvery
}

func (h *health) up() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.last != Unreachable && !time.Now().Before(h.restUntil)
}

// Status is an account's state just now.
type Status struct {
	Name    string
	Up      bool
	Running int
}

// Statuses returns those of all accounts.
func (p *Router) Statuses() (statuses []Status) {
	for _, a := range p.accounts {
		statuses = append(statuses, Status{a.Name, a.health.up(), int(a.health.running.Load())})
	}
	return statuses
}

// prober remembers what Ready last found.
type prober struct {
	sync.Mutex
	at      time.Time
	reached bool
}

// Ready reports an error if no account takes connections. It sends no request.
func (p *Router) Ready() error {
	if slices.ContainsFunc(p.accounts, func(a *account) bool { return a.health.answeredLately() }) {
		return nil
	}
	p.prober.Lock()
	defer p.prober.Unlock()
	if time.Since(p.prober.at) > probeEvery {
		p.prober.reached, p.prober.at = p.probeAll(), time.Now()
	}
	if !p.prober.reached {
		return errors.New("no provider can be reached")
	}
	return nil
}

func (p *Router) probeAll() bool {
	var reached atomic.Bool
	var probing sync.WaitGroup
	for _, a := range p.accounts {
		probing.Go(func() {
			if p.probe(a) {
				reached.Store(true)
			}
		})
	}
	probing.Wait()
	return reached.Load()
}

func (p *Router) probe(a *account) bool {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	proxy, _ := p.transport.Proxy(&http.Request{URL: &a.base})
	next := cmp.Or(proxy, &a.base)
	conn, err := p.transport.DialContext(ctx, "tcp", net.JoinHostPort(next.Hostname(), cmp.Or(next.Port(), next.Scheme)))
	if err != nil {
		a.health.note(Unreachable, time.Now(), longRest)
		return false
	}
	conn.Close()
	if proxy == nil {
		a.health.connected()
	}
	return true
}
