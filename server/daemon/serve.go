package daemon

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/base/memory"
	"tunic/core/dialect/apis"
	"tunic/server/admit"
	"tunic/server/config"
	"tunic/server/passes"
	"tunic/server/relay"
)

// readyTimeout bounds the checks behind /readyz.
const readyTimeout = 3 * time.Second

func (d *Daemon) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if d.serveHealth(w, r) {
		return
	}
	d.running.Add(1)
	defer d.running.Add(-1)
	if !d.stopping.Load() {
		d.fromBefore.Add(1)
		defer d.fromBefore.Add(-1)
	}
	if d.draining.Load() {
		w.Header().Set("Connection", "close")
	}
	token := d.credential(r)
	if d.role == config.RoleRelay && passes.IsTab(token) {
		// Anybody can open many tabs, so they have one share of memory together.
		r, lease := memory.Process().Lease(r, fault.Relay, relay.Anonymous, memory.Forwarded)
		defer lease.Close()
		d.service.ServeHTTP(w, r)
		return
	}
	who, known := d.callers.Lookup(token)
	if !known && (token != "" || passes.Serves(r)) {
		// A key or a card works the moment that `invite` or `passes` has printed it.
		d.reloadIfChanged()
		who, known = d.callers.Lookup(token)
	}
	if !known {
		d.service.ServeHTTP(w, r) // which refuses, in its own form
		return
	}
	// Each service ends a cancelled request with the cause, in its own form.
	ctx, cancel := context.WithCancelCause(r.Context())
	defer cancel(nil)
	stop := who.OnRevoke(func() { cancel(fault.New(d.role.Hop(), http.StatusUnauthorized, "revoked", "the key was revoked")) })
	defer stop()
	r, lease := d.lease(r.WithContext(ctx), who)
	defer lease.Close()
	d.service.ServeHTTP(w, r)
}

func (d *Daemon) lease(r *http.Request, who *admit.Tenant) (*http.Request, *memory.Lease) {
	tenant, cost := who.Name, memory.Rewritten
	if d.callers.Len() == 1 {
		tenant = "" // there is nobody to share with
	}
	if d.role == config.RoleRelay {
		cost = memory.Forwarded
	}
	return memory.Process().Lease(r, d.role.Hop(), tenant, cost)
}

// credential must be the one that the service admits r by, or a revocation would
// miss the request.
func (d *Daemon) credential(r *http.Request) string {
	if d.role == config.RoleGateway {
		return apis.Credential(r)
	}
	return httpx.Bearer(r)
}

// serveHealth reports whether r was a question about health.
func (d *Daemon) serveHealth(w http.ResponseWriter, r *http.Request) bool {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return false
	}
	switch r.URL.Path {
	case "/healthz":
		fmt.Fprintln(w, "ok")
	case "/readyz":
		if err := d.ready(r.Context()); err != nil {
			http.Error(w, "not ready: "+err.Error(), http.StatusServiceUnavailable)
		} else {
			fmt.Fprintln(w, "ready")
		}
	default:
		return false
	}
	return true
}

// ready's errors are public, so they name no file or address.
func (d *Daemon) ready(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	switch {
	case d.stopping.Load() && !d.handedOver.Load():
		return errors.New("shutting down")
	case d.log != nil && d.log.Err() != nil:
		return errors.New("the audit log cannot be written")
	case d.redis != nil && d.redis.Ping(ctx).Err() != nil:
		return errors.New("the shared store (Redis) does not answer")
	}
	return d.service.ready(ctx)
}

func (d *Daemon) serveMonitor(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/metrics" {
		d.metrics.handler.ServeHTTP(w, r)
	} else if !d.serveHealth(w, r) {
		http.NotFound(w, r)
	}
}
