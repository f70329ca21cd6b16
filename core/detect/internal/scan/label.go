package scan

import "tunic/core/base/ascii"

// maxLabel is more than the length of any label, brackets included.
const maxLabel = 96

// nextLabel returns the first label that overlaps the text from start to end, or an empty span at end.
func (s *Scanner) nextLabel(start, end int) Span {
	from := s.RunBack(start, ascii.Upper|ascii.Digit|ascii.Underscore, maxLabel)
	if s.Follows(from, `\`) { // within an escaped label, such as \[CN\_ID\_1\]
		for from > start-maxLabel && (s.Is(from-1, ascii.Upper|ascii.Digit|ascii.Underscore) || s.At(from-1) == '\\') {
			from--
		}
	}
	for i := max(0, from-len(`\\[`)); i < end; i++ {
		if c := s.Text[i]; c == '[' || c == '\\' || c == '%' {
			if stop := s.LabelEnd(i); stop > max(i, start) {
				return Span{i, stop}
			}
		}
	}
	return Span{end, end}
}

// LabelEnd returns the end of the label that starts at i, such as [EMAIL_1],
// \[EMAIL\_1\] or %5BEMAIL_1%5D. It returns i if there is none.
func (s *Scanner) LabelEnd(i int) int {
	j := s.SkipAny(i, "[", `\[`, `\\[`, "%5b")
	if j == i || !s.Is(j, ascii.Upper) {
		return i
	}
	for numbered := false; j < i+maxLabel; {
		j = s.Run(j, ascii.Upper|ascii.Digit, maxLabel)
		if end := s.SkipAny(j, "]", `\]`, `\\]`, "%5d"); numbered && end > j {
			return end
		}
		next := s.SkipAny(j, "_", `\_`, `\\_`, "%5f")
		if next == j {
			break
		}
		j = next
		numbered = s.Is(j, ascii.Digit)
	}
	return i
}
