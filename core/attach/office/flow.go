package office

import (
	"encoding/xml"
	"strings"

	"tunic/core/attach/layout"
)

// flow reads running text and tables. Word, PowerPoint and OpenDocument name
// these alike, apart from what the cases below set side by side.
type flow struct {
	*parser
	links   relations
	lists   *numbering // Word's; nil elsewhere
	bare    bool       // text stands directly in paragraphs, as in OpenDocument
	figures int
}

// blocks writes the paragraphs and tables within the element that has just begun.
func (f *flow) blocks(out *layout.Text) {
	for e := range f.descendants() {
		f.block(e, out)
		f.fail(out.Err())
	}
}

func (f *flow) block(e xml.StartElement, out *layout.Text) {
	switch e.Name.Local {
	case "p", "h":
		f.paragraph(e, out)
	case "tbl":
		f.table().write(out)
	case "table":
		if name := attribute(e, "name"); name != "" {
			out.Heading("Table: " + name)
		}
		f.table().write(out)
	case "page":
		out.Heading("Slide: " + attribute(e, "name"))
	case "notes":
		if f.bare {
			out.Heading("Speaker's notes")
		}
	case "footnote", "endnote":
		if kind := attribute(e, "type"); kind != "" && kind != "normal" { // the rule above the notes
			f.skip()
		} else {
			out.Add(noteMark(e), ": ")
		}
	case "comment", "annotation":
		out.Add(commentMark(attribute(e, "author")))
	case "creator":
		out.Add("(author: ", f.text(), ") ")
	case "Fallback", "tracked-changes": // the same again for older programs; deleted text
		f.skip()
	case "pic", "image", "chart", "OLEObject", "oleObj", "imagedata":
		f.figures++
	}
}

func noteMark(e xml.StartElement) string {
	return "[^" + e.Name.Local[:1] + attribute(e, "id") + "]"
}

func commentMark(author string) string {
	if author == "" {
		return "Comment: "
	}
	return "Comment (author: " + author + "): "
}

// paragraph joins a paragraph's runs, between which a value may be split. What
// is anchored in it, such as a text box, comes after it for the same reason.
func (f *flow) paragraph(start xml.StartElement, out *layout.Text) {
	var line, after layout.Text
	var style paragraphStyle
	if start.Name.Local == "h" {
		style.heading = max(number(start, "outline-level"), 1)
	}
	for token := range f.tokens() {
		switch token := token.(type) {
		case xml.CharData:
			if f.bare {
				line.Add(string(token))
			}
		case xml.StartElement:
			switch token.Name.Local {
			case "pPr":
				style = f.style()
			case "hyperlink", "hlinkClick":
				link(f.links.of(token), &after)
			case "a":
				link(attribute(token, "href"), &after)
			default:
				f.inline(token, &line, &after)
			}
		}
	}
	f.fail(line.Err())
	f.fail(after.Err())
	if strings.TrimSpace(line.String()) != "" {
		if style.heading > 0 {
			out.Gap()
			out.Add(strings.Repeat("#", min(style.heading, 6)), " ")
		}
		out.Add(f.lists.next(style), line.String(), "\n")
	}
	out.Add(after.String())
}

func link(target string, after *layout.Text) {
	if strings.Contains(target, ":") {
		after.Add("Link: ", target, "\n")
	}
}

func (f *flow) inline(e xml.StartElement, line, after *layout.Text) {
	switch e.Name.Local {
	case "t":
		line.Add(f.text())
	case "tab", "ptab":
		line.Add("\t")
	case "s":
		line.Add(" ")
	case "br", "cr", "line-break":
		line.Add("\n")
	case "noBreakHyphen":
		line.Add("-")
	case "footnoteReference", "endnoteReference":
		line.Add(noteMark(e))
	case "del", "moveFrom":
		if deleted := f.runs(); deleted != "" {
			after.Add("Deleted in a tracked change: ", deleted, "\n")
		}
	case "note-citation", "date", "binary-data":
		if text := f.text(); e.Name.Local == "date" && e.Name.Space == "text" {
			line.Add(text)
		}
	case "note-body":
		after.Add("Note: ")
		f.blocks(after)
	case "annotation":
		after.Add(commentMark(""))
		f.blocks(after)
	default:
		f.block(e, after)
	}
}

// runs returns the text of the runs within the element that has just begun.
func (p *parser) runs() string {
	var text layout.Text
	for e := range p.descendants() {
		switch e.Name.Local {
		case "t", "delText":
			text.Add(p.text())
		case "rPh": // how to pronounce the text
			p.skip()
		}
	}
	p.fail(text.Err())
	return text.String()
}

func (f *flow) table() *grid {
	g := &grid{archive: f.archive}
	for e := range f.descendants() {
		if e.Name.Local != "tr" && e.Name.Local != "table-row" {
			continue
		}
		row := f.row()
		// OpenDocument writes equal neighbours once. Empty ones fill up a sheet.
		for n := max(number(e, "number-rows-repeated"), 1); n > 0 && len(row) > 0 && f.err == nil; n-- {
			g.add(row)
		}
	}
	return g
}

func (f *flow) row() (row []cell) {
	column := 0
	for e := range f.descendants() {
		if e.Name.Local == "gridBefore" {
			column += number(e, "val")
		}
		if e.Name.Local != "tc" && e.Name.Local != "table-cell" && e.Name.Local != "covered-table-cell" {
			continue
		}
		var content layout.Text
		span, repeats := 1, max(number(e, "number-columns-repeated"), 1)
		for inner := range f.descendants() {
			if inner.Name.Local == "gridSpan" {
				span = max(number(inner, "val"), 1)
			}
			f.block(inner, &content)
		}
		f.fail(content.Err())
		text := strings.TrimSpace(content.String())
		for i := 0; i < repeats && text != "" && f.roomFor(len(row)); i++ {
			row = append(row, cell{column + i, text})
		}
		column += span * repeats
	}
	return row
}
