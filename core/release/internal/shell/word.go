package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Word is an argument as its program gets it.
type Word struct {
	Text    string // with a stand-in for each expansion
	Dynamic bool   // it has an expansion
}

// ReadWord takes off the quotes and escapes of w, which may be nil.
func ReadWord(w *syntax.Word) Word {
	var out Word
	if w != nil {
		out.add(w.Parts, "")
	}
	return out
}

// add appends parts in which a backslash escapes the given characters, or all if none are given.
func (w *Word) add(parts []syntax.WordPart, escapable string) {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescapeShell(part.Value, escapable))
		case *syntax.SglQuoted:
			if part.Dollar {
				text.WriteString(UnescapeC.Replace(part.Value))
			} else {
				text.WriteString(part.Value)
			}
		case *syntax.DblQuoted:
			var inner Word
			inner.add(part.Parts, "\\\"$`")
			text.WriteString(inner.Text)
			w.Dynamic = w.Dynamic || inner.Dynamic
		default:
			text.WriteString("0")
			w.Dynamic = true
		}
	}
	w.Text = text.String()
}

// UnescapeC undoes the usual escapes of $'…' and of printf.
var UnescapeC = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t", `\'`, "'", `\"`, `"`)

func unescapeShell(text, escapable string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (escapable == "" || strings.IndexByte(escapable, text[i+1]) >= 0) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// ReadInput returns what a here-document or here-string feeds its command.
func ReadInput(redirect *syntax.Redirect) (Word, bool) {
	switch {
	case redirect.Op == syntax.WordHdoc:
		return ReadWord(redirect.Word), true
	case redirect.Hdoc == nil:
		return Word{}, false
	case IsQuoted(redirect.Word):
		return Word{Text: redirect.Hdoc.Lit()}, true
	}
	var body Word
	body.add(redirect.Hdoc.Parts, "\\$`")
	return body, true
}

// IsQuoted reports whether a here-document with this delimiter is taken as it is written.
func IsQuoted(word *syntax.Word) bool { return word.Lit() == "" || strings.Contains(word.Lit(), `\`) }
