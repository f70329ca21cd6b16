package redact

// maxFilter bounds a filter's words, at 8 MiB.
const maxFilter = 1 << 20

// filter has a bit for the hash of each value's first bytes, so that a search
// passes over nearly every position of a text with one look.
type filter []uint64

// resize makes room for a number of values. If it returns true, the filter is
// empty and they must be added again.
func (f *filter) resize(values int) bool {
	if values <= len(*f) || len(*f) == maxFilter {
		return false
	}
	*f = make(filter, max(64, 4*len(*f)))
	return true
}

func (f filter) bit(start uint64) (word *uint64, bit uint64) {
	hash := start * 0x9e3779b97f4a7c15 >> 38
	return &f[int(hash>>6)&(len(f)-1)], 1 << (hash & 63)
}

func (f filter) add(start uint64) {
	word, bit := f.bit(start)
	*word |= bit
}

func (f filter) mayHold(start uint64) bool {
	word, bit := f.bit(start)
	return *word&bit != 0
}

// prefixOf returns the first four bytes of s.
func prefixOf(s string) uint64 {
	_ = s[3]
	return uint64(uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24)
}
