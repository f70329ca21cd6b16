package tunnel

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"math"
	"slices"
	"sync"

	"tunic/core/base/lru"
	"tunic/core/dialect"
)

// maxSalts has room for some 5,000 conversations.
const maxSalts = 1 << 20

// salts gives each conversation a random value, by which the exit keeps its
// prefix cache from others. One derived from the text could be guessed, and one
// derived from a secret would link a user's conversations that open alike.
type salts struct {
	mu    sync.Mutex
	known *lru.Cache[[sha256.Size]byte, salt]
}

type salt struct {
	value string
	// examples, if set, is how many turns a conversation had when it was first seen.
	// The answers among them may be examples that other conversations have too, so
	// only the next answer tells it from those.
	examples int
}

// of returns the salt of a request's conversation, and whether the request opens that.
func (s *salts) of(request *dialect.Request) (value string, opens bool) {
	conversation := request.Fingerprint()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.known == nil {
		s.known = lru.New[[sha256.Size]byte, salt](maxSalts)
	}
	if !conversation.Continues() {
		return s.keep(conversation.Opening, salt{value: rand.Text()}), true
	}
	known, seen := s.known.Get(conversation.Answered)
	if seen && known.examples == 0 {
		return known.value, false
	}
	if !seen {
		if opened, _ := s.known.Get(conversation.Opening); opened.value != "" {
			return s.takeUp(conversation.Opening, conversation.Answered, opened), false
		}
		known.examples = math.MaxInt
	}
	answer, length := request.AnswerFrom(known.examples)
	if length > 0 {
		return s.keep(conversation.Answered, salt{rand.Text(), length}), true
	}
	answered := sha256.Sum256(slices.Concat(conversation.Answered[:], answer[:]))
	if own, seen := s.known.Get(answered); seen {
		return own.value, false
	}
	return s.takeUp(conversation.Answered, answered, known), false
}

// takeUp gives the salt of an opening to the first conversation that goes on from it, and to no other.
func (s *salts) takeUp(opening, answered [sha256.Size]byte, opened salt) string {
	s.keep(opening, salt{examples: opened.examples})
	return s.keep(answered, salt{value: cmp.Or(opened.value, rand.Text())})
}

func (s *salts) keep(key [sha256.Size]byte, kept salt) string {
	s.known.Put(key, kept, len(kept.value))
	return kept.value
}
