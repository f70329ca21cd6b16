package secret

import (
	"cmp"
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/spelling"
	"tunic/core/detect/internal/words"
)

// value is the text that a name such as "password" stands for.
type value struct {
	scan.Span
	quoted bool
}

// readValue reads the quoted or bare value at i. A value that is none is empty.
func readValue(s *scan.Scanner, i int) value { return readPhrase(s, i, scan.MaxPhrase) }

// readPhrase is readValue with another bound on a value that has spaces.
func readPhrase(s *scan.Scanner, i, longest int) value {
	opening, start := openingQuote(s, i)
	if start == opening {
		if end := s.Run(i+1, ascii.URLSafe, scan.MaxToken); s.At(i) == '(' && s.At(end) == ')' && s.EndsPart(end+1) {
			return value{Span: scan.Span{Start: i + 1, End: end}}
		}
		return value{Span: scan.Span{Start: i, End: bareEnd(s, i)}}
	}
	quote := s.Text[opening:start]
	closing := cmp.Or(closingQuotes[quote], quote)
	spaced := false
	for end := start; end < start+scan.MaxValue; end++ {
		if s.Has(end, closing) {
			return value{scan.Span{Start: start, End: end}, true}
		}
		spaced = spaced || s.Is(end, ascii.Blank)
		if s.Ended(end) || s.Is(end, ascii.LineBreak) || s.Has(end, quote) || spaced && end >= start+longest {
			break
		}
		if s.At(end) == '\\' && len(closing) == 1 {
			end++
		}
	}
	if ascii.OneOf(s.At(start), "+,.);]}%") { // the quote closed something else: "PWD="+dir
		return value{Span: scan.Span{Start: start, End: start}}
	}
	return value{Span: scan.Span{Start: start, End: bareEnd(s, start)}}
}

// openingQuote returns where the quote that opens the value at i starts and ends. With none, both are i.
func openingQuote(s *scan.Scanner, i int) (start, end int) {
	if ascii.OneOf(s.At(i), "bruLN@") && s.Is(i+1, ascii.Quote) { // b"…", r'…', @"…"
		i++
	}
	return i, s.SkipAny(i, `"""`, `'''`, `"`, `'`, "`", `\"`, `\'`, `\\\"`, "&quot;", "%22", "“", "‘", "「")
}

var closingQuotes = map[string]string{"“": "”", "‘": "’", "「": "」"}

