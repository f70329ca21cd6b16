package lexicon

import "strings"

// Roles gives the parts that a few words can play, as the bits of R. It is a hash
// table with linear probing, since every word of a text is looked up in it.
type Roles[R ~uint32] [1 << 12]struct {
	fingerprint uint32
	role        R
}

// NewRoles gives each word the roles of all the lists that hold it.
func NewRoles[R ~uint32](lists map[R]string) *Roles[R] {
	t := new(Roles[R])
	for r, list := range lists {
		for word := range strings.FieldsSeq(list) {
			slot, fingerprint := t.slot(KeyOf(word))
			t[slot].fingerprint, t[slot].role = fingerprint, t[slot].role|r
		}
	}
	return t
}

// Of returns a word's roles, which for most are none.
func (t *Roles[R]) Of(key Key) R {
	slot, _ := t.slot(key)
	return t[slot].role
}

func (t *Roles[R]) slot(key Key) (slot uint64, fingerprint uint32) {
	mixed := uint64(key) * 0x9e3779b97f4a7c15
	slot, fingerprint = mixed>>52, uint32(mixed>>20)
	for t[slot].fingerprint != fingerprint && t[slot].role != 0 {
		slot = (slot + 1) % uint64(len(t))
	}
	return slot, fingerprint
}
