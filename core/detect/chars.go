package detect

import (
	"unicode"
	"unicode/utf8"
)

// class is a set of kinds of byte.
type class uint16

const (
	digit class = 1 << iota
	upper
	lower
	hexLetter
	underscore
	dash
	dot
	blank     // space and tab
	lineBreak // CR and LF
	base64Sign
	quote
	high // part of a character beyond ASCII
	punctuation

	letter    = upper | lower
	alnum     = letter | digit
	hex       = digit | hexLetter
	wordByte  = alnum | underscore
	urlSafe   = wordByte | dash
	base64Std = alnum | base64Sign
	space     = blank | lineBreak
)

var classes = func() (table [256]class) {
	for c, members := range map[class]string{
		digit: "0123456789", upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", lower: "abcdefghijklmnopqrstuvwxyz",
		hexLetter: "abcdefABCDEF", underscore: "_", dash: "-", dot: ".", blank: " \t", lineBreak: "\r\n",
		base64Sign: "+/=", quote: "\"'`", punctuation: "!#$%&()*+,-./:;<=>?@[\\]^_{|}~",
	} {
		for _, b := range []byte(members) {
			table[b] |= c
		}
	}
	for b := utf8.RuneSelf; b < len(table); b++ {
		table[b] = high
	}
	return table
}()

func toLower(b byte) byte {
	if b-'A' < 26 {
		return b | 0x20
	}
	return b
}

func oneOf(b byte, set string) bool {
	for i := range len(set) { // sets are short, so a loop beats a call
		if set[i] == b {
			return true
		}
	}
	return false
}

// classesOf is the union of the classes of the bytes of text.
func classesOf(text string) (c class) {
	for i := range len(text) {
		c |= classes[text[i]]
	}
	return c
}

// only reports whether every byte of text is of class c.
func only(text string, c class) bool {
	for i := range len(text) {
		if classes[text[i]]&c == 0 {
			return false
		}
	}
	return true
}

// spacedLetter reports whether r is a letter of a script that puts spaces between
// words. Next to Chinese or Thai a value needs no space.
func spacedLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return classes[r]&letter != 0
	}
	return (r < 0x0590 || 0x1e00 <= r && r < 0x2000) && (unicode.IsLetter(r) || unicode.IsMark(r))
}

func isHan(r rune) bool { return 0x4e00 <= r && r <= 0x9fff }

// glyph returns the ASCII character that the text at i stands for, reading through
// percent-encoding, full-width forms and typographic spaces and dashes.
func (s *scanner) glyph(i int) (c byte, size int) {
	c = s.at(i)
	if c == '%' && s.is(i+1, hex) && s.is(i+2, hex) {
		if decoded := unhex(s.text[i+1])<<4 | unhex(s.text[i+2]); classes[decoded]&alnum == 0 {
			return decoded, 3
		}
	}
	if c < utf8.RuneSelf {
		return c, 1
	}
	r, size := s.rune(i)
	return narrow(r), size
}

// glyphBefore is glyph for the text that ends at i.
func (s *scanner) glyphBefore(i int) (c byte, size int) {
	if s.at(i-3) == '%' {
		if c, size = s.glyph(i - 3); size == 3 {
			return c, size
		}
	}
	r, size := s.runeBefore(i)
	return narrow(r), size
}

func narrow(r rune) byte {
	switch {
	case r < utf8.RuneSelf:
		return byte(r)
	case '！' <= r && r <= '～':
		return byte(r - '！' + '!')
	case r == 0xa0 || r == 0x3000 || r == 0x202f || 0x2002 <= r && r <= 0x200a:
		return ' '
	case 0x2010 <= r && r <= 0x2013 || r == 0x2212:
		return '-'
	}
	return utf8.RuneSelf
}

func unhex(b byte) byte {
	if b <= '9' {
		return b - '0'
	}
	return toLower(b) - 'a' + 10
}

// afterEscape reports whether the letter or digit before i only ends an escape:
// \n, \u00a0, %20 or a terminal's colour code.
func (s *scanner) afterEscape(i int) bool {
	last := s.at(i - 1)
	switch {
	case s.at(i-2) == '\\':
		return oneOf(last, "nrt")
	case s.at(i-3) == '%' || s.at(i-3) == 'x' && s.at(i-4) == '\\':
		return s.is(i-1, hex) && s.is(i-2, hex)
	case s.at(i-5) == 'u' && s.at(i-6) == '\\':
		return s.runBack(i, hex, 4) == i-4
	case last == 'm':
		j := s.runBack(i-1, digit, 3)
		return j < i-1 && oneOf(s.at(j-1), "[;")
	}
	return false
}

// startsWord reports whether no letter or digit runs into i.
func (s *scanner) startsWord(i int) bool {
	if s.is(i-1, high) {
		r, _ := s.runeBefore(i)
		return !spacedLetter(r)
	}
	return !s.is(i-1, alnum) || s.afterEscape(i)
}

// endsWord reports whether no letter or digit goes on from i.
func (s *scanner) endsWord(i int) bool {
	if s.is(i, high) {
		r, _ := s.rune(i)
		return !spacedLetter(r)
	}
	return !s.is(i, alnum)
}
