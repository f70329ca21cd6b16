package redact

import (
	"strings"

	"tunic/core/base/jsontree"
)

// scriptLiteral follows which kind of string some JavaScript is in.
type scriptLiteral struct {
	quote   byte // that opened the string; 0 outside one
	escaped bool
}

func (l *scriptLiteral) pass(text string) {
	for _, c := range []byte(text) {
		switch {
		case l.escaped:
		case l.quote == 0 && (c == '"' || c == '\'' || c == '`'):
			l.quote = c
		case c == l.quote, c == '\n' && l.quote != '`':
			l.quote = 0
		}
		l.escaped = c == '\\' && !l.escaped
	}
}

var templateEscapes = strings.NewReplacer("`", `\u0060`, "${", `\u0024{`)

// escape keeps a value from ending the string or running as code. It uses only
// escapes that JSON has too, so that the value is known again in the history.
func (l *scriptLiteral) escape(value string) string {
	value = jsontree.Escape(value)
	switch l.quote {
	case '\'':
		return strings.ReplaceAll(value, "'", `\u0027`)
	case '`':
		return templateEscapes.Replace(value)
	}
	return value
}
