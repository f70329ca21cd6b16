package trace

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"tunic/core/base/fault"
	"tunic/core/detect"
	"tunic/core/guard"
	"tunic/core/markup"
	"tunic/core/privacy"
)

const (
	// MaxAnswerBytes bounds the text kept of one answer, as written and as
	// restored together. The tool still gets all of it.
	MaxAnswerBytes = 4 << 20
	// MaxCells bounds the points kept of one answer's cells.
	MaxCells = 2048
	// maxNames bounds each list of headers, fields and places in a trace.
	maxNames = 64

	// Rough sizes in memory, for the account against MaxTextBytes.
	markBytes, cellBytes, passageBytes = 96, 24, 160
)

// Start is what is known of a request when it arrives.
type Start struct {
	Request  *http.Request
	Mode     Mode
	Peer     string
	Rules    privacy.Rules // for the request, to tell hidden values from passed ones
	Unsought []detect.Category
}

// Recorder writes one trace. It is a guard.Watcher, and is safe for concurrent use.
type Recorder struct {
	store *Store
	rules privacy.Rules

	// The store's lock covers the rest.
	trace        Trace
	bytes        int
	answer       []*growing
	answerAt     map[string]*growing
	answerBytes  int
	answering    bool
	turnedAway   bool
	cells        cellPlot
	conversation string
	preview      *string // nil until asked for
}

// growing is a passage that a stream adds to.
type growing struct {
	markup.Passage
	before, after strings.Builder
}

// Begin starts a trace.
func (s *Store) Begin(start Start) *Recorder {
	r := &Recorder{store: s, rules: start.Rules, trace: Trace{Peer: start.Peer, Summary: Summary{
		Started: time.Now(), Mode: start.Mode, State: Running, Tool: ToolName(start.Request.UserAgent()),
		Method: name(start.Request.Method), Path: name(start.Request.URL.Path), Unsought: start.Unsought,
	}}}
	r.change(func(t *Trace) {
		s.lastID++
		t.ID, t.Conversation = s.lastID, s.lastID
		s.records = append(s.records, r)
		s.dropOldest(len(s.records) - s.keep)
	})
	return r
}

// Reject records a caller that the sidecar did not let in. Callers rejected
// for one reason share a trace until a request gets in, so that a web page
// cannot push the real traces out.
func (s *Store) Reject(start Start, why *fault.Error) {
	s.mu.Lock()
	for _, record := range slices.Backward(s.records) {
		if !record.turnedAway {
			break
		}
		if record.trace.Fault.Code == why.Code {
			record.trace.Repeats++
			s.stamp(record)
			s.mu.Unlock()
			s.changes.Notify()
			return
		}
	}
	s.mu.Unlock()
	r := s.Begin(start)
	r.change(func(t *Trace) { t.State, t.Status, t.Fault, r.turnedAway = Refused, why.Status, why, true })
}

func (r *Recorder) change(edit func(*Trace)) {
	s := r.store
	s.mu.Lock()
	edit(&r.trace)
	s.stamp(r)
	s.makeRoom(r)
	s.mu.Unlock()
	s.changes.Notify()
}

func (r *Recorder) charge(bytes int) {
	r.bytes += bytes
	r.store.bytes += bytes
}

func (r *Recorder) dropText() {
	r.charge(-r.bytes)
	r.trace.TextDropped, r.trace.request, r.answer, r.answerAt, r.cells = true, nil, nil, nil, cellPlot{}
}

// Request implements guard.Watcher.
func (r *Recorder) Request(request *guard.Request) {
	r.change(func(t *Trace) {
		t.API, t.Model, t.Stream = request.API, name(request.Model), request.Stream
		t.RequestBytes, t.SentBytes, t.PromptTokens = len(request.Original), len(request.Sent), request.PromptTokens
		t.SentHeaders, t.RemovedHeaders = names(request.SentHeaders), names(request.RemovedHeaders)
		t.RemovedFields = names(request.RemovedFields)
		t.noteFiles(request.Files)
		t.Hidden, t.Passed = r.only(privacy.Redact, request.Counts), r.only(privacy.Alert, request.Counts)
		t.Blocked = r.only(privacy.Block, request.Counts)
		t.Stages = []Stage{{"read", max(time.Since(t.Started)-request.Took, 0)}, {"redact", request.Took}}
		if !t.TextDropped {
			if t.request != nil { // it is redacted again after a review
				r.charge(-t.request.Footprint)
			}
			t.request = request
			r.charge(request.Footprint)
		}
	})
}

func (r *Recorder) only(action privacy.Action, counts guard.Counts) guard.Counts {
	var kept guard.Counts
	for category, count := range counts {
		if r.rules.For(category) == action {
			if kept == nil {
				kept = guard.Counts{}
			}
			kept[category] = count
		}
	}
	return kept
}

// Forwarded notes that the guard has handed the request on.
func (r *Recorder) Forwarded() { r.change(func(t *Trace) { t.Forwarded = true }) }

// Called notes which host the request went to, where a profile has several.
func (r *Recorder) Called(host string) { r.change(func(t *Trace) { t.Peer = host }) }

// Passed notes, by name only, the headers that went with a tool's own login and so were not removed.
func (r *Recorder) Passed(sent []string) {
	r.change(func(t *Trace) {
		t.SentHeaders = names(slices.Sorted(slices.Values(slices.Concat(t.SentHeaders, sent))))
		t.RemovedHeaders = slices.DeleteFunc(slices.Clone(t.RemovedHeaders), func(name string) bool { return slices.Contains(sent, name) })
	})
}

