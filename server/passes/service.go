package passes

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"tunic/core/base/audit"
	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/oblivious/pass"
	"tunic/core/oblivious/wire"
	"tunic/server/admit"
	"tunic/server/relay"
)

// drawLimits keep a tenant who repeats a batch from using up the processor.
var drawLimits = admit.Limits{RPM: 1200, Concurrency: 4}

// Terms are the settings of anonymous mode.
type Terms struct {
	Issuer          *pass.Issuer
	Allowance       int // passes for each tenant and day
	PerTab, AllTabs admit.Limits
}

// Service serves the card, draws and deposits, and is the relay's Tabs. It
// refuses everything until Set. It is safe for concurrent use.
type Service struct {
	Gate  *admit.Gate
	Audit func(audit.Record) // may be nil

	current atomic.Pointer[edition]
	swept   atomic.Int64 // Unix hours
}

// edition is the Service under one set of Terms.
type edition struct {
	Terms
	gate        *admit.Gate
	store       Store
	card        []byte
	fingerprint pass.Fingerprint
	allTabs     *admit.Tenant
}

// Set turns passes on, or off if terms is nil.
func (s *Service) Set(terms *Terms, store Store) {
	if terms == nil {
		s.current.Store(nil)
		return
	}
	card := terms.Issuer.Card
	s.current.Store(&edition{
		Terms: *terms, gate: s.Gate, store: store, card: card.Encode(), fingerprint: card.Fingerprint(),
		allTabs: &admit.Tenant{Name: " tabs", Limits: terms.AllTabs}, // no tenant's name starts with a space
	})
}

// Serves reports whether r is for the Service, and not for the relay.
func Serves(r *http.Request) bool {
	if r.Method == http.MethodGet {
		return r.URL.Path == pass.CardPath
	}
	return r.Method == http.MethodPost && (r.URL.Path == pass.DrawPath || r.URL.Path == pass.TabPath)
}

func refuse(status int, code, message string) *fault.Error {
	return fault.New(fault.Relay, status, code, message)
}

var errOff = refuse(http.StatusNotFound, "no_passes", "this relay issues no passes; its operator turns them on with `tunicd relay passes`")

func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	record := audit.Record{Time: time.Now(), Key: relay.Anonymous, Path: r.URL.Path, Status: http.StatusOK}
	var refusal *fault.Error
	switch e := s.current.Load(); {
	case e == nil:
		refusal = errOff
	case r.URL.Path == pass.CardPath:
		e.serveCard(w, r)
		return
	case r.URL.Path == pass.TabPath:
		refusal = e.deposit(w, r)
	default:
		var who *admit.Tenant
		if who, refusal = s.Gate.Authenticate(httpx.Bearer(r)); refusal == nil {
			record.Key, refusal = who.Name, e.draw(w, r, who)
		}
	}
	if refusal != nil {
		record.Status, record.Reason = refusal.Status, refusal.Code
		wire.Refuse(w, refusal)
	}
	if s.Audit != nil {
		record.Latency = time.Since(record.Time)
		s.Audit(record)
	}
}

func answer(w http.ResponseWriter, mediaType string, content []byte) {
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	w.Header().Set("Cache-Control", "no-store")
	_, _ = w.Write(content)
}

func read(r *http.Request, mediaType string, limit int) ([]byte, *fault.Error) {
	if r.Header.Get("Content-Type") != mediaType {
		return nil, refuse(http.StatusUnsupportedMediaType, "bad_request", "the request must have the type "+mediaType)
	}
	content, err := httpx.ReadBody(r.Body, r.ContentLength, int64(limit))
	if errors.Is(err, httpx.ErrTooLarge) {
		return nil, refuse(http.StatusRequestEntityTooLarge, "request_too_large", fmt.Sprintf("the request is larger than %d bytes", limit))
	} else if err != nil {
		return nil, refuse(http.StatusBadRequest, "request_cut_off", "the request was cut off")
	}
	return content, nil
}

func (e *edition) epoch(day pass.Day) Epoch {
	key, _ := e.Issuer.Card.KeyID(day)
	// Records outlive their passes, for a relay whose clock is behind this one's.
	return Epoch{ID(key), day.Expiry().Add(time.Hour)}
}

func (e *edition) serveCard(w http.ResponseWriter, r *http.Request) {
	if crowd, err := e.store.Crowd(r.Context(), e.epoch(pass.DayOf(time.Now())).Key); err == nil {
		w.Header().Set(pass.CrowdField, strconv.Itoa(crowd))
	}
	answer(w, pass.CardType, e.card)
}

// batches is how many a tenant may draw for a day. Passes are worth no more
// than the tenant's budgets, and none is for a day after the invite ends.
func (e *edition) batches(who *admit.Tenant, day pass.Day) int {
	passes, value := e.Allowance, e.Issuer.Card.Value
	if budget := who.Limits.TokensPerDay; budget > 0 {
		passes = min(passes, budget/value)
	}
	if budget := who.Limits.TokensPerMonth; budget > 0 {
		passes = min(passes, budget/31/value)
	}
	if !who.Expires.IsZero() && !day.Start().Before(who.Expires) {
		return 0
	}
	return passes / pass.BatchSize
}

