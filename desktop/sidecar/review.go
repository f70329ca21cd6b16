package sidecar

import (
	"bytes"
	"context"
	"crypto/sha256"
	"io"
	"net/http"
	"sync"

	"tunic/core/base/fault"
	"tunic/core/dialect"
	"tunic/core/guard"
	"tunic/core/markup"
	"tunic/desktop/ask"
	"tunic/desktop/trace"
)

// maxApproved bounds the texts that are remembered as reviewed. Past it the user is asked again.
const maxApproved = 1 << 16

var errNotApproved = fault.New(fault.Sidecar, http.StatusBadRequest, "not_approved",
	"nothing was sent: Tunic holds each new message for review, and this one was cancelled, or got no answer in the tray app; "+
		"review is `review` in the settings")

// approvals holds the digests of the texts that the user has seen leave.
type approvals struct {
	mu   sync.Mutex
	seen map[[sha256.Size]byte]bool
}

// missing returns what the user wrote or attached, and has not approved in the form that it has now.
func (a *approvals) missing(passages []markup.Passage) (fresh []markup.Passage) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, p := range passages {
		if p.Role == string(dialect.User) && p.Tool == "" && !a.seen[sha256.Sum256([]byte(p.After))] {
			fresh = append(fresh, p)
		}
	}
	return fresh
}

func (a *approvals) add(passages []markup.Passage) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.seen == nil || len(a.seen) > maxApproved {
		a.seen = map[[sha256.Size]byte]bool{}
	}
	for _, p := range passages {
		a.seen[sha256.Sum256([]byte(p.After))] = true
	}
}

// serveReviewed is Guard.Serve with a stop before anything new of the user's
// leaves. When the user hides more, the request is redacted again.
func (h *Handler) serveReviewed(w http.ResponseWriter, r *http.Request, setup *Setup, call guard.Call) guard.Outcome {
	var read bytes.Buffer
	r.Body = io.NopCloser(io.TeeReader(r.Body, &read))
	attempt := &attemptWriter{ResponseWriter: w}
	seen := &requestWatcher{Watcher: call.Watcher}
	call.Watcher = seen
	var review hold = func() *fault.Error {
		fresh := h.approved.missing(seen.request.Passages())
		if len(fresh) == 0 {
			return nil
		}
		choice := ask.Refused
		if h.config.Ask != nil {
			choice = h.config.Ask.ForReview(r.Context(), trace.ToolName(r.UserAgent()), setup.Peer, fresh)
		}
		if choice == ask.Revised {
			h.config.Reload(r.Context())
		}
		// During the wait the user may have paused Tunic, or chosen another way or policy.
		now := h.setup.Load()
		switch {
		case choice == ask.Refused || now.Route != setup.Route:
			return errNotApproved
		case now.Refusal != nil:
			return now.Refusal
		case choice == ask.Revised || now.Guard != setup.Guard:
			setup, attempt.void = now, true
			return errNotApproved
		}
		h.approved.add(fresh)
		return nil
	}
	r = r.WithContext(context.WithValue(r.Context(), holdKey{}, review))
	for {
		outcome := setup.Guard.Serve(attempt, r, call)
		if !attempt.void {
			return outcome
		}
		attempt.void, r.Body = false, io.NopCloser(bytes.NewReader(read.Bytes()))
	}
}

// hold is called by the Route before a request leaves, and may refuse it.
type hold func() *fault.Error

type holdKey struct{}

// requestWatcher keeps the request as the guard last redacted it.
type requestWatcher struct {
	guard.Watcher
	request *guard.Request
}

func (w *requestWatcher) Request(request *guard.Request) {
	w.request = request
	w.Watcher.Request(request)
}

// attemptWriter keeps from the tool the refusal of an attempt that is made again.
type attemptWriter struct {
	http.ResponseWriter
	void bool
}

func (w *attemptWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *attemptWriter) Header() http.Header {
	if w.void {
		return http.Header{}
	}
	return w.ResponseWriter.Header()
}

func (w *attemptWriter) WriteHeader(status int) {
	if !w.void {
		w.ResponseWriter.WriteHeader(status)
	}
}

func (w *attemptWriter) Write(p []byte) (int, error) {
	if w.void {
		return len(p), nil
	}
	return w.ResponseWriter.Write(p)
}