// bareEnd returns the end of the unquoted value at start, without the punctuation after it.
func bareEnd(s *scan.Scanner, start int) int {
	end := start
	for end < start+scan.MaxValue && !s.Ended(end) {
		c := s.Text[end]
		r, size := s.Rune(end)
		if c <= ' ' || ascii.Classes[c]&ascii.Quote != 0 && (!s.Is(end+1, ascii.Alnum) || !s.Is(end-1, ascii.Alnum)) ||
			size > 1 && !scan.SpacedLetter(r) && r > 0xbf && r != '€' ||
			r == 0xa0 || c == '\\' && ascii.OneOf(s.At(end+1), `nrt"'\`) || s.Has(end, "</") || s.Has(end, "<br") ||
			c == '&' && s.SkipAny(end, "&quot;", "&lt;", "&gt;", "&nbsp;") > end {
			break
		}
		if ascii.OneOf(c, "&;,") { // the next field of a query or connection string
			name := s.Run(s.SkipAny(end+1, " "), ascii.URLSafe, 24)
			if c == ';' && s.At(name) == ' ' { // User Id=
				name = s.Run(name+1, ascii.Letter, 24)
			}
			if name > end+2 && s.At(name) == '=' || s.Has(end, "&amp;") {
				break
			}
		}
		end += size
	}
	for trimmed := 0; end > start && trimmed < 8; trimmed++ {
		c := s.Text[end-1]
		bracket := strings.IndexByte(")]}>", c)
		if !ascii.OneOf(c, ".,;:") && (bracket < 0 || strings.IndexByte(s.Text[start:end], "([{<"[bracket]) >= 0) {
			break
		}
		end--
	}
	if s.Follows(end, "**") && !s.Follows(end, "***") && end-start > 2 {
		end -= len("**")
	}
	return end
}

// emptyWords stand where a secret would, in code, schemas and prose, and are none.
var emptyWords = words.Set(`null nil none undefined true false yes no on off empty string str text bool boolean int integer
	number bytes object any optional required varchar char value hidden masked unknown unset default n/a na todo tbd
	password passwd pass pwd pw passphrase secret token key apikey api_key api-key auto env prompt ask self this same
	option options flag argument parameter switch and include omit same-origin await yield* utf-8 utf8 sha-256 sha256 base64 new lambda function func not`)

// isPlaceholder reports whether text stands in for a secret: a variable, a template, a mask or a hint.
func isPlaceholder(text string) bool {
	if len(text) < 3 || words.LookUp(emptyWords, text) || isFiller(text) {
		return true
	}
	first, last := text[0], text[len(text)-1]
	switch {
	case first == '<' && (last == '>' || ascii.ClassesOf(text)&ascii.Digit == 0),
		first == '{' && (last == '}' || text[1] == '{' || ascii.ClassesOf(text)&ascii.Digit == 0), first == '[' && last == ']',
		(strings.HasPrefix(text, "&lt;") || strings.HasPrefix(text, "&#x3C;")) && ascii.ClassesOf(text[len("&lt;"):])&ascii.Digit == 0:
		return true
	case ascii.OneOf(first, ")]}>,"):
		return ascii.ClassesOf(text)&ascii.Digit == 0
	case first == '%' && (last == '%' || text[1] == '(' || text[1] == '{' || ascii.OneOf(text[1], "sdvqx") && ascii.ClassesOf(text)&ascii.Digit == 0):
		return true
	case first == '$' && (ascii.Only(text[1:], ascii.Upper|ascii.Digit|ascii.Underscore) ||
		ascii.Only(text[1:], ascii.Letter|ascii.Underscore|ascii.Dot|ascii.Dash) && !spelling.IsScrambled(text) || strings.HasPrefix(text, "$env:")):
		return true
	}
	for _, mark := range []string{`\x0`, `\u`, "()", "]{", "]+)", "`+", "${", "$(", "{{", "#{", "***", "...", "…", "•••"} {
		if strings.Contains(text, mark) {
			return true
		}
	}
	return ascii.ClassesOf(text)&(ascii.Alnum|ascii.High) == 0
}

// isFiller reports whether a key is one that documentation made up. AWS's own samples,
// which end in EXAMPLE, count as keys: people try a redactor with them.
func isFiller(key string) bool {
	if len(key) > scan.MaxToken {
		return false
	}
	return ascii.ContainsFold(key, "xxxxxx", "your_", "your-", "yourapi", "yourpass", "yourtoken", "yoursecret", "_here", "-here", "placeholder", "redacted", "example-password") ||
		key != "" && strings.Count(key, key[:1]) == len(key) && !ascii.Only(key, ascii.Digit) && len(key) < 12
}

var typeNames = words.Set("int uint u i f float byte vec")

// isCode reports whether a bare value reads as an expression: a call, a member or a path.
func isCode(text string) bool {
	name := strings.TrimLeft(text, "&*!@$:-[(")
	i := 0
	for i < len(name) && ascii.Classes[name[i]]&(ascii.WordByte|ascii.Dot) != 0 {
		i++
	}
	head, rest := name[:i], name[i:]
	switch {
	case isPath(text), strings.HasPrefix(name, "0x") && len(name) <= len("0x")+16, typeNames[strings.TrimRight(name, "0123456789")]:
		return true
	case head == "" || ascii.Classes[head[0]]&ascii.Digit != 0:
		return strings.HasPrefix(text, "[]") || strings.HasPrefix(text, "(") || strings.HasPrefix(text, "[")
	case rest == "":
		_, member, dotted := strings.Cut(head, ".")
		return (dotted && ascii.ClassesOf(member)&ascii.Letter != 0 || name != text) && !spelling.IsScrambled(text) &&
			(ascii.ClassesOf(head)&ascii.Digit == 0 || dotted && spelling.WordShare(member) > 0.5 && ascii.Classes[head[len(head)-1]]&ascii.Digit == 0)
	case ascii.OneOf(rest[0], "([{<"):
		return !spelling.IsRandom(head) || ascii.Only(head, ascii.Lower|ascii.Underscore) && strings.Contains(head, "_") ||
			len(head) < 8 && (len(rest) == 1 || ascii.OneOf(rest[len(rest)-1], ")]}>") || spelling.WordShare(rest) > 0.5) ||
			strings.Contains(head, ".")
	}
	return strings.HasPrefix(rest, "->") || strings.HasPrefix(rest, "::") || strings.HasPrefix(rest, "?.") || strings.HasPrefix(rest, "!(")
}

func isPath(text string) bool {
	return strings.Contains(text, "://") || strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../") || strings.HasPrefix(text, "~/") ||
		strings.HasPrefix(text, "/") && spelling.WordShare(text) > 0.4 && !spelling.IsScrambled(text) ||
		strings.Contains(text, `:\`) && spelling.WordShare(text) > 0.4 || strings.HasPrefix(text, "arn:")
}
