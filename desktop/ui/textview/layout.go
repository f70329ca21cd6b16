package textview

import (
	"sort"
	"strings"

	"tunic/desktop/ui/kit"
)

// Block is one passage: two versions of a text under a heading.
type Block struct {
	Heading, Detail string // both empty for no heading
	Sides           [2]Side
}

// Side is one version of a text.
type Side struct {
	Text       string
	Highlights []Highlight // in order, not overlapping
}

// Highlight colours a range of bytes.
type Highlight struct {
	Start, End int
	Color      kit.Color
	Solid      bool // in full colour, and not on a wash
}

type span struct{ start, end int32 }

type rowKind uint8

const (
	textRow rowKind = iota
	headingRow
	gapRow
)

// row is one line on the screen. All rows are equally high, so the visible
// ones are found by division.
type row struct {
	block int32
	kind  rowKind
	spans [2]span // empty where only the other side goes on
}

// layOut wraps the blocks into rows. Paragraphs start level on both sides.
func layOut(rows []row, blocks []Block, face *kit.Face, width float32) []row {
	for b, block := range blocks {
		if b > 0 {
			rows = append(rows, row{block: int32(b), kind: gapRow})
		}
		if block.Heading != "" || block.Detail != "" {
			rows = append(rows, row{block: int32(b), kind: headingRow})
		}
		var at, end [2]int
		for at[0] < len(block.Sides[0].Text) || at[1] < len(block.Sides[1].Text) {
			if at == end {
				end = [2]int{block.Sides[0].paragraphEnd(at[0]), block.Sides[1].paragraphEnd(at[1])}
			}
			next := row{block: int32(b)}
			for s, side := range block.Sides {
				n := face.Break(side.Text[at[s]:end[s]], width)
				next.spans[s] = span{int32(at[s]), int32(at[s] + n)}
				at[s] += n
			}
			rows = append(rows, next)
		}
	}
	return rows
}

// paragraphEnd passes over newlines inside a highlight, such as those of a
// private key, because the other side has a label there.
func (s Side) paragraphEnd(from int) int {
	for {
		n := strings.IndexByte(s.Text[from:], '\n')
		if n < 0 {
			return len(s.Text)
		}
		from += n
		rest := s.highlightsFrom(from)
		if len(rest) == 0 || rest[0].Start > from {
			return from + 1
		}
		from = rest[0].End
	}
}

// highlightsFrom returns the highlights that end after offset.
func (s Side) highlightsFrom(offset int) []Highlight {
	return s.Highlights[sort.Search(len(s.Highlights), func(i int) bool { return s.Highlights[i].End > offset }):]
}