// Sealed notes how the request was encrypted, and how long that took.
func (r *Recorder) Sealed(seal Seal, stages ...Stage) {
	r.change(func(t *Trace) {
		t.Seal = &seal
		t.Stages = append(slices.Clip(t.Stages), stages...)
	})
}

// Cell notes a piece of the sealed answer.
func (r *Recorder) Cell(cell Cell) {
	r.change(func(t *Trace) {
		if !t.TextDropped {
			before := cap(r.cells.points)
			r.cells.add(cell)
			r.charge((cap(r.cells.points) - before) * cellBytes)
		}
	})
}

// Head implements guard.Watcher.
func (r *Recorder) Head(status int, removedHeaders []string) {
	r.change(func(t *Trace) {
		t.Status, t.RemovedAnswerHeaders = status, names(removedHeaders)
		r.answering = true
		t.endStage("wait")
	})
}

// endStage gives a name to the time that no earlier stage accounts for.
func (t *Trace) endStage(name string) {
	rest := time.Since(t.Started)
	for _, stage := range t.Stages {
		rest -= stage.Took
	}
	t.Stages = append(slices.Clip(t.Stages), Stage{name, max(rest, 0)})
}

// Answer implements guard.Watcher.
func (r *Recorder) Answer(piece markup.Passage) {
	r.change(func(t *Trace) {
		if t.TextDropped || t.AnswerCut {
			return
		}
		g, known := r.answerAt[piece.Where]
		size := len(piece.Before) + len(piece.After) + len(piece.Marks)*markBytes
		if !known {
			size += passageBytes + len(piece.Where)
		}
		if r.answerBytes += size; r.answerBytes > MaxAnswerBytes {
			t.AnswerCut = true
			return
		}
		r.charge(size)
		if !known {
			g = &growing{Passage: markup.Passage{Where: strings.Clone(piece.Where), Role: piece.Role, Turn: piece.Turn}}
			if r.answerAt == nil {
				r.answerAt = map[string]*growing{}
			}
			r.answer, r.answerAt[g.Where] = append(r.answer, g), g
		}
		if known && t.Status >= http.StatusBadRequest { // an error comes whole, and its members can share a name
			g.add(markup.Passage{Before: "\n", After: "\n"})
		}
		g.add(piece)
	})
}

func (g *growing) add(piece markup.Passage) {
	for _, mark := range piece.Marks {
		mark.Before, mark.After = shift(mark.Before, g.before.Len()), shift(mark.After, g.after.Len())
		mark.Label = strings.Clone(mark.Label)
		g.Marks = append(g.Marks, mark)
	}
	g.before.WriteString(piece.Before)
	g.after.WriteString(piece.After)
	g.Before, g.After = g.before.String(), g.after.String()
}

func shift(span markup.Span, by int) markup.Span {
	return markup.Span{Start: span.Start + by, End: span.End + by}
}

// End finishes the trace and returns its summary.
func (r *Recorder) End(outcome guard.Outcome) (summary Summary) {
	r.change(func(t *Trace) {
		t.Duration, t.Status, t.Fault = time.Since(t.Started), outcome.Status, outcome.Fault
		t.Found, t.Restored = outcome.Output, outcome.Restored
		t.Unrestored, t.Checks = names(outcome.Unrestored), outcome.Checks()
		t.Calls, t.Signals = describeCalls(outcome.Calls), describeSignals(outcome.Signals)
		t.PromptTokens, t.CompletionTokens = outcome.PromptTokens, outcome.CompletionTokens
		// The call to a provider has checks of its own, which come before it connects.
		if f := t.Fault; t.Mode == Direct && f != nil && f.Hop == fault.Sidecar && !r.answering && refusal(f) {
			t.Forwarded = false
		}
		switch {
		case t.Status == fault.StatusClientGone || t.Fault != nil && t.Fault.Status == fault.StatusClientGone:
			t.State = Cancelled
		case t.Fault != nil && !t.Forwarded:
			t.State = Refused
		case t.Fault != nil || t.Status >= http.StatusBadRequest:
			t.State = Failed
		default:
			t.State = Done
		}
		if r.answering {
			t.endStage("answer")
		} else if t.Forwarded {
			t.endStage("wait")
		}
		summary = t.Summary
	})
	return summary
}

func (r *Recorder) summary() Summary {
	summary := r.trace.Summary
	if summary.State == Running {
		summary.Duration = time.Since(summary.Started)
	}
	return summary
}

func (r *Recorder) snapshot() Trace {
	t := r.trace
	t.Summary = r.summary()
	for _, g := range r.answer {
		passage := g.Passage
		passage.Marks = slices.Clip(passage.Marks)
		t.Answer = append(t.Answer, passage)
	}
	if t.Seal != nil {
		seal := *t.Seal
		seal.Cells = slices.Clone(r.cells.points)
		t.Seal = &seal
	}
	return t
}

// cellPlot keeps at most MaxCells points, each the sum of equally many cells.
type cellPlot struct {
	points []Cell
	halved uint // each point stands for 1<<halved cells
	count  int
}

func (p *cellPlot) add(cell Cell) {
	if p.count>>p.halved == MaxCells {
		for i := range MaxCells / 2 {
			p.points[i] = merge(p.points[2*i], p.points[2*i+1])
		}
		p.points = p.points[:MaxCells/2]
		p.halved++
	}
	if i := p.count >> p.halved; i < len(p.points) {
		p.points[i] = merge(p.points[i], cell)
	} else {
		p.points = append(p.points, cell)
	}
	p.count++
}

func merge(a, b Cell) Cell { return Cell{At: a.At, Size: a.Size + b.Size, Real: a.Real + b.Real} }
