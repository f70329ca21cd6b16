package dialect

import (
	"crypto/sha256"
	"hash"
	"io"

	"tunic/core/base/jsontree"
)

// Fingerprint is what all turns of a conversation have in common. It is made of
// the texts alone, since clients move cache marks about and turn strings into lists.
type Fingerprint struct {
	Opening [sha256.Size]byte // of all before the model's first turn
	// Answered also covers that turn. It is zero in a conversation's first request.
	Answered [sha256.Size]byte
}

// Continues reports whether the model has answered before.
func (f Fingerprint) Continues() bool { return f.Answered != [sha256.Size]byte{} }

// Fingerprint is of the request as it came, and must not leave the process.
func (r *Request) Fingerprint() (f Fingerprint) {
	digest, conversation := sha256.New(), r.Conversation()
	if conversation.Kind() == jsontree.String {
		hashTexts(digest, conversation)
	}
	for position, item := range conversation.Elements() {
		if position > 0 && r.API.Role(r.API.Turns[len(r.API.Turns)-1], item) == Assistant {
			digest.Sum(f.Opening[:0])
			hashTexts(digest, item)
			digest.Sum(f.Answered[:0])
			return f
		}
		hashTexts(digest, item)
	}
	digest.Sum(f.Opening[:0])
	return f
}

// AnswerFrom returns a digest of the model's first turn at or after a position in the
// conversation. If there is none, it returns zero and the conversation's length.
func (r *Request) AnswerFrom(from int) (answer [sha256.Size]byte, length int) {
	for position, item := range r.Conversation().Elements() {
		if length++; position >= from && r.API.Role(r.API.Turns[len(r.API.Turns)-1], item) == Assistant {
			digest := sha256.New()
			hashTexts(digest, item)
			digest.Sum(answer[:0])
			return answer, 0
		}
	}
	return answer, length
}

func hashTexts(digest hash.Hash, value jsontree.Value) {
	if value.Kind() == jsontree.String {
		_, _ = io.WriteString(digest, value.Raw()) // its quotes keep texts apart
	}
	for _, element := range value.Elements() {
		hashTexts(digest, element)
	}
	for key, member := range value.Members() {
		if name := key.Inside(); name != "cache_control" && name != "type" && name != "role" {
			hashTexts(digest, member)
		}
	}
}
