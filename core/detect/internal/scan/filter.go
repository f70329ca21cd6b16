package scan

import (
	"math/bits"

	"tunic/core/base/ascii"
)

// Filter skips to the places where a rule may start, judging four bytes at two table
// lookups. Each bit is a set of first pairs and a set of second pairs; a place passes
// if one bit has both. So it lets through more than was added, and never less.
type Filter struct {
	firsts, seconds [1 << 16]uint16
	shapes          int // the bits that AddShape has taken
}

// wordBits is how many bits words share, by their first pair. Shapes get the rest.
const wordBits = 11

// AddWord lets through the first three or four bytes of word, in any ASCII case.
func (f *Filter) AddWord(word string) {
	fourth := ascii.AnyByte
	if len(word) > 3 {
		fourth = ascii.BothCases(word[3])
	}
	bit := uint16(1) << ((int(ascii.ToLower(word[0]))*7 + int(ascii.ToLower(word[1]))) % wordBits)
	addPairs(&f.firsts, bit, ascii.BothCases(word[0]), ascii.BothCases(word[1]))
	addPairs(&f.seconds, bit, ascii.BothCases(word[2]), fourth)
}

// AddShape lets through any byte of first, followed by any of second and any of third.
func (f *Filter) AddShape(first, second, third string) {
	bit := uint16(1) << (wordBits + f.shapes)
	addPairs(&f.firsts, bit, first, second)
	addPairs(&f.seconds, bit, third, ascii.AnyByte)
	f.shapes++
}

// AddByte lets through whatever starts with b, in any ASCII case.
func (f *Filter) AddByte(b byte) {
	const bit = 1 << 15
	addPairs(&f.firsts, bit, ascii.BothCases(b), ascii.AnyByte)
	if f.seconds[0]&bit == 0 {
		addPairs(&f.seconds, bit, ascii.AnyByte, ascii.AnyByte)
	}
}

func addPairs(table *[1 << 16]uint16, bit uint16, first, second string) {
	for _, b := range []byte(second) {
		for _, a := range []byte(first) {
			table[uint16(a)|uint16(b)<<8] |= bit
		}
	}
}

// passes is nonzero if the four low bytes of x pass.
func (f *Filter) passes(x uint64) uint16 { return f.firsts[uint16(x)] & f.seconds[uint16(x>>16)] }

// Next returns the first place at or after i that passes, or else the first of the last three bytes.
func (f *Filter) Next(text string, i int) int {
	for ; i+8 <= len(text); i += 5 {
		x := ascii.Eight(text, i)
		p0, p1, p2, p3, p4 := f.passes(x), f.passes(x>>8), f.passes(x>>16), f.passes(x>>24), f.passes(x>>32)
		if p0|p1|p2|p3|p4 != 0 {
			return i + bits.TrailingZeros64(uint64(p0)|uint64(p1)<<16|uint64(p2)<<32|uint64(p3)<<48)/16
		}
	}
	for i+3 < len(text) && f.passes(uint64(text[i])|uint64(text[i+1])<<8|uint64(text[i+2])<<16|uint64(text[i+3])<<24) == 0 {
		i++
	}
	return i
}
