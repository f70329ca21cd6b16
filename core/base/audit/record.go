// Package audit writes what a server did as lines of JSON, never what was said:
// a line per request at a gateway, and totals per minute at a relay or an exit.
package audit

import (
	"time"

	"tunic/core/detect"
)

// Version is the "v" of every line.
const Version = 1

// Counts is the number of different values found in each category.
type Counts = map[detect.Category]int

// Checks counts what became of tool calls, and the injection signals. A zero is left out of a line.
type Checks struct {
	SecretsReleased  int `json:"secrets_released,omitempty"`
	SecretsWithheld  int `json:"secrets_withheld,omitempty"`
	CallsStopped     int `json:"calls_stopped,omitempty"` // since a value could not be written exactly
	InjectionSignals int `json:"injection_signals,omitempty"`
}

// Add adds other's counts to c.
func (c *Checks) Add(other Checks) {
	c.SecretsReleased += other.SecretsReleased
	c.SecretsWithheld += other.SecretsWithheld
	c.CallsStopped += other.CallsStopped
	c.InjectionSignals += other.InjectionSignals
}

// Record is one request, served or not. A server fills in what it can know.
type Record struct {
	Time             time.Time // when the request arrived
	RequestID        string
	Key              string // the caller's name; empty if it is not known
	Path             string // a known route, never the caller's own text
	Model            string
	Stream           bool
	Status           int
	Latency          time.Duration // to the end of the answer
	PromptTokens     int
	CompletionTokens int
	Input, Output    Counts
	Checks           Checks
	Blocked          bool
	Refused          bool   // turned away at no cost to the caller, who can repeat that without end
	Reason           string // a fault's code; empty if all went well
}

// timeLayout is RFC 3339 in UTC, at a fixed width so that lines sort as text.
const timeLayout = "2006-01-02T15:04:05.000Z"

type requestLine struct {
	Version          int    `json:"v"`
	Time             string `json:"ts"`
	RequestID        string `json:"request_id"`
	Key              string `json:"key"`
	Path             string `json:"path"`
	Status           int    `json:"status"`
	LatencyMS        int64  `json:"latency_ms"`
	PromptTokens     int    `json:"prompt_tokens_est"`
	CompletionTokens int    `json:"completion_tokens_est"`
	Reason           string `json:"reason"`
	Model            string `json:"model"`
	Stream           bool   `json:"stream"`
	Input            Counts `json:"pii_input"`
	Output           Counts `json:"pii_output"`
	Blocked          bool   `json:"blocked"`
	Checks
}

// lossLine stands for lines that were dropped before its time.
type lossLine struct {
	Version int    `json:"v"`
	Time    string `json:"ts"`
	Lost    int64  `json:"lost"`
}

// Write gives r a line of its own.
func (l *Log) Write(r Record) {
	writeLine(l, requestLine{
		Version, r.Time.UTC().Format(timeLayout), r.RequestID, r.Key, r.Path, r.Status, r.Latency.Milliseconds(),
		r.PromptTokens, r.CompletionTokens, r.Reason, r.Model, r.Stream, orEmpty(r.Input), orEmpty(r.Output), r.Blocked, r.Checks,
	})
}

var noCounts = Counts{}

// orEmpty keeps null out of a line.
func orEmpty(counts Counts) Counts {
	if counts == nil {
		return noCounts
	}
	return counts
}
