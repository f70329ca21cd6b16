package conversation

import (
	"slices"

	"tunic/core/redact"
)

// sentText is the form in which a text left.
type sentText struct {
	Key      digest         `json:"k"`
	Changes  redact.Changes `json:"c,omitempty"`
	Revision int            `json:"r,omitempty"` // at which its form last changed

	view digest
}

func (u *update) addSent(sent sentText) {
	if len(sent.Changes) == 0 && sent.Revision == 0 {
		u.Unchanged = append(u.Unchanged, sent.Key[:]...)
	} else {
		u.Sent = append(u.Sent, sent)
	}
}

// sentTexts has an entry for every text of a conversation. Most left as they
// were, and take no pointer for the garbage collector to follow.
type sentTexts struct {
	unchanged map[digest]digest // to the view
	changed   map[digest]*sentText
}

func (s *sentTexts) add(u *update) {
	const keyLength = len(digest{})
	if s.unchanged == nil && len(u.Unchanged) > 0 {
		s.unchanged = make(map[digest]digest, len(u.Unchanged)/keyLength)
	}
	for key := range slices.Chunk(u.Unchanged, keyLength) {
		s.unchanged[leadingDigest(key)] = u.View
		delete(s.changed, leadingDigest(key))
	}
	for i := range u.Sent {
		u.Sent[i].view = u.View
		put(&s.changed, u.Sent[i].Key, &u.Sent[i])
	}
}

// get returns the zero sentText for a text that was never sent.
func (s *sentTexts) get(key digest) sentText {
	if sent := s.changed[key]; sent != nil {
		return *sent
	}
	return sentText{view: s.unchanged[key]}
}

func leadingDigest(data []byte) (d digest) {
	copy(d[:], data)
	return d
}
