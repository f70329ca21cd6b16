package redact

import (
	"errors"
	"fmt"
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/detect"
	"tunic/core/dialect"
)

// MaxFindings bounds the findings in one request, and so its label table.
const MaxFindings = 500_000

// Why a request cannot be redacted.
var (
	ErrInvalidString   = errors.New("a string holds an invalid escape or a raw control character")
	ErrTooManyFindings = fmt.Errorf("the request holds more than %d values to hide", MaxFindings)
	ErrTooRepetitive   = errors.New("the text repeats the start of long hidden values too often to be searched")
)

// What a Redactor's caches hold at most, in bytes: twice each of these.
const (
	scanBudget = 4 << 20
	planBudget = 4 << 20
)

// Detectors are those of one direction. Either may be nil. They are apart so
// that a value to be watched cannot swallow one to be hidden.
type Detectors struct {
	Hide  *detect.Detector
	Watch *detect.Detector
}

// Options configure a Redactor.
type Options struct {
	Detectors                            // for requests
	Hides     func(detect.Category) bool // whether Hide looks for a category
	Never     []string
	Mask      bool
	Restore   bool
	Memory    *Memory // nil to carry nothing between exchanges
}

// Redactor rewrites requests. It is safe for concurrent use.
type Redactor struct {
	Options
	scans cache[[]hit]
	plans cache[*plan]
}

// New returns a Redactor.
func New(options Options) *Redactor {
	return &Redactor{Options: options, scans: cache[[]hit]{budget: scanBudget}, plans: cache[*plan]{budget: planBudget}}
}

// Effect is what a Change does.
type Effect uint8

// The effects.
const (
	Hidden   Effect = iota // a value gave way to a label or a mask
	Watched                // a value was found and left
	Renamed                // a look-alike gave way to a label
	Restored               // a label gave way to its value
)

// Change is one finding or one restored label.
type Change struct {
	Start, End int
	Text       string // what stands there now, unless the effect is Watched
	Effect     Effect
	Label      string // or the mask
	Category   detect.Category
	Rule       string
}

// Result is what was done to a request.
type Result struct {
	Changes []Change // in reading order, as ranges of the request's body
	Media   []string // where media passed uninspected
	Found   Tally

	redactor *Redactor
	table    *table
}

// Tally is a set of values by category.
type Tally map[detect.Category]map[string]struct{}

func (t Tally) add(category detect.Category, value string) {
	if t[category] == nil {
		t[category] = map[string]struct{}{}
	}
	t[category][value] = struct{}{}
}

// pass is the redaction of one request.
type pass struct {
	*Redactor
	Result
	scope digest
	known known
	alone bool
	ahead *lookahead
}

// Untouched returns the Result for a request that is not looked at.
func (r *Redactor) Untouched() *Result {
	return &Result{Found: Tally{}, redactor: r, table: newTable(0)}
}

// Redact splices labels into the request's document. How a turn comes out
// depends only on the options, that turn and those before it. Requests with
// different scopes share no cached work.
func (r *Redactor) Redact(request *dialect.Request, scope string) (*Result, error) {
	p := pass{Redactor: r, Result: *r.Untouched(), scope: digest{}.with("", scope), alone: request.API.Task == dialect.Embed}
	start := p.scope.with(request.API.Path, "")
	p.known.digest = start
	handle, position := request.Stored, -1
	for i, item := range request.Conversation().Elements() {
		if item.Get("type").Inside() == "compaction" {
			handle, position = item.Get("encrypted_content").Text(), i
		}
	}
	var inherited []*entry
	if handle != "" {
		p.table = r.Memory.tableFor(handle)
		inherited = p.table.entries()
	}
	defer func() { p.ahead.stop() }()
	for turn := range request.Turns() {
		if p.alone {
			p.table, p.known = newTable(0), known{digest: start}
		}
		// Turns before the hidden history were sent without knowing its values.
		if turn.Position >= position && turn.Position >= 0 {
			p.inherit(inherited)
			inherited = nil
		}
		p.ahead.advance(turn)
		plan, err := p.planFor(request, turn)
		if err != nil {
			return nil, err
		}
		for _, where := range plan.media {
			p.Media = append(p.Media, turn.Where()+where)
		}
		p.apply(plan, turn.Value.Raw(), turn.Value.Start())
		if len(p.Changes) > MaxFindings || len(p.table.byLabel) > 2*MaxFindings {
			return nil, ErrTooManyFindings
		}
	}
	p.ahead.stop()
	for _, change := range p.Changes {
		if change.Effect != Watched {
			request.Doc.Splice(change.Start, change.End, change.Text)
		}
	}
	result := p.Result
	return &result, nil
}

func (p *pass) inherit(entries []*entry) {
	for _, e := range entries {
		if !e.lookalike && p.hides(e.category, e.value) {
			p.known.add(e.value, e.spelling, e.category)
		}
	}
}

// apply numbers the hits of a turn that starts at origin.
func (p *pass) apply(plan *plan, raw string, origin int) {
	// Look-alikes go first, so that as few of them as can be need a new name.
	for _, h := range plan.hits {
		if h.source == lookalike {
			value, _ := h.read(raw)
			w, _ := nextLabel(value)
			p.table.reserve(w.label)
		}
	}
	for _, h := range plan.hits {
		change, made := p.change(h, raw)
		if !made {
			continue
		}
		change.Start, change.End = origin+int(h.start), origin+int(h.end)
		p.Changes = append(p.Changes, change)
	}
}

var unbracket = strings.NewReplacer("[", "", "]", "", "*", "_", "@", "_")

func (p *pass) change(h hit, raw string) (change Change, made bool) {
	value, spelling := h.read(raw)
	change = Change{Category: h.category, Rule: h.rule}
	switch h.source {
	case watched:
		p.Found.add(h.category, value)
		change.Effect = Watched
		return change, true
	case lookalike:
		if w, _ := nextLabel(value); p.table.byLabel[w.label] == nil {
			return change, false
		}
		change.Effect = Renamed
	}
	if p.Mask && h.source != lookalike {
		change.Label = mask(h.category, value)
	} else {
		e, fresh := p.table.assign(value, h.category)
		if fresh {
			e.lookalike = h.source == lookalike
			if spelling != value {
				e.spelling = strings.Clone(spelling)
			}
		}
		change.Label = e.text
	}
	if h.source != lookalike {
		p.Found.add(h.category, value)
	}
	change.Text = change.Label
	if h.bare {
		change.Text = unbracket.Replace(change.Text)
	}
	if h.number {
		change.Text = `"` + change.Text + `"`
		for range h.escapes {
			change.Text = jsontree.Escape(change.Text)
		}
	}
	return change, true
}
