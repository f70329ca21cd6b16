// Package trace records what happened to each request: what was written, what
// left this computer, and who learnt what. Traces hold prompts, so they live
// in bounded memory only.
package trace

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"tunic/core/base/audit"
	"tunic/core/base/fault"
	"tunic/core/detect"
	"tunic/core/guard"
	"tunic/core/markup"
	"tunic/core/privacy"
)

// ID names a trace within one Store. IDs rise from 1.
type ID uint64

// Mode is the way that a request took.
type Mode string

// The modes.
const (
	Private Mode = "private" // sealed, through a relay and an exit
	Direct  Mode = "direct"  // redacted, straight to the provider
	Demo    Mode = "demo"    // as Private, but every part runs in this process
)

// State is how far a request has got.
type State string

// The states.
const (
	Running   State = "running"
	Done      State = "done"
	Refused   State = "refused" // nothing left this computer
	Failed    State = "failed"
	Cancelled State = "cancelled" // the tool hung up first
)

// Summary is one line in a list of traces. It holds no prompt or answer. Tool,
// Path and Model are the tool's words, cut short and made Printable.
type Summary struct {
	ID           ID
	Conversation ID     // of its first request, which may no longer be kept
	Revision     uint64 // rises with each change; unique within the Store
	Started      time.Time
	Duration     time.Duration // so far, while Running
	Mode         Mode          // empty if no route was set up
	Tool         string        // such as "Claude Code"
	Method       string
	Path         string
	API          string // such as "Chat Completions"
	Model        string
	Stream       bool
	State        State
	Status       int          // 0 until the answer begins
	Fault        *fault.Error // why Tunic refused or broke off
	Repeats      int          // further callers turned away for the same reason

	// The different values found in the request, by what became of them.
	Hidden, Passed, Blocked guard.Counts
	// Unsought lists the categories that the policy had switched off.
	Unsought []detect.Category `json:",omitempty"`
	// The attachments that passed unread, and those of which something was left out.
	Unread, LeftOut int

	Checks audit.Checks
	Calls  []string // what became of each call that wanted a secret or was stopped
}

// Trace is a snapshot of one request. It never changes, and its slices and
// maps must not be changed.
type Trace struct {
	Summary
	Peer      string // the host that this computer connected to: relay or provider
	Forwarded bool   // the guard handed the request on

	RequestBytes, SentBytes int      // the body as written, and after redaction
	SentHeaders             []string // the ones that go on towards the provider
	RemovedHeaders          []string
	RemovedFields           []string     // identity fields removed or made neutral
	Files                   []guard.File // the latest attachments, without their pictures
	Seal                    *Seal        // nil in direct mode, and if nothing was sealed
	Stages                  []Stage

	// Answer has one Passage for each text or tool call. Before is what the
	// model wrote and After what the tool got.
	Answer               []markup.Passage
	AnswerCut            bool // the answer went on past MaxAnswerBytes
	RemovedAnswerHeaders []string
	Found                guard.Counts // values in the answer that were not restored ones
	Restored             int
	Unrestored           []string // labels that the model invented or mangled
	Signals              []string // each injection signal, and where it stands
	PromptTokens         int
	CompletionTokens     int

	TextDropped bool // prompt and answer have made room for newer traces

	request *guard.Request
}

// Seal is what went over the wire to the relay, and came back.
type Seal struct {
	Suite       string
	KeyID       int
	KeyExpiry   time.Time
	RealBytes   int // the request before padding
	ReusedBytes int // left out, because the exit had them from the turn before
	PaddedBytes int
	WireBytes   int      // once encrypted
	Ciphertext  []byte   // its first bytes
	Headers     []string // the names of those that the relay saw
	Cells       []Cell   // the answer; neighbours are merged past MaxCells
}

// Reuse says what splicing saved, as the end of a sentence about sizes, or "".
func (s *Seal) Reuse() string {
	if s.ReusedBytes == 0 {
		return ""
	}
	return "; " + Size(s.ReusedBytes) + " reused from the turn before"
}

// Cell is a piece of the answer as it arrived.
type Cell struct {
	At         time.Duration // since the request was sent
	Size, Real int           // bytes that the relay saw, and those that were not filler
}

// Stage is the time spent in one step.
type Stage struct {
	Name string
	Took time.Duration
}

// Prompt returns the request's text in reading order. It takes time linear in
// the body: call it once for a trace, and not on a UI thread.
func (t Trace) Prompt() []markup.Passage {
	if t.request == nil {
		return nil
	}
	return t.request.Passages()
}

// HasPrompt reports whether Prompt has anything to work on.
func (t Trace) HasPrompt() bool { return t.request != nil }

// SentBody returns the exact body that was handed on, or nil.
func (t Trace) SentBody() []byte {
	if t.request == nil || !t.Forwarded {
		return nil
	}
	return t.request.Sent
}

// Outcome puts the state in a few words, such as "200 OK" or "refused: paused".
func (s Summary) Outcome() string {
	switch {
	case s.State == Running && s.Status == 0:
		return "waiting"
	case s.State == Running:
		return "answering"
	case s.State == Cancelled:
		return "cancelled"
	case s.State == Refused && s.Fault != nil:
		return "refused: " + strings.ReplaceAll(s.Fault.Code, "_", " ")
	case s.Fault != nil:
		return "failed at the " + string(s.Fault.Hop)
	}
	return strings.TrimSpace(fmt.Sprintf("%d %s", s.Status, http.StatusText(s.Status)))
}

// Exposed reports whether values left in clear, or may have since nothing looked for them.
func (s Summary) Exposed() bool {
	return s.State != Refused && len(s.Passed)+len(s.Unsought)+s.Unread > 0
}

// WithAction lists the categories for which a policy's input has one of the actions.
func WithAction(policy privacy.Policy, actions ...privacy.Action) []detect.Category {
	return slices.DeleteFunc(policy.Findable(), func(c detect.Category) bool { return !slices.Contains(actions, policy.Input.For(c)) })
}

// Name lists categories as "EMAIL, PERSON and 3 more".
func Name(categories []detect.Category) string {
	const most = 3
	var names []string
	for _, category := range categories[:min(len(categories), most)] {
		names = append(names, string(category))
	}
	if len(categories) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(categories)-most)
	}
	return strings.Join(names, ", ")
}

// Describe lists counts as "2 EMAIL, 1 PERSON", or returns "" for none.
func Describe(counts guard.Counts) string {
	var parts []string
	for _, category := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[category], category))
	}
	return strings.Join(parts, ", ")
}

// Size puts a number of bytes in words, such as "4.0 KiB".
func Size(bytes int) string {
	switch {
	case bytes < 1<<10:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 1<<20:
		return fmt.Sprintf("%.1f KiB", float64(bytes)/(1<<10))
	}
	return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
}
