package detect

// gramBits sizes an index: small enough for the processor's first cache.
const gramBits = 14

// index finds the places where one of many words may start, at one table lookup
// per byte. It is keyed on three bytes and ignores ASCII case.
type index[T any] struct {
	slots   [1 << gramBits]uint16 // a bucket's number, or 0
	single  [256]uint16           // nonzero for a byte that is always a stop
	buckets [][]T
}

func gram(a, b, c byte) uint32 {
	return (uint32(a) | uint32(b)<<8 | uint32(c)<<16 | 0x202020) * 0x9e3779b1 >> (32 - gramBits)
}

// add files entry under the first three bytes of word.
func (x *index[T]) add(word string, entry T) {
	slot := &x.slots[gram(word[0], word[1], word[2])]
	if *slot == 0 {
		x.buckets = append(x.buckets, nil)
		*slot = uint16(len(x.buckets))
	}
	x.buckets[*slot-1] = append(x.buckets[*slot-1], entry)
}

// next returns the first stop at or after i. The last two bytes are always stops.
func (x *index[T]) next(text string, i int) int {
	if i+2 >= len(text) {
		return i
	}
	a, b := text[i], text[i+1]
	for k, c := range []byte(text[i+2:]) {
		if x.slots[gram(a, b, c)]|x.single[a] != 0 {
			return i + k
		}
		a, b = b, c
	}
	return len(text) - 2
}

// at returns the entries whose word may start at i.
func (x *index[T]) at(s *scanner, i int) []T {
	if s.ended(i + 2) {
		return nil
	}
	if slot := x.slots[gram(s.text[i], s.text[i+1], s.text[i+2])]; slot != 0 {
		return x.buckets[slot-1]
	}
	return nil
}
