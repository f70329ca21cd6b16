package release

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tunic/core/base/ascii"
	"tunic/core/base/jsontree"
)

type tokenKind uint8

const (
	punctuationToken tokenKind = iota // or a regular expression
	nameToken
	numberToken
	stringToken
)

// A token is a piece of JavaScript. The text of a string is what stands between its quotes.
type token struct {
	kind  tokenKind
	start int
	text  string
	quote byte
	whole bool // it is not one piece of a template with ${} in it
	raw   bool // String.raw stands before it
}

// maxTokens bounds a script, whose constants are looked up by reading all of it.
const maxTokens = 10_000

var stringLiteral = regexp.MustCompile(`(?s)^(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')`)

var regexpLiteral = regexp.MustCompile(`^/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n\[])+/`)

// tokenize splits JavaScript, leaving out comments. It fails on a string that does not end.
func tokenize(source string) (tokens []token, ok bool) {
	var braces []bool  // for each open brace, whether it began an expression in a template
	noRegexpUntil := 0 // a search for one's end has failed up to here
	for at := 0; at < len(source); {
		c, rest := source[at], source[at:]
		resumes := c == '}' && len(braces) > 0 && braces[len(braces)-1]
		switch {
		case len(tokens) > maxTokens:
			return nil, false
		case c <= ' ':
			at++
		case strings.HasPrefix(rest, "//"):
			at += lineLength(rest)
		case strings.HasPrefix(rest, "/*"):
			comment, _, _ := strings.Cut(rest[2:], "*/")
			at += len(comment) + len("/**/")
		case c == '"', c == '\'':
			length := len(stringLiteral.FindString(rest)) - 2
			if length < 0 {
				return nil, false
			}
			tokens = append(tokens, token{kind: stringToken, start: at + 1, text: rest[1 : 1+length], quote: c, whole: true})
			at += length + 2
		case c == '`', resumes:
			length, opens := templatePiece(rest[1:])
			if length < 0 {
				return nil, false
			}
			t := token{kind: stringToken, start: at + 1, text: rest[1 : 1+length], quote: '`', whole: !resumes && !opens}
			if resumes {
				braces = braces[:len(braces)-1]
				t.raw = strings.Contains(source[:at], "String.raw") // of this template, for all that is known here
			} else if t.raw = strings.HasSuffix(source[:at], "String.raw"); t.raw && len(tokens) >= 3 {
				tokens = tokens[:len(tokens)-3]
			}
			tokens = append(tokens, t)
			if at += length + 2; opens {
				braces = append(braces, true)
				at++
			}
		case c == '/' && at >= noRegexpUntil && !endsInOperand(tokens):
			literal := regexpLiteral.FindString(rest)
			if literal == "" {
				literal, noRegexpUntil = "/", at+lineLength(rest)
			}
			tokens = append(tokens, token{start: at, text: literal})
			at += len(literal)
		default:
			t := plainToken(rest)
			t.start = at
			tokens = append(tokens, t)
			at += len(t.text)
			if c == '{' {
				braces = append(braces, false)
			} else if c == '}' && len(braces) > 0 {
				braces = braces[:len(braces)-1]
			}
		}
	}
	return tokens, true
}

// lineLength returns the length of text up to any of JavaScript's line ends.
func lineLength(text string) int {
	if end := strings.IndexAny(text, "\n\r\u2028\u2029"); end >= 0 {
		return end
	}
	return len(text)
}

// templatePiece returns the length of text up to the template's end or next
// expression, and whether it was the latter. The length is -1 if neither comes.
func templatePiece(text string) (length int, opens bool) {
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '`':
			return i, false
		case strings.HasPrefix(text[i:], "${"):
			return i, true
		}
	}
	return -1, false
}

func plainToken(rest string) token {
	length := 0
	for length < len(rest) && (ascii.Is(rest[length], ascii.WordByte) || rest[length] == '$' || rest[length] >= utf8.RuneSelf) {
		length++
	}
	switch {
	case length > 0 && '0' <= rest[0] && rest[0] <= '9':
		return token{kind: numberToken, text: rest[:length]}
	case length > 0:
		return token{kind: nameToken, text: rest[:length]}
	}
	return token{text: rest[:1]}
}

// endsInOperand reports whether a slash after the tokens divides.
func endsInOperand(tokens []token) bool {
	if len(tokens) == 0 {
		return false
	}
	last := tokens[len(tokens)-1]
	if last.kind == punctuationToken {
		return last.text == ")" || last.text == "]"
	}
	return last.kind != nameToken || !slices.Contains(strings.Fields("return typeof case await"), last.text)
}

var scriptEscape = regexp.MustCompile(`(?s)^\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,6})\}|\r\n|.)`)

// decode returns a string's value, and for each offset in that and its end the offset in the source.
func (t token) decode() (value string, offsets []int32) {
	var out strings.Builder
	for at := 0; at < len(t.text); {
		piece, length := t.text[at:at+1], 1
		if piece == `\` && !t.raw {
			match := scriptEscape.FindStringSubmatch(t.text[at:])
			piece, length = match[0][1:], len(match[0])
			if code, err := strconv.ParseInt(match[1]+match[2]+match[3], 16, 32); err == nil {
				piece = string(rune(code))
			} else if strings.HasSuffix(piece, "\n") {
				piece = ""
			} else if strings.Contains("bfnrt", piece) {
				piece = jsontree.Unescape(match[0])
			}
		}
		out.WriteString(piece)
		for range len(piece) {
			offsets = append(offsets, int32(at))
		}
		at += length
	}
	return out.String(), append(offsets, int32(len(t.text)))
}
