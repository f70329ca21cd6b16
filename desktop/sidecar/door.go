// Package sidecar is the HTTP server that tools talk to. It decides who may
// come in, hands their requests to the guard, and traces them.
package sidecar

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/dialect"
	"tunic/core/guard"
	"tunic/core/oblivious/invite"
	"tunic/desktop/trace"
)

// MaxInFlight bounds the requests being served at once.
const MaxInFlight = 4096

// Setup is all that can change while the door is open. A request keeps the
// Setup that it came in under.
type Setup struct {
	Key     string // what tools must present; if empty, nobody gets in
	Mode    trace.Mode
	Peer    string
	Rules   guard.Rules
	Guard   *guard.Guard // in front of a Route
	Refusal *fault.Error // if set, the answer to every request
}

// Config is what a Door is made of.
type Config struct {
	Traces     *trace.Store
	ControlKey string // opens the trace feed; tools do not have it
	// Began and Ended are called for each request that had the key.
	Began func()
	Ended func(trace.Summary)
}

// Door is the sidecar's handler. It refuses everything until Set is called.
type Door struct {
	config   Config
	setup    atomic.Pointer[Setup]
	inFlight atomic.Int64
	feeds    sync.WaitGroup
}

// NewDoor returns a closed Door.
func NewDoor(config Config) *Door {
	d := &Door{config: config}
	d.Set(Setup{})
	return d
}

// Set applies a Setup to the requests that come from now on.
func (d *Door) Set(setup Setup) { d.setup.Store(&setup) }

// InFlight returns the number of requests being served.
func (d *Door) InFlight() int { return int(d.inFlight.Load()) }

// AwaitFeeds waits for the feeds to say goodbye, which a server's Shutdown
// does not. They begin to when the server's base context ends.
func (d *Door) AwaitFeeds() { d.feeds.Wait() }

var (
	errHost    = fault.New(fault.Sidecar, http.StatusForbidden, "wrong_host", "the Host header must be 127.0.0.1 or localhost")
	errWebPage = fault.New(fault.Sidecar, http.StatusForbidden, "web_page", "web pages may not call the sidecar")
	errKey     = fault.New(fault.Sidecar, http.StatusUnauthorized, "invalid_api_key",
		"the API key is missing or is not this sidecar's local key; `tunic key` prints it")
	errControlKey = fault.New(fault.Sidecar, http.StatusUnauthorized, "invalid_control_key",
		"the trace feed takes the control key; use `tunic trace`")
	errBusy = fault.New(fault.Sidecar, http.StatusTooManyRequests, "too_many_requests", "too many requests are under way at once")
)

func (d *Door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setup := d.setup.Load()
	start := trace.Start{Request: r, Mode: setup.Mode, Peer: setup.Peer, Rules: setup.Rules}
	reading := r.Method == http.MethodGet || r.Method == http.MethodHead
	switch {
	case !invite.Loopback((&url.URL{Host: r.Host}).Hostname()): // a page can point its own name at 127.0.0.1
		d.turnAway(w, start, errHost)
	case fromWebPage(r):
		d.turnAway(w, start, errWebPage)
	case reading && (r.URL.Path == "/healthz" || r.URL.Path == "/api/hello"): // the second is Claude Code's
		_, _ = w.Write([]byte("ok\n"))
	case r.URL.Path == FeedPath && presents(r, d.config.ControlKey):
		d.feeds.Add(1)
		defer d.feeds.Done()
		serveFeed(w, r, d.config.Traces)
	case r.URL.Path == FeedPath:
		d.turnAway(w, start, errControlKey)
	case !presents(r, setup.Key):
		d.turnAway(w, start, errKey)
	default:
		d.serve(w, r, setup, d.config.Traces.Begin(start))
	}
}

func (d *Door) serve(w http.ResponseWriter, r *http.Request, setup *Setup, recorder *trace.Recorder) {
	refusal := setup.Refusal
	if d.inFlight.Add(1) > MaxInFlight {
		refusal = errBusy
	}
	d.config.Began()
	// This stands if the guard panics, so that no trace runs for ever.
	outcome := guard.Outcome{Status: errAborted.Status, Fault: errAborted}
	defer func() {
		d.inFlight.Add(-1)
		d.config.Ended(recorder.End(outcome))
	}()
	if refusal != nil {
		outcome = guard.Outcome{Status: refusal.Status, Fault: refusal}
		dialect.WriteError(w, r, refusal)
		return
	}
	ctx := context.WithValue(r.Context(), recorderKey{}, recorder)
	outcome = setup.Guard.Serve(w, r.WithContext(ctx), guard.Call{Watcher: recorder})
}

var errAborted = fault.New(fault.Sidecar, http.StatusInternalServerError, "aborted", "the answer was broken off")

func (d *Door) turnAway(w http.ResponseWriter, start trace.Start, why *fault.Error) {
	d.config.Traces.TurnAway(start, why)
	// A stranger may not hold a connection by dribbling a body that nobody reads.
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(time.Second))
	w.Header().Set("Connection", "close")
	w.Header().Set("X-Should-Retry", "false")
	dialect.WriteError(w, start.Request, why)
}

// presents reports whether either header holds the key: a tool can send its
// own login in one and ours in the other. Hashes are compared so that the time
// taken says nothing of the key's length.
func presents(r *http.Request, key string) bool {
	want := sha256.Sum256([]byte(key))
	match := 0
	for _, given := range [...]string{httpx.Bearer(r), r.Header.Get("X-Api-Key")} {
		got := sha256.Sum256([]byte(given))
		match |= subtle.ConstantTimeCompare(got[:], want[:])
	}
	return match == 1 && key != ""
}

// fromWebPage reports whether a browser made the request for a page. The
// sidecar serves no page, so every page is a foreign one.
func fromWebPage(r *http.Request) bool {
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	return origin != "" && origin != "http://"+r.Host || site != "" && site != "none"
}
