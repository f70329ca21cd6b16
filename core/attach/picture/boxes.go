package picture

import (
	"image"
	"slices"
	"unicode/utf8"

	"tunic/core/attach/layout"
)

// Tesseract's boxes may miss half a letter, or take in a neighbouring line.
// This file fits them to the ink.

// sheet is a page of ink whose words' boxes are in its own pixels.
type sheet struct{ *image.Gray }

func (s sheet) inked(x, y int) bool {
	return image.Pt(x, y).In(s.Rect) && s.Pix[y*s.Stride+x] < 0xa0
}

// rowInk counts the ink in each of a box's rows.
func (s sheet) rowInk(box layout.Box) []int {
	counts := make([]int, max(int(box.Height()), 1))
	for row := range counts {
		for x := int(box.Left); x < int(box.Right); x++ {
			if s.inked(x, int(box.Top)+row) {
				counts[row]++
			}
		}
	}
	return counts
}

func (s sheet) columnInked(x, top, bottom int) bool {
	for y := top; y < bottom; y++ {
		if s.inked(x, y) {
			return true
		}
	}
	return false
}

// fit sets the boxes of a line's words, and leaves between two of them exactly
// the blank that divides them.
func (s sheet) fit(line layout.Line) {
	for i := range line {
		if i+1 < len(line) && line[i].Left < line[i+1].Left { // a box may run on over the next word
			line[i].Right = min(line[i].Right, line[i+1].Left)
		}
		s.fitHeight(&line[i].Box)
	}
	for i := 1; i < len(line); i++ {
		left, right := &line[i-1], &line[i]
		both := left.Union(right.Box)
		if from, to := s.blank(*left, *right, int(both.Top), int(both.Bottom)); float64(from) > left.Left && float64(to) < right.Right && from < to {
			left.Right, right.Left = float64(from), float64(to)
		}
	}
	first, last := &line[0], &line[len(line)-1]
	first.Left = float64(s.lastInk(first.Box, int(first.Left), -1))
	last.Right = float64(s.lastInk(last.Box, int(last.Right)-1, 1) + 1)
}

// lastInk goes outwards from a box's edge over the letters that it missed.
func (s sheet) lastInk(box layout.Box, edge, step int) int {
	height, last := int(box.Height()), edge
	for x := edge; (x-last)*step <= height/4 && (x-edge)*step <= 2*height; x += step {
		if s.columnInked(x, int(box.Top), int(box.Bottom)) {
			last = x
		}
	}
	return last
}

// fitHeight keeps the band of ink around the box's middle. A thin blank does
// not end it: one lies under the dot of an i.
func (s sheet) fitHeight(box *layout.Box) {
	rows := s.rowInk(*box)
	middle := rows[len(rows)/3 : len(rows)-len(rows)/3]
	centre := len(rows)/3 + slices.Index(middle, slices.Max(middle))
	if rows[centre] == 0 {
		return
	}
	reach := func(step int) int {
		edge := centre
		for row := centre; row >= 0 && row < len(rows) && (row-edge)*step <= 1+len(rows)/12; row += step {
			if rows[row] > 0 {
				edge = row
			}
		}
		return edge
	}
	box.Top, box.Bottom = box.Top+float64(reach(-1)), box.Top+float64(reach(1)+1)
}

// isBlot reports whether a word is only the edge of a panel or a photograph.
func (s sheet) isBlot(word layout.Word) bool {
	const smallestLetter = 10
	inked := 0
	for _, count := range s.rowInk(word.Box) {
		inked += count
	}
	side := min(word.Width(), word.Height())
	return utf8.RuneCountInString(word.Text) <= 3 && side >= smallestLetter && float64(inked) > 0.7*word.Width()*word.Height() && 3*word.Width() > word.Height()
}

// baseline returns the first row beneath the bodies of a box's letters.
func (s sheet) baseline(box layout.Box) int {
	rows := s.rowInk(box)
	most, last := slices.Max(rows), len(rows)-1
	for 5*rows[last] < 2*most {
		last--
	}
	return int(box.Top) + last + 1
}

// blank returns the widest run of columns with no ink in the given rows, about
// where two words meet.
func (s sheet) blank(left, right layout.Word, top, bottom int) (from, to int) {
	slack := max(left.CharWidth(), right.CharWidth()) * 1.2
	first, last := int(min(left.Right, right.Left)-slack), int(max(left.Right, right.Left)+slack)
	// A blank that reaches into this stretch counts with all its width.
	for limit := first - int(slack); first > limit && !s.columnInked(first, top, bottom); {
		first--
	}
	for limit := last + int(slack); last < limit && !s.columnInked(last, top, bottom); {
		last++
	}
	start := first
	for x := first; x <= last; x++ {
		if x == last || s.columnInked(x, top, bottom) {
			if x-start > to-from {
				from, to = start, x
			}
			start = x + 1
		}
	}
	return from, to
}

func middleHeight(words layout.Line) float64 {
	heights := make([]float64, len(words))
	for i, word := range words {
		heights[i] = word.Height()
	}
	slices.Sort(heights)
	return heights[len(heights)/2]
}
