package tagger

import (
	"unicode/utf8"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
)

// gap is what stands between two words: up to four symbols, a byte each, the nearest to
// the name lowest. Any number is one '0', and a symbol that repeats counts once.
type gap struct {
	symbols uint32
	mark    byte // the nearest symbol that is no space or quote, or 0
	newLine bool
}

var (
	space = gap{symbols: ' '}
	colon = gap{symbols: ':'<<8 | ' ', mark: ':'}
)

// How far a gap is read. The way forward is short because a stream has to wait for it.
const (
	gapAhead  = 8
	gapBehind = 48
)

// gapReader builds a gap from the name outwards.
type gapReader struct {
	gap
	count int
	last  byte
}

func (g *gapReader) add(symbol byte) {
	if symbol == g.last || symbol == '\r' {
		return
	}
	if g.last = symbol; g.count < 4 {
		g.symbols |= uint32(symbol) << (8 * g.count)
		g.count++
	}
	g.newLine = g.newLine || symbol == '\n'
	if g.mark == 0 && ascii.Classes[symbol]&(ascii.Space|ascii.Quote) == 0 && symbol != '*' && symbol != '\\' {
		g.mark = symbol
	}
}

// kind tells gaps apart by their mark and line break alone.
func (g gap) kind() uint64 {
	if g.newLine {
		return uint64(g.mark) | 1<<8
	}
	return uint64(g.mark)
}

func (g gap) startsSentence() bool {
	return g.newLine || ascii.OneOf(g.mark, ".!?:") || g.symbols&0xff == '"'
}

func symbolOf(r rune) byte {
	switch r {
	case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		return '0'
	case '“', '”', '„', '«', '»':
		return '"'
	case '‘', '’':
		return '\''
	case '—':
		return '-'
	}
	return scan.Narrow(r)
}

// escaped returns the symbol that a backslash and c stand for, or 0.
func escaped(c byte) byte {
	switch c {
	case 'n':
		return '\n'
	case 'r':
		return '\r'
	case 't':
		return '\t'
	}
	return 0
}

// readGap reads from i to the next word of the line, and returns where that starts, or -1.
func readGap(s *scan.Scanner, i int) (gap, int) {
	var g gapReader
	for stop := i + gapAhead; i < stop; {
		r, size := rune(s.At(i)), 1
		if r >= utf8.RuneSelf {
			r, size = s.Rune(i)
		}
		if scan.SpacedLetter(r) {
			return g.gap, i
		}
		symbol := symbolOf(r)
		if r == '\\' && escaped(s.At(i+1)) != 0 {
			symbol, size = escaped(s.At(i+1)), 2
		} else if r == 0 {
			symbol = '\n'
		}
		if g.add(symbol); g.newLine {
			break
		}
		i += size
	}
	return g.gap, -1
}

// Where readGapBefore stopped, if not at a word.
const (
	tooFar      = -1
	startOfText = -2
)

// readGapBefore reads back from i to the word before, and returns where that ends.
func readGapBefore(s *scan.Scanner, i int) (gap, int) {
	var g gapReader
	for stop := i - gapBehind; i > stop; {
		if i == 0 {
			g.add('\n')
			return g.gap, startOfText
		}
		r, size := rune(s.Text[i-1]), 1
		if r >= utf8.RuneSelf {
			r, size = s.RuneBefore(i)
		}
		switch {
		case s.At(i-2) == '\\' && escaped(s.Text[i-1]) != 0:
			g.add(escaped(s.Text[i-1]))
			size = 2
		case scan.SpacedLetter(r):
			return g.gap, i
		default:
			g.add(symbolOf(r))
		}
		i -= size
	}
	return g.gap, tooFar
}
