// Package layout writes what was read from a document as plain text, with
// tables in Markdown, and sets words that have only a position into lines,
// paragraphs and tables.
package layout

import (
	"fmt"
	"strconv"
	"strings"
)

// MaxText bounds the text of one file.
const MaxText = 16 << 20

// ErrTooLong is a reader's error past MaxText.
var ErrTooLong = fmt.Errorf("its text is longer than the limit of %d MiB", MaxText>>20)

// Range is a part of a text, in bytes.
type Range struct{ Start, End int }

// Text collects a file's text up to MaxText. The zero value works.
type Text struct {
	b    strings.Builder
	full bool
}

// Add appends the pieces.
func (t *Text) Add(pieces ...string) {
	for _, piece := range pieces {
		if t.full = t.full || t.b.Len()+len(piece) > MaxText; !t.full {
			t.b.WriteString(piece)
		}
	}
}

// Gap leaves one empty line after whatever came before.
func (t *Text) Gap() {
	for t.Len() > 0 && !t.full && !strings.HasSuffix(t.String(), "\n\n") {
		t.Add("\n")
	}
}

// Heading starts a page, a sheet or a like part of the file.
func (t *Text) Heading(name string) {
	t.Gap()
	t.Add(heading(name), "\n\n")
}

func heading(name string) string { return "--- " + name + " ---" }

// PageName is the heading of a PDF's page, counted from 1.
func PageName(number int) string { return "Page " + strconv.Itoa(number) }

// PageHeading is how that heading stands in a Text.
func PageHeading(number int) string { return heading(PageName(number)) }

// Note tells the model of something that is not in the text.
func (t *Text) Note(sentence string) {
	t.Gap()
	t.Add("(", sentence, ")\n\n")
}

// Figures notes that some figures were left out.
func (t *Text) Figures(count int) {
	switch {
	case count == 1:
		t.Note("A figure was left out here: only the text of this file was sent.")
	case count > 1:
		t.Note(fmt.Sprintf("%d figures were left out here: only the text of this file was sent.", count))
	}
}

// Table appends a table, given each cell's text. A bar in a cell is not escaped:
// it may be part of a value.
func (t *Text) Table(rows, columns int, text func(row, column int) string) {
	t.table(rows, columns, text, func(row, column int) { t.Add(text(row, column)) })
}

func (t *Text) table(rows, columns int, text func(row, column int) string, add func(row, column int)) {
	t.Gap()
	form := isForm(rows, columns, text)
	for row := 0; row < rows && !t.full; row++ {
		for column := 0; form && column < columns; column += 2 {
			if name, value := text(row, column), text(row, column+1); name+value != "" {
				add(row, column)
				t.Add(colon(name))
				add(row, column+1)
				t.Add("\n")
			}
		}
		if form {
			continue
		}
		for column := range columns {
			t.Add("| ")
			add(row, column)
			t.Add(" ")
		}
		t.Add("|\n")
		if row == 0 {
			t.Add(strings.Repeat("| --- ", columns), "|\n")
		}
	}
	t.Gap()
}

// Len returns the length of the text so far.
func (t *Text) Len() int { return t.b.Len() }

func (t *Text) String() string { return t.b.String() }

// Err returns ErrTooLong if something did not fit.
func (t *Text) Err() error {
	if t.full {
		return ErrTooLong
	}
	return nil
}
