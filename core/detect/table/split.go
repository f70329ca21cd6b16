package table

import (
	"slices"
	"strings"
	"unicode/utf8"

	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// isQuoting reports whether cells that hold this delimiter are written between quotes.
func isQuoting(delimiter string) bool {
	return delimiter == "," || delimiter == ";" || delimiter == "\t"
}

// split returns the cells of a line, in the space of cells.
func split(cells []scan.Span, line, delimiter string) []scan.Span {
	cells = cells[:0]
	for start := 0; ; {
		from := start
		if end := quoteEnd(line, start); end > 0 {
			from = end
		}
		i := strings.Index(line[from:], delimiter)
		for i > 0 && line[from+i-1] == '\\' && delimiter == "|" { // as Markdown escapes it
			from += i + 1
			i = strings.Index(line[from:], delimiter)
		}
		if i < 0 || len(cells) == maxColumns {
			return append(cells, scan.Span{Start: start, End: len(line)})
		}
		cells = append(cells, scan.Span{Start: start, End: from + i})
		start = from + i + len(delimiter)
	}
}

// quoteEnd returns the end of the quoted text that opens the cell at i: 0 if there is none, and -1 if it is not closed.
func quoteEnd(line string, i int) int {
	for i < len(line) && line[i] == ' ' {
		i++
	}
	if i == len(line) || line[i] != '"' {
		return 0
	}
	for i++; i < len(line); i++ {
		switch next := line[min(i+1, len(line)-1)]; {
		case line[i] != '"':
		case next != '"' || i+1 == len(line):
			return i + 1
		default:
			i++
		}
	}
	return -1
}

// endsInQuote reports whether a line ends within a quoted cell.
func endsInQuote(line, delimiter string) bool {
	for i := 0; strings.Count(line, `"`)%2 == 1; {
		end := quoteEnd(line, i)
		if end < 0 {
			return true
		}
		i = max(i, end)
		next := strings.Index(line[i:], delimiter)
		if next < 0 {
			break
		}
		i += next + len(delimiter)
	}
	return false
}

// tokens returns the runs of a line that hold no space.
func tokens(line string) (spans []scan.Span) {
	for i := 0; i < len(line); i++ {
		if start := i; line[i] != ' ' {
			for i < len(line) && line[i] != ' ' {
				i++
			}
			spans = append(spans, scan.Span{Start: start, End: i})
		}
	}
	return spans
}

var (
	// A name goes on after one of qualifiers, and before one of completions.
	qualifiers  = words.Set("first last full given family middle api access secret private date of social birth credit bank tax national home work customer patient employee")
	completions = words.Set("number security of")
)

// splitAligned returns the names of an aligned header. Two spaces part them. So does one,
// if it is within no usual name and a cell of row ends there, as pandas prints them.
func splitAligned(cells []scan.Span, header, row string) []scan.Span {
	cells = cells[:0]
	names, values := tokens(header), tokens(row)
	padded := isPadded(header) || isPadded(row)
	if !padded && len(names) == len(values) {
		return append(cells, names...)
	}
	heads, places := inCharacters(header, names), inCharacters(row, values)
	endsCell := func(i int) bool {
		_, found := slices.BinarySearchFunc(places, i, func(place scan.Span, i int) int { return place.End - i })
		return found
	}
	for i, name := range names {
		if i == 0 || names[i-1].End+1 < name.Start {
			cells = append(cells, name)
			continue
		}
		last := &cells[len(cells)-1]
		before, word := header[names[i-1].Start:names[i-1].End], header[name.Start:name.End]
		switch {
		case words.LookUp(qualifiers, before) && (last.End-last.Start > maxColumnName || newColumn(header[last.Start:last.End]).kind <= nameColumn),
			words.LookUp(completions, word), word[0] == '(', padded && !endsCell(heads[i-1].End):
			last.End = name.End
		default:
			cells = append(cells, name)
		}
	}
	return cells
}

// isPadded reports whether a line has two spaces in a row between its words.
func isPadded(line string) bool { return strings.Contains(strings.TrimSpace(line), "  ") }

// align returns the columns of an aligned table and a row's cells in them. If the row is not aligned, it has none.
func (t *layout) align(cells []scan.Span, row string) ([]column, []scan.Span) {
	names := splitAligned(nil, t.header, row)
	if len(names) != len(t.columns) && len(names) <= maxColumns {
		unsure := t.columns[0].unsure
		t.columns = newColumns(cellTexts(t.header, names))
		for i := range t.columns {
			t.columns[i].unsure = unsure && count(t.columns, commonColumn) < 3
		}
	}
	values := tokens(row)
	if len(values) == len(names) && !isPadded(row) && !isPadded(t.header) {
		return t.columns, append(cells[:0], values...)
	}
	cells = append(cells[:0], make([]scan.Span, len(names))...)
	heads, places := inCharacters(t.header, names), inCharacters(row, values)
	k, edges := 0, 0
	for i, place := range places {
		// A word belongs to the name above it, or else to the cell that it goes on, or else to the nearer name.
		for k+1 < len(heads) && place.Start >= heads[k].End {
			goesOn := i > 0 && values[i-1].End+1 == values[i].Start && cells[k].End > 0 && places[i-1].End != heads[k].End
			leads := i+1 < len(places) && values[i].End+1 == values[i+1].Start && places[i+1].Start != heads[k+1].Start
			if place.End <= heads[k+1].Start && (goesOn || !leads && place.Start-heads[k].End <= heads[k+1].Start-place.End) {
				break
			}
			k++
		}
		if k == 0 && place.End < heads[0].Start && i == 0 && len(places) > 1 && places[1].Start < heads[0].End && values[0].End+1 < values[1].Start {
			continue // pandas' index
		}
		if cells[k].End == 0 {
			cells[k].Start = values[i].Start
		}
		if cells[k].End = values[i].End; place.Start == heads[k].Start || place.End == heads[k].End {
			edges++
		}
	}
	if t.ruled && edges > 0 || edges >= 2 && edges*2 > len(names) {
		return t.columns, cells
	}
	if cells = splitAtGaps(cells, values); len(cells) != len(names) {
		cells = cells[:0]
	}
	return t.columns, cells
}

// splitAtGaps joins the tokens that only one space parts.
func splitAtGaps(cells, tokens []scan.Span) []scan.Span {
	cells = cells[:0]
	for i, token := range tokens {
		if i > 0 && tokens[i-1].End+1 == token.Start {
			cells[len(cells)-1].End = token.End
		} else {
			cells = append(cells, token)
		}
	}
	return cells
}

// inCharacters counts the positions of spans in characters, as the programs that align text do.
func inCharacters(line string, spans []scan.Span) []scan.Span {
	counted := make([]scan.Span, len(spans))
	offset, characters := 0, 0
	for i, span := range spans {
		counted[i].Start = characters + utf8.RuneCountInString(line[offset:span.Start])
		counted[i].End = counted[i].Start + utf8.RuneCountInString(line[span.Start:span.End])
		offset, characters = span.End, counted[i].End
	}
	return counted
}
