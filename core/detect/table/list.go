package table

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
)

const (
	// maxList is the longest list that is read as a header or a row.
	maxList = 4 << 10
	// maxListGap is how far a row may start from the list before it. An index may stand between, as pandas writes it.
	maxListGap = 256
)

// listPass reads a list of names and the lists of as many values that follow it, as
// spreadsheets' APIs and pandas give them: [["id", "ssn"], [1, "536907481"]].
type listPass struct {
	read    CellReader
	columns []column
	end     int // of the header or the latest row
	cells   []scan.Span
}

func (p *listPass) Reset()      { p.columns = nil }
func (p *listPass) Shift(n int) { p.end -= n }

func (p *listPass) Scan(s *scan.Scanner, i int) (resume, hold int) {
	for {
		if i = p.nextList(s.Text, i); i == len(s.Text) {
			return i, i
		}
		before := s.Checkpoint()
		next := p.step(s, i)
		if s.Rollback(before) {
			if !p.expectsRow(i) {
				return i, len(s.Text)
			}
			return i, i
		}
		i = next
	}
}

func (p *listPass) expectsRow(i int) bool { return p.columns != nil && i-p.end <= maxListGap }

// nextList returns the position of the next bracket that may open a header or a row.
func (p *listPass) nextList(text string, i int) int {
	for ; i < len(text) && p.expectsRow(i); i++ {
		if text[i] == '[' || text[i] == '(' {
			return i
		}
	}
	if next := strings.IndexByte(text[i:], '['); next >= 0 {
		return i + next
	}
	return len(text)
}

// step reads the list at i, and returns where to go on.
func (p *listPass) step(s *scan.Scanner, i int) int {
	first := s.Run(s.SkipAny(i+1, "("), ascii.Space, scan.MaxName)
	if !p.expectsRow(i) && !ascii.OneOf(s.At(first), `"'`) {
		return i + 1
	}
	end, closed := p.readList(s, first)
	switch {
	case !closed || s.Waiting():
	case p.expectsRow(i) && len(p.cells) == len(p.columns) && (s.At(i) == '[' || !s.Is(i-1, ascii.WordByte)) && !p.isHeader(s):
		for k, cell := range p.cells {
			// What has no quotes is a number, or else a variable.
			if s.Is(cell.Start, ascii.Quote|ascii.Digit) {
				p.read.cell(s, p.columns[k], cell.Start, cell.End)
			}
		}
		p.end = end
	case p.isHeader(s) && opensTable(s, i):
		p.columns, p.end = newColumns(cellTexts(s.Text, p.cells)), end
	}
	return end
}

// opensTable reports whether the list at i is the first of several, or is called a table's columns.
func opensTable(s *scan.Scanner, i int) bool {
	before := s.RunBack(i, ascii.Space, scan.MaxName)
	return s.At(i+1) == '(' || s.At(before-1) == '[' ||
		s.Follows(s.RunBack(before, ascii.Punctuation|ascii.Quote|ascii.Blank, 4), "columns", "header", "headers")
}

// isHeader reports whether the latest list is all names, of which enough are known as columns'.
func (p *listPass) isHeader(s *scan.Scanner) bool {
	for _, cell := range p.cells {
		if !s.Is(cell.Start, ascii.Quote) || isNoColumnName(s.Text[cell.Start:cell.End]) {
			return false
		}
	}
	names := cellTexts(s.Text, p.cells)
	return len(names) > 1 && anyTells(names) && count(newColumns(names), commonColumn) >= 2
}

// readList reads strings and plain values from i to a closing bracket. It returns how far it has read.
func (p *listPass) readList(s *scan.Scanner, i int) (end int, closed bool) {
	p.cells = p.cells[:0]
	for stop := i + maxList; i < stop; {
		start := i
		if i, closed = itemEnd(s, i, stop); !closed {
			return i, i == start && len(p.cells) > 0 && ascii.OneOf(s.At(i), "])") // after a trailing comma
		}
		p.cells = append(p.cells, scan.Span{Start: start, End: i})
		if i = s.Run(i, ascii.Space, scan.MaxName); s.At(i) != ',' {
			return i, ascii.OneOf(s.At(i), "])")
		}
		i = s.Run(i+1, ascii.Space, scan.MaxName)
	}
	return i, false
}

// itemEnd reads the string or plain value at start, a string no further than stop. It returns how far it has read.
func itemEnd(s *scan.Scanner, start, stop int) (end int, whole bool) {
	quote := s.At(start)
	if quote != '"' && quote != '\'' {
		end = s.Run(start, ascii.URLSafe|ascii.Dot, scan.MaxName)
		return end, end > start
	}
	for end = start + 1; s.At(end) != quote; end++ {
		if end >= stop || s.At(end) < ' ' {
			return end, false
		}
		if s.Text[end] == '\\' && !s.Ended(end+1) {
			end++
		}
	}
	return end + 1, true
}
