// Package relay is the Oblivious HTTP relay: it admits tenants and forwards
// their sealed requests to one exit. It knows who is asking, and neither holds
// a key nor imports code that could read what.
package relay

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"regexp"
	"time"

	"tunic/core/base/audit"
	"tunic/core/base/fault"
	"tunic/core/base/memory"
	"tunic/core/oblivious/wire"
	"tunic/server/admit"
)

// defaultTimeout is three missed heartbeats.
const defaultTimeout = 3 * wire.Heartbeat

// Config is what a Relay needs.
type Config struct {
	Gate       *admit.Gate
	Tabs       Tabs // nil if only tenants can pay
	ExitURL    string
	Credential string            // the relay's token at the exit
	Transport  http.RoundTripper // to the exit
	Timeouts   wire.Timeouts     // zero for 45 s each
	// Audit, if set, is called once for each request but a served key set.
	Audit func(audit.Record)
}

// Relay is an http.Handler for a server of package httpx. It holds nothing that needs closing.
type Relay struct {
	config Config
	exit   *wire.Client
	keys   *exitKeys
	kept   keptBodies
}

// New returns a Relay. It makes no connection.
func New(config Config) (*Relay, error) {
	if config.Gate == nil {
		return nil, errors.New("a relay needs a gate")
	}
	config.Timeouts = config.Timeouts.Or(defaultTimeout)
	exit, err := wire.NewClient(config.ExitURL, config.Credential, config.Transport, config.Timeouts, fault.Exit)
	if err != nil {
		return nil, err
	}
	return &Relay{config: config, exit: exit, keys: newExitKeys(exit)}, nil
}

// Ready reports why the Relay has no key set from the exit, or nil if it has.
func (rl *Relay) Ready(ctx context.Context) error {
	_, err := rl.keys.Get(ctx)
	return err
}

func (rl *Relay) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := call{Relay: rl, w: w, r: r, record: audit.Record{Time: time.Now()}}
	failure := c.serve()
	if failure != nil {
		c.record.Status, c.record.Reason = failure.Status, failure.Code
		if !c.begun {
			if c.record.Key != "" {
				rl.keys.name(w.Header())
			}
			wire.Refuse(w, failure)
		} else if failure.Status != fault.StatusClientGone {
			wire.BreakOff(w, failure)
		}
	}
	if rl.config.Audit != nil && c.record.Status != 0 {
		c.record.Latency = time.Since(c.record.Time)
		rl.config.Audit(c.record)
	}
}

// call is one request at the relay.
type call struct {
	*Relay
	w        http.ResponseWriter
	r        *http.Request
	record   audit.Record
	caller   *wire.Caller
	tenant   admit.Hash
	terms    wire.Terms
	reserved int // of the tenant's room for kept bodies
	ticket   Ticket
	begun    bool // it is too late for a refusal
}

var requestID = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

func (c *call) serve() (refusal *fault.Error) {
	if c.record.Path, refusal = wire.Route(fault.Relay, c.r); refusal != nil {
		return refusal
	}
	payer, refusal := c.authenticate()
	if refusal != nil {
		return refusal
	}
	if c.record.Path == wire.KeysPath {
		return c.serveKeys()
	}
	if c.caller, refusal = wire.Accept(fault.Relay, c.w, c.r); refusal != nil {
		return refusal
	}
	id := c.r.Header.Get(wire.RequestID)
	if id != "" && !requestID.MatchString(id) {
		return fault.New(fault.Relay, http.StatusBadRequest, "bad_request_id", "a request id is up to 64 letters, digits, - and _")
	}
	if c.record.RequestID = id; id == "" {
		c.record.RequestID = rand.Text()
	}
	c.terms = c.readTerms()
	tokens := cmp.Or(c.terms.Tokens, wire.MessageTokens(c.r.ContentLength))
	if c.ticket, refusal = payer.Admit(c.r.Context(), c.w.Header(), id, tokens); refusal != nil {
		return refusal
	}
	defer c.ticket.Done()
	return c.forward()
}

func (c *call) serveKeys() *fault.Error {
	keys, err := c.keys.Get(c.r.Context())
	if err == nil && wire.IsProbe(c.r) {
		err = c.keys.probe(c.r.Context())
	}
	if err != nil {
		return c.exitFault(err)
	}
	wire.ServeKeys(c.w, c.r, keys.Set, keys.Signed)
	return nil
}

func (c *call) forward() *fault.Error {
	request, keys, refusal := c.receive()
	if refusal != nil {
		c.ticket.Cancel()
		return refusal
	}
	c.record.PromptTokens = c.ticket.Spent()
	// No other field of the tenant's goes on.
	header := http.Header{"Content-Type": {c.r.Header.Get("Content-Type")}}
	if header.Get("Content-Type") == wire.ChunkedRequest {
		header["Incremental"] = wire.Incremental
	}
	c.reserveKept()
	c.terms.Write(header, wire.ChargedField)
	response, err := c.exit.Post(c.r.Context(), header, request.reader(), request.size)
	memory.From(c.r.Context()).Sent()
	if err != nil {
		failure := c.exitFault(err)
		c.settleFailure(failure)
		if failure.Code == wire.CodeStaleKey {
			keys.MarkStale()
			// The request itself stays charged: garbage costs the exit a KEM run.
			c.ticket.Settle(0)
			c.record.PromptTokens = 0
		}
		return failure
	}
	defer response.Body.Close()
	if c.terms.Tokens > 0 {
		c.settleTerms(response.Header)
	}
	return c.copyResponse(response)
}

// receive reads the whole request, and checks that it is sealed to a key that
// every tenant is given.
func (c *call) receive() (*spool, *wire.Keys, *fault.Error) {
	request, err := readSpool(c.caller, c.r.ContentLength)
	if err != nil {
		return nil, nil, fault.From(err, fault.Relay)
	}
	if request.size == 0 {
		return nil, nil, fault.New(fault.Relay, http.StatusBadRequest, "not_sealed", "the request is empty")
	}
	if c.r.ContentLength < 0 {
		if refusal := c.ticket.Take(c.r.Context(), wire.MessageTokens(int64(request.size))); refusal != nil {
			return nil, nil, refusal
		}
	}
	keys, err := c.keys.find(c.r.Context(), keyUse{request.firstByte(), c.r.Header.Get(wire.KeyDigest), c.record.Time})
	if err != nil {
		return nil, nil, c.exitFault(err)
	}
	return request, keys, nil
}

// exitFault keeps a refusal of the relay from looking like one of the tenant.
// If the relay itself gave up, the exit is not to blame.
func (c *call) exitFault(err error) *fault.Error {
	if ctx := c.r.Context(); ctx.Err() != nil {
		return fault.From(context.Cause(ctx), fault.Relay)
	}
	f := *fault.From(err, fault.Exit)
	if f.Code != wire.CodeStaleKey && f.Status < http.StatusBadGateway {
		f.Status = http.StatusBadGateway
	}
	return &f
}
