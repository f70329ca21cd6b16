package office

import (
	"strconv"
	"strings"
)

// Word keeps the numbers of clauses and items out of the text, yet people ask
// about "clause 4.2". This file counts them as Word does.

const (
	listLevels = 9
	// maxPattern bounds what one paragraph's number can add to the text.
	maxPattern = 64
)

type paragraphStyle struct {
	heading int // 1 for the highest, or 0
	list    string
	level   int
}

type listLevel struct {
	start           int
	format, pattern string // as in decimal and "%1.%2"
}

// list is a definition, and how far it has counted.
type list struct {
	levels [listLevels]listLevel
	counts [listLevels]int
}

type numbering struct {
	styles   map[string]paragraphStyle
	lists    map[string]*list
	restarts map[string]bool // lists that begin anew where they are first used
}

// style reads a paragraph's properties.
func (f *flow) style() (style paragraphStyle) {
	for e := range f.descendants() {
		switch e.Name.Local {
		case "pStyle":
			if f.lists != nil {
				style = f.lists.styles[attribute(e, "val")]
			}
		case "outlineLvl":
			style.heading = (number(e, "val") + 1) % (listLevels + 1) // 9 is body text
		case "numId":
			style.list = attribute(e, "val")
		case "ilvl":
			style.level = min(number(e, "val"), listLevels-1)
		case "pPrChange": // as they were before a tracked change
			f.skip()
		}
	}
	return style
}

func (a *archive) numbering(links relations) *numbering {
	n := &numbering{styles: map[string]paragraphStyle{}, lists: map[string]*list{}, restarts: map[string]bool{}}
	if name := links.first("styles"); name != "" {
		f, id := flow{parser: a.open(name)}, ""
		for e := range f.descendants() {
			switch e.Name.Local {
			case "style":
				id = attribute(e, "styleId")
			case "pPr":
				if a.hold(len(id) + maxPattern) {
					n.styles[id] = f.style()
				}
			}
		}
	}
	if name := links.first("numbering"); name != "" {
		p, definitions, id := a.open(name), map[string]*list{}, ""
		for e := range p.descendants() {
			switch e.Name.Local {
			case "abstractNum":
				definitions[attribute(e, "abstractNumId")] = p.list()
			case "num":
				id = attribute(e, "numId")
			case "abstractNumId":
				n.lists[id] = definitions[attribute(e, "val")]
			case "startOverride":
				n.restarts[id] = true
			default:
				continue
			}
			a.hold(len(id) + listLevels*maxPattern)
		}
	}
	return n
}

func (p *parser) list() *list {
	l := &list{}
	level := &l.levels[0]
	for e := range p.descendants() {
		switch value := attribute(e, "val"); {
		case e.Name.Local == "lvl":
			level = &l.levels[min(number(e, "ilvl"), listLevels-1)]
		case e.Name.Local == "start":
			level.start = number(e, "val")
		case len(value) > maxPattern:
		case e.Name.Local == "numFmt":
			level.format = value
		case e.Name.Local == "lvlText":
			level.pattern = value
		}
	}
	return l
}

// next returns what stands before a paragraph of that style, with its space.
func (n *numbering) next(style paragraphStyle) string {
	if n == nil || n.lists[style.list] == nil {
		return ""
	}
	l := n.lists[style.list]
	if n.restarts[style.list] {
		n.restarts[style.list], l.counts[style.level] = false, 0
	}
	l.counts[style.level]++
	clear(l.counts[style.level+1:])
	text := l.levels[style.level].pattern
	if l.levels[style.level].format == "bullet" {
		return strings.Repeat("  ", style.level) + "- "
	}
	for i, level := range l.levels {
		text = strings.ReplaceAll(text, "%"+strconv.Itoa(i+1), spell(level.start+max(l.counts[i], 1)-1, level.format))
	}
	if text == "" {
		return ""
	}
	return text + " "
}

func spell(n int, format string) string {
	text := strconv.Itoa(n)
	switch {
	case format == "none":
		return ""
	case n < 1 || n > 399:
	case strings.HasSuffix(format, "Letter"):
		text = strings.Repeat(string(rune('a'+(n-1)%26)), (n+25)/26)
	case strings.HasSuffix(format, "Roman"):
		text = strings.Repeat("c", n/100) +
			[]string{"", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"}[n/10%10] +
			[]string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}[n%10]
	}
	if strings.HasPrefix(format, "upper") {
		return strings.ToUpper(text)
	}
	return text
}
