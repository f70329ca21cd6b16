package audit

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// totalsLine has no time of a request, and no model: nothing that would pick
// one request out of its minute.
type totalsLine struct {
	Version  int            `json:"v"`
	Time     string         `json:"ts"`
	Key      string         `json:"key"`
	Requests int            `json:"requests"`
	Statuses map[int]int    `json:"statuses"`
	Reasons  map[string]int `json:"reasons"`
}

// Totals sums an exit's requests, and writes one line for each relay that was
// active in a minute. It is safe for concurrent use.
type Totals struct {
	log *Log

	mu    sync.Mutex
	byKey map[string]*totalsLine
	timer *time.Timer
}

// NewTotals returns Totals that are written to log.
func NewTotals(log *Log) *Totals { return &Totals{log: log, byKey: map[string]*totalsLine{}} }

// Add counts r in the minute that is running.
func (t *Totals) Add(r Record) {
	t.mu.Lock()
	defer t.mu.Unlock()
	line := t.line(r.Key)
	line.Requests++
	line.Statuses[r.Status]++
	if r.Reason != "" {
		line.Reasons[r.Reason]++
	}
}

func (t *Totals) line(key string) *totalsLine {
	if t.byKey[key] == nil {
		minute := time.Now().UTC().Truncate(time.Minute)
		if len(t.byKey) == 0 {
			t.timer = time.AfterFunc(time.Until(minute.Add(time.Minute)), t.Flush)
		}
		t.byKey[key] = &totalsLine{
			Version: Version, Time: minute.Format(timeLayout), Key: key,
			Statuses: map[int]int{}, Reasons: map[string]int{},
		}
	}
	return t.byKey[key]
}

// Flush writes the totals so far. Call it before closing the Log.
func (t *Totals) Flush() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.timer != nil {
		t.timer.Stop()
	}
	for _, key := range slices.Sorted(maps.Keys(t.byKey)) {
		writeLine(t.log, *t.byKey[key])
	}
	clear(t.byKey)
}
