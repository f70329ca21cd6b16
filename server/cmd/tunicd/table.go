package main

import (
	"io"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// writeTable aligns the first column left and the others right. Unlike
// text/tabwriter, it knows that a Chinese character fills two cells.
func writeTable(w io.Writer, rows [][]string) error {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], cells(cell))
		}
	}
	var table strings.Builder
	for _, row := range rows {
		line := row[0] + strings.Repeat(" ", widths[0]-cells(row[0]))
		for i := 1; i < len(row); i++ {
			line += strings.Repeat(" ", 2+widths[i]-cells(row[i])) + row[i]
		}
		table.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	_, err := io.WriteString(w, table.String())
	return err
}

// withoutEmptyColumns drops each column but the first that has only its heading.
func withoutEmptyColumns(rows [][]string) [][]string {
	for column := len(rows[0]) - 1; column > 0; column-- {
		if !slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != "" }) {
			for i := range rows {
				rows[i] = slices.Delete(rows[i], column, column+1)
			}
		}
	}
	return rows
}

func cells(text string) (n int) {
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.Is(unicode.Mn, r):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}
