// Package gateway is the one server in front of a team's own model: it admits a
// virtual key, runs the guard, and accounts for the request.
package gateway

import (
	"crypto/rand"
	"net/http"
	"time"

	"tunic/core/base/audit"
	"tunic/core/base/fault"
	"tunic/core/dialect"
	"tunic/core/dialect/apis"
	"tunic/core/guard"
	"tunic/core/oblivious/wire"
	"tunic/core/provider"
	"tunic/server/admit"
)

// Gateway is an http.Handler for every API that the guard serves.
type Gateway struct {
	Gate  *admit.Gate
	Guard *guard.Guard
	Audit func(audit.Record) // called once for each request
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The id is always ours: a caller's own could carry content into the log.
	record := audit.Record{Time: time.Now(), RequestID: rand.Text()}
	w.Header()[wire.RequestID] = []string{record.RequestID}
	if refusal := g.serve(w, r, &record); refusal != nil {
		apis.WriteError(w, r, refusal)
		record.Status, record.Reason, record.Refused = refusal.Status, refusal.Code, true
	}
	record.Latency = time.Since(record.Time)
	g.Audit(record)
}

// serve returns the refusals that come before any of the body is read.
func (g *Gateway) serve(w http.ResponseWriter, r *http.Request, record *audit.Record) *fault.Error {
	if api, refusal := apis.Route(r, fault.Gateway); refusal == nil {
		record.Path = api.Path
	}
	who, refusal := g.Gate.Authenticate(apis.Credential(r))
	if refusal != nil {
		return refusal
	}
	record.Key = who.Name
	ticket, refusal := g.Gate.Admit(r.Context(), who, "", 0)
	if refusal != nil {
		return refusal
	}
	defer ticket.Done()
	ctx := provider.WithCaller(r.Context(), provider.Caller{Models: who.Models, Secret: who.Hash[:]})
	outcome := g.Guard.Serve(w, r.WithContext(ctx), guard.Call{
		Scope: who.Name,
		Admit: func(promptTokens int) *fault.Error {
			refusal := ticket.Take(r.Context(), promptTokens)
			record.Refused = refusal != nil
			return refusal
		},
	})
	record.Model, record.Stream, record.Status = outcome.Model, outcome.Stream, outcome.Status
	record.Input, record.Output, record.Blocked = outcome.Input, outcome.Output, outcome.Blocked
	record.Checks = outcome.Checks()
	switch {
	case outcome.Fault != nil:
		record.Reason = outcome.Fault.Code
	case outcome.Status >= http.StatusBadRequest:
		record.Reason = "upstream_error"
	}
	if modelRan(outcome) && outcome.Task != dialect.Count {
		record.PromptTokens, record.CompletionTokens = outcome.PromptTokens, outcome.CompletionTokens
	}
	if record.Reason == guard.CodeTooManyFindings {
		return nil // its estimate stays charged, or the scan would be free to repeat
	}
	ticket.Settle(record.PromptTokens + record.CompletionTokens)
	return nil
}

// modelRan reports whether an exchange cost tokens. Hanging up does not make it free.
func modelRan(o guard.Outcome) bool {
	return o.Status < http.StatusBadRequest || o.Status == fault.StatusClientGone || o.CompletionTokens > 0
}
