package detect

// maxLabel is more than the length of any label, brackets included.
const maxLabel = 96

// nextLabel returns the first label that overlaps the text from start to end, or an empty span at end.
func (s *scanner) nextLabel(start, end int) span {
	from := s.runBack(start, upper|digit|underscore, maxLabel)
	if s.follows(from, `\`) { // within an escaped label, such as \[CN\_ID\_1\]
		for from > start-maxLabel && (s.is(from-1, upper|digit|underscore) || s.at(from-1) == '\\') {
			from--
		}
	}
	for i := max(0, from-len(`\\[`)); i < end; i++ {
		if c := s.text[i]; c == '[' || c == '\\' || c == '%' {
			if stop := s.labelEnd(i); stop > max(i, start) {
				return span{i, stop}
			}
		}
	}
	return span{end, end}
}

// labelEnd returns the end of the label that starts at i, such as [EMAIL_1],
// \[EMAIL\_1\] or %5BEMAIL_1%5D. It returns i if there is none.
func (s *scanner) labelEnd(i int) int {
	j := s.skipAny(i, "[", `\[`, `\\[`, "%5b")
	if j == i || !s.is(j, upper) {
		return i
	}
	for numbered := false; j < i+maxLabel; {
		j = s.run(j, upper|digit, maxLabel)
		if end := s.skipAny(j, "]", `\]`, `\\]`, "%5d"); numbered && end > j {
			return end
		}
		next := s.skipAny(j, "_", `\_`, `\\_`, "%5f")
		if next == j {
			break
		}
		j = next
		numbered = s.is(j, digit)
	}
	return i
}
