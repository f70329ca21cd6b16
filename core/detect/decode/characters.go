package decode

import (
	"html"
	"unicode/utf8"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
)

// These part the rows and cells of sqlite's ascii mode.
const recordSeparator, unitSeparator = 0x1e, 0x1f

// plainForm returns what a reader sees of an invisible character, of a space or hyphen that
// allows no break, or of a table's rarer separators.
func plainForm(r rune) (plain string, ok bool) {
	switch {
	case r == 0xad, r == 0xfeff, 0x200b <= r && r <= 0x200f, 0x202a <= r && r <= 0x202e, 0x2060 <= r && r <= 0x2069:
		return "", true
	case r == 0xa0, r == 0x202f, 0x2002 <= r && r <= 0x200a:
		return " ", true
	case r == 0x2010, r == 0x2011:
		return "-", true
	case r == recordSeparator:
		return "\n", true
	case r == unitSeparator:
		return "\t", true
	case r == '┆': // Polars draws its inner borders so
		return "│", true
	}
	return "", false
}

// nul drops the NULs at i, unless they part the entries of an environment or a command line.
func nul(s *scan.Scanner, i int) (plain string, end int) {
	const perCharacter = 3 // in UTF-32
	for end = i + 1; end < i+lookBehind && !s.Ended(end) && s.Text[end] == 0; {
		end++
	}
	switch option := s.RunBack(i, ascii.URLSafe, scan.MaxName); {
	case end-i > perCharacter:
		return "\n", end
	case i >= 2 && s.Text[i-2] == 0 || !s.Ended(end+1) && s.Text[end+1] == 0:
		return "", end
	case s.At(end) == '/' || s.Has(end, "./") || s.Is(end, ascii.Upper) && s.At(s.Run(end, ascii.Upper|ascii.Digit|ascii.Underscore, scan.MaxName)) == '=':
		return "\n", end
	case s.At(end) == '-' && !s.Is(end+1, ascii.Digit) || s.At(option) == '-':
		return " ", end
	}
	return "", end
}

// maxEntity is the length of the longest name of an HTML entity.
const maxEntity = 32

// entity decodes the HTML entity at i. It leaves those that escape markup, which
// the rules know: a decoded &quot; would end the attribute that holds a password.
func entity(s *scan.Scanner, i int) (plain string, end int) {
	name := s.SkipAny(i, "&amp;", "&") // text is often escaped twice
	end = s.Run(s.SkipAny(name, "#"), ascii.Alnum, maxEntity)
	if end-name < 2 || s.At(end) != ';' || s.SkipAny(name, "quot;", "lt;", "gt;", "amp;") > name {
		return "", i
	}
	plain = html.UnescapeString("&" + s.Text[name:end+1])
	r, size := utf8.DecodeRuneInString(plain)
	if size != len(plain) {
		return "", i
	}
	return visible(r), end + 1
}

func visible(r rune) string {
	if plain, ok := plainForm(r); ok {
		return plain
	}
	return string(r)
}

// escapedByte returns the byte that a sign and two hexadecimal digits at i stand for.
func escapedByte(s *scan.Scanner, i int, sign byte) (b byte, ok bool) {
	if s.At(i) != sign || !s.Is(i+1, ascii.Hex) || !s.Is(i+2, ascii.Hex) {
		return 0, false
	}
	return ascii.Unhex(s.Text[i+1])<<4 | ascii.Unhex(s.Text[i+2]), true
}

// escapeSize is the length of %C3 or =C3.
const escapeSize = 3

// escapedRune decodes a character beyond ASCII whose UTF-8 is escaped byte by byte, as in %C3%A9 or =C3=A9.
func escapedRune(s *scan.Scanner, i int) (plain string, end int) {
	encoded := make([]byte, 0, utf8.UTFMax)
	for end = i; !utf8.FullRune(encoded); end += escapeSize {
		if len(encoded) > 0 && s.Text[i] == '=' {
			end = s.SkipAny(end, "=\n", "=\r\n")
		}
		b, ok := escapedByte(s, end, s.Text[i])
		if !ok {
			return "", i
		}
		encoded = append(encoded, b)
	}
	if r, size := utf8.DecodeRune(encoded); size > 1 {
		return visible(r), end
	}
	return "", i
}