// count counts a batch once, and pays for it from the tenant's budgets for its
// day, so that those cannot be spent again under the tenant's name.
func (e *edition) count(ctx context.Context, who *admit.Tenant, day pass.Day, batch ID, limit int) *fault.Error {
	epoch, tenant := e.epoch(day), sha256.Sum256([]byte(who.Name))
	if e.store.Draw(ctx, epoch, tenant, batch, 0) == nil { // with no allowance, only a repeat passes
		return nil
	}
	ticket, refusal := e.gate.Reserve(ctx, who, day.Start(), pass.BatchSize*e.Issuer.Card.Value)
	if refusal != nil && refusal.Status == http.StatusTooManyRequests {
		return storeRefusal(ErrAllowance)
	} else if refusal != nil {
		return refusal
	}
	if err := e.store.Draw(ctx, epoch, tenant, batch, limit); err != nil {
		ticket.Cancel()
		return storeRefusal(err)
	}
	ticket.Done()
	return nil
}

func (e *edition) draw(w http.ResponseWriter, r *http.Request, who *admit.Tenant) *fault.Error {
	var day pass.Day
	if day.UnmarshalText([]byte(r.Header.Get(pass.DayField))) != nil || !day.DrawableAt(time.Now()) {
		return refuse(http.StatusBadRequest, "bad_day", fmt.Sprintf(
			"passes are for today and the next %d days, and by the relay's clock today is %s", pass.DaysAhead, pass.DayOf(time.Now())))
	}
	limit := e.batches(who, day)
	if limit == 0 {
		return refuse(http.StatusForbidden, "no_allowance", fmt.Sprintf(
			"this invite gets no passes for %s: it ends before then, or its budget is under %d tokens a day", day, pass.BatchSize*e.Issuer.Card.Value))
	}
	ticket, refusal := e.gate.Admit(r.Context(), &admit.Tenant{Name: " draws of " + who.Name, Limits: drawLimits}, "", 0)
	if refusal != nil {
		return refusal
	}
	defer ticket.Done()
	request, refusal := read(r, pass.RequestType, pass.RequestSize)
	if refusal != nil {
		return refusal
	}
	blinded, err := e.Issuer.ParseRequest(day, request)
	if err != nil {
		return refuse(http.StatusUnprocessableEntity, "bad_batch", err.Error())
	}
	if refusal := e.count(r.Context(), who, day, sha256.Sum256(request), limit); refusal != nil {
		return refusal
	}
	response, err := blinded.Sign()
	if err != nil {
		return refuse(http.StatusInternalServerError, "internal", "the batch could not be signed")
	}
	answer(w, pass.ResponseType, response)
	return nil
}

func (e *edition) deposit(w http.ResponseWriter, r *http.Request) *fault.Error {
	secret := httpx.Bearer(r)
	if !IsTab(secret) || len(secret) < len(pass.TabPrefix)+22 {
		return refuse(http.StatusUnauthorized, "bad_tab", "a tab's secret is "+pass.TabPrefix+" and at least 22 random characters")
	}
	content, refusal := read(r, pass.DepositType, pass.MaxDeposit*pass.Size)
	if refusal != nil {
		return refusal
	}
	passes, err := pass.Split(content)
	if err != nil || len(passes) == 0 {
		return refuse(http.StatusBadRequest, "bad_pass", "a deposit is one or more whole passes")
	}
	var day pass.Day
	nonces := make([]ID, len(passes))
	for i := range passes {
		var valid bool
		if day, valid = e.Issuer.Verify(&passes[i]); !valid || passes[i].KeyID() != passes[0].KeyID() {
			return refuse(http.StatusForbidden, "bad_pass", "a pass was not issued under this card, or is of another day than the rest")
		}
		if !day.SpendableAt(time.Now()) {
			return refuse(http.StatusForbidden, "wrong_day", fmt.Sprintf(
				"these passes are for %s, and the relay's clock says %s", day, time.Now().UTC().Format("2006-01-02 15:04 UTC")))
		}
		nonces[i] = ID(passes[i].Nonce())
	}
	balance, err := e.store.Deposit(r.Context(), e.epoch(day), e.tabID(secret), nonces, e.Issuer.Card.Value)
	if err != nil {
		return storeRefusal(err)
	}
	answer(w, pass.BalanceType, []byte(strconv.Itoa(balance)))
	return nil
}

func storeRefusal(err error) *fault.Error {
	switch {
	case errors.Is(err, ErrAllowance):
		return refuse(http.StatusForbidden, pass.CodeAllowanceDrawn, "this invite has drawn all its passes for that day")
	case errors.Is(err, ErrSpent):
		return refuse(http.StatusConflict, pass.CodeSpent, "a pass has been spent before")
	case errors.Is(err, ErrNoTab):
		return refuse(http.StatusUnauthorized, pass.CodeNoTab, "this tab was never opened, or has ended")
	case errors.Is(err, ErrShort):
		return refuse(http.StatusPaymentRequired, pass.CodeTabShort, "the tab holds too little for this request")
	case errors.Is(err, context.Canceled):
		return fault.From(err, fault.Relay)
	}
	refusal := refuse(http.StatusServiceUnavailable, "store_unavailable", "the store of spent passes cannot be used just now")
	refusal.RetryAfter = time.Second
	return refusal
}
