package conversation

import (
	"slices"
	"strconv"
	"strings"

	"tunic/core/base/keyed"
	"tunic/core/base/lru"
	"tunic/core/conversation/internal/nearby"
	"tunic/core/detect"
	"tunic/core/redact"
)

const (
	// maxUnsearched is how many of a conversation's values each request may have
	// to index for itself, before they are indexed once for all.
	maxUnsearched = 256
	// maxTraced is how many of a request's new secrets are looked for in its answers.
	maxTraced = 64
)

// known is the values that a conversation has found so far. They are indexed only
// when some text has to be searched.
type known struct {
	key      lru.Key // names them, in their order
	earlier  []value // from earlier requests
	searched *redact.Set
	covered  int // how many of earlier are in searched
	rebuilt  bool

	fresh   []value
	has     map[valueName]bool
	set     *redact.Set
	indexed int // how many of fresh are in set
	traced  int
}

func (k *known) start(c *conversation) {
	k.earlier, k.searched, k.covered = c.values, c.searched, c.searchedTo
	if len(c.values) > 0 {
		k.key = k.key.With(strconv.Itoa(len(c.values)), string(c.id[:]))
	}
}

func (k *known) empty() bool { return len(k.earlier)+len(k.fresh) == 0 }

func (k *known) find(text string) (hits []redact.Hit, err error) {
	if k.set == nil {
		k.set = new(redact.Set)
		if len(k.earlier)-k.covered > maxUnsearched {
			k.searched, k.covered, k.rebuilt = new(redact.Set), len(k.earlier), true
			learnAll(k.searched, k.earlier)
		}
		learnAll(k.set, k.earlier[k.covered:])
	}
	// The pieces of earlier secrets are in the Store's index.
	for ; k.indexed < len(k.fresh); k.indexed++ {
		if v := k.fresh[k.indexed]; v.Shared {
			k.set.LearnSecret(v.Text, v.Spelling)
		} else {
			k.set.Learn(v.Text, v.Spelling, v.Category)
		}
	}
	if k.searched != nil {
		if hits, err = k.searched.Find(text, "repeat"); err != nil {
			return nil, err
		}
	}
	more, err := k.set.Find(text, "repeat")
	return append(hits, more...), err
}

func learnAll(set *redact.Set, values []value) {
	for _, v := range values {
		set.Learn(v.Text, v.Spelling, v.Category)
	}
}

// learn takes the values that the detectors found in a text of some turn.
func (p *pass) learn(turn int, text *textState) {
	k := &p.known
	for _, h := range text.hits {
		if h.Source != redact.Detected {
			continue
		}
		v := value{Category: h.Category}
		if v.Text, v.Spelling = h.Read(text.Raw); v.Spelling == v.Text {
			v.Spelling = ""
		}
		if k.has[v.name()] {
			continue
		}
		v.Shared = h.Category == detect.Secret && !detect.Ordinary(v.Text) && !p.modelWroteFirst(turn, v.Text)
		put(&k.has, v.name(), true)
		k.fresh, k.key = append(k.fresh, v), k.key.With(string(v.Category)+strconv.FormatBool(v.Shared)+v.Spelling, v.Text)
	}
}

// modelWroteFirst reports whether a secret came from the model. If such a value
// were hidden in other conversations, a provider could plant a mark.
func (p *pass) modelWroteFirst(turn int, secret string) bool {
	if p.turns[turn].Speaker == Model {
		return true
	}
	if p.Store == nil {
		return false
	}
	p.Store.mu.RLock()
	authored := p.Store.authored[authoredKey(p.hasher, secret)]
	p.Store.mu.RUnlock()
	if p.known.traced++; authored || p.known.traced > maxTraced {
		return authored
	}
	// An answer that had it restored shows that it was known before.
	return slices.ContainsFunc(p.turns[:turn], func(earlier *turnState) bool {
		return earlier.Speaker == Model && strings.Contains(earlier.Raw, secret)
	}) && !p.Store.holdsSecret(secret)
}

// holdsSecret reports whether a value is hidden in every conversation.
func (s *Store) holdsSecret(secret string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.secrets.Has(secret)
}

func authoredKey(h *keyed.Hasher, secret string) digest { return h.Of(secret, "authored") }

// findElsewhere returns where a text holds the values of any conversation: a
// secret anywhere, and another value among the words with which it was restored.
func (p *pass) findElsewhere(text string) ([]redact.Hit, error) {
	p.Store.mu.RLock()
	defer p.Store.mu.RUnlock()
	hits, err := p.Store.secrets.Find(text, "remembered")
	if err != nil {
		return nil, err
	}
	restored, err := p.Store.restored.Find(text, restoredRule)
	for _, hit := range restored {
		for _, words := range nearby.Of(text, int(hit.Start), int(hit.End)).ToLookUp() {
			if p.Store.surroundings[words.Key(p.hasher, text[hit.Start:hit.End])] {
				hits = append(hits, hit)
				break
			}
		}
	}
	return hits, err
}
