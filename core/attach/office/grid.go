package office

import (
	"maps"
	"slices"
	"strings"

	"tunic/core/attach/layout"
)

// entrySize is what an empty string or style counts for, so that many cannot fill memory.
const entrySize = 16

type cell struct {
	column int
	text   string
}

// grid is a table's cells that hold something. Empty rows and columns are dropped.
type grid struct {
	*archive
	rows [][]cell
}

var oneLine = strings.NewReplacer("\r\n", " ", "\n", " ")

// roomFor reports whether so many more cells are within the limit.
func (a *archive) roomFor(cells int) bool {
	if a.cells+cells > MaxCells {
		a.fail(errCells)
	}
	return a.err == nil
}

func (g *grid) add(row []cell) {
	for _, c := range row {
		g.hold(len(c.text))
	}
	g.cells += len(row)
	if len(row) > 0 && g.roomFor(0) {
		slices.SortStableFunc(row, func(a, b cell) int { return a.column - b.column })
		g.rows = append(g.rows, row)
	}
}

// write starts a new table after the rows of one cell at the top, such as a
// title, so that the real heading stays the first row.
func (g *grid) write(out *layout.Text) {
	rows := g.rows
	for ; len(rows) > 0 && len(rows[0]) == 1; rows = rows[1:] {
		out.Add(rows[0][0].text, "\n")
	}
	if len(rows) == 0 || g.err != nil {
		return
	}
	used := map[int]bool{}
	for _, row := range rows {
		for _, c := range row {
			used[c.column] = true
		}
	}
	columns := slices.Sorted(maps.Keys(used))
	out.Table(len(rows), len(columns), func(row, column int) string {
		i, found := slices.BinarySearchFunc(rows[row], columns[column], func(c cell, column int) int { return c.column - column })
		if !found {
			return ""
		}
		return oneLine.Replace(rows[row][i].text)
	})
}
