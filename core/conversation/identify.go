package conversation

import (
	"encoding/binary"
	"slices"
	"strings"

	"tunic/core/base/keyed"
	"tunic/core/redact"
)

const (
	// Below these lengths a text such as "Done." and an id such as call_0 identify nothing.
	shortestText   = 16
	shortestHandle = 9
	// From these lengths on they need not follow the turn that they answered.
	uniqueHandle  = 20
	uniqueThought = 64

	// lostBase is where a server's numbers start after turns that it cannot see.
	lostBase = 1000
	// firstThousand and thousands span the numbers that a sidecar takes for that.
	firstThousand, thousands = 1, 999
)

// evidence returns, for each trace of an answer in a turn, the answers that it
// could be from. With loosely set, a restored value counts wherever it stands,
// though many conversations name the same file.
func (p *pass) evidence(turn *turnState, loosely bool) (found [][]*answer) {
	add := func(answers []*answer, all int) {
		if all == maxPerKey { // its own may have been pushed out by others that read the same
			answers = slices.DeleteFunc(answers, func(a *answer) bool { return a.History != turn.history })
		}
		if len(answers) > 0 {
			found = append(found, answers)
		}
	}
	for _, handle := range turn.handles {
		if !handle.sealed && (turn.Speaker != Model || handle.length < shortestHandle) {
			continue
		}
		add(slices.DeleteFunc(slices.Clone(p.Store.handles[handle.key]), func(a *answer) bool {
			return !handle.sealed && handle.length < uniqueHandle && a.Prompt != turn.prompt
		}), len(p.Store.handles[handle.key]))
	}
	for i := range turn.texts {
		text := &turn.texts[i]
		for _, unit := range text.units {
			var answers []*answer
			for _, record := range p.Store.texts[unit.key] {
				inPlace := record.answer.Prompt == turn.prompt
				if record.holdsValue() && (inPlace || loosely) || inPlace && unit.length >= shortestText ||
					text.Form == redact.Thought && unit.length >= uniqueThought {
					answers = append(answers, record.answer)
				}
			}
			add(answers, len(p.Store.texts[unit.key]))
		}
		if record, length := p.prefixOf(turn, text); record.holdsValue() || length >= shortestText {
			add([]*answer{record.answer}, 1)
		}
	}
	return found
}

func (p *pass) gatherEvidence(loosely bool) (found bool) {
	for _, turn := range p.turns {
		turn.evidence = p.evidence(turn, loosely)
		found = found || len(turn.evidence) > 0
	}
	return found
}

func (r textRecord) holdsValue() bool {
	return slices.ContainsFunc(r.Edits, func(e edit) bool { return e.Label != "" })
}

// prefixOf returns the record for the longest start of a text that has none as a
// whole, and that length.
func (p *pass) prefixOf(turn *turnState, outline *textOutline) (best textRecord, length int) {
	candidates := p.Store.prefixes[turn.prompt]
	if len(candidates) == 0 || len(outline.units) != 1 || len(p.Store.texts[outline.units[0].key]) > 0 {
		return best, 0
	}
	whole := outline.in(&turn.Turn)
	text := strings.TrimLeft(whole.Decoded(), space)
	for _, candidate := range candidates {
		record, matched := textRecord{answer: candidate.answer}, 0
		p.hasher.Start("answer")
		for _, point := range candidate.points {
			if point.Length > len(text) {
				break
			}
			if p.hasher.Write(text[matched:point.Length]); p.hasher.Sum() != point.Key {
				break
			}
			if matched = point.Length; point.Edit != nil {
				record.Edits = append(record.Edits, *point.Edit)
			}
		}
		// A text that one answer wrote out and another had restored goes back with its label.
		if matched > 0 && (len(record.Edits) > len(best.Edits) || len(record.Edits) == len(best.Edits) && matched >= length) {
			best, length = record, matched
		}
	}
	return best, length
}

// identify finds the conversation whose answers the request holds, if there is just one.
func (p *pass) identify() {
	var candidates []*answer
	var history digest
	conflict := false
	if !p.gatherEvidence(false) {
		p.gatherEvidence(true)
	}
	for _, turn := range slices.Backward(p.turns) {
		for _, answers := range turn.evidence {
			if candidates == nil {
				candidates, history = answers, turn.history
				continue
			}
			agreeing := slices.DeleteFunc(slices.Clone(candidates), func(a *answer) bool { return !slices.ContainsFunc(answers, a.of.covers) })
			if conflict = conflict || len(agreeing) == 0; len(agreeing) > 0 {
				candidates = agreeing
			}
		}
	}
	several := func() bool {
		return slices.ContainsFunc(candidates, func(a *answer) bool { return a.of != candidates[0].of })
	}
	// The same answer to the very same turns is a retry, and either table will do.
	if several() {
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(a *answer) bool { return a.History != history })
	}
	if len(candidates) > 0 && !conflict {
		p.conversation, p.identified = candidates[len(candidates)-1].of, true
		return
	}
	p.conversation = newConversation(keyed.Random())
	for _, turn := range p.turns {
		for _, a := range slices.Concat(turn.evidence...) {
			if !slices.Contains(p.absorbed, a.of.id) {
				p.absorbed = append(p.absorbed, a.of.id)
			}
		}
	}
}

// covers reports whether an answer may stand in c's history.
func (c *conversation) covers(a *answer) bool { return a.of == c || c.absorbed[a.of.id] }

// unknownHistory returns the handles of the turns in which labels may stand that
// the conversation's table does not have.
func (p *pass) unknownHistory() (unknown []handleOutline) {
	var sealed []handleOutline
	ours := false
	for i, turn := range p.turns {
		for _, handle := range turn.handles {
			if handle.sealed {
				sealed = append(sealed, handle)
			}
		}
		ours = ours || slices.ContainsFunc(slices.Concat(turn.evidence...), func(a *answer) bool { return a.of == p.conversation })
		// One answer can be several turns in a row.
		if turn.Speaker != Model || i+1 == len(p.turns) || p.turns[i+1].Speaker != Model {
			if !ours {
				unknown = append(unknown, sealed...)
			}
			sealed, ours = nil, false
		}
	}
	if p.request.Compacted && !p.identified && len(unknown) == 0 {
		first := slices.IndexFunc(p.turns, func(turn *turnState) bool { return turn.Speaker == Model })
		unknown = append(unknown, handleOutline{key: p.turns[max(first, 0)].content})
	}
	return unknown
}

// unusedThousand returns a number past which the labels behind some handles do
// not go. Nothing is known of them, so it is drawn from the latest handle: a
// history that loses its table twice does not get the same one twice.
func unusedThousand(unknown []handleOutline) int {
	latest := unknown[len(unknown)-1]
	return 1000 * (firstThousand + int(binary.BigEndian.Uint32(latest.key[:])%thousands))
}
