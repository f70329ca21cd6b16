// Package table reads the cells of a table under the names of their columns.
package table

import (
	"math"
	"strings"
	"sync"

	"tunic/core/detect/internal/ascii"
	"tunic/core/detect/internal/scan"
)

// columnWords end the names of the columns whose cells need their name as context.
var columnWords = []string{"password", "passwd", "pwd", "secret", "token", "api_key", "phone", "mobile", "ssn", "card", "name"}

// column follows one column of a CSV, TSV or Markdown table down its rows.
type column struct {
	name        string
	delimiter   byte
	index, last int // this column's number, and the last column's
	rows, until int // where its rows start, and where those of the next table do

	at, field int // how far the table has been read, and which column is there
	quoted    bool
	inCell    bool // at is past the start of its cell
}

// tableHeader starts to follow a column if the word from start to end is in a header line.
func (p *pass) tableHeader(s *scan.Scanner, start, end int) {
	end = s.SkipAny(end, "_number", " number", "number", " key", "_key")
	after := s.Run(s.SkipAny(end, `"`), ascii.Blank, 16)
	if s.At(end) != '\t' && !ascii.OneOf(s.At(after), ",;|\t") && s.LineEnd(after) == after {
		return
	}
	const headerByte = ascii.WordByte | ascii.Dash | ascii.Blank | ascii.High
	inHeader := func(i int) bool { return s.Is(i, headerByte) || ascii.OneOf(s.At(i), `,;|"#`) }
	from, to := start, end
	for ; !s.StartsLine(from); from-- {
		if !inHeader(from-1) || start-from > scan.MaxHeader {
			return
		}
	}
	if s.Is(from, ascii.Blank) && s.AfterLineNumber(from) == from { // indented, as arguments in code are
		return
	}
	for spaces := 0; s.LineEnd(to) == to; to++ {
		if ascii.OneOf(s.At(to), ",;|\t") && s.At(to+1) != ' ' || s.At(to) == '|' {
			spaces = 0
		} else if s.At(to) == ' ' && s.Is(to+1, ascii.Letter) {
			spaces++
		}
		if !inHeader(to) || to-end > scan.MaxHeader || spaces > 3 { // with more spaces it is prose
			return
		}
	}
	lineStart := from
	from = min(s.AfterLineNumber(from), start)
	line := s.Text[from:to]
	i := strings.IndexAny(line, ",;|\t")
	if i < 0 || ascii.OneOf(line[len(line)-1], ",;") || line[i] != '|' && strings.Contains(line, ", ") {
		return
	}
	c := column{delimiter: line[i], last: strings.Count(line, line[i:i+1]), index: strings.Count(s.Text[from:start], line[i:i+1]), at: s.LineEnd(to)}
	c.name = strings.Clone(strings.Trim(s.Text[from+strings.LastIndexByte(s.Text[from:start], c.delimiter)+1:end], `" `))
	c.rows, c.until = c.at, math.MaxInt
	if !isRow(s, lineStart, c) && !s.Waiting() {
		p.columns = append(p.columns, c)
	}
}

// isRow reports whether the line at i has no more cells than the line before it, and so is no header.
func isRow(s *scan.Scanner, i int, c column) bool {
	cells := 0
	for start := i - 1; start >= 0 && i-start < scan.MaxHeader; start-- {
		if s.Text[start] == c.delimiter && (c.delimiter != ',' || s.Text[start+1] != ' ') { // not a comma of prose
			cells++
		}
		if s.StartsLine(start) {
			return cells >= c.last
		}
	}
	return cells > 0 && i > 0
}

// CellReader finds the values in a cell's text, given its column's name.
type CellReader func(name, text string) []scan.Finding

type pass struct {
	readCell    CellReader
	columns     []column
	headersRead int // every header before this is in columns
}

// NewPass returns the pass for tables.
func NewPass(readCell CellReader) scan.Pass { return &pass{readCell: readCell} }

