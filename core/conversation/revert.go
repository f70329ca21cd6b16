package conversation

import (
	"slices"
	"strings"

	"tunic/core/base/keyed"
	"tunic/core/detect"
	"tunic/core/redact"
)

// space is what clients trim from the ends of a text.
const space = " \t\r\n"

// reversion is an edit as a range of a text's raw bytes.
type reversion struct {
	redact.Hit
	edit
	from *conversation
}

// recorded is a range of a text that some answer is known to have given.
type recorded struct {
	redact.Hit
	answer *answer
}

// match is a record for a unit, or for the start of one.
type match struct {
	textRecord
	length int // 0 for the whole
}

// findRecords looks up each unit of a text of the model's.
func (p *pass) findRecords(turn *turnState, text *textState) {
	for i, unit := range text.outline.units {
		found := match{textRecord: p.bestRecord(turn, unit.key)}
		if found.answer == nil {
			found.textRecord, found.length = p.prefixOf(turn, text.outline)
		}
		if found.answer == nil {
			continue
		}
		if text.matches == nil {
			text.matches = make([]match, len(text.outline.units))
			if found.answer.of == p.conversation {
				// The same text in another of its answers may have been written in another way.
				text.sentKey = text.sentKey.Variant(found.answer.ID, 0)
			}
		}
		text.matches[i] = found
	}
}

// bestRecord chooses among the answers that gave a text. The model may have
// written out in one what it wrote as a label in another, and must get each back
// as it was, or it would learn that they are the same.
func (p *pass) bestRecord(turn *turnState, key digest) textRecord {
	var best []textRecord
	top := -1
	for _, record := range p.Store.texts[key] {
		switch score := p.likelihood(turn, record.answer); {
		case score&^samePrompt == 0 && len(record.Edits) > 0 && !record.holdsValue():
			// Every withheld command reads the same, as does every look-alike. This one is another's.
		case score > top:
			best, top = []textRecord{record}, score
		case score == top:
			best = append(best, record)
		}
	}
	if len(best) == 0 {
		return textRecord{}
	}
	nth := turn.occurrences[key]
	turn.occurrences[key]++
	if nth < len(best) && best[0].answer == best[len(best)-1].answer {
		return best[nth]
	}
	slices.Reverse(best)
	return slices.MaxFunc(best, func(a, b textRecord) int { return len(a.Edits) - len(b.Edits) })
}

// What speaks for an answer being the one that a turn is from, in rising order.
const (
	samePrompt = 1 << iota
	sameHistory
	sameHandle
	sameConversation
)

func (p *pass) likelihood(turn *turnState, a *answer) (score int) {
	if a.Prompt == turn.prompt {
		score |= samePrompt
	}
	if a.History == turn.history {
		score |= sameHistory
	}
	if slices.ContainsFunc(turn.handles, func(h handleOutline) bool { return slices.Contains(p.Store.handles[h.key], a) }) {
		score |= sameHandle
	}
	if a.of == p.conversation {
		score |= sameConversation
	}
	return score
}

// locateRecords turns a text's matches into ranges of its raw bytes, and reports
// whether they settle all of it, so that it need not be scanned.
func (p *pass) locateRecords(text *textState) (settled bool) {
	if text.matches == nil {
		return false
	}
	settled = true
	for i, unit := range text.Units() {
		m := text.matches[i]
		if m.answer == nil {
			settled = settled && unit.Text == ""
			continue
		}
		start := len(unit.Text) - len(strings.TrimLeft(unit.Text, space))
		end := len(unit.Text)
		if m.length > 0 {
			end = start + m.length
		}
		hits := make([]redact.Hit, len(m.Edits))
		for j, e := range m.Edits {
			hits[j] = unit.Hit(min(start+e.Start, end), min(start+e.End, end))
		}
		for j, hit := range unit.Lift(hits) {
			text.reversions = append(text.reversions, reversion{hit, m.Edits[j], m.answer.of})
		}
		// Only the provider that wrote a text may have it back unscanned.
		if m.answer.Profile == p.profile {
			text.recorded = append(text.recorded, recorded{unit.Lift([]redact.Hit{unit.Hit(0, end)})[0], m.answer})
		}
		settled = settled && m.length == 0 && m.answer.Profile == p.profile && m.answer.Policy == p.policy.ID
	}
	relocate(&text.Text, text.reversions, func(r *reversion) *redact.Hit { return &r.Hit })
	relocate(&text.Text, text.recorded, func(r *recorded) *redact.Hit { return &r.Hit })
	return settled
}

