package table

import (
	"slices"
	"strings"
	"unicode/utf8"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
	"tunic/core/detect/number"
)

// delimiters are in the order in which they are tried. A row may hold a later one within a cell.
var delimiters = []string{"│", "┃", "║", "|", "\t", ";", ",", "^", "~"}

// header returns the layout of the table that a line opens, or none. Its cells begin at start.
func (p *textPass) header(s *scan.Scanner, line scan.Span, start int, g glance) layout {
	text := s.Text[start:line.End]
	t := layout{numbered: start > line.Start}
	if t.columns = copiedColumns(text); t.columns != nil {
		t.delimiter = "\t"
		return t
	}
	if !g.header {
		return layout{}
	}
	t.delimiter = delimiterOf(text)
	var names []string
	if t.delimiter == "" {
		// Which words make one name shows only with a row. Until then each word is a column.
		t.header, names = text, strings.Fields(text)
	} else {
		p.cells = split(p.cells, text, t.delimiter)
		names = cellTexts(text, p.cells)
		t.spaced = t.delimiter != "\t" && strings.Count(text+" ", t.delimiter+" ") >= len(names)-1 && strings.Contains(text, t.delimiter+" ")
		t.bordered = names[0] == "" && !isQuoting(t.delimiter)
		if first := strings.Trim(names[0], `"'`); !t.spaced { // Here it is: id,name or csv = "id,name
			names[0] = first[strings.LastIndexAny(first, ":\"'`")+1:]
		}
	}
	if !anyTells(names) && !t.hasPhrase() || slices.ContainsFunc(names, isNoColumnName) {
		return layout{}
	}
	t.columns = newColumns(names)
	if !t.judge(text) || p.continuesTable(s, &t) {
		return layout{}
	}
	t.header = strings.Clone(t.header)
	return t
}

// hasPhrase reports whether an aligned header has a name that tells only as a whole, such as "Account No".
func (t *layout) hasPhrase() bool {
	return isPadded(t.header) && anyTells(strings.Split(t.header, "  "))
}

func delimiterOf(text string) string {
	if isQuoted(text) && strings.Contains(text, `" "`) && !strings.ContainsAny(text, ",;|\t") { // sqlite's tcl mode
		return " "
	}
	best, most := "", 0
	for i, d := range delimiters {
		if len(d) > 1 && strings.IndexByte(text, d[0]) < 0 {
			continue
		}
		// Bars and tabs are seldom within a name, so they count for more than commas.
		if n := strings.Count(text, d); n > 0 && (most == 0 || n > 2*most || n > most && i > 0 && best == ";") {
			best, most = d, n
		}
	}
	return best
}

func cellTexts(line string, cells []scan.Span) []string {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = strings.TrimSpace(line[cell.Start:cell.End])
	}
	return texts
}

// isNoColumnName reports whether a cell holds data or code.
func isNoColumnName(name string) bool {
	const longNumber = 7
	return ascii.Count(name, ascii.Digit) >= longNumber && !number.IsDate(name) || strings.ContainsAny(name, "{}=@") ||
		isMember(name) || strings.Count(name, "(") != strings.Count(name, ")")
}

// isMember reports whether text is a member of an object in code, or a call.
func isMember(text string) bool {
	return strings.Contains(text, `": `) || strings.Contains(text, `: "`) || strings.Contains(text, ": '") || strings.Contains(text, "()")
}

