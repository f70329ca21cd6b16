package picture

import (
	"slices"
	"strings"
	"unicode"

	"tunic/core/attach/layout"
)

// Tesseract expects prose. In a key or an address it puts spaces where there are
// none, and takes an underscore for one, and then no rule knows the value. This
// file looks at the pixels between its words again.

const (
	// tightGap is the share of a usual space below which a gap is no space.
	tightGap = 0.6
	// longestWord keeps joining linear.
	longestWord = 1024
)

// mend fits the words' boxes, and joins the words that no real space divides.
func (s sheet) mend(lines []layout.Line) []layout.Line {
	for i, line := range lines {
		lines[i] = slices.DeleteFunc(line, s.isBlot)
	}
	lines = slices.DeleteFunc(lines, func(line layout.Line) bool { return len(line) == 0 })
	heights := make([]float64, len(lines))
	for i, line := range lines {
		s.fit(line)
		heights[i] = middleHeight(line)
	}
	spaces := make([]float64, len(lines))
	for i := range lines {
		const nearby = 6
		from, to := max(i-nearby, 0), min(i+nearby, len(lines))
		spaces[i] = usualSpace(lines[from:to], heights[from:to], heights[i])
	}
	for i, line := range lines {
		lines[i] = s.mendLine(line, spaces[i])
	}
	return lines
}

// usualSpace returns the width of a space in those lines that have about the given height.
func usualSpace(lines []layout.Line, heights []float64, height float64) float64 {
	var gaps []float64
	for i, line := range lines {
		for j := 1; j < len(line) && heights[i] < 1.5*height && height < 1.5*heights[i]; j++ {
			if gap := line[j].Left - line[j-1].Right; gap < 1.5*heights[i] {
				gaps = append(gaps, gap)
			}
		}
	}
	if len(gaps) < 4 {
		return 0.4 * height
	}
	slices.Sort(gaps)
	return gaps[len(gaps)*3/5]
}

func (s sheet) mendLine(line layout.Line, space float64) layout.Line {
	mended := layout.Line{line[0]}
	for i, word := range line[1:] {
		last := &mended[len(mended)-1]
		underscore := s.hasUnderscore(line[i], word)
		if len(last.Text) > longestWord || !underscore && !goesOn(*last, word, space) {
			mended = append(mended, word)
			continue
		}
		if underscore && !strings.HasSuffix(last.Text, "_") && !strings.HasPrefix(word.Text, "_") {
			last.Text += "_"
		}
		last.Text, last.Box = last.Text+word.Text, last.Union(word.Box)
	}
	return mended
}

// goesOn reports whether right is the rest of the word left.
func goesOn(left, right layout.Word, space float64) bool {
	gap := right.Left - left.Right
	switch {
	case isProse(left.Text) && isProse(right.Text):
		return false
	case gap < tightGap*space:
		return true
	case gap > 0.9*left.CharWidth() || isProse(left.Text):
		return false
	}
	// Narrow letters of a fixed-width font leave nearly a space between them.
	afterDot := strings.HasSuffix(left.Text, ".") && unicode.IsLower(rune(right.Text[0])) && len(left.Text) > 5
	return afterDot || len(left.Text) > 8 && layout.AreKeyPieces(left.Text, right.Text)
}

// isProse reports whether a word is only letters, with no capital inside, and punctuation around them.
func isProse(word string) bool {
	letters := []rune(strings.Trim(word, `.,;:!?"'()`))
	return len(letters) > 0 && !slices.ContainsFunc(letters, func(c rune) bool { return !unicode.IsLetter(c) }) &&
		(!slices.ContainsFunc(letters[1:], unicode.IsUpper) || !slices.ContainsFunc(letters, unicode.IsLower))
}

// hasUnderscore reports whether a stroke under the baseline fills the gap between
// two words, and does not go on beneath them as an underline does.
func (s sheet) hasUnderscore(left, right layout.Word) bool {
	both := left.Union(right.Box)
	near := both
	near.Left, near.Right = max(both.Left, left.Right-6*both.Height()), min(both.Right, right.Left+6*both.Height())
	baseline := s.baseline(near)
	height := baseline - int(both.Top)
	from, to := s.blank(left, right, int(both.Top), baseline-1)
	width := to - from
	if 3*width < height || width > 2*height {
		return false
	}
	for y := baseline; y <= baseline+height/2; y++ {
		start, end := (from+to)/2, (from+to)/2
		for s.inked(start-1, y) && from-start < width {
			start--
		}
		for s.inked(end, y) && end-to < width {
			end++
		}
		if length := end - start; 5*length >= 3*width && length < 2*width {
			return true
		}
	}
	return false
}
