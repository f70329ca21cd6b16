package table

import (
	"strings"
	"sync"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// maxTables bounds the tables whose columns are remembered, for dumps whose INSERTs name none.
const maxTables = 256

// sqlState is what a statement has next.
type sqlState uint8

const (
	outside sqlState = iota
	afterName
	inNames
	beforeRow
	inRow
)

// sqlPass reads the rows of INSERT statements a token at a time.
type sqlPass struct {
	read CellReader
	statement
	names  []string
	tables map[string][]column
}

type statement struct {
	state     sqlState
	creating  bool
	selecting bool // the row is the list after SELECT, which no bracket closes
	table     string
	columns   []column
	depth     int  // of brackets
	index     int  // of the name or value
	taken     bool // the name or value has been read
	quote     byte // opened a string that is too long to read
}

func (p *sqlPass) Reset()    { *p = sqlPass{read: p.read} }
func (p *sqlPass) Shift(int) {}

var sqlFilter = sync.OnceValue(func() *scan.Filter {
	f := new(scan.Filter)
	for _, word := range []string{"insert", "replace", "upsert", "create"} {
		f.AddWord(word)
	}
	return f
})

func (p *sqlPass) Scan(s *scan.Scanner, i int) (resume, hold int) {
	for {
		if p.state == outside {
			if i = sqlFilter().Next(s.Text, i); i+2 >= len(s.Text) {
				return i, len(s.Text)
			}
		} else if i >= len(s.Text) {
			return i, i
		}
		before, was := s.Checkpoint(), p.statement
		next := p.step(s, i)
		if s.Rollback(before) {
			if p.statement = was; p.state != inRow {
				return i, len(s.Text)
			}
			return i, i
		}
		i = next
	}
}

func (p *sqlPass) step(s *scan.Scanner, i int) int {
	if p.state == outside {
		return p.open(s, i)
	}
	if p.quote != 0 {
		end, closed := stringEnd(s, i, p.quote)
		if closed {
			p.quote = 0
		}
		return end
	}
	if next := skipSpace(s, i); next > i {
		if p.selecting && s.LineEnd(i) > i && s.LineEnd(next) > next {
			p.statement = statement{}
		}
		return next
	}
	switch c := s.At(i); {
	case p.state == inRow:
		return p.value(s, i)
	case p.state == inNames:
		return p.name(s, i)
	case c == '(' && p.state == afterName:
		p.state, p.depth, p.taken, p.names = inNames, 1, false, p.names[:0]
	case c == '(':
		p.state, p.depth, p.index, p.taken = inRow, 1, 0, false
	case c == ',' && p.state == beforeRow, ascii.OneOf(c, "\"+\\") && p.state == beforeRow: // a statement in code is often in pieces
	default:
		end := s.SkipAny(i, "values", "value", "row", "overriding system value", "select")
		if p.state == afterName {
			p.columns = p.tables[p.table]
		}
		if p.state = beforeRow; end == i || count(p.columns, nameColumn) == 0 {
			p.statement = statement{}
		} else if s.Follows(end, "select") {
			p.state, p.selecting, p.depth, p.index, p.taken = inRow, true, 1, 0, false
		}
		return end
	}
	return i + 1
}

// skipSpace also passes a comment after a row, and the number that a tool puts before a line.
func skipSpace(s *scan.Scanner, i int) int {
	if next := s.LineEnd(i); next > i {
		if end := s.AfterLineNumber(next); s.Follows(end, "\t", "→") {
			return end
		}
		return next
	}
	if s.Follows(i, ", ", ") ") && s.Has(i, "-- ") {
		for stop := i + maxCell; i < stop && !s.Ended(i) && s.LineEnd(i) == i; {
			i++
		}
	}
	return s.Run(i, ascii.Blank, scan.MaxToken)
}

// open reads a statement up to its table's name.
func (p *sqlPass) open(s *scan.Scanner, start int) int {
	i := s.SkipAny(start, "insert", "replace", "upsert", "create")
	if i == start || !s.Is(i, ascii.Space) {
		return start + 1
	}
	opened := false
	for range 6 {
		i = s.Run(i, ascii.Space, scan.MaxName)
		next := s.SkipAny(i, "into", "table", "ignore", "or", "replace", "temporary", "temp", "unlogged", "if not exists")
		if next == i || !s.Is(next, ascii.Space) {
			break
		}
		opened, i = opened || s.Follows(next, "into", "table"), next
	}
	end := identifierEnd(s, i)
	// MERGE names no table, and SQL Server needs no INTO.
	if list := s.Run(end, ascii.Blank, 1); !opened && s.Has(start, "INSERT") && s.At(list) == '(' {
		p.statement = statement{state: afterName}
		return list
	}
	if !opened || end == i {
		return start + 1
	}
	p.statement = statement{state: afterName, creating: s.HasFold(start, "create"), table: strings.ToLower(strings.Clone(bareName(s.Text[i:end])))}
	return end
}

// identifierEnd returns the end of a name such as public."Users" or [Last Name] at i.
func identifierEnd(s *scan.Scanner, start int) int {
	i, quoted := start, false
	for ; i < start+maxColumnName; i++ {
		if c := s.At(i); ascii.OneOf(c, "\"`[]") {
			quoted = !quoted
		} else if !s.Is(i, ascii.WordByte|ascii.Dot|ascii.High) && (!quoted || !ascii.OneOf(c, " -#/()")) {
			break
		}
	}
	return i
}

func bareName(name string) string {
	return strings.Trim(name[strings.LastIndexByte(name, '.')+1:], "\"`[]")
}

// name reads a token of a list of columns, in which each item starts with a name.
func (p *sqlPass) name(s *scan.Scanner, i int) int {
	switch c := s.At(i); {
	case c == '(':
		p.depth++
	case c == ')':
		if p.depth--; p.depth == 0 && !s.Waiting() {
			p.closeNames()
		}
	case c == ',':
		p.taken = p.taken && p.depth > 1
	case c == ';' || len(p.names) == maxColumns:
		p.statement = statement{}
	case c == '\'':
		p.quote = c
	default:
		end := max(i+1, identifierEnd(s, i))
		if name := s.Text[i:end]; !p.taken && !s.Waiting() && ascii.ClassesOf(name)&(ascii.Letter|ascii.High) != 0 {
			if p.taken = true; !p.creating || !words.LookUp(constraints, name) {
				p.names = append(p.names, strings.Clone(bareName(name)))
			}
		}
		return end
	}
	return i + 1
}

var constraints = words.Set("primary unique key constraint foreign index check")

func (p *sqlPass) closeNames() {
	p.state, p.columns = beforeRow, newColumns(p.names)
	if !p.creating {
		return
	}
	if p.tables == nil || len(p.tables) == maxTables {
		p.tables = map[string][]column{}
	}
	p.tables[p.table], p.statement = p.columns, statement{}
}

// value reads a token of a row. The first string in a value is read, so also one in crypt('…').
func (p *sqlPass) value(s *scan.Scanner, i int) int {
	start, end, next := i, i, i+1
	switch c := s.At(i); {
	case c == '(':
		p.depth++
	case c == ')':
		if p.depth--; p.depth == 0 {
			p.state = beforeRow
		}
	case c == ',' && p.depth == 1:
		p.index, p.taken = p.index+1, false
	case c == ';':
		p.statement = statement{}
	case c == '\'' || c == '"':
		var closed bool
		if next, closed = stringEnd(s, i+1, c); !closed {
			p.quote = c
		} else if s.At(i+1) != '"' { // '" + name + "' is code
			start, end = i+1, next-1
		}
	case s.Has(i, "$$"):
		for end = i + len("$$"); end < i+maxCell && !s.Ended(end) && !s.Has(end, "$$"); {
			end++
		}
		if start, next = i+len("$$"), end; s.Has(end, "$$") {
			next += len("$$")
		}
	case s.Is(i, ascii.WordByte):
		if next = s.Run(i, ascii.WordByte|ascii.Dot, maxCell); s.Is(i, ascii.Digit) && p.depth == 1 && s.At(i-1) != '$' {
			end = next
		} else if p.selecting && !s.Waiting() {
			p.keyword(s.Text[i:next])
		}
	}
	if end > start && !p.taken && p.index < len(p.columns) && !s.Waiting() {
		p.taken = true
		p.read.cell(s, p.columns[p.index], start, end)
	}
	return next
}

// keyword follows the lists of a query, which UNION may join.
func (p *sqlPass) keyword(word string) {
	switch {
	case strings.EqualFold(word, "values"): // as in SELECT * FROM (VALUES (…))
		p.state, p.selecting = beforeRow, false
	case p.depth > 1:
	case strings.EqualFold(word, "select"):
		p.index, p.taken = 0, false
	case strings.EqualFold(word, "from"), strings.EqualFold(word, "where"):
		p.index = len(p.columns)
	}
}

// stringEnd reads on from i in a string, and returns its end or how far it has read.
func stringEnd(s *scan.Scanner, i int, quote byte) (end int, closed bool) {
	for limit := i + maxCell; i < limit && !s.Ended(i); i++ {
		switch c := s.Text[i]; {
		case c == '\\' && (s.At(i+1) != quote || !ascii.OneOf(s.At(i+2), ",)")), c == quote && s.At(i+1) == quote:
			i++
		case c == quote:
			return i + 1, true
		}
	}
	return min(i, len(s.Text)), false
}
