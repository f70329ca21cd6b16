package conversation

import (
	"cmp"
	"slices"
	"strings"

	"tunic/core/base/keyed"
	"tunic/core/redact"
)

// commit gives the planned hits their labels, and keeps what the request adds.
func (p *pass) commit() (*Exchange, []TurnResult, error) {
	c := p.conversation
	p.known.set, p.known.has = nil, nil // a long list's are large
	x := &Exchange{Found: redact.Tally{}, editor: p.Editor, conversation: c, hasher: p.hasher}
	var results []TurnResult
	var u *update
	label := func() {
		u = &update{View: p.view, Absorbed: p.absorbed}
		p.skipUnknown(u)
		results = p.label(u)
		p.placeNote(u, results)
	}
	if !p.identified {
		label() // nobody else can see the conversation yet
	}
	if x.kept = p.identified || c.id != (digest{}) && !p.request.Unanswered; x.kept {
		err := p.Store.change(c, func() *update {
			if p.identified {
				label()
			}
			p.addValues(u)
			x.head = answer{Profile: p.profile, Policy: p.policy.ID, Prompt: p.prompt, History: p.history, Revision: max(c.revision, u.Revision)}
			return u
		})
		if err != nil {
			return nil, nil, err
		}
	}
	results = results[:len(p.request.Turns)]
	p.count(x, results)
	return x, results, nil
}

// skipUnknown keeps new labels away from those in history that the table lacks.
func (p *pass) skipUnknown(u *update) {
	switch {
	case p.Store == nil && (p.request.Compacted || p.request.Stored != ""):
		p.conversation.table.Skip(lostBase)
	case len(p.unknown) > 0:
		p.conversation.table.Skip(p.Store.Floor + unusedThousand(p.unknown))
		// From now on that history is this conversation's.
		u.Head = &answer{ID: keyed.Random(), History: p.history}
		for _, handle := range p.unknown {
			u.Handles = append(u.Handles, handle.key)
		}
	}
}

func (p *pass) label(u *update) []TurnResult {
	c := p.conversation
	labeller := redact.Labeller{Redactor: p.Redactor, Table: c.table, StandIn: p.standIn}
	results := make([]TurnResult, len(p.turns))
	added := map[digest]bool{} // only outside the conversation can two texts have one key
	revised := 0               // the latest revision among the texts so far
	for i, turn := range p.turns {
		labeller.Where, labeller.InAnswer = turn.where, turn.Speaker == Model
		results[i] = TurnResult{Remarks: turn.remarks, Stale: turn.Speaker == Model && revised > turn.revision}
		for j := range turn.states {
			text := &turn.states[j]
			if !text.isSent && p.identified {
				p.recallSent(text) // another request may have sent it meanwhile
			}
			if !text.isSent {
				labeller.Reserve(text.hits)
			}
		}
		for j := range turn.states {
			text := &turn.states[j]
			if !text.isSent {
				p.labelText(&labeller, text, u)
				if c.id != (digest{}) && !added[text.sentKey] {
					u.addSent(text.sent)
					if turn.Speaker < Prompt {
						added[text.sentKey] = true
					}
				}
			}
			revised = max(revised, text.sent.Revision)
			results[i].Changes = slices.Grow(results[i].Changes, len(text.sent.Changes))
			for _, change := range text.sent.Changes {
				change.Start, change.End = change.Start+text.outline.Start, change.End+text.outline.Start
				results[i].Changes = append(results[i].Changes, change)
			}
		}
	}
	return results
}

// labelText sets the form in which a text is sent.
func (p *pass) labelText(labeller *redact.Labeller, text *textState, u *update) {
	earlier := text.sent
	reverted := p.reversionChanges(text)
	changes := append(labeller.Changes(&text.Text, text.hits), reverted...)
	if text.hits = nil; len(reverted) > 0 {
		slices.SortFunc(changes, func(a, b redact.Change) int { return cmp.Compare(a.Start, b.Start) })
	}
	text.sent = sentText{Key: text.sentKey, Changes: changes, Revision: earlier.Revision}
	// The provider holds a text as it was last sent, or else as the model wrote it.
	sentBefore := earlier.view != digest{}
	if sentBefore && redact.Apply(text.Raw, earlier.Changes) != redact.Apply(text.Raw, changes) ||
		!sentBefore && len(text.policies) > 0 && len(changes) != text.edits() {
		u.Revision = p.conversation.revision + 1
		text.sent.Revision = u.Revision
	}
}

// edits returns how many changes Tunic made to a text of the model's.
func (t *textState) edits() (n int) {
	for _, m := range t.matches {
		n += len(m.Edits)
	}
	return n
}

func (p *pass) addValues(u *update) {
	c := p.conversation
	for _, v := range p.known.fresh {
		if !c.hasValue[v.name()] && !c.table.HoldsWhole(v.Text, v.Spelling, v.Category) {
			v.Text, v.Spelling = strings.Clone(v.Text), strings.Clone(v.Spelling)
			u.Values = append(u.Values, v)
		}
	}
	if p.known.fresh = nil; p.known.rebuilt && p.known.covered > c.searchedTo {
		c.searched, c.searchedTo = p.known.searched, p.known.covered
	}
	if c.policy(p.policy.ID) == nil {
		u.Policy = &p.policy
	}
}

// placeNote tells the model about labels, in a place that changes no bytes already sent.
func (p *pass) placeNote(u *update, results []TurnResult) {
	c, add := p.conversation, p.request.AddNote
	if add == nil || c.table.Len() == 0 {
		return
	}
	turns := p.turns[:len(p.request.Turns)]
	if c.note != nil {
		at := slices.IndexFunc(turns, func(turn *turnState) bool { return turn.name == *c.note && turn.Speaker != Model })
		// Stored turns hold their note still.
		if *c.note == (digest{}) && add(SystemPrompt) || at >= 0 && add(at) || p.request.Stored != "" {
			return
		}
	}
	labelled, answered := c.note != nil, p.request.Stored != ""
	for i, turn := range turns {
		labelled = labelled || turn.Speaker != Nobody && slices.ContainsFunc(results[i].Changes, func(change redact.Change) bool {
			return change.Effect != redact.Watched
		})
		answered = answered || turn.Speaker == Model
		switch {
		case !labelled, turn.Speaker == Model, turn.Speaker == Nobody, p.identified && turn.answered:
		case !answered && add(SystemPrompt):
			u.Note = new(digest)
			return
		case answered && add(i):
			u.Note = &turn.name
			return
		}
	}
}

// count tallies whole values, and notes the request's injection signals.
func (p *pass) count(x *Exchange, results []TurnResult) {
	restored := redact.Tally{}
	for i, result := range results {
		for _, change := range result.Changes {
			switch {
			case change.Effect == redact.Watched, change.Effect == redact.Hidden && p.Redactor.Mask:
				x.Found.Add(change.Category, p.turns[i].Raw[change.Start:change.End])
			case change.Effect == redact.Hidden:
				x.Found.Add(change.Category, change.Label)
			case change.Effect == redact.Reverted:
				if entry := p.conversation.table.Named(change.Label); entry != nil {
					restored.Add(change.Category, entry.WholeValue())
				}
			}
		}
		if slices.ContainsFunc(result.Remarks, func(r Remark) bool { return r.Signal }) {
			put(&x.signals, p.turns[i].content, true)
		}
	}
	// A restored value was nearly always found in an earlier turn, and counted there.
	for category, values := range restored {
		if len(values) > len(x.Found[category]) {
			x.Found[category] = values
		}
	}
}
