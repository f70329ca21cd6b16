// Package table reads the cells of a table under the names of their columns: delimited
// and aligned text, SQL statements, HTML and lists of rows or columns in JSON or Python.
package table

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
	"tunic/core/detect/number"
)

// A CellReader finds the values in a cell's text, given its column's name.
type CellReader func(name, text string) []scan.Finding

// Passes returns a pass for each form of table.
func Passes(read CellReader) []scan.Pass {
	return []scan.Pass{&textPass{read: read}, &sqlPass{read: read}, &htmlPass{read: read}, &listPass{read: read}, &seriesPass{read: read}}
}

const (
	// maxColumns bounds the columns that are followed.
	maxColumns = 4096
	// maxCell is the longest cell that is read under its column's name. Longer ones are only running text.
	maxCell = 1 << 10
)

// cell finds the values in the cell from start to end.
func (read CellReader) cell(s *scan.Scanner, c column, start, end int) {
	if !c.tells() || end-start > maxCell {
		return
	}
	start, end = trimCell(s.Text, start, end)
	text := s.Text[start:end]
	if whole, ok := strings.CutSuffix(text, ".0"); ok && c.kind == numberColumn && ascii.Only(whole, ascii.Digit) {
		text = whole // a number that has been through a float
	}
	if text == "" || words.LookUp(emptyCells, text) || c.unsure && c.kind == secretColumn && !looksChosen(text) {
		return
	}
	if category := c.categoryOf(text); category != "" {
		s.Report(start, start+len(text), category, "column")
		return
	}
	found := read(c.name, text)
	for _, f := range found {
		s.Report(start+f.Start, start+f.End, f.Category, f.Rule)
	}
	if c.kind == numberColumn && len(found) == 0 && number.Fits(c.category, text) {
		s.Report(start, start+len(text), c.category, "column")
	}
}

// looksChosen reports whether text can be a password even where the table may be code or prose.
func looksChosen(text string) bool {
	return ascii.ClassesOf(text)&ascii.Digit != 0 && !strings.ContainsAny(text, " ([=,:")
}

var emptyCells = words.Set(`null nil none nan nat n/a na <na> \n unknown true false yes no tbd total anonymous str`)

// trimCell leaves out the spaces and quotes around a cell's text.
func trimCell(text string, start, end int) (int, int) {
	for start < end && ascii.Classes[text[start]]&ascii.Space != 0 {
		start++
	}
	for start < end && ascii.Classes[text[end-1]]&ascii.Space != 0 {
		end--
	}
	for _, pair := range [][2]string{{`"`, `"`}, {`\"`, `\"`}, {`="`, `"`}, {"'", "'"}, {"`", "`"}} {
		if cell := text[start:end]; len(cell) >= len(pair[0])+len(pair[1]) && strings.HasPrefix(cell, pair[0]) && strings.HasSuffix(cell, pair[1]) {
			return start + len(pair[0]), end - len(pair[1])
		}
	}
	// The table may itself stand in a string, whose end then follows the last cell.
	if i := strings.IndexByte(text[start:end], '"'); i > 0 && strings.Trim(text[start+i:end], `"),;]}`) == "" {
		end = start + i
	}
	return start, end
}
