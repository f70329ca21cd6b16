package office

import (
	"encoding/xml"
	"regexp"
	"strconv"
	"strings"
)

// workbook is what the sheets of one file share.
type workbook struct {
	*archive
	strings  []string
	formats  []numberFormat // by a cell's style
	from1904 bool
}

func (a *archive) workbook(name string) {
	links, w := a.relations(name), workbook{archive: a}
	for part := range links.all("sharedStrings") {
		p := a.open(part)
		for e := range p.descendants() {
			if e.Name.Local == "si" {
				if text := unescapeCell(p.runs()); a.hold(len(text)/2 + entrySize) {
					w.strings = append(w.strings, text)
				}
			}
		}
	}
	for part := range links.all("styles") {
		w.readFormats(a.open(part))
	}
	for e := range a.open(name).descendants() {
		switch e.Name.Local {
		case "workbookPr":
			w.from1904, _ = strconv.ParseBool(attribute(e, "date1904"))
		case "sheet":
			heading := "Sheet: " + attribute(e, "name")
			if state := attribute(e, "state"); state != "" && state != "visible" {
				heading += " (hidden)"
			}
			w.sheet(heading, links.of(e))
		}
	}
}

func (w *workbook) readFormats(p *parser) {
	custom := map[int]numberFormat{}
	for e := range p.descendants() {
		switch e.Name.Local {
		case "numFmt":
			if code := attribute(e, "formatCode"); w.hold(len(code) + 4*entrySize) {
				custom[number(e, "numFmtId")] = parseFormat(code)
			}
		case "cellXfs":
			for style := range p.descendants() {
				if style.Name.Local != "xf" || !w.hold(entrySize) {
					continue
				}
				format, found := custom[number(style, "numFmtId")]
				if !found {
					format = builtinFormat(number(style, "numFmtId"))
				}
				w.formats = append(w.formats, format)
			}
		}
	}
}

// printCodes are the marks for place, font and page number in a sheet's header.
var printCodes = regexp.MustCompile(`&("[^"]*"|K[0-9A-Fa-f]{6}|[0-9]+|[A-Za-z])`)

func (w *workbook) sheet(heading, name string) {
	w.text.Heading(heading)
	links, cells, p := w.relations(name), grid{archive: w.archive}, w.open(name)
	for e := range p.descendants() {
		switch local := e.Name.Local; local {
		case "sheetData":
			for range p.descendants() {
				cells.add(w.row(p))
			}
			cells.write(&w.text)
		case "oddHeader", "evenHeader", "firstHeader", "oddFooter", "evenFooter", "firstFooter":
			if text := strings.TrimSpace(printCodes.ReplaceAllString(p.text(), " ")); text != "" {
				w.text.Add(local[len(local)-len("Header"):], ": ", text, "\n")
			}
		case "hyperlink":
			link(links.of(e), &w.text)
		}
	}
	for drawing := range links.all("drawing") {
		text, figures := w.part(drawing, nil)
		w.text.Add(text)
		w.text.Figures(figures)
	}
	// A file with threads repeats them as plain comments.
	for comments := range links.all("comments") {
		w.comments(heading, comments)
	}
}

func (w *workbook) row(p *parser) (row []cell) {
	column := 0
	for e := range p.descendants() {
		if e.Name.Local != "c" {
			continue
		}
		if column++; attribute(e, "r") != "" {
			column = columnOf(attribute(e, "r"))
		}
		if text := strings.TrimSpace(w.cell(p, e)); text != "" && w.roomFor(len(row)) {
			row = append(row, cell{column, text})
		}
	}
	return row
}

// columnOf returns 28 for AB7.
func columnOf(reference string) (column int) {
	for _, c := range []byte(reference[:min(len(reference), 3)]) {
		if 'A' <= c && c <= 'Z' {
			column = column*26 + int(c-'A') + 1
		}
	}
	return column
}

func (w *workbook) cell(p *parser, c xml.StartElement) string {
	var value, formula string
	for e := range p.descendants() {
		switch e.Name.Local {
		case "v":
			value = p.text()
		case "is":
			value = p.runs()
		case "f":
			formula = p.text()
		}
	}
	switch kind := attribute(c, "t"); {
	case value == "" && formula != "" && kind != "str": // never worked out, as some libraries leave it
		return "=" + formula
	case value == "":
		return ""
	case kind == "s":
		index, err := strconv.Atoi(value)
		if err != nil || index < 0 || index >= len(w.strings) {
			w.fail(errDamaged)
			return ""
		}
		return w.strings[index]
	case kind == "b" && value == "0":
		return "FALSE"
	case kind == "b":
		return "TRUE"
	case kind == "" || kind == "n":
		var format numberFormat
		if style := number(c, "s"); style < len(w.formats) {
			format = w.formats[style]
		}
		return format.show(value, w.from1904)
	}
	return unescapeCell(value)
}

var cellEscape = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// unescapeCell undoes the way in which Excel writes a control character: _x000D_.
func unescapeCell(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return cellEscape.ReplaceAllStringFunc(text, func(escape string) string {
		c, _ := strconv.ParseUint(escape[2:6], 16, 16)
		return string(rune(c))
	})
}
