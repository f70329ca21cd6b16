package conversation

import (
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"tunic/core/base/keyed"
	"tunic/core/base/lru"
	"tunic/core/redact"
)

const (
	// parallelFrom is how much new text makes other cores worth waking.
	parallelFrom = 128 << 10
	maxScanners  = 4
)

// pass is the editing of one request.
type pass struct {
	*Editor
	request *Request
	scope   lru.Key
	hasher  *keyed.Hasher // nil without a Store

	turns           []*turnState
	prompt, history digest // what the answer will follow

	conversation *conversation
	identified   bool
	absorbed     []digest
	unknown      []handleOutline
	known        known
	standIn      func(value string) string // set for embeddings
}

type turnState struct {
	Turn
	*outline
	prompt, history digest // the user's turn before it, and all of them
	evidence        [][]*answer
	occurrences     map[digest]int // of each unit so far in the answer that it is part of
	states          []textState
	answered        bool // some turn of the model's follows it
	isLatest        bool // no turn of the user's follows it
	revision        int  // for a turn of the model's, the conversation's when it was written
}

type textState struct {
	redact.Text
	outline *textOutline
	sentKey digest
	sent    sentText
	isSent  bool // under this policy and to this provider

	matches    []match // by unit; nil if there is none
	policies   map[digest]*policyNote
	reversions []reversion
	recorded   []recorded
	settled    bool // there is nothing to look for in it

	scanned []redact.Hit // what the detectors found, as it is cached
	hits    []redact.Hit
}

func (p *pass) readTurns() {
	states := make([]turnState, len(p.request.Turns))
	p.turns = make([]*turnState, 0, len(states)+1)
	lastAnswer, lastPrompt := -1, 0
	for i, turn := range p.request.Turns {
		t := &states[i]
		*t = turnState{Turn: turn, outline: p.outlineOf(&turn), prompt: p.prompt, history: p.history}
		p.turns = append(p.turns, t)
		switch turn.Speaker {
		case Model:
			lastAnswer = i
		case Prompt:
			lastPrompt = i
		}
		if turn.Speaker == Prompt && p.Store != nil {
			p.prompt, p.history = t.content, p.hasher.Of(string(t.content[:]), string(p.history[:]))
		}
		t.states = make([]textState, len(t.texts))
		for j := range t.texts {
			t.states[j] = textState{Text: t.texts[j].in(&turn), outline: &t.texts[j], sentKey: t.texts[j].key}
		}
	}
	for i, turn := range p.turns {
		turn.answered, turn.isLatest = i <= lastAnswer, i >= lastPrompt
	}
	if p.request.Stored != "" {
		stored := &outline{handles: []handleOutline{p.outlineHandle(Handle{p.request.Stored, true})}}
		p.turns = append(p.turns, &turnState{outline: stored})
	}
}

// recall finds the conversation, and what is known of each text.
func (p *pass) recall() {
	if p.Store == nil || p.request.Embedding {
		p.conversation = newConversation(digest{})
		return
	}
	p.Store.mu.RLock()
	defer p.Store.mu.RUnlock()
	p.identify()
	p.unknown = p.unknownHistory()
	p.known.start(p.conversation)
	repeats, occurrences := make(map[digest]int, len(p.turns)), map[digest]int{}
	for _, turn := range p.turns {
		if turn.occurrences = occurrences; turn.Speaker != Model {
			clear(occurrences)
		}
		for _, a := range slices.Concat(turn.evidence...) {
			if a.of == p.conversation {
				turn.revision = max(turn.revision, a.Revision)
			}
		}
		for i := range turn.states {
			text := &turn.states[i]
			p.findRecords(turn, text)
			if turn.Speaker >= Prompt {
				// What was learnt between two equal texts is hidden in the second.
				repeats[text.sentKey]++
				text.sentKey = text.sentKey.Variant(digest{}, repeats[text.sentKey])
			}
			if p.recallSent(text); text.isSent {
				continue
			}
			for _, m := range text.matches {
				if m.answer != nil && m.answer.Policy != p.policy.ID {
					put(&text.policies, m.answer.Policy, m.answer.of.policy(m.answer.Policy))
				}
			}
		}
	}
}

