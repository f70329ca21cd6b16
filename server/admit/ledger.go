package admit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"sync"
	"time"

	"tunic/core/base/conf"
)

const (
	ledgerVersion = 1
	// saveAfter bounds the spending that a crash loses.
	saveAfter = 250 * time.Millisecond
)

// period is a day or a month in UTC, written 2027-01-31 or 2027-01.
type period string

func periodsAt(now time.Time) (day, month period) {
	day = period(now.UTC().Format(time.DateOnly))
	return day, day[:len("2006-01")]
}

// entry is one line of a Ledger.
type entry struct {
	period period
	tenant string
}

// Ledger counts the tokens of tenants that have a budget. The zero value keeps
// them in memory only. It is safe for concurrent use.
type Ledger struct {
	path   string
	copies bool // the counts are copies of those in Redis
	logger *slog.Logger

	mu      sync.Mutex
	tokens  map[entry]int
	timer   *time.Timer // set while there is something to save
	failure error
	closed  bool

	saving sync.Mutex
	saved  map[entry]int // the file, as last read or written
}

type ledgerFile struct {
	Version int                       `json:"version"`
	Tokens  map[period]map[string]int `json:"tokens"`
}

// OpenLedger returns the Ledger that is kept at path, which need not exist yet.
// The caller must Close it.
func OpenLedger(path string, logger *slog.Logger) (*Ledger, error) {
	text, err := conf.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	tokens, err := decodeLedger(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; to start every budget afresh, delete the file", path, err)
	}
	return &Ledger{path: path, logger: logger, tokens: tokens, saved: maps.Clone(tokens)}, nil
}

func decodeLedger(text []byte) (map[entry]int, error) {
	file, tokens := ledgerFile{}, map[entry]int{}
	if len(text) == 0 {
		return tokens, nil
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	if file.Version != ledgerVersion {
		return nil, fmt.Errorf("the file has version %d, and this tunicd reads %d", file.Version, ledgerVersion)
	}
	for period, byTenant := range file.Tokens {
		for tenant, n := range byTenant {
			tokens[entry{period, tenant}] = n
		}
	}
	return tokens, nil
}

func encodeLedger(tokens map[entry]int) ([]byte, error) {
	file := ledgerFile{ledgerVersion, map[period]map[string]int{}}
	for e, n := range tokens {
		if file.Tokens[e.period] == nil {
			file.Tokens[e.period] = map[string]int{}
		}
		file.Tokens[e.period][e.tenant] = n
	}
	text, err := json.Marshal(file)
	return append(text, '\n'), err
}

// Used returns a tenant's tokens of today and of this month.
func (l *Ledger) Used(tenant string) (today, thisMonth int) {
	day, month := periodsAt(time.Now())
	return l.used(&Ticket{who: &Tenant{Name: tenant}, day: day, month: month})
}

func (l *Ledger) used(t *Ticket) (day, month int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.tokens[entry{t.day, t.who.Name}], l.tokens[entry{t.month, t.who.Name}]
}

// add counts tokens, which may be negative, in the periods in which t began.
func (l *Ledger) add(t *Ticket, tokens int) {
	if tokens != 0 && t.who.Limits.hasBudget() {
		l.change(t, func(day, month int) (int, int) { return max(day+tokens, 0), max(month+tokens, 0) })
	}
}

func (l *Ledger) set(t *Ticket, day, month int) {
	l.change(t, func(int, int) (int, int) { return day, month })
}

func (l *Ledger) change(t *Ticket, next func(day, month int) (int, int)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.tokens == nil {
		l.tokens = map[entry]int{}
	}
	day, month := entry{t.day, t.who.Name}, entry{t.month, t.who.Name}
	l.tokens[day], l.tokens[month] = next(l.tokens[day], l.tokens[month])
	l.saveSoon()
}

func (l *Ledger) saveSoon() {
	if l.path != "" && l.timer == nil && !l.closed {
		l.timer = time.AfterFunc(saveAfter, l.save)
	}
}

// Err reports why the Ledger cannot be saved, or nil if it can.
func (l *Ledger) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.failure
}

// Close saves what has changed.
func (l *Ledger) Close() error {
	l.mu.Lock()
	l.closed = true
	if l.timer != nil {
		l.timer.Stop()
	}
	l.mu.Unlock()
	l.save()
	return l.Err()
}

func (l *Ledger) save() {
	l.saving.Lock()
	defer l.saving.Unlock()
	l.mu.Lock()
	l.timer = nil
	ours := maps.Clone(l.tokens)
	l.mu.Unlock()

	merged, err := l.merge(ours)

	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil && l.failure == nil {
		l.logger.Error("cannot save the budgets; callers that have one get 503", "cause", err)
	}
	if l.failure = err; err != nil {
		l.saveSoon()
		return
	}
	for e, n := range merged {
		l.tokens[e] += n - ours[e]
	}
	dropPast(l.tokens)
	l.saved = merged
}

// merge adds our changes to the file as it is now, and returns the result.
// During a handover two processes write to it.
func (l *Ledger) merge(ours map[entry]int) (merged map[entry]int, err error) {
	if maps.Equal(ours, l.saved) {
		return ours, nil
	}
	file, err := os.OpenFile(l.path, os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	file.Close()
	err = conf.Edit(l.path, func(text []byte) (_ []byte, err error) {
		if merged, err = decodeLedger(text); err != nil {
			return nil, err
		}
		for e, n := range ours {
			stored, ok := merged[e]
			if merged[e] = n; ok && !l.copies {
				merged[e] = max(stored+n-l.saved[e], 0)
			}
		}
		dropPast(merged)
		return encodeLedger(merged)
	})
	return merged, err
}

func dropPast(tokens map[entry]int) {
	day, month := periodsAt(time.Now())
	maps.DeleteFunc(tokens, func(e entry, _ int) bool { return e.period < day && e.period != month })
}
