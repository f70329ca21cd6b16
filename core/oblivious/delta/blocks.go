package delta

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

const (
	// blockSize is the unit of a match. An edit costs up to two blocks.
	blockSize = 256
	// maxTries bounds the blocks compared at one place, and so keeps the time
	// linear for a text whose blocks all hash alike.
	maxTries = 4
)

// Blocks appends a patch for a long text with edits in any number of places.
//
// Only whole blocks of the base are copied, and each at most once. So a guess
// that somebody plants in the text cannot be matched a byte at a time, nor
// against anything that the text still holds before it.
func Blocks(dst, base, text []byte) []byte {
	w := writer{patch: dst, text: text}
	blocks := blockSet{base: base, used: make([]bool, len(base)/blockSize)}
	next := 0 // the block after the last match, which is the likeliest
	for at := 0; at+blockSize <= len(text); at += blockSize {
		if !blocks.holds(next, text[at:at+blockSize]) {
			if at, next = blocks.search(text, at); next < 0 {
				break
			}
		}
		w.match(at, next*blockSize, blockSize)
		blocks.used[next] = true
		next++
	}
	return w.finish()
}

// blockSet finds the unused blocks of a base by their content.
type blockSet struct {
	base []byte
	used []bool
	// Chains of blocks with one hash, in order. Zero ends one, so block n is n+1.
	first, following []int32
	shift            uint
}

func (s *blockSet) block(n int) []byte { return s.base[n*blockSize:][:blockSize] }

func (s *blockSet) holds(n int, window []byte) bool {
	return n < len(s.used) && !s.used[n] && bytes.Equal(s.block(n), window)
}

// search returns the first place from at where text has an unused block, and
// that block or -1.
func (s *blockSet) search(text []byte, at int) (place, block int) {
	if s.first == nil {
		s.index()
	}
	for ; at+blockSize <= len(text); at++ {
		window := (*[blockSize]byte)(text[at:])
		if chain := &s.first[hash(window)>>s.shift]; *chain != 0 {
			if block = s.follow(chain, window[:]); block >= 0 {
				return at, block
			}
		}
	}
	return at, -1
}

// follow returns the first block of a chain that holds window, or -1. It
// unlinks the used blocks that it passes.
func (s *blockSet) follow(link *int32, window []byte) int {
	for tries := 0; *link != 0 && tries < maxTries; {
		n := int(*link - 1)
		switch {
		case s.used[n]:
			*link = s.following[n]
		case s.holds(n, window):
			return n
		default:
			link = &s.following[n]
			tries++
		}
	}
	return -1
}

func (s *blockSet) index() {
	unused := 0
	for _, used := range s.used {
		if !used {
			unused++
		}
	}
	// A sparse table lets most windows miss at the first look.
	width := bits.Len(uint(unused)) + 4
	s.first, s.following, s.shift = make([]int32, 1<<width), make([]int32, len(s.used)), uint(64-width)
	for n := len(s.used) - 1; n >= 0; n-- {
		if !s.used[n] {
			slot := &s.first[hash((*[blockSize]byte)(s.block(n)))>>s.shift]
			s.following[n], *slot = *slot, int32(n+1)
		}
	}
}

// hash samples three words, which needs no state from one window to the next.
func hash(window *[blockSize]byte) uint64 {
	const odd = 0x9e3779b97f4a7c15
	h := binary.LittleEndian.Uint64(window[:]) * odd
	h = (h + binary.LittleEndian.Uint64(window[blockSize/2:])) * odd
	return (h + binary.LittleEndian.Uint64(window[blockSize-8:])) * odd
}
