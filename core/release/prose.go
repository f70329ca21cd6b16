package release

import (
	"slices"
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/release/internal/spell"
)

// Prose decides on the labels in text that a person reads, which a client may
// render as Markdown or HTML. It sees a stream, so it goes by the text before a
// label alone. Where clients could read that text in two ways, it assumes the
// one in which a value would leave. The zero value is ready to use.
type Prose struct {
	// Data marks a string of structured output. A program reads it, so a bare
	// web address is no link; Markdown and HTML in it may still be rendered.
	Data bool

	url    spell.URLState
	fence  fence
	target target
	html   attributes
	image  bool // an image has begun in this paragraph
	blank  bool // the line has only white space so far
	// inline is the text since a data: that began a URL, while that may be the start of a picture.
	inline string
}

// inlinePictures start the URLs that hold a picture, and so load nothing.
var inlinePictures = []string{"data:image/png;base64,", "data:image/jpeg;base64,", "data:image/jpg;base64,", "data:image/gif;base64,", "data:image/webp;base64,"}

// Pass takes all the text that is not a label, in order, in any split.
func (p *Prose) Pass(text string) {
	for _, c := range []byte(text) {
		wasCode := p.fence.inCode()
		p.fence.step(c)
		p.url.Step(c)
		if wasCode && p.fence.inCode() {
			continue
		}
		t := &p.url.Tail
		if c == ':' && t.EndsIn("data:") && !p.loads() {
			p.inline = "data:"
		} else if p.inline != "" {
			p.followInline(c)
		}
		p.target.step(c, t, p.image)
		p.html.step(c, t)
		switch {
		case c == '[' && t.EndsIn("!["):
			p.image = true
		case c == '\n' && p.blank:
			p.image = false
		}
		p.blank = c == '\n' || (p.blank && (c == ' ' || c == '\t' || c == '\r'))
	}
}

func (p *Prose) followInline(c byte) {
	p.inline += string(rune(c))
	if !slices.ContainsFunc(inlinePictures, func(start string) bool { return strings.HasPrefix(start, p.inline) }) {
		p.inline = ""
	}
}

func (p *Prose) loads() bool { return p.target.loads() || p.html.loads() }

// Spell returns what to write for the label that comes next. It returns false
// if the label must stay: in a URL that a client loads unasked, and for a
// secret in a link.
func (p *Prose) Spell(s Slot) (string, bool) {
	loads := p.loads() && (s.Secret || !slices.Contains(inlinePictures, p.inline))
	linked := p.target.isLink() || p.html.isLink() || (p.url.Web && !p.Data)
	code := p.fence.inCode()
	text := p.url.Spell(s, !code && p.target.isLink() && p.target.begun)
	restore := code || (!loads && (!linked || !s.Secret))
	// The brackets of a label may also be those of an image, as in ![PERSON_1](...).
	p.image = p.image || p.url.Last == '!'
	if restore {
		p.Pass(text)
	} else {
		p.Pass("x")
	}
	p.target.afterLabel = p.image
	return text, restore
}

// target follows the destination of a Markdown link, image or definition.
type target struct {
	open       bool
	begun      bool // past the white space before it
	angled     bool // in <>, where it may have spaces
	depth      int  // of parentheses
	escaped    bool
	image      bool
	definition bool // as in [name]: URL, which an image may refer to
	remote     bool // it may name a host
	mail       bool
	afterLabel bool
}

func (g *target) step(c byte, t *spell.Tail, image bool) {
	opens := c == '(' && (t.EndsIn("](") || g.afterLabel)
	defines := c == ':' && t.EndsIn("]:")
	g.afterLabel = false
	switch {
	case (opens || defines) && g.open:
		// Either this or the one before is not what it seems.
		g.remote, g.mail, g.begun, g.image = true, false, false, g.image || g.definition || image || defines
		g.depth++
	case opens, defines:
		*g = target{open: true, image: image && opens, definition: defines}
	case g.open:
		g.advance(c, t)
	}
}

func (g *target) advance(c byte, t *spell.Tail) {
	escaped := g.escaped
	g.escaped = c == '\\' && !escaped
	switch {
	case !g.begun && (c <= ' ' || c == '>'): // > goes on a quotation
		return
	case !g.begun && c == '<':
		g.angled = true
	case c == '\n', (c == ' ' || c == '\t') && !g.angled:
		g.open = false
	case escaped:
	case c == '>' && g.angled:
		g.angled = false
	case c == '(':
		g.depth++
	case c == ')' && !g.angled && !g.definition:
		g.depth--
		g.open = g.depth >= 0
	case c == ':' && !g.remote && t.EndsIn("(mailto:", " mailto:"):
		g.mail = true
	}
	g.begun = true
	g.remote = g.remote || mayNameHost(c, t)
}

// mayNameHost reports whether a URL that has reached c may be other than a local path.
// Browsers drop tabs and line breaks, also between two slashes.
func mayNameHost(c byte, t *spell.Tail) bool {
	return ascii.OneOf(c, ":&\\\t\r\n") || t.EndsIn("//")
}

func (g *target) loads() bool {
	return g.open && !g.mail && ((g.image && (g.remote || !g.begun)) || (g.definition && g.remote))
}

