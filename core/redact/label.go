// Package redact turns findings into labels such as [EMAIL_1], and labels back
// into their values. It works on one text at a time, whole or streamed, and
// knows no API.
package redact

import (
	"fmt"
	"strconv"
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect"
)

const (
	// maxSlashes is how many backslashes may escape a bracket.
	maxSlashes = 4
	maxDigits  = 9
	// lookBehind is how much of the text before a label bears on its meaning.
	lookBehind = 2
)

// Label holds nothing that comes from the value or the install.
type Label struct {
	Category detect.Category
	Number   int
}

func (l Label) String() string { return "[" + l.bare() + "]" }

func (l Label) bare() string { return string(l.Category) + "_" + strconv.Itoa(l.Number) }

// MarshalText writes the label without its brackets.
func (l Label) MarshalText() ([]byte, error) { return []byte(l.bare()), nil }

// UnmarshalText reads a label with or without its brackets.
func (l *Label) UnmarshalText(text []byte) error {
	name := strings.Trim(string(text), "[]")
	cut := strings.LastIndexByte(name, '_')
	number, err := strconv.Atoi(name[cut+1:])
	if cut < 0 || err != nil {
		return fmt.Errorf("%q is not a label", name)
	}
	*l = Label{detect.Category(name[:cut]), number}
	return nil
}

// shape is how far a label was altered.
type shape uint8

const (
	exact    shape = iota // [EMAIL_1], perhaps escaped or percent-encoded
	indexing              // the same right after an identifier, as in balances[USER_1]
	altered               // [email 1] or 【EMAIL_1】
	bare                  // EMAIL_1
	variable              // EMAIL_1 = or $EMAIL_1, which is a name in some code
)

// written is a label as it stands in some text.
type written struct {
	Label
	start, end int
	shape      shape
	percent    bool // percent-encoded, so it is part of a URL
}

// bracket is a way of writing a label's two ends.
type bracket struct {
	open, close string
	exact       bool
	// capitals is set for the brackets that code puts around its own words.
	capitals bool
}

var brackets = []bracket{
	{open: "[", close: "]", exact: true}, {open: "%5B", close: "%5D", exact: true},
	{open: "&#91;", close: "&#93;"}, {open: "&#x5B;", close: "&#x5D;"},
	{open: "&lbrack;", close: "&rbrack;"}, {open: "&lsqb;", close: "&rsqb;"},
	{open: "【", close: "】"}, {open: "［", close: "］"}, {open: "〔", close: "〕"}, {open: "⟦", close: "⟧"},
	{open: "<", close: ">", capitals: true}, {open: "&lt;", close: "&gt;", capitals: true},
	{open: "{{", close: "}}", capitals: true}, {open: "{", close: "}", capitals: true},
}

// linkStarts follow a label whose brackets are those of a Markdown link too.
var linkStarts = []string{"(mailto:", "(tel:", "(http:", "(https:", "(/", "(./", "(#"}

// labelFinder finds the labels of some categories, in every way in which models
// write one.
type labelFinder struct {
	categories []detect.Category
	bare       []detect.Category // those that are also looked for without brackets
	starts     [256]bool
}

func newLabelFinder(categories, bare []detect.Category) *labelFinder {
	f := &labelFinder{categories: categories, bare: bare}
	for _, b := range brackets {
		f.starts[b.open[0]] = true
	}
	for _, category := range bare {
		f.starts[category[0]] = true
	}
	return f
}

// next returns the first label in text, which follows before. If there is none,
// start is where one could still begin unless the text is closed.
func (f *labelFinder) next(before, text string, closed bool) (w written, found bool) {
	for at := 0; at < len(text); at++ {
		if !f.starts[text[at]] {
			continue
		}
		r := labelReader{text: text, at: at, lead: text[max(at-lookBehind, 0):at]}
		if at < lookBehind {
			r.lead = before + r.lead
		}
		if ascii.Is(text[at], ascii.Upper) {
			w, found = r.readBare(f.bare)
		} else {
			w, found = r.readBracketed(f.categories)
		}
		if r.ranOut && !closed {
			return written{start: at - slashesBefore(text, at)}, false
		}
		if found {
			return w, true
		}
	}
	if closed {
		return written{start: len(text)}, false
	}
	return written{start: len(text) - slashesBefore(text, len(text))}, false
}

// each visits the labels in a whole text for as long as visit returns true.
func (f *labelFinder) each(text string, visit func(written) bool) {
	for at := 0; ; {
		w, found := f.next(text[max(at-lookBehind, 0):at], text[at:], true)
		if w.start, w.end = w.start+at, w.end+at; !found || !visit(w) {
			return
		}
		at = w.end
	}
}

func slashesBefore(text string, at int) int {
	n := 0
	for n < maxSlashes && n < at && text[at-1-n] == '\\' {
		n++
	}
	return n
}

type labelReader struct {
	text    string
	lead    string // the bytes before the label
	at      int
	ranOut  bool // more text could change the result
	altered bool
}

