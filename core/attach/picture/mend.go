package picture

import (
	"cmp"
	"slices"

	"tunic/core/attach/layout"
)

// joinRows makes one line of the pieces that stand side by side, so that a
// field's name and its value are read together.
func joinRows(pieces []layout.Line) []layout.Line {
	type row struct {
		box   layout.Box // of its first piece
		words layout.Line
	}
	rows := make([]row, len(pieces))
	for i, piece := range pieces {
		rows[i] = row{piece.Box(), piece}
	}
	middle := func(b layout.Box) float64 { return (b.Top + b.Bottom) / 2 }
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(middle(a.box), middle(b.box)) })
	var lines []layout.Line
	var current layout.Box
	for _, r := range rows {
		if len(lines) > 0 && middle(r.box)-middle(current) < 0.45*min(max(r.box.Height(), current.Height()), 2*min(r.box.Height(), current.Height())) {
			lines[len(lines)-1] = append(lines[len(lines)-1], r.words...)
		} else {
			lines, current = append(lines, r.words), r.box
		}
	}
	for _, line := range lines {
		slices.SortStableFunc(line, func(a, b layout.Word) int { return cmp.Compare(a.Left, b.Left) })
	}
	return lines
}

func mend(lines []layout.Line) []layout.Line { return lines }
