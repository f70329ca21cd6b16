package scan

import (
	"unicode"
	"unicode/utf8"

	"tunic/core/base/ascii"
)

// SpacedLetter reports whether r is a letter of a script that puts spaces between
// words. Next to Chinese or Thai a value needs no space.
func SpacedLetter(r rune) bool {
	return (r < firstHebrew || 0x1e00 <= r && r < 0x2000) && IsLetter(r)
}

const firstHebrew = 0x0590

// letters saves Latin, Greek and Cyrillic text a search of Unicode's tables for each character.
var letters = func() (table [firstHebrew]struct{ letter, upper, mark bool }) {
	for r := range rune(len(table)) {
		l := &table[r]
		l.upper, l.mark = unicode.IsUpper(r), unicode.IsMark(r)
		l.letter = l.mark || unicode.IsLetter(r)
	}
	return table
}()

// IsLetter reports whether r is a letter of any script, or a mark on one.
func IsLetter(r rune) bool {
	if uint32(r) < firstHebrew {
		return letters[r].letter
	}
	return unicode.IsLetter(r) || unicode.IsMark(r)
}

// IsUpper is a quicker unicode.IsUpper.
func IsUpper(r rune) bool {
	if uint32(r) < firstHebrew {
		return letters[r].upper
	}
	return unicode.IsUpper(r)
}

// IsMark is a quicker unicode.IsMark.
func IsMark(r rune) bool {
	if uint32(r) < firstHebrew {
		return letters[r].mark
	}
	return unicode.IsMark(r)
}

// IsHan reports whether r is one of the common Chinese characters.
func IsHan(r rune) bool { return 0x4e00 <= r && r <= 0x9fff }

// Glyph returns the ASCII character that the text at i stands for, reading through
// percent-encoding, full-width forms and typographic spaces and dashes.
func (s *Scanner) Glyph(i int) (c byte, size int) {
	c = s.At(i)
	if c == '%' && s.Is(i+1, ascii.Hex) && s.Is(i+2, ascii.Hex) {
		if decoded := ascii.Unhex(s.Text[i+1])<<4 | ascii.Unhex(s.Text[i+2]); ascii.Classes[decoded]&ascii.Alnum == 0 {
			return decoded, 3
		}
	}
	if c < utf8.RuneSelf {
		return c, 1
	}
	r, size := s.Rune(i)
	return Narrow(r), size
}

// GlyphBefore is Glyph for the text that ends at i.
func (s *Scanner) GlyphBefore(i int) (c byte, size int) {
	if s.At(i-3) == '%' {
		if c, size = s.Glyph(i - 3); size == 3 {
			return c, size
		}
	}
	r, size := s.RuneBefore(i)
	return Narrow(r), size
}

// Narrow returns the ASCII character that r stands for, or utf8.RuneSelf.
func Narrow(r rune) byte {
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

// AfterEscape reports whether the letter or digit before i only ends an escape:
// \n, \u00a0, %20 or a terminal's colour code.
func (s *Scanner) AfterEscape(i int) bool {
	last := s.At(i - 1)
	switch {
	case !endsEscape[last]:
		return false
	case s.At(i-2) == '\\':
		return ascii.OneOf(last, "nrt")
	case s.At(i-3) == '%' || s.At(i-3) == 'x' && s.At(i-4) == '\\':
		return s.Is(i-1, ascii.Hex) && s.Is(i-2, ascii.Hex)
	case s.At(i-5) == 'u' && s.At(i-6) == '\\':
		return s.RunBack(i, ascii.Hex, 4) == i-4
	case last == 'm':
		j := s.RunBack(i-1, ascii.Digit, 3)
		return j < i-1 && ascii.OneOf(s.At(j-1), "[;")
	}
	return false
}

var endsEscape = ascii.SetOf(ascii.BytesOf(ascii.Hex) + "nrtm")

// StartsWord reports whether no letter or digit runs into i.
func (s *Scanner) StartsWord(i int) bool {
	if s.Is(i-1, ascii.High) {
		r, _ := s.RuneBefore(i)
		return !SpacedLetter(r)
	}
	return !s.Is(i-1, ascii.Alnum) || s.AfterEscape(i)
}

// EndsWord reports whether no letter or digit goes on from i.
func (s *Scanner) EndsWord(i int) bool {
	if s.Is(i, ascii.High) {
		r, _ := s.Rune(i)
		return !SpacedLetter(r)
	}
	return !s.Is(i, ascii.Alnum)
}
