package scan

import (
	"unicode/utf8"

	"tunic/core/base/ascii"
)

// NumberGoesOn reports whether the digits before i are the start of a date, a time or a fraction.
func (s *Scanner) NumberGoesOn(i int) bool {
	return ascii.OneOf(s.At(i), ".,:-/") && s.Is(i+1, ascii.Digit)
}

// EndsPart reports whether punctuation or the end of the line follows i.
func (s *Scanner) EndsPart(i int) bool { return s.At(i) != ' ' || !s.Is(i+1, ascii.Alnum|ascii.High) }

// Masked reports whether the stars before i hide the middle of a value, as in 138****5678.
func (s *Scanner) Masked(i int) bool {
	start := i
	for start > i-MaxLocalPart && s.At(start-1) == '*' {
		start--
	}
	return i-start >= 3 && s.Is(start-1, ascii.Alnum)
}

func (s *Scanner) StartsLine(i int) bool {
	return i == 0 || s.Is(i-1, ascii.LineBreak) || s.Follows(i, `\n`)
}

func (s *Scanner) EndsLine(i int) bool {
	i = s.Run(i, ascii.Blank, 8)
	return s.Ended(i) || s.Is(i, ascii.LineBreak) || s.At(i) == '#' || s.Has(i, `\n`) || s.Has(i, `\r`)
}

// WholeRunes cuts off a last character whose bytes have not all arrived.
func WholeRunes(text string) string {
	if text == "" {
		return text
	}
	if i := RuneStart(text, len(text)-1); !utf8.FullRuneInString(text[i:]) {
		return text[:i]
	}
	return text
}

// RuneStart moves i back to the first byte of the character that holds it.
func RuneStart(text string, i int) int {
	for j := i; j >= 0 && j > i-utf8.UTFMax && j < len(text); j-- {
		if utf8.RuneStart(text[j]) {
			if _, size := utf8.DecodeRuneInString(text[j:]); j+size > i || !utf8.FullRuneInString(text[j:]) {
				return j
			}
			break
		}
	}
	return i
}

// LineEnd returns the end of the line break at i, written or escaped, or i.
func (s *Scanner) LineEnd(i int) int { return s.SkipAny(i, "\n", "\r\n", `\n`, `\r\n`) }

// AfterLineNumber skips what a file-reading tool puts before the line at i.
func (s *Scanner) AfterLineNumber(i int) int {
	first := s.Run(i, ascii.Blank, 8)
	end := s.Run(first, ascii.Digit, 8)
	if next := s.SkipAny(end, "\t", "→", ": ", "| "); end > first && next > end {
		return next
	}
	return i
}
