package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// shortestRunning is how many characters a cell needs to be taken for running text.
const shortestRunning = 36

// Arrange puts pieces of lines, as OCR finds them, into reading order. Those
// side by side become one line, so that a field's name and its value are read
// together. A paragraph that has something else beside it is kept whole.
func Arrange(pieces []Line) []Line {
	rows := joinRows(pieces)
	cells := make([][]Line, len(rows))
	for i, row := range rows {
		cells[i] = row.Cells()
	}
	var lines []Line
	for i := range cells {
		var rest Line
		var paragraphs []Line
		for _, cell := range cells[i] {
			if following := takeParagraph(cell, cells[i+1:]); following != nil {
				paragraphs = append(append(paragraphs, cell), following...)
			} else {
				rest = append(rest, cell...)
			}
		}
		if len(rest) > 0 {
			lines = append(lines, rest)
		}
		lines = append(lines, paragraphs...)
	}
	return lines
}

// takeParagraph removes from rows, and returns, the lines that go on from first.
func takeParagraph(first Line, rows [][]Line) (following []Line) {
	const rowsBetween = 2                                 // of whatever stands beside the paragraph
	if strings.HasSuffix(first[len(first)-1].Text, ".") { // no value goes on from there
		return nil
	}
	for last := first; last.length() >= shortestRunning && len(last) > 3; {
		above := last.Box()
		continues := func(cell Line) bool {
			below := cell.Box()
			// The first line may be indented.
			return near(above, below, 1.9) && math.Abs(below.Left-above.Left) < 3*above.Height()
		}
		row := slices.IndexFunc(rows[:min(len(rows), rowsBetween+1)], func(row []Line) bool { return slices.ContainsFunc(row, continues) })
		if row < 0 {
			break
		}
		column := slices.IndexFunc(rows[row], continues)
		last = rows[row][column]
		rows[row] = slices.Delete(rows[row], column, column+1)
		following, rows = append(following, last), rows[row+1:]
	}
	return following
}

func (l Line) length() (bytes int) {
	for _, word := range l {
		bytes += len(word.Text) + 1
	}
	return bytes
}

func joinRows(pieces []Line) []Line {
	middle := func(l Line) float64 { return (l.Box().Top + l.Box().Bottom) / 2 }
	slices.SortStableFunc(pieces, func(a, b Line) int { return cmp.Compare(middle(a), middle(b)) })
	var rows []Line
	var first Line // of the last row
	for _, piece := range pieces {
		if first != nil && middle(piece)-middle(first) < 0.7*min(piece.Box().Height(), first.Box().Height()) {
			rows[len(rows)-1] = append(rows[len(rows)-1], piece...)
		} else {
			rows, first = append(rows, slices.Clone(piece)), piece
		}
	}
	for _, row := range rows {
		slices.SortStableFunc(row, func(a, b Word) int { return cmp.Compare(a.Left, b.Left) })
	}
	return rows
}