func (p *pass) recallSent(text *textState) {
	text.sent = p.conversation.sent.get(text.sentKey)
	text.isSent = p.Store != nil && text.sent.view == p.view
}

// scan runs the detectors on the texts that need it.
func (p *pass) scan() error {
	var waiting []*textState
	size, found := 0, atomic.Int64{}
	for _, turn := range p.turns {
		for i := range turn.states {
			text := &turn.states[i]
			if text.settled = text.isSent || p.locateRecords(text); text.settled {
				continue
			}
			var cached bool
			if text.hits, cached = p.scans.Get(text.outline.local); !cached {
				waiting, size = append(waiting, text), size+len(text.Raw)
			}
			found.Add(int64(len(text.hits)))
		}
	}
	var next atomic.Int64
	work := func() (err error) {
		for i := next.Add(1) - 1; int(i) < len(waiting) && found.Load() <= redact.MaxFindings; i = next.Add(1) - 1 {
			text := waiting[i]
			if text.hits, err = p.Redactor.Scan(&text.Text); err != nil {
				next.Store(int64(len(waiting)))
				return err
			}
			remember(p.scans, text.outline.local, text.hits)
			found.Add(int64(len(text.hits)))
		}
		if found.Load() > redact.MaxFindings {
			return redact.ErrTooManyFindings
		}
		return nil
	}
	if size < parallelFrom {
		return work()
	}
	var scanners errgroup.Group
	for range min(runtime.GOMAXPROCS(0), maxScanners) {
		scanners.Go(work)
	}
	return scanners.Wait()
}

// remember caches a text's hits, unless they would push out all others.
func remember(cache *lru.Cache[lru.Key, []redact.Hit], key lru.Key, hits []redact.Hit) {
	if size := redact.HitSize * len(hits); size < cacheBudget/2 {
		cache.Put(key, hits, size)
	}
}

func (p *pass) countHits() (n int) {
	for _, turn := range p.turns {
		for i := range turn.states {
			n += len(turn.states[i].hits)
		}
	}
	return n
}

// plan finds each turn's values first, and then every place where they or
// earlier ones recur.
func (p *pass) plan() error {
	found := 0
	for i, turn := range p.turns {
		if p.request.Embedding {
			p.known = known{}
		}
		for j := range turn.states {
			if text := &turn.states[j]; !text.isSent {
				restored := p.sortReversions(text)
				text.scanned, text.hits = text.hits, slices.Concat(p.dropModelsOwn(text, text.hits), restored)
				p.learn(i, text)
			}
		}
		for j := range turn.states {
			text := &turn.states[j]
			if !text.settled {
				again, err := p.findAgain(turn, text)
				if err != nil {
					return err
				}
				text.hits = append(text.hits, p.dropModelsOwn(text, again)...)
			}
			if text.scanned, text.hits = nil, redact.Merge(text.hits, text.Raw); !text.isSent {
				found += len(text.hits)
			}
			if found > redact.MaxFindings {
				return redact.ErrTooManyFindings
			}
		}
	}
	return nil
}

// findAgain returns where known values stand in a text.
func (p *pass) findAgain(turn *turnState, text *textState) (hits []redact.Hit, err error) {
	var own, others []redact.Hit
	var cached bool
	if !p.known.empty() {
		key := p.known.key.Join(text.outline.local)
		if own, cached = p.recurrences.Get(key); !cached {
			if own, err = redact.Search(&text.Text, p.known.find); err != nil {
				return nil, err
			}
			own = redact.Beyond(own, text.scanned)
			remember(p.recurrences, key, own)
		}
	}
	if p.Store != nil {
		// History keeps the form in which it was first sent, even if its answers identify nothing.
		key := text.outline.local.With("", string(p.view[:]))
		if others, cached = p.Store.firstSeen.Get(key); !cached || turn.isLatest || p.identified {
			if others, err = redact.Search(&text.Text, p.findElsewhere); err != nil {
				return nil, err
			}
			remember(p.Store.firstSeen, key, others)
		}
	}
	for _, h := range slices.Concat(own, others) {
		if value, _ := h.Read(text.Raw); p.Redactor.Hides(h.Category, value) {
			hits = append(hits, h)
		}
	}
	return hits, nil
}