func (g *target) isLink() bool { return g.open && (!g.definition || g.remote) }

// attributes follows the HTML attributes that hold URLs. Each kind of quote is
// followed on its own, so that one within another hides nothing.
type attributes struct {
	seenTag bool
	anchor  bool // the last tag is <a>
	others  bool // a tag has been seen that loads its href
	style   bool // in <style> or <script>
	named   use  // the name of such an attribute has just passed
	equals  bool
	values  [3]value // in double quotes, in single quotes, and in none
}

// use is what a client does with a URL.
type use uint8

const (
	unused use = iota
	followed
	loaded
)

type value struct {
	use           use
	begun, remote bool
}

var loadingAttributes = strings.Fields("src srcset poster background data style content srcdoc action ping")

func (a *attributes) step(c byte, t *spell.Tail) {
	if !a.seenTag {
		a.seenTag = ascii.Is(c, ascii.Letter) && t[len(t)-2] == '<'
		if !a.seenTag {
			return
		}
	}
	a.followTags(c, t)
	for i, ends := range [3]bool{c == '"', c == '\'', c <= ' ' || c == '>'} {
		if v := &a.values[i]; ends {
			*v = value{}
		} else if v.use != unused {
			v.begun, v.remote = true, v.remote || mayNameHost(c, t)
		}
	}
	switch {
	case c <= ' ':
	case c == '=' && !a.equals:
		a.equals = a.named != unused
	case a.equals:
		kind := strings.IndexByte(`"'`, c)
		if kind < 0 {
			kind = 2
		}
		v := &a.values[kind]
		*v = value{use: max(a.named, v.use), begun: kind == 2, remote: v.remote || (kind == 2 && mayNameHost(c, t))}
		a.named, a.equals = unused, false
	case t.EndsIn("href") && a.anchor && !a.others:
		a.named = followed
	case t.EndsIn("href"), t.EndsIn(loadingAttributes...):
		a.named = loaded
	default:
		a.named = unused
	}
}

func (a *attributes) followTags(c byte, t *spell.Tail) {
	switch {
	case t[len(t)-2] == '<':
		a.anchor = c|0x20 == 'a'
	case t[len(t)-3] == '<' && c > ' ':
		a.anchor = false
	case t.EndsIn("<link", "<image", "<use", "<base", "<feimage"):
		a.others = true
	case t.EndsIn("<style", "<script"):
		a.style = true
	case t.EndsIn("</style>", "</script>"):
		a.style = false
	}
}

func (a *attributes) loads() bool {
	for _, v := range a.values {
		if v.use == loaded && (v.remote || !v.begun) {
			return true
		}
	}
	return a.style || (a.equals && a.named == loaded)
}

func (a *attributes) isLink() bool {
	return a.values[0].use != unused || a.values[1].use != unused || a.values[2].use != unused || a.equals
}

// fence follows Markdown's fenced code, in which nothing is loaded or linked.
// After anything that a renderer might read otherwise, no text counts as code.
type fence struct {
	unsure bool
	// The open fence.
	mark           byte
	length, indent int
	drawn          bool // clients draw its language, such as Mermaid
	// The current line.
	spaces, run int
	first, last byte
	text        bool // something follows the run of first
	repeats     int  // of last
	info        spell.Tail
}

func (f *fence) inCode() bool {
	return f.mark != 0 && !f.unsure && !f.drawn && f.spaces >= f.indent
}

func (f *fence) step(c byte) {
	isMark := c == '`' || c == '~'
	if f.repeats++; c != f.last {
		f.last, f.repeats = c, 1
	}
	switch {
	case c == '\n', c == '\r':
		f.endLine()
	case f.first == 0 && c == ' ':
		f.spaces++
	case f.first == 0:
		f.first, f.run = c, 1
		// HTML and formulas have blocks of their own, and a list's end ends its fence.
		if f.mark == 0 {
			f.unsure = f.unsure || c == '<' || c == '$'
		} else {
			f.unsure = f.unsure || f.spaces < f.indent
		}
	case c == f.first && f.repeats == f.run+1 && !f.text:
		f.run++
	case c != ' ' && c != '\t':
		f.text = true
		f.info.Push(c)
		opening := f.run >= 3 && f.first == '`'
		f.unsure = f.unsure || (f.mark == 0 && isMark && (f.repeats >= 3 || opening)) ||
			(f.mark != 0 && f.first == '\t' && isMark && f.repeats >= 3)
	}
}

func (f *fence) endLine() {
	isFence := f.run >= 3 && (f.first == '`' || f.first == '~')
	switch {
	case isFence && f.mark == 0:
		f.mark, f.length, f.indent = f.first, f.run, f.spaces
		f.drawn = f.info.EndsIn("mermaid", "markdown", "md", "svg")
		f.unsure = f.unsure || f.spaces > 3
	case isFence && f.first == f.mark && f.run >= f.length && !f.text:
		f.unsure = f.unsure || f.spaces != f.indent
		f.mark = 0
	}
	f.spaces, f.run, f.first, f.text, f.info = 0, 0, 0, false, spell.Tail{}
}