// relocate sorts items and moves their hits from the decoded text to the raw one.
func relocate[T reversion | recorded](text *redact.Text, items []T, hitOf func(*T) *redact.Hit) {
	slices.SortFunc(items, func(a, b T) int { return int(hitOf(&a).Start - hitOf(&b).Start) })
	hits := make([]redact.Hit, len(items))
	for i := range items {
		hits[i] = *hitOf(&items[i])
	}
	for i, hit := range text.Locate(hits) {
		*hitOf(&items[i]) = hit
	}
}

// recordAt returns the answer that is known to have given all of a range, or nil.
func (t *textState) recordAt(h redact.Hit) *answer {
	after, _ := slices.BinarySearchFunc(t.recorded, h.Start+1, func(r recorded, start int32) int { return int(r.Start - start) })
	if after > 0 && h.End <= t.recorded[after-1].End {
		return t.recorded[after-1].answer
	}
	return nil
}

// reverts reports whether a range overlaps one that goes back as the model wrote it.
func (t *textState) reverts(h redact.Hit) bool {
	next, _ := slices.BinarySearchFunc(t.reversions, h.Start+1, func(r reversion, end int32) int { return int(r.Hit.End - end) })
	return next < len(t.reversions) && t.reversions[next].Hit.Start < h.End
}

// sortReversions keeps the edits that can be undone exactly, and returns the
// values of the others as hits.
func (p *pass) sortReversions(text *textState) (hits []redact.Hit) {
	text.reversions = slices.DeleteFunc(text.reversions, func(r reversion) bool {
		exact := text.recordAt(r.Hit) != nil && !p.Redactor.Mask
		entry := r.from.table.Named(r.Label)
		switch {
		case entry == nil:
			return !exact
		case !p.Redactor.Hides(entry.Label.Category, entry.WholeValue()) || !p.Redactor.Hides(entry.Label.Category, entry.Value):
			return true
		case !exact:
			r.Category, r.Rule = entry.Label.Category, restoredRule
			hits = append(hits, r.Hit)
		}
		return !exact
	})
	return hits
}

const restoredRule = "restored"

// dropModelsOwn takes out the hits in what the model itself is known to have
// written, unless the user has since asked for them to be hidden.
func (p *pass) dropModelsOwn(text *textState, hits []redact.Hit) []redact.Hit {
	if text.matches == nil {
		return hits
	}
	return slices.DeleteFunc(slices.Clone(hits), func(h redact.Hit) bool {
		a := text.recordAt(h)
		return text.reverts(h) || a != nil && (h.Source > redact.Fragment || !p.newlyHidden(text, h, a))
	})
}

func (p *pass) newlyHidden(text *textState, h redact.Hit, a *answer) bool {
	if a.Policy == p.policy.ID {
		return false
	}
	then := text.policies[a.Policy]
	if then == nil || !slices.Contains(then.Hidden, h.Category) || p.policy.Strict && !then.Strict ||
		detect.Describe(h.Category).Group == detect.OwnGroup || slices.Contains(p.OwnRules, h.Rule) {
		return true
	}
	value, _ := h.Read(text.Raw)
	return slices.Contains(then.Never, neverKey(p.hasher, value))
}

func neverKey(h *keyed.Hasher, value string) digest { return h.Of(strings.ToLower(value), "never") }

// reversionChanges returns the changes that give the model its own words back.
func (p *pass) reversionChanges(text *textState) (changes []redact.Change) {
	for _, r := range text.reversions {
		change := redact.Change{Start: int(r.Hit.Start), End: int(r.Hit.End), Effect: redact.Reverted, Label: r.Label, Rule: restoredRule}
		written := r.Written
		if entry := r.from.table.Named(r.Label); entry != nil {
			change.Category = entry.Label.Category
		}
		if r.from != p.conversation {
			written = p.Redactor.Relabel(written, r.from.table, p.conversation.table)
			change.Label = p.Redactor.Relabel(r.Label, r.from.table, p.conversation.table)
		}
		change.Text = r.Spell(written)
		changes = append(changes, change)
	}
	return changes
}
