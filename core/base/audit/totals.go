package audit

import (
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"
)

// refusalLines is how many of a key's refusals in a minute get a line of their
// own. A client in a retry loop would else rotate all history away.
const refusalLines = 10

// totalsLine has no time of a request, and no model: nothing that would pick
// one request out of its minute.
type totalsLine struct {
	Version          int            `json:"v"`
	Time             string         `json:"ts"`
	Key              string         `json:"key"`
	Requests         int            `json:"requests"`
	Statuses         map[int]int    `json:"statuses"`
	Reasons          map[string]int `json:"reasons"`
	Broken           int            `json:"broken,omitempty"` // failed after a good status
	PromptTokens     int            `json:"prompt_tokens_est,omitempty"`
	CompletionTokens int            `json:"completion_tokens_est,omitempty"`

	listed int // refusals that had lines of their own, and are not counted here
}

// Totals sums requests, and writes one line for each key that was active in a
// minute. It is safe for concurrent use.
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
	t.line(r.Key).add(r)
}

// Itemize gives r a line of its own, unless it is one of many refusals, which
// are only counted.
func (t *Totals) Itemize(r Record) {
	if !r.Refused || !t.countRefusal(r) {
		t.log.Write(r)
	}
}

func (t *Totals) countRefusal(r Record) (counted bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	line := t.line(r.Key)
	if line.listed < refusalLines {
		line.listed++
		return false
	}
	line.add(r)
	return true
}

func (line *totalsLine) add(r Record) {
	line.Requests++
	line.Statuses[r.Status]++
	line.PromptTokens += r.PromptTokens
	line.CompletionTokens += r.CompletionTokens
	if r.Reason != "" {
		line.Reasons[r.Reason]++
		if r.Status < http.StatusBadRequest {
			line.Broken++
		}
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
		if line := t.byKey[key]; line.Requests > 0 {
			writeLine(t.log, *line)
		}
	}
	clear(t.byKey)
}