// judge reports whether a line with these columns may be a header, and notes if it is not sure to be one.
func (t *layout) judge(text string) bool {
	known, all := count(t.columns, commonColumn), len(t.columns)
	sure := true
	named := all - countUnnamed(t.columns)
	indented := ascii.Classes[text[0]]&ascii.Blank != 0
	switch last := text[len(text)-1]; {
	case named == 1 && all > 1 && !t.bordered: // an item of a list in code
		return false
	case isQuoting(t.delimiter) && known < 2 && (indented || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "# ")):
		return false
	case all == 1 || t.bordered && all == 3:
		t.columns = slices.DeleteFunc(t.columns, func(c column) bool { return c.name == "" })
		if len(t.columns) != 1 || t.columns[0].kind < personColumn || text[0] == '\t' || strings.ContainsAny(text, ".:(") || t.columns[0].name == "pass" {
			return false
		}
		sure = t.columns[0].kind != secretColumn && t.columns[0].kind != personColumn && t.columns[0].kind != addressColumn
	case t.delimiter == "":
		if strings.Contains(text, `"`) || last == '.' && known < 3 ||
			!isPadded(text) && (known*2 < all && known < 4 || known < 2) {
			return false
		}
		sure = known >= 3 || known == all && !indented && isPadded(text)
	case t.spaced && isQuoting(t.delimiter):
		if known < 3 && (indented || last == '.') {
			return false
		}
		sure = known >= 4 || known == 3 && all <= 6 || known == all && text[0] != ' ' && last != ','
	case all == 2 && last == '.':
		sure = false
	case t.delimiter == "|" && !t.bordered && strings.ContainsAny(text, `'\`): // a regular expression
		return false
	case t.delimiter == "^" || t.delimiter == "~" || t.delimiter == ";" && all == 2 && last == ';':
		return known >= 2
	}
	for i := range t.columns {
		t.columns[i].unsure = !sure
	}
	return true
}

func countUnnamed(columns []column) (n int) {
	for _, c := range columns {
		if c.name == "" {
			n++
		}
	}
	return n
}

// continuesTable reports whether a line that reads like the header t is only a row under the line above.
func (p *textPass) continuesTable(s *scan.Scanner, t *layout) bool {
	if p.above.Start == p.above.End {
		return false
	}
	above := s.Text[afterLineNumber(s.Text, p.above.Start, p.above.End):p.above.End]
	telling, current := count(t.columns, nameColumn), &p.table
	switch name, value := pairColumns(current.columns); {
	case name >= 0 && value >= 0 && current.delimiter == t.delimiter && len(current.columns) == len(t.columns):
		return true // in a table of settings, each row has a name
	case len(t.columns) == 1:
		return len(current.columns) == 1
	case t.delimiter == "":
		return current.columns != nil && current.delimiter == "" && current.strays == 0 &&
			!current.columns[0].unsure && telling <= count(current.columns, nameColumn)
	}
	p.cells = split(p.cells, above, t.delimiter)
	if len(p.cells) != len(t.columns) || !t.spaced && strings.Contains(above, t.delimiter+" ") {
		return false
	}
	filled := 0
	for _, text := range cellTexts(above, p.cells) {
		if strings.Trim(text, `"`) != "" && !strings.HasPrefix(text, "Unnamed") {
			filled++
		}
	}
	cells := len(p.cells)
	if t.bordered {
		cells -= 2
	}
	switch underTitle := filled*2 <= cells; {
	case current.columns != nil && current.delimiter == t.delimiter && telling <= count(current.columns, nameColumn):
		return current.rows > 0 || !underTitle
	case underTitle && (!t.spaced || filled <= 1 || count(t.columns, commonColumn) >= 3):
		return false
	}
	return count(t.columns, commonColumn) < 3 && (telling < 2 || t.spaced)
}

// copiedColumns returns the columns in PostgreSQL's "COPY t (a, b) FROM stdin;", or nil.
func copiedColumns(text string) []column {
	if len(text) < len("COPY t(a) FROM stdin") || !strings.EqualFold(text[:len("copy ")], "copy ") || !ascii.ContainsFold(text, "from stdin") {
		return nil
	}
	_, list, _ := strings.Cut(text, "(")
	list, _, _ = strings.Cut(list, ")")
	return newColumns(strings.Split(list, ","))
}

// maxPair bounds a line that holds one name and its value.
const maxPair = 300

// cutPair returns the name that starts a line such as "password | hunter2", and where its value starts.
func cutPair(line string) (name string, value int) {
	first := len(line) - len(strings.TrimLeft(line, "|│ "))
	i := strings.IndexAny(line[first:min(len(line), first+scan.MaxName)], "|│\t,;")
	if i <= 0 || len(line) > maxPair || strings.ContainsAny(line[first:first+i], "{:=(") {
		return "", 0
	}
	_, size := utf8.DecodeRuneInString(line[first+i:])
	if value = first + i + size; ascii.OneOf(line[first+i], ",;") && (value == len(line) || line[value] == ' ') {
		return "", 0
	}
	return line[first : first+i], value
}

func mayBePair(line string) bool {
	if line == "" {
		return false
	}
	name, _ := cutPair(line[afterLineNumber(line, 0, len(line)):])
	return name != "" && anyTells([]string{name})
}

// readPair reads a line of a table that has its names down the side.
func (p *textPass) readPair(s *scan.Scanner, start, end int) {
	line := strings.TrimRight(s.Text[start:end], "|│ ,;")
	name, value := cutPair(s.Text[start:end])
	if name == "" || value >= len(line) || strings.ContainsAny(line[value:], "|│\t;") || !isQuoted(line[value:]) && strings.ContainsAny(line[value:], ",(") {
		return
	}
	c := newColumn(name)
	// It may as well be a line of a table that documents fields: "first_name | String".
	text := strings.TrimSpace(line[value:])
	named := c.kind == personColumn && strings.Contains(line, "|") && ascii.ClassesOf(text)&ascii.Lower != 0 && !words.Ordinary(text)
	c.unsure = !named && !p.record
	if c.kind != nameColumn {
		p.read.cell(s, c, start+value, start+len(line))
	}
}

func isQuoted(cell string) bool { return strings.HasPrefix(cell, `"`) }
