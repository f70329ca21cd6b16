package table

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
)

const (
	// maxLine is the longest header or row.
	maxLine = 32 << 10
	// maxStrays is how many lines in a row that are not its own a table outlasts.
	maxStrays = 3
	// maxHeaderRatio is how many times longer than a row an aligned header may be, since each row has it read again.
	maxHeaderRatio = 32
)

// textPass reads tables of text a line at a time.
type textPass struct {
	read CellReader

	line     int       // where the next line starts
	searched int       // no line ends between there and here
	overlong bool      // line is in the middle of one that is too long to read
	above    scan.Span // the line before, rules aside
	record   bool      // the lines since psql's "-[ RECORD 1 ]" each hold a name and a value
	table    layout
	cells    []scan.Span
}

// layout is how the rows under a header are written. With no columns, there is no table.
type layout struct {
	columns   []column
	delimiter string // "" for aligned columns
	header    string // of aligned columns
	numbered  bool   // a tool has put a number before each line
	spaced    bool   // a space follows each comma
	bordered  bool   // a delimiter opens each line
	escaped   bool   // its lines end in a written \n, which in other tables is part of a cell
	ruled     bool   // a line of dashes follows the header
	rows      int
	strays    int // blank and other lines since the last row
}

func (p *textPass) Reset() { *p = textPass{read: p.read, cells: p.cells} }

func (p *textPass) Shift(n int) {
	p.line, p.searched, p.above = p.line-n, p.searched-n, scan.Span{Start: p.above.Start - n, End: p.above.End - n}
}

func (p *textPass) Scan(s *scan.Scanner, _ int) (resume, hold int) {
	for p.line < len(s.Text) {
		before := s.Checkpoint()
		end, next := p.lineEnd(s)
		if !s.Waiting() {
			end, next = p.rowEnd(s, end, next)
		}
		if s.Rollback(before) {
			break
		}
		// The rest sees only whole lines, so it never waits for text.
		text, final := s.Text, s.Final
		s.Text, s.Final = text[:next], true
		if overlong := end == next && end-p.line >= maxLine; overlong || p.overlong {
			p.overlong, p.above = overlong, scan.Span{Start: next, End: next}
		} else {
			p.readLine(s, scan.Span{Start: p.line, End: end})
		}
		s.Text, s.Final = text, final
		p.line, p.searched = next, next
	}
	return min(p.above.Start, p.line), p.hold(s)
}

// hold returns where the line that is still open may have its first value.
func (p *textPass) hold(s *scan.Scanner) int {
	open := s.Text[p.line:]
	if t := &p.table; p.overlong || !t.mayGoOn(open) && !mayBePair(open) {
		return len(s.Text)
	}
	return p.line
}

// mayGoOn reports whether a line that starts so may be a row. Prose after a Markdown table is not held back.
func (t *layout) mayGoOn(open string) bool {
	if t.columns == nil || !t.bordered || t.numbered {
		return t.columns != nil
	}
	open = strings.TrimLeft(open, " ")
	return open == "" || strings.HasPrefix(open, t.delimiter)
}

// lineEnd returns the end of the next line, and the start of the one after it.
func (p *textPass) lineEnd(s *scan.Scanner) (end, next int) {
	end, next = p.table.lineEnd(s, p.searched, p.line+maxLine)
	p.searched = end
	return end, next
}

func (t *layout) lineEnd(s *scan.Scanner, i, limit int) (end, next int) {
	text := s.Text[:min(limit, len(s.Text))]
	for i = ascii.NextBreak(text, i); i < len(text); i = ascii.NextBreak(text, i+1) {
		if next = s.SkipAny(i, "\n", "\r\n", "\r", `\r\n`); next > i || s.Waiting() {
			return i, next
		}
		if (t.columns == nil || t.escaped) && s.Has(i, `\n`) && s.At(i-1) != '\\' || s.Waiting() {
			return i, i + len(`\n`)
		}
	}
	if i < limit {
		s.Ended(i)
	}
	return i, i
}

// rowEnd takes in the further lines of a row that has a line break between quotes.
func (p *textPass) rowEnd(s *scan.Scanner, end, next int) (int, int) {
	if p.table.columns == nil || !isQuoting(p.table.delimiter) || p.overlong {
		return end, next
	}
	const maxLines = 64
	for last, after, lines := end, next, 0; lines < maxLines && !s.Waiting(); lines++ {
		start := p.table.start(s, p.line, last)
		if !endsInQuote(s.Text[start:last], p.table.delimiter) {
			return last, after
		}
		if after == last {
			break
		}
		last, after = p.table.lineEnd(s, after, p.line+maxLine)
	}
	return end, next
}

// start returns where the cells of a line begin.
func (t *layout) start(s *scan.Scanner, start, end int) int {
	if t.numbered {
		return afterLineNumber(s.Text, start, end)
	}
	return start
}

func afterLineNumber(text string, start, end int) int {
	if first := ascii.Classes[text[min(start, len(text)-1)]]; first&(ascii.Digit|ascii.Blank) == 0 {
		return start
	}
	return (&scan.Scanner{Text: text[:end], Final: true}).AfterLineNumber(start)
}

