package tunnel

import (
	"crypto/rand"
	"crypto/sha256"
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
	known *lru.Cache[[sha256.Size]byte, string]
}

func (s *salts) of(conversation dialect.Fingerprint) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.known == nil {
		s.known = lru.New[[sha256.Size]byte, string](maxSalts)
	}
	if !conversation.Continues() {
		return s.keep(conversation.Opening, rand.Text())
	}
	if salt, ok := s.known.Get(conversation.Answered); ok {
		return salt
	}
	salt, _ := s.known.Get(conversation.Opening)
	if salt == "" {
		salt = rand.Text()
	}
	s.keep(conversation.Opening, "") // no other conversation may take it up
	return s.keep(conversation.Answered, salt)
}

func (s *salts) keep(key [sha256.Size]byte, salt string) string {
	s.known.Put(key, salt, len(salt))
	return salt
}
