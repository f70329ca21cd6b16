package scan

import (
	"math/bits"

	"tunic/core/detect/internal/ascii"
)

// Filter skips to the places where a rule may start, judging three bytes at two table
// lookups. Each bit is a set of first pairs and a set of third bytes; a place passes
// if one bit has both. So it lets through more than was added, and never less.
type Filter struct {
	pairs  [1 << 16]uint16
	thirds [1 << 8]uint16
	shapes int // the bits that addShape has taken
}

// wordBits is how many bits words share, by their third byte. Shapes get the rest.
const wordBits = 11

// AddWord lets through the first three bytes of word, in any ASCII case.
func (f *Filter) AddWord(word string) {
	bit := uint16(1) << (ascii.ToLower(word[2]) % wordBits)
	f.add(bit, ascii.BothCases(word[0]), ascii.BothCases(word[1]), ascii.BothCases(word[2]))
}

// AddShape lets through any byte of first, followed by any of second and any of third.
func (f *Filter) AddShape(first, second, third string) {
	f.add(1<<(wordBits+f.shapes), first, second, third)
	f.shapes++
}

// AddByte lets through whatever starts with b, in any ASCII case.
func (f *Filter) AddByte(b byte) { f.add(1<<15, ascii.BothCases(b), ascii.AnyByte, ascii.AnyByte) }

func (f *Filter) add(bit uint16, first, second, third string) {
	for _, a := range []byte(first) {
		for _, b := range []byte(second) {
			f.pairs[uint16(a)|uint16(b)<<8] |= bit
		}
	}
	for _, c := range []byte(third) {
		f.thirds[c] |= bit
	}
}

// passes is nonzero if the three low bytes of x pass.
func (f *Filter) passes(x uint64) uint16 { return f.pairs[uint16(x)] & f.thirds[byte(x>>16)] }

// Next returns the first place at or after i that passes, or else the first of the last two bytes.
func (f *Filter) Next(text string, i int) int {
	for ; i+8 <= len(text); i += 6 {
		b := text[i : i+8]
		x := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 | uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		p0, p1, p2, p3, p4, p5 := f.passes(x), f.passes(x>>8), f.passes(x>>16), f.passes(x>>24), f.passes(x>>32), f.passes(x>>40)
		if p0|p1|p2|p3|p4|p5 != 0 {
			if first := uint64(p0) | uint64(p1)<<16 | uint64(p2)<<32 | uint64(p3)<<48; first != 0 {
				return i + bits.TrailingZeros64(first)/16
			}
			return i + 4 + bits.TrailingZeros32(uint32(p4)|uint32(p5)<<16)/16
		}
	}
	for i+2 < len(text) && f.passes(uint64(text[i])|uint64(text[i+1])<<8|uint64(text[i+2])<<16) == 0 {
		i++
	}
	return i
}
