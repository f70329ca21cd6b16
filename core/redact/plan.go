package redact

import (
	"cmp"
	"slices"
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/detect"
	"tunic/core/dialect"
)

// plan is what is to be done to one turn. It depends only on the turn's bytes
// and the values found before it, and holds no content, so an agent's long
// history costs one hash a turn.
type plan struct {
	hits       []hit // in reading order, from the turn's start
	learnt     []hit // the values that are first found in this turn
	knownAfter digest
	media      []string
}

// hitSize is what a hit takes in a cache.
const hitSize = 48

func (p *plan) size() int { return 96 + hitSize*(len(p.hits)+len(p.learnt)) + 64*len(p.media) }

// known is the values found so far in a request. They are read out of the
// turns only when a plan has to be made.
type known struct {
	digest digest
	set    *valueSet
	unread []plannedTurn
}

type plannedTurn struct {
	*plan
	raw string
}

func (k *known) values() *valueSet {
	if k.set == nil {
		k.set = newValueSet()
	}
	for _, turn := range k.unread {
		for _, h := range turn.learnt {
			value, spelling := h.read(turn.raw)
			k.set.add(value, spelling, h.category)
		}
	}
	k.unread = nil
	return k.set
}

func (k *known) add(value, spelling string, category detect.Category) bool {
	added := k.values().add(value, spelling, category)
	if added {
		k.digest = k.digest.with(string(category), value)
		if spelling != value {
			k.digest = k.digest.with("", spelling)
		}
	}
	return added
}

func (p *pass) planFor(request *dialect.Request, turn dialect.Turn) (*plan, error) {
	raw := turn.Value.Raw()
	key := p.known.digest.with(turn.Field, raw)
	if cached, found := p.plans.get(key); found {
		p.known.digest = cached.knownAfter
		if len(cached.learnt) > 0 {
			p.known.unread = append(p.known.unread, plannedTurn{cached, raw})
		}
		return cached, nil
	}
	if turn.Position >= 0 {
		p.scanAhead(request, turn)
	}
	made, err := p.makePlan(turn)
	if err == nil {
		p.plans.put(key, made, made.size())
	}
	return made, err
}

// text is a leaf, kept past its walk.
type text struct {
	key, raw string
	decoded  string // raw, once some search has needed it
	form     dialect.Form
	start    int // from the turn's start
	hits     []hit
}

func newText(leaf *dialect.Leaf, origin int) text {
	raw, start := leaf.Text()
	return text{key: leaf.Context(), raw: raw, form: leaf.Form, start: start - origin}
}

func textsOf(turn dialect.Turn) (texts []text, media []string) {
	turn.Walk(func(leaf *dialect.Leaf) {
		if leaf.Form == dialect.Media {
			media = append(media, leaf.Where())
		} else if !leaf.Form.Fixed() {
			texts = append(texts, newText(leaf, turn.Value.Start()))
		}
	})
	return texts, media
}

func (p *pass) makePlan(turn dialect.Turn) (*plan, error) {
	texts, media := textsOf(turn)
	made, err := p.planTexts(texts)
	if err == nil {
		made.media = media
	}
	return made, err
}

// planTexts finds a turn's values first, and then every place where they or
// earlier ones recur.
func (p *pass) planTexts(texts []text) (*plan, error) {
	made := &plan{}
	found := 0
	for i := range texts {
		t := &texts[i]
		if err := p.scan(t); err != nil {
			return nil, err
		}
		if found += len(t.hits); found > MaxFindings {
			return nil, ErrTooManyFindings
		}
		for _, h := range t.hits {
			if value, spelling := h.read(t.raw); h.source == detected && p.known.add(value, spelling, h.category) {
				made.learnt = append(made.learnt, h.shifted(t.start))
			}
		}
	}
	for i := range texts {
		t := &texts[i]
		again, err := p.recurrences(t)
		if err != nil {
			return nil, err
		}
		hits := merge(append(again, t.hits...))
		for i := range hits {
			hits[i].bare = t.form == dialect.Speaker
		}
		made.hits = appendShifted(made.hits, hits, t.start)
	}
	made.knownAfter = p.known.digest
	return made, nil
}

// scan sets the hits that follow from the text alone.
func (p *pass) scan(t *text) error {
	key := p.scope.with(t.key+string(rune(t.form)), t.raw)
	hits, cached := p.scans.get(key)
	if !cached {
		var err error
		if hits, err = p.detect(t); err != nil {
			return err
		}
		p.scans.put(key, hits, hitSize*len(hits))
	}
	t.hits = hits
	return nil
}

func (r *Redactor) detect(t *text) ([]hit, error) {
	if !jsontree.ValidString(t.raw) {
		return nil, ErrInvalidString
	}
	if category, told := toldCategories[t.form]; told && r.hides(category, t.raw) {
		from := recurring
		if t.form == dialect.Login {
			from = detected // and so hidden in the paths beside it too
		}
		return []hit{{end: int32(len(t.raw)), source: from, escapes: 1, category: category, rule: "identity field"}}, nil
	}
	hits := finder(func(key, text string) (hits []hit) {
		if r.Hide != nil {
			hits = toHits(hits, r.Hide.Find(key, text), detected)
		}
		if r.Watch != nil {
			hits = toHits(hits, r.Watch.Find(key, text), watched)
		}
		if t.form != dialect.Thought {
			hits = appendLookalikes(hits, text)
		}
		return hits
	}).locate(t.key, t)
	if len(hits) > MaxFindings {
		return nil, ErrTooManyFindings
	}
	return slices.Clip(hits), nil
}

var toldCategories = map[dialect.Form]detect.Category{dialect.Login: detect.User, dialect.Location: detect.Host}

func appendLookalikes(hits []hit, text string) []hit {
	for at := 0; len(hits) <= MaxFindings; {
		w, found := nextLabel(text[at:])
		if !found {
			break
		}
		hits = append(hits, hit{start: int32(at + w.start), end: int32(at + w.end), source: lookalike, category: w.category, rule: "look-alike"})
		at += w.end
	}
	return hits
}

// recurrences returns where known and remembered values stand in a text.
func (p *pass) recurrences(t *text) (hits []hit, err error) {
	if known := p.known.values(); len(known.categories) > 0 {
		if hits, err = search(t, func(text string) ([]detect.Finding, error) { return known.find(text, "repeat") }); err != nil {
			return nil, err
		}
	}
	if p.Memory == nil || p.alone || len(t.raw) < prefixLength {
		return hits, nil
	}
	// A text keeps the form in which it was first sent, whatever is learnt later.
	key := digest{}.with(string(rune(t.form)), t.raw)
	remembered, seen := p.Memory.seen.get(key)
	if !seen {
		if remembered, err = search(t, p.Memory.find); err != nil {
			return nil, err
		}
		p.Memory.seen.put(key, remembered, hitSize*len(remembered))
	}
	for _, h := range remembered {
		if value, _ := h.read(t.raw); p.hides(h.category, value) {
			hits = append(hits, h)
		}
	}
	return hits, nil
}

func search(t *text, find func(text string) ([]detect.Finding, error)) (hits []hit, failure error) {
	hits = finder(func(_, text string) []hit {
		found, err := find(text)
		failure = cmp.Or(failure, err)
		return toHits(nil, found, recurring)
	}).locate("", t)
	return hits, failure
}

// hides reports whether the options call for hiding a value that no detector
// has just found.
func (r *Redactor) hides(category detect.Category, value string) bool {
	return r.Hide != nil && r.Hides(category) &&
		!slices.ContainsFunc(r.Never, func(never string) bool { return strings.EqualFold(never, value) })
}