func (p *pass) Reset() { p.columns = nil }

func (p *pass) Shift(n int) {
	for i := range p.columns {
		p.columns[i].at -= n
		p.columns[i].rows -= n
		p.columns[i].until -= n
	}
}

var headerFilter = sync.OnceValue(func() *scan.Filter {
	f := new(scan.Filter)
	for _, word := range columnWords {
		f.AddWord(word)
	}
	return f
})

func (p *pass) Scan(s *scan.Scanner, from int) (resume, hold int) {
	f := headerFilter()
	i := f.Next(s.Text, from)
	for ; i+2 < len(s.Text); i = f.Next(s.Text, i+1) {
		before := s.Checkpoint()
		if end := s.SkipAny(i, columnWords...); end > i {
			p.tableHeader(s, i, end)
		}
		if s.Rollback(before) {
			break
		}
	}
	p.headersRead = i
	return i, min(i, p.readColumns(s))
}

// readColumns reads the cells under the headers so far, and returns the first position that is still open.
func (p *pass) readColumns(s *scan.Scanner) (hold int) {
	hold = len(s.Text)
	for i := len(p.columns) - 2; i >= 0; i-- { // each header ends the table before it, so no row is read for two
		c, next := &p.columns[i], p.columns[i+1]
		if c.rows == next.rows {
			c.until = min(c.until, next.until)
		} else {
			c.until = min(c.until, next.rows)
		}
	}
	open := p.columns[:0]
	for _, c := range p.columns {
		if p.readColumn(s, &c) && !s.Final {
			open, hold = append(open, c), min(hold, c.at)
		}
	}
	p.columns = open
	return hold
}

// readColumn reads as far as the text allows, and reports whether the table may go on.
func (p *pass) readColumn(s *scan.Scanner, c *column) bool {
	for c.at < len(s.Text) && (s.Final || c.at <= p.headersRead) {
		if c.at >= c.until {
			return false
		}
		before, was := s.Checkpoint(), *c
		goesOn := p.stepColumn(s, c)
		if s.Rollback(before) {
			*c = was
			break
		}
		if !goesOn {
			return false
		}
	}
	return true
}

func (p *pass) stepColumn(s *scan.Scanner, c *column) (goesOn bool) {
	if !c.inCell {
		if c.field == 0 && c.delimiter != '\t' {
			c.at = s.AfterLineNumber(c.at)
		}
		if c.inCell = true; c.field == c.index {
			p.cell(s, c)
		}
		return true
	}
	switch b := s.At(c.at); {
	case s.LineEnd(c.at) > c.at:
		goesOn = c.field == c.last
		c.at, c.field, c.inCell, c.quoted = s.LineEnd(c.at), 0, false, false
		return goesOn
	case b == '"' && c.delimiter != '|':
		c.quoted = !c.quoted
	case b == c.delimiter && !c.quoted:
		c.field, c.inCell = c.field+1, false
	}
	c.at++
	return c.field <= c.last
}

// cell scans the cell at c.at as if it stood in JSON under its column's name.
func (p *pass) cell(s *scan.Scanner, c *column) {
	start := s.SkipAny(s.SkipAny(c.at, " "), `"`)
	quoted := s.At(start-1) == '"'
	end, spaced := start, false
	for ; !s.Ended(end) && s.LineEnd(end) == end && s.At(end) != '"' && (quoted || s.At(end) != c.delimiter); end++ {
		if spaced = spaced || s.Is(end, ascii.Blank|ascii.High); end-start > scan.MaxToken || spaced && end-start > scan.MaxPhrase {
			return
		}
	}
	text := strings.TrimRight(s.Text[start:end], " ")
	if !quoted && (s.At(end) == c.delimiter) != (c.index < c.last) {
		return
	}
	for _, f := range p.readCell(c.name, text) {
		s.Report(start+f.Start, start+f.End, f.Category, f.Rule)
	}
}
