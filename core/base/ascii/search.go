package ascii

import "math/bits"

// The searches here judge eight bytes at a time, and mark those that they want by their top bits.
const ones, tops = 0x0101010101010101, 0x8080808080808080

// Eight returns the eight bytes at i, the first lowest.
func Eight(text string, i int) uint64 {
	b := text[i : i+8]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 | uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

// below marks the bytes of x that are less than limit, which is at most 128.
func below(x, limit uint64) uint64 { return ^(x&^tops + (0x80-limit)*ones | x) & tops }

// NextDigit returns the position of the first digit at or after i, or the length of text.
func NextDigit(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		if digits := below(Eight(text, i)^'0'*ones, 10); digits != 0 {
			return i + bits.TrailingZeros64(digits)/8
		}
	}
	for i < len(text) && text[i]-'0' > 9 {
		i++
	}
	return i
}

// NextCapital returns the position of the first capital, digit or byte beyond ASCII at or after i, or the length of text.
func NextCapital(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		x := Eight(text, i)
		if found := below(x^'0'*ones, 10) | below(x, 'Z'+1)&^below(x, 'A') | x&tops; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(text) && Classes[text[i]]&(Upper|Digit|High) == 0 {
		i++
	}
	return i
}

// NextBreak returns the position of the first CR, LF or backslash at or after i, or the length of text.
func NextBreak(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		x := Eight(text, i)
		if found := below(x^'\n'*ones, 1) | below(x^'\r'*ones, 1) | below(x^'\\'*ones, 1); found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(text) && Classes[text[i]]&LineBreak == 0 && text[i] != '\\' {
		i++
	}
	return i
}

// LongRun is the length of the runs that SkipShortRuns never passes.
const LongRun = 16

// SkipShortRuns moves on from i while the next LongRun bytes plainly hold a space, a quote or another byte before '+'.
func SkipShortRuns(text string, i int) int {
	// A run that starts in the first five bytes has all of the last twelve.
	for i+LongRun <= len(text) && below(Eight(text, i+4), '+')|below(Eight(text, i+8), '+') != 0 {
		i += 5
	}
	return i
}