func (r *labelReader) afterIdentifier() bool {
	return r.lead != "" && inIdentifier(r.lead[len(r.lead)-1])
}

// afterWord also counts a label before, which may have been an identifier in the user's text.
func (r *labelReader) afterWord() bool { return r.afterIdentifier() || strings.HasSuffix(r.lead, "]") }

// accept steps over the first of the options that comes next, in any letter case.
func (r *labelReader) accept(options ...string) bool {
	rest := r.text[r.at:]
	for _, option := range options {
		n := min(len(option), len(rest))
		if n > 0 && rest[0]|0x20 != option[0]|0x20 || !equalFold(rest[:n], option[:n]) {
			continue
		}
		if n == len(option) {
			r.at += n
			return true
		}
		r.ranOut = true
	}
	return false
}

// equalFold compares bytes, since either text may end within a character.
func equalFold(a, b string) bool {
	for i := range len(a) {
		if a[i] != b[i] && (!ascii.Is(a[i], ascii.Letter) || a[i]|0x20 != b[i]|0x20) {
			return false
		}
	}
	return true
}

func (r *labelReader) slashes() (n int) {
	for n < maxSlashes && r.accept(`\`) {
		n++
	}
	return n
}

func (r *labelReader) underscore() bool {
	if r.accept(" ", "-") {
		r.altered = true
		return true
	}
	r.slashes()
	return r.accept("_", "%5F", "&#95;")
}

// readName reads a category and a number.
func (r *labelReader) readName(categories []detect.Category) (Label, bool) {
	start := r.at
	if start == len(r.text) {
		r.ranOut = true
		return Label{}, false
	}
	for _, category := range categories {
		if category[0]|0x20 != r.text[start]|0x20 {
			continue
		}
		r.at, r.altered = start, false
		if r.readWords(string(category)) {
			if number, ok := r.readNumber(); ok {
				return Label{category, number}, true
			}
		}
	}
	return Label{}, false
}

func (r *labelReader) readWords(name string) bool {
	for word := range strings.SplitSeq(name, "_") {
		if !r.accept(word) {
			return false
		}
		r.altered = r.altered || r.text[r.at-len(word):r.at] != word
		if !r.underscore() {
			return false
		}
	}
	return true
}

func (r *labelReader) readNumber() (int, bool) {
	start := r.at
	for r.at < len(r.text) && r.at-start <= maxDigits && ascii.Is(r.text[r.at], ascii.Digit) {
		r.at++
	}
	r.ranOut = r.ranOut || r.at == len(r.text)
	number, err := strconv.Atoi(r.text[start:r.at])
	return number, err == nil && r.text[start] != '0' && r.at-start <= maxDigits
}

func (r *labelReader) readBare(categories []detect.Category) (w written, found bool) {
	if r.afterWord() {
		return w, false
	}
	w = written{start: r.at, shape: bare}
	if w.Label, found = r.readName(categories); !found || r.altered {
		return w, false
	}
	if w.end = r.at; r.at < len(r.text) && (inIdentifier(r.text[r.at]) || r.text[r.at] == '[') {
		return w, false
	}
	if strings.HasSuffix(r.lead, "$") || strings.HasSuffix(r.lead, "${") || r.accept("=", " =", " :=") {
		w.shape = variable
	}
	return w, true
}

func (r *labelReader) readBracketed(categories []detect.Category) (w written, found bool) {
	w.start = r.at
	for _, b := range brackets {
		if r.at = w.start; b.open[0] != r.text[r.at] || !r.accept(b.open) {
			continue
		}
		r.accept(" ")
		inner := r.at
		if w.Label, found = r.readName(categories); !found {
			continue
		}
		innerEnd := r.at
		r.accept(" ")
		slashes := r.slashes()
		if !r.accept(b.close) {
			continue
		}
		w.end, w.percent = r.at, b.open[0] == '%'
		if !r.classify(&w, b) {
			return w, false
		}
		if b.open == "[" && slashes == 0 && r.accept(linkStarts...) {
			w.start, w.end = inner, innerEnd
		}
		// Only a backslash with a twin at the closing bracket is an escape:
		// in C:\Users\[USER_1] it belongs to the path.
		w.start -= min(slashes, slashesBefore(r.text, w.start))
		return w, true
	}
	return w, false
}

// classify sets the shape of a label between brackets, and reports whether it is one.
func (r *labelReader) classify(w *written, b bracket) bool {
	inCode := r.afterWord() || b.capitals && strings.HasSuffix(r.lead, "$")
	switch {
	case b.capitals && inCode, r.altered && (b.capitals || inCode && b.open == "["):
		return false
	case r.altered || !b.exact:
		w.shape = altered
	case r.afterIdentifier() && !w.percent:
		w.shape = indexing
	}
	return true
}

func inIdentifier(c byte) bool { return ascii.Is(c, ascii.WordByte) }
