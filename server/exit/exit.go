// Package exit is the Oblivious HTTP gateway: it opens what a relay forwards,
// calls the provider, and seals the answer. It reads requests and is not told
// whose they are.
package exit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime"
	"sync/atomic"
	"time"

	"tunic/core/base/audit"
	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/base/sse"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/ohttp"
	"tunic/core/oblivious/shape"
	"tunic/core/oblivious/splice"
	"tunic/core/oblivious/wire"
	"tunic/server/admit"
	"tunic/server/kept"
	"tunic/server/replay"
)

const (
	// DefaultRotation is how long a key is current. It is accepted for as long again.
	DefaultRotation = 10 * time.Minute
	// MinRotation leaves a request time to arrive before its key is dropped.
	MinRotation = 100 * time.Millisecond

	// streamsPerCore is how many streams a core can write on every tick, with time to spare.
	streamsPerCore = 200
)

// Config is what an Exit needs. The first three fields are required.
type Config struct {
	Identity keyset.Identity
	Relays   *admit.Tenants
	// Provider gets each opened request, with its path and query only.
	Provider http.RoundTripper

	Store replay.Store // nil for one in memory
	Kept  kept.Store   // nil for one in memory
	// SpliceMemory is divided evenly among the relays. It is zero for
	// DefaultSpliceMemory, and negative to keep nothing.
	SpliceMemory int
	Rotation     time.Duration
	Suite        ohttp.Suite
	Cells        shape.Cells
	// Audit is called once for each request but a served key set, with the
	// relay's name and the status inside the seal.
	Audit  func(audit.Record)
	Logger *slog.Logger // for failures of the Store
}

// Exit is an http.Handler for a server of package httpx. It holds nothing that needs closing.
type Exit struct {
	config              Config
	keys                *keyring
	features            []string
	streams             atomic.Int64
	crowd               int64 // the number of streams past which they write on every second tick
	storeDown, keptDown atomic.Bool
}

// New returns an Exit. Its first key is made when a relay asks for it.
func New(config Config) (*Exit, error) {
	if config.Identity.IsZero() || config.Relays == nil || config.Provider == nil {
		return nil, errors.New("an exit needs an identity, its relays and a provider")
	}
	config.Rotation = cmp.Or(config.Rotation, DefaultRotation)
	if config.Rotation < MinRotation || config.Rotation > keyset.MaxPeriod {
		return nil, fmt.Errorf("the time between key rotations must be from %v to %v", MinRotation, keyset.MaxPeriod)
	}
	var err error
	if config.Cells, err = config.Cells.Check(); err != nil {
		return nil, err
	}
	features := wire.FeatureTerms
	if config.Store == nil {
		config.Store = replay.NewMemory()
	} else {
		features += " " + wire.FeatureShared
	}
	if config.Kept == nil {
		config.Kept = &kept.Memory{}
	}
	config.SpliceMemory = cmp.Or(config.SpliceMemory, DefaultSpliceMemory)
	config.Logger = cmp.Or(config.Logger, slog.Default())
	keys, err := newKeyring(config)
	if err != nil {
		return nil, err
	}
	return &Exit{config: config, keys: keys, features: []string{features}, crowd: streamsPerCore * int64(runtime.GOMAXPROCS(0))}, nil
}

// Ready reports why the Exit has no key to offer, or nil if it has.
func (e *Exit) Ready() error {
	_, err := e.keys.load()
	return err
}

func (e *Exit) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	record := audit.Record{Time: time.Now()}
	if refusal := e.serve(w, r, &record); refusal != nil {
		wire.Refuse(w, refusal)
		record.Status, record.Reason = refusal.Status, refusal.Code
	}
	if e.config.Audit != nil && record.Status != 0 {
		record.Latency = time.Since(record.Time)
		e.config.Audit(record)
	}
}

// serve returns the refusals that cannot be sealed, and sends all else itself.
func (e *Exit) serve(w http.ResponseWriter, r *http.Request, record *audit.Record) (refusal *fault.Error) {
	if record.Path, refusal = wire.Route(fault.Exit, r); refusal != nil {
		return refusal
	}
	relay, known := e.config.Relays.Lookup(httpx.Bearer(r))
	if !known {
		return fault.New(fault.Exit, http.StatusUnauthorized, "unknown_relay", "the relay's credential is unknown or revoked")
	}
	record.Key = relay.Name
	if record.Path == wire.KeysPath {
		keys, err := e.keys.load()
		if refusal = e.storeFault(err); refusal == nil {
			w.Header()[wire.FeaturesField] = e.features
			wire.ServeKeys(w, r, keys.set, keys.signed)
		}
		return refusal
	}
	caller, refusal := wire.Accept(fault.Exit, w, r)
	if refusal != nil {
		return refusal
	}
	opened, refusal := e.open(caller, r, relay.Name)
	if refusal != nil {
		return refusal
	}
	if failure := e.answer(r.Context(), opened, record); failure != nil {
		if failure == errStopped {
			failure = errRelayGone // the usual reason: the user cancelled
		}
		record.Status, record.Reason = failure.Status, failure.Code
	}
	return nil
}

func (e *Exit) answer(ctx context.Context, opened opened, record *audit.Record) *fault.Error {
	reply := opened.reply
	if opened.refusal != nil {
		return reply.refuse(opened.refusal)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if opened.form == ohttp.Chunked {
		reply.keepAlive(cancel)
		defer reply.quiet()
	}
	response, err := e.config.Provider.RoundTrip(opened.request.WithContext(ctx))
	if err != nil {
		return reply.refuse(providerFault(ctx, err))
	}
	if response.StatusCode < http.StatusOK || response.StatusCode > 599 {
		response.Body.Close()
		return reply.refuse(fault.New(fault.Provider, http.StatusBadGateway, "bad_response", "the provider answered with no usable status"))
	}
	if response.Header == nil {
		response.Header = http.Header{}
	}
	for _, field := range [...]string{wire.FaultField, splice.KeptField, shape.EventsField} {
		response.Header.Del(field) // only the exit speaks in these
	}
	record.Status, record.Stream = response.StatusCode, sse.IsStream(response.Header)
	if record.Stream && opened.form == ohttp.Chunked {
		e.streams.Add(1)
		defer e.streams.Add(-1)
		return reply.stream(ctx, response, e.config.Cells, opened.compact, e.crowded)
	}
	return reply.buffered(ctx, response)
}

func (e *Exit) crowded() bool { return e.streams.Load() > e.crowd }

// storeFault logs the first of a run of failures, and keeps their text, which
// can name the operator's hosts, from the relay.
func (e *Exit) storeFault(err error) *fault.Error {
	if err == nil {
		if e.storeDown.Load() && e.storeDown.Swap(false) {
			e.config.Logger.Info("the key store works again")
		}
		return nil
	}
	if !e.storeDown.Swap(true) {
		e.config.Logger.Error("the key store failed; requests are refused", "error", err)
	}
	f := fault.New(fault.Exit, http.StatusServiceUnavailable, "store_unavailable", "the exit cannot use its store of keys and replay marks")
	f.RetryAfter = time.Second
	return f
}
