package office

import (
	"strconv"
	"strings"

	"tunic/core/attach/layout"
)

// part returns the running text of a part, and how many figures it has.
func (a *archive) part(name string, lists *numbering) (text string, figures int) {
	var out layout.Text
	f := flow{links: a.relations(name), parser: a.open(name), lists: lists}
	f.blocks(&out)
	for diagram := range f.links.all("diagramData") { // SmartArt keeps its words apart
		(&flow{parser: a.open(diagram)}).blocks(&out)
	}
	return out.String(), f.figures
}

// section adds a part under a heading, unless it is empty.
func (a *archive) section(heading, name string) {
	if text, _ := a.part(name, nil); strings.TrimSpace(text) != "" {
		a.text.Heading(heading)
		a.text.Add(text)
	}
}

func (a *archive) document(name string) {
	links := a.relations(name)
	text, figures := a.part(name, a.numbering(links))
	a.text.Add(text)
	a.text.Figures(figures)
	if links.first("aFChunk") != "" {
		a.text.Note("A document that is embedded in this one was left out.")
	}
	for _, kind := range []string{"header", "footer", "footnotes", "endnotes", "comments"} {
		for part := range links.all(kind) {
			a.section(strings.ToUpper(kind[:1])+kind[1:], part)
		}
	}
}

func (a *archive) presentation(name string) {
	links, slides := a.relations(name), 0
	for e := range a.open(name).descendants() {
		slide := links.of(e)
		if e.Name.Local != "sldId" || slide == "" {
			continue
		}
		slides++
		heading := "Slide " + strconv.Itoa(slides)
		text, figures := a.part(slide, nil)
		a.text.Heading(heading)
		a.text.Add(text)
		a.text.Figures(figures)
		own := a.relations(slide)
		for notes := range own.all("notesSlide") {
			a.section(heading+", speaker's notes", notes)
		}
		for comments := range own.all("comments") {
			a.comments(heading, comments)
		}
	}
}

// comments adds those of a slide or a sheet, in their older or newer form.
func (a *archive) comments(of, name string) {
	a.text.Heading(of + ", comments")
	p := a.open(name)
	for e := range p.descendants() {
		switch e.Name.Local {
		case "comment":
			a.text.Add(attribute(e, "ref"), ": ")
		case "text", "txBody":
			a.text.Add(strings.TrimSpace(p.text()), "\n")
		}
	}
}

func (a *archive) openDocument() {
	for e := range a.open("META-INF/manifest.xml").descendants() {
		if e.Name.Local == "encryption-data" {
			a.fail(errLocked)
		}
	}
	if a.parts["meta.xml"] != nil {
		a.title("meta.xml")
	}
	body := flow{parser: a.open("content.xml"), bare: true}
	body.blocks(&a.text)
	a.text.Figures(body.figures)
	if a.parts["styles.xml"] == nil {
		return
	}
	styles := flow{parser: a.open("styles.xml"), bare: true}
	for e := range styles.descendants() {
		if kind, _, _ := strings.Cut(e.Name.Local, "-"); e.Name.Space == "style" && (kind == "header" || kind == "footer") {
			var out layout.Text
			if styles.blocks(&out); out.Len() > 0 {
				a.text.Heading(strings.ToUpper(kind[:1]) + kind[1:])
				a.text.Add(out.String())
			}
		}
	}
}
