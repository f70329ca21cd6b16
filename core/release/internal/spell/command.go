package spell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tunic/core/base/ascii"
	"tunic/core/release/internal/shell"
)

// maxDepth bounds commands within commands. Past it, one is not parsed.
const maxDepth = 4

// Command spells a command for Bash or a POSIX shell: first each value for the
// program that will read it, and then that for the shell.
func (d *Draft) Command(text string) {
	if !d.Marked(text) {
		return
	}
	d.depth++
	defer func() { d.depth-- }()
	file := shell.Parse(text)
	if file == nil || d.depth > maxDepth {
		d.urls(text)
		d.put(text, place{name: "a command that Tunic cannot parse", escape: allowing(WordMarks)})
		return
	}
	s := &shellScript{Draft: d, source: text, before: map[*Hole]string{}, after: map[*Hole]string{}, quoted: map[*Hole]bool{},
		split: map[string]bool{}, sourced: map[string]bool{}, outputs: map[syntax.Node]destination{}}
	for h, at := range d.In(text) {
		s.before[h], s.after[h] = text[:at.start], text[at.end:]
	}
	shell.Walk(file, s.survey)
	shell.Walk(file, s.spellForProgram)
	shell.Walk(file, s.quote)
	for h := range d.In(text) {
		if !s.quoted[h] {
			h.put(place{name: "an expansion or a backquoted command", escape: allowing(WordMarks)})
		}
	}
}

// shellScript is a parsed command whose holes are being spelt.
type shellScript struct {
	*Draft
	source        string
	before, after map[*Hole]string // the source on either side of a marker
	quoted        map[*Hole]bool

	runsExpansion bool            // what a variable or a substitution yields is run as code
	split         map[string]bool // variables that are used without quotes
	expanded      map[string]bool // variables that are used at all; nil until needed
	sourced       map[string]bool // files that a shell runs
	outputs       map[syntax.Node]destination
}

// quote escapes the holes of one node for the shell.
func (s *shellScript) quote(node syntax.Node, ancestors []syntax.Node) {
	var text string
	switch node := node.(type) {
	case *syntax.Lit:
		text = node.Value
	case *syntax.SglQuoted:
		text = node.Value
	case *syntax.Comment:
		text = node.Text
	}
	if !s.Marked(text) || slices.ContainsFunc(ancestors, hasOwnRules) {
		return
	}
	for h := range s.In(text) {
		if p, ok := s.placeOf(h, node, ancestors); ok {
			s.quoted[h] = true
			p.escape = refusing("\x00").then(p.escape)
			h.put(p)
		}
	}
	if redirect := heredocOf(ancestors); redirect != nil {
		s.checkHeredoc(redirect, text)
	}
}

// hasOwnRules reports whether quotes within a node may mean something else.
func hasOwnRules(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.ParamExp, *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop, *syntax.ExtGlob:
		return true
	case *syntax.Assign:
		return node.Index != nil
	case *syntax.ArrayElem:
		return node.Index != nil
	case *syntax.BinaryTest:
		return strings.HasPrefix(node.Op.String(), "-") // -eq and its like evaluate their operands
	case *syntax.CmdSubst:
		return node.Backquotes
	}
	return false
}

func (s *shellScript) placeOf(h *Hole, node syntax.Node, ancestors []syntax.Node) (place, bool) {
	before := s.before[h]
	// A value must not lengthen the name of a variable, nor follow an escape.
	joins := strings.HasSuffix(strings.TrimRightFunc(before, func(r rune) bool { return r < 128 && ascii.Is(byte(r), ascii.WordByte) }), "$")
	escaped := afterBackslash(before)
	unescapable := place{name: "a command, right after a backslash or a variable", escape: func(text string) (string, bool) {
		return text, !joins && text != "" && ascii.Is(text[0], ascii.WordByte) && MadeOf(text, WordMarks)
	}}
	switch node := node.(type) {
	case *syntax.Comment:
		return place{name: "a comment", escape: oneLine}, true
	case *syntax.SglQuoted:
		if !node.Dollar {
			return place{name: "a command", escape: shellSingle}, true
		}
		return place{name: "a command", escape: shellANSI}, !escaped
	}
	if redirect := heredocOf(ancestors); redirect != nil {
		switch {
		case shell.IsQuoted(redirect.Word):
			return place{name: "a here-document", escape: refusing("")}, true
		case joins, escaped:
			return unescapable, true
		}
		return place{name: "a here-document", escape: shellHeredoc}, true
	}
	switch ancestors[len(ancestors)-1].(type) {
	case *syntax.DblQuoted:
		switch {
		case escaped:
			return unescapable, true
		case joins:
			return place{name: "a command", escape: func(text string) (string, bool) {
				text, ok := shellDouble(text)
				return `""` + text, ok
			}}, true
		}
		if h.matching {
			return place{escape: shellDouble, fits: fitsString(`"`)}, true
		}
		return place{name: "a command", escape: shellDouble}, true
	case *syntax.Word:
		if escaped || strings.HasSuffix(before, "$") {
			return unescapable, true
		}
		// Digits before > would name a descriptor, and in [[ ]] a dot may match anything.
		_, compared := ancestors[len(ancestors)-2].(*syntax.BinaryTest)
		force := joins || compared || strings.HasPrefix(s.after[h], ">") || strings.HasPrefix(s.after[h], "<")
		return place{name: "a command", escape: func(text string) (string, bool) {
			if h.matching || (!force && text != "" && text[0] != '=' && MadeOf(text, WordMarks+"%")) {
				return text, true
			}
			return shellSingle.then(surround("'"))(text)
		}}, true
	}
	return place{}, false
}

// heredocOf returns the here-document whose own text a node with these ancestors is.
func heredocOf(ancestors []syntax.Node) *syntax.Redirect {
	if n := len(ancestors); n >= 2 {
		if redirect, ok := ancestors[n-2].(*syntax.Redirect); ok && redirect.Hdoc == ancestors[n-1] {
			return redirect
		}
	}
	return nil
}

// checkHeredoc stops a value that would end a here-document or lose its tabs.
func (s *shellScript) checkHeredoc(redirect *syntax.Redirect, text string) {
	delimiter := shell.ReadWord(redirect.Word).Text
	for line := range strings.Lines(text) {
		if !s.Marked(line) {
			continue
		}
		for filled := range strings.Lines(s.Fill(strings.TrimLeft(line, "\t"), false)) {
			// Within $( ), Bash also ends a document at a line that only starts with the delimiter.
			if strings.HasPrefix(filled, delimiter) || (redirect.Op == syntax.DashHdoc && filled[0] == '\t') {
				s.put(line, place{name: "a here-document that it would end", escape: func(text string) (string, bool) {
					return text, strings.HasPrefix(line, delimiter) && !strings.Contains(text, "\n")
				}})
			}
		}
	}
}
