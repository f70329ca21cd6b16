package detect

import (
	"math"
	"strings"
)

// maxHeader bounds a table's header on either side of a column's name.
const maxHeader = 200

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
func (s *scanner) tableHeader(start, end int) {
	end = s.skipAny(end, "_number", " number", "number", " key", "_key")
	after := s.run(s.skipAny(end, `"`), blank, 16)
	if s.at(end) != '\t' && !oneOf(s.at(after), ",;|\t") && s.lineEnd(after) == after {
		return
	}
	const headerByte = wordByte | dash | blank | high
	inHeader := func(i int) bool { return s.is(i, headerByte) || oneOf(s.at(i), `,;|"#`) }
	from, to := start, end
	for ; !s.startsLine(from); from-- {
		if !inHeader(from-1) || start-from > maxHeader {
			return
		}
	}
	if s.is(from, blank) && s.afterLineNumber(from) == from { // indented, as arguments in code are
		return
	}
	for spaces := 0; s.lineEnd(to) == to; to++ {
		if oneOf(s.at(to), ",;|\t") && s.at(to+1) != ' ' || s.at(to) == '|' {
			spaces = 0
		} else if s.at(to) == ' ' && s.is(to+1, letter) {
			spaces++
		}
		if !inHeader(to) || to-end > maxHeader || spaces > 3 { // with more spaces it is prose
			return
		}
	}
	lineStart := from
	from = min(s.afterLineNumber(from), start)
	line := s.text[from:to]
	i := strings.IndexAny(line, ",;|\t")
	if i < 0 || oneOf(line[len(line)-1], ",;") || line[i] != '|' && strings.Contains(line, ", ") {
		return
	}
	c := column{delimiter: line[i], last: strings.Count(line, line[i:i+1]), index: strings.Count(s.text[from:start], line[i:i+1]), at: s.lineEnd(to)}
	c.name = strings.Clone(strings.Trim(s.text[from+strings.LastIndexByte(s.text[from:start], c.delimiter)+1:end], `" `))
	c.rows, c.until = c.at, math.MaxInt
	if !s.isRow(lineStart, c) {
		s.columns = append(s.columns, c)
	}
}

// isRow reports whether the line at i has no more cells than the line before it, and so is no header.
func (s *scanner) isRow(i int, c column) bool {
	cells := 0
	for start := i - 1; start >= 0 && i-start < maxHeader; start-- {
		if s.text[start] == c.delimiter && (c.delimiter != ',' || s.text[start+1] != ' ') { // not a comma of prose
			cells++
		}
		if s.startsLine(start) {
			return cells >= c.last
		}
	}
	return cells > 0 && i > 0
}

// lineEnd returns the end of the line break at i, written or escaped, or i.
func (s *scanner) lineEnd(i int) int { return s.skipAny(i, "\n", "\r\n", `\n`, `\r\n`) }

// afterLineNumber skips what a file-reading tool puts before the line at i.
func (s *scanner) afterLineNumber(i int) int {
	first := s.run(i, blank, 8)
	end := s.run(first, digit, 8)
	if next := s.skipAny(end, "\t", "→", ": ", "| "); end > first && next > end {
		return next
	}
	return i
}

// scanColumns is the pass for the cells under the headers that scanStructured has met.
func scanColumns(s *scanner, _ int) (resume, hold int) {
	hold = len(s.text)
	for i := len(s.columns) - 2; i >= 0; i-- { // each header ends the table before it, so no row is read for two
		c, next := &s.columns[i], s.columns[i+1]
		if c.rows == next.rows {
			c.until = min(c.until, next.until)
		} else {
			c.until = min(c.until, next.rows)
		}
	}
	open := s.columns[:0]
	for _, c := range s.columns {
		if s.readColumn(&c) && !s.final {
			open, hold = append(open, c), min(hold, c.at)
		}
	}
	s.columns = open
	return 0, hold
}

// readColumn reads as far as the text allows, and reports whether the table may go on.
func (s *scanner) readColumn(c *column) bool {
	for c.at < len(s.text) && (s.final || c.at <= s.headersRead) {
		if c.at >= c.until {
			return false
		}
		before, was := s.begin(), *c
		goesOn := s.stepColumn(c)
		if s.undone(before) {
			*c = was
			break
		}
		if !goesOn {
			return false
		}
	}
	return true
}

func (s *scanner) stepColumn(c *column) (goesOn bool) {
	if !c.inCell {
		if c.field == 0 && c.delimiter != '\t' {
			c.at = s.afterLineNumber(c.at)
		}
		if c.inCell = true; c.field == c.index {
			s.cell(c)
		}
		return true
	}
	switch b := s.at(c.at); {
	case s.lineEnd(c.at) > c.at:
		goesOn = c.field == c.last
		c.at, c.field, c.inCell, c.quoted = s.lineEnd(c.at), 0, false, false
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
func (s *scanner) cell(c *column) {
	start := s.skipAny(s.skipAny(c.at, " "), `"`)
	quoted := s.at(start-1) == '"'
	end, spaced := start, false
	for ; !s.ended(end) && s.lineEnd(end) == end && s.at(end) != '"' && (quoted || s.at(end) != c.delimiter); end++ {
		if spaced = spaced || s.is(end, blank|high); end-start > maxShapedToken || spaced && end-start > maxPhrase {
			return
		}
	}
	text := strings.TrimRight(s.text[start:end], " ")
	if !quoted && (s.at(end) == c.delimiter) != (c.index < c.last) {
		return
	}
	inner := scanner{off: s.off, key: c.name, text: text, final: true}
	scanStructured(&inner, 0)
	scanWords(&inner, 0)
	for _, f := range inner.found {
		s.report(start+f.Start, start+f.End, f.Category, f.Rule)
	}
}