func (p *textPass) readLine(s *scan.Scanner, line scan.Span) {
	t := &p.table
	start := afterLineNumber(s.Text, line.Start, line.End)
	text := strings.TrimSpace(s.Text[start:line.End])
	p.record = strings.HasPrefix(text, "-[ RECORD ") || p.record && strings.Contains(text, " |")
	switch {
	case p.record:
		*t, p.above = layout{}, line
		p.readPair(s, start, line.End)
		return
	case text == "" && (t.numbered || start == line.Start):
		p.above = scan.Span{Start: line.End, End: line.End}
		if t.strays > 0 && isQuoting(t.delimiter) && !t.spaced {
			return // any number of blank lines may stand in a saved file
		}
		if t.stray(); len(t.columns) == 1 && t.columns[0].unsure {
			*t = layout{}
		}
		return
	case isRule(text):
		if t.columns != nil && t.rows == 0 {
			t.confirm()
		}
		if line.End-p.above.Start > 2*maxLine {
			p.above = scan.Span{Start: line.End, End: line.End}
		}
		return
	}
	g := glanceAt(s.Text[start:line.End])
	next := p.header(s, line, start, g)
	if next.columns != nil {
		*t = next
		t.escaped = s.At(line.End) == '\\'
	} else if (t.columns == nil || !p.readRow(s, t.start(s, line.Start, line.End), line.End)) && g.tight {
		p.readPair(s, start, line.End)
	}
	p.above = line
}

// confirm notes the rule under a header, which neither code nor prose has.
func (t *layout) confirm() {
	if t.ruled = true; len(t.columns) > 1 {
		for i := range t.columns {
			t.columns[i].unsure = false
		}
	}
}

func (t *layout) stray() {
	if t.strays++; t.strays > maxStrays {
		*t = layout{}
	}
}

// isRule reports whether a line only draws a border.
func isRule(text string) bool {
	return len(text) >= 3 && (ascii.OneOf(text[0], "-=+|:") || text[0] == 0xe2) && !strings.ContainsFunc(text, func(r rune) bool {
		return !strings.ContainsRune("-=+|: ,;\t", r) && (r < '─' || r > '╿')
	}) && (strings.Contains(text, "--") || strings.Contains(text, "==") || strings.Contains(text, "|-") ||
		strings.Contains(text, ":-") || strings.ContainsAny(text, "─━═"))
}

// readRow reads a line under the table's header, and reports whether it is a row.
func (p *textPass) readRow(s *scan.Scanner, start, end int) bool {
	t := &p.table
	line := s.Text[start:end]
	columns := t.columns
	switch {
	case len(columns) == 1:
		if !isLoneValue(strings.Trim(line, " |│\"")) {
			*t = layout{}
			return false
		}
		first := len(line) - len(strings.TrimLeft(line, " |│"))
		p.cells = append(p.cells[:0], scan.Span{Start: first, End: first + len(strings.TrimRight(line[first:], " |│"))})
	case t.delimiter == "" && len(t.header) > maxHeaderRatio*len(line):
		if t.ruled {
			return true
		}
		p.cells = p.cells[:0]
	case t.delimiter == "":
		columns, p.cells = t.align(p.cells, line)
	default:
		p.cells = split(p.cells, line, t.delimiter)
	}
	if !t.isRow(line, len(p.cells), len(columns)) {
		if t.stray(); t.ruled || t.bordered || t.columns != nil && t.columns[0].unsure {
			*t = layout{}
		}
		return false
	}
	t.rows, t.strays = t.rows+1, 0
	for i, cell := range p.cells[:min(len(p.cells), len(columns))] {
		p.read.cell(s, columns[i], start+cell.Start, start+cell.End)
	}
	if name, value := pairColumns(columns); name >= 0 && value >= 0 && max(name, value) < len(p.cells) {
		c := newColumn(line[p.cells[name].Start:p.cells[name].End])
		c.unsure = columns[value].unsure || c.kind < numberColumn
		p.read.cell(s, c, start+p.cells[value].Start, start+p.cells[value].End)
	}
	// A delimiter that should have been quoted, or a row's own name, moves the later cells along.
	if extra := len(p.cells) - len(columns); extra > 0 && strings.TrimSpace(line[p.cells[len(p.cells)-1].Start:]) != "" {
		for i, c := range columns {
			p.read.cell(s, c, start+p.cells[i+extra].Start, start+p.cells[i+extra].End)
		}
	}
	return true
}

// isLoneValue reports whether a line under a single column's name is a value, and no prose.
func isLoneValue(text string) bool {
	c := ascii.ClassesOf(text)
	return c&ascii.Blank == 0 || c&(ascii.Letter|ascii.High) == 0
}

func (t *layout) isRow(line string, cells, columns int) bool {
	switch {
	case t.bordered && !strings.HasPrefix(strings.TrimLeft(line, " "), t.delimiter):
		return false
	case t.delimiter == "" && !t.ruled && t.rows == 0 && (t.strays > 0 || !isPadded(t.header) && ascii.ClassesOf(line)&ascii.Digit == 0):
		return false // a few words of prose
	case t.ruled && t.strays > 0 && ascii.ClassesOf(line)&ascii.Digit == 0:
		return false // the header of another table
	case t.delimiter == " ":
		return cells == columns && strings.Contains(line, `"`)
	case cells == columns:
		return true
	case cells < 2 || t.columns[0].unsure:
		return false
	case t.delimiter == "," || t.delimiter == ";": // prose has a space after each
		return t.spaced && cells > columns/2 || strings.Count(line, t.delimiter+" ") < cells-1
	}
	return true
}
