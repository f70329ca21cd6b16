// Package sidecar is the HTTP server that tools talk to. It decides who may
// come in, hands their requests to the guard, and traces them.
package sidecar

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/base/memory"
	"tunic/core/detect"
	"tunic/core/dialect/apis"
	"tunic/core/guard"
	"tunic/core/oblivious/invite"
	"tunic/core/privacy"
	"tunic/core/release"
	"tunic/desktop/ask"
	"tunic/desktop/trace"
)

// MaxInFlight bounds the requests being served at once.
const MaxInFlight = 4096

// Setup is all that can change while the sidecar runs. A request keeps the
// Setup that it came in under.
type Setup struct {
	Key        string // what tools must present; if empty, nobody gets in
	OtherKey   string // in the demo, the key that tools were set up with
	Mode       trace.Mode
	Peer       string
	Rules      privacy.Rules
	Unsought   []detect.Category
	Review     bool
	Guard      *guard.Guard // in front of Route
	Route      *Route
	Containers bool         // the names by which containers know this computer are let in
	Refusal    *fault.Error // if set, the answer to every request
}

// Config is what a Handler is made of.
type Config struct {
	Traces     *trace.Store
	ControlKey string // opens the trace feed; tools do not have it
	// Began and Ended are called for each request that had the key.
	Began func()
	Ended func(trace.Summary)
	Ask   ask.Func // puts a question to the user; with none, every one is refused
	// Reload has Configure called with what the user changed during a review.
	Reload func(context.Context)
}

// Handler is the sidecar's handler. It refuses everything until Configure is called.
type Handler struct {
	config   Config
	setup    atomic.Pointer[Setup]
	inFlight atomic.Int64
	feeds    sync.WaitGroup
	runs     Runs
	approved approvals
}

// New returns a Handler with no Setup.
func New(config Config) *Handler {
	h := &Handler{config: config}
	h.Configure(Setup{})
	return h
}

// Configure applies a Setup to the requests that come from now on.
func (h *Handler) Configure(setup Setup) { h.setup.Store(&setup) }

// Runs returns the counters of `tunic run`.
func (h *Handler) Runs() *Runs { return &h.runs }

// InFlight returns the number of requests being served.
func (h *Handler) InFlight() int { return int(h.inFlight.Load()) }

// AwaitFeeds waits for the feeds to say goodbye, which a server's Shutdown
// does not. They begin to when the server's base context ends.
func (h *Handler) AwaitFeeds() { h.feeds.Wait() }

var (
	errHost    = fault.New(fault.Sidecar, http.StatusForbidden, "wrong_host", "the Host header must be 127.0.0.1 or localhost; for a dev container, set `containers: true`")
	errWebPage = fault.New(fault.Sidecar, http.StatusForbidden, "web_page", "web pages may not call the sidecar")
	errKey     = fault.New(fault.Sidecar, http.StatusUnauthorized, "invalid_api_key",
		"the API key is missing or is not this sidecar's local key; `tunic key` prints it")
	errControlKey = fault.New(fault.Sidecar, http.StatusUnauthorized, "invalid_control_key",
		"the trace feed takes the control key; use `tunic trace`")
	errBusy = fault.New(fault.Sidecar, http.StatusTooManyRequests, "too_many_requests", "too many requests are under way at once")
)

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setup := h.setup.Load()
	start := trace.Start{Request: r, Mode: setup.Mode, Peer: setup.Peer, Rules: setup.Rules, Unsought: setup.Unsought}
	reading := r.Method == http.MethodGet || r.Method == http.MethodHead
	host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	fromContainer := setup.Containers && slices.Contains(containerHosts, host)
	run, hasKey := presents(r, setup.Key)
	if !hasKey && setup.OtherKey != "" {
		run, hasKey = presents(r, setup.OtherKey)
	}
	switch {
	case !invite.Loopback(host) && !fromContainer: // a page can point its own name at 127.0.0.1
		h.reject(w, start, errHost)
	case fromWebPage(r):
		h.reject(w, start, errWebPage)
	case reading && (r.URL.Path == "/healthz" || r.URL.Path == "/api/hello"): // the second is Claude Code's
		_, _ = w.Write([]byte("ok\n"))
	case r.URL.Path == FeedPath && h.config.ControlKey != "" && equal(httpx.Bearer(r), h.config.ControlKey):
		h.feeds.Add(1)
		defer h.feeds.Done()
		serveFeed(w, r, h.config.Traces)
	case r.URL.Path == FeedPath:
		h.reject(w, start, errControlKey)
	case !hasKey:
		h.reject(w, start, errKey)
	default:
		h.serve(w, r, setup, h.config.Traces.Begin(start), h.runs.counter(run))
	}
}

func (h *Handler) serve(w http.ResponseWriter, r *http.Request, setup *Setup, recorder *trace.Recorder, run *runCounter) {
	refusal := setup.Refusal
	if h.inFlight.Add(1) > MaxInFlight {
		refusal = errBusy
	}
	run.began.Add(1)
	h.config.Began()
	// This stands if the guard panics, so that no trace runs for ever.
	outcome := guard.Outcome{Status: errAborted.Status, Fault: errAborted}
	defer func() {
		h.inFlight.Add(-1)
		summary := recorder.End(outcome)
		if summary.State == trace.Refused {
			run.refused.Add(1)
		}
		h.config.Ended(summary)
	}()
	if refusal != nil {
		outcome = guard.Outcome{Status: refusal.Status, Fault: refusal}
		apis.WriteError(w, r, refusal)
		return
	}
	r, lease := memory.Process().Lease(r, fault.Sidecar, "", memory.Rewritten)
	defer lease.Close()
	r = setup.Route.withLogin(w, r, setup.Key)
	ctx := context.WithValue(r.Context(), recorderKey{}, recorder)
	call := guard.Call{Watcher: recorder}
	if h.config.Ask != nil {
		call.Ask = func(ctx context.Context, question release.Question) release.Decision {
			return h.config.Ask.ForSecrets(ctx, trace.ToolName(r.UserAgent()), question)
		}
	}
	if setup.Review {
		outcome = h.serveReviewed(w, r.WithContext(ctx), setup, call)
		return
	}
	outcome = setup.Guard.Serve(w, r.WithContext(ctx), call)
}

var errAborted = fault.New(fault.Sidecar, http.StatusInternalServerError, "aborted", "the answer was broken off")

func (h *Handler) reject(w http.ResponseWriter, start trace.Start, why *fault.Error) {
	h.config.Traces.Reject(start, why)
	// A stranger may not hold a connection by dribbling a body that nobody reads.
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(time.Second))
	w.Header().Set("Connection", "close")
	w.Header().Set("X-Should-Retry", "false")
	apis.WriteError(w, start.Request, why)
}

// fromWebPage reports whether a browser made the request for a page. The
// sidecar serves no page, so every page is a foreign one.
func fromWebPage(r *http.Request) bool {
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	return origin != "" && origin != "http://"+r.Host || site != "" && site != "none"
}
