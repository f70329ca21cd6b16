package detect

import "strings"

// maxValue bounds a key or password, and so what a stream holds for one.
const maxValue = 64 << 10

// maxPhrase bounds a value with spaces in it, which is prose if it goes on for longer.
const maxPhrase = 48

// value is the text that a name such as "password" stands for.
type value struct {
	span
	quoted bool
}

// readValue reads the quoted or bare value at i. A value that is none is empty.
func (s *scanner) readValue(i int) value {
	opening := i
	if oneOf(s.at(i), "bruLN@") && s.is(i+1, quote) { // b"…", r'…', @"…"
		opening++
	}
	start := s.skipAny(opening, `"""`, `'''`, `"`, `'`, "`", `\"`, `\'`, `\\\"`, "&quot;", "%22", "“", "‘", "「")
	if start == opening {
		if end := s.run(i+1, urlSafe, maxShapedToken); s.at(i) == '(' && s.at(end) == ')' && s.endsPart(end+1) {
			return value{span: span{i + 1, end}}
		}
		return value{span: span{i, s.bareEnd(i)}}
	}
	closing := s.text[opening:start]
	if pair, ok := closingQuotes[closing]; ok {
		closing = pair
	}
	spaced := false
	for end := start; end < start+maxValue; end++ {
		if s.has(end, closing) {
			return value{span{start, end}, true}
		}
		spaced = spaced || s.is(end, blank)
		if s.ended(end) || s.is(end, lineBreak) || spaced && end >= start+maxPhrase {
			break
		}
		if s.at(end) == '\\' && len(closing) == 1 {
			end++
		}
	}
	if oneOf(s.at(start), "+,.);]}%") { // the quote closed something else: "PWD="+dir
		return value{span: span{start, start}}
	}
	return value{span: span{start, s.bareEnd(start)}}
}

var closingQuotes = map[string]string{"“": "”", "‘": "’", "「": "」"}

// bareEnd returns the end of the unquoted value at start, without the punctuation after it.
func (s *scanner) bareEnd(start int) int {
	end := start
	for end < start+maxValue && !s.ended(end) {
		c := s.text[end]
		r, size := s.rune(end)
		if c <= ' ' || classes[c]&quote != 0 && (!s.is(end+1, alnum) || !s.is(end-1, alnum)) || size > 1 && !spacedLetter(r) && r > 0xbf && r != '€' ||
			r == 0xa0 || c == '\\' && oneOf(s.at(end+1), `nrt"'\`) || s.has(end, "</") || s.has(end, "<br") || c == '&' && s.skipAny(end, "&quot;", "&lt;", "&gt;", "&nbsp;") > end {
			break
		}
		if oneOf(c, "&;,") { // the next field of a query or connection string
			name := s.run(s.skipAny(end+1, " "), urlSafe, 24)
			if c == ';' && s.at(name) == ' ' { // User Id=
				name = s.run(name+1, letter, 24)
			}
			if name > end+2 && s.at(name) == '=' || s.has(end, "&amp;") {
				break
			}
		}
		end += size
	}
	for trimmed := 0; end > start && trimmed < 8; trimmed++ {
		c := s.text[end-1]
		bracket := strings.IndexByte(")]}>", c)
		if !oneOf(c, ".,;:") && (bracket < 0 || strings.IndexByte(s.text[start:end], "([{<"[bracket]) >= 0) {
			break
		}
		end--
	}
	if s.follows(end, "**") && !s.follows(end, "***") && end-start > 2 {
		end -= len("**")
	}
	return end
}

// emptyWords stand where a secret would, in code, schemas and prose, and are none.
var emptyWords = wordSet(`null nil none undefined true false yes no on off empty string str text bool boolean int integer
	number bytes object any optional required varchar char value hidden masked unknown unset default n/a na todo tbd
	password passwd pass pwd pw passphrase secret token key apikey api_key api-key auto env prompt ask self this same
	option options flag argument parameter switch and include omit same-origin await new lambda function func not`)

// isPlaceholder reports whether text stands in for a secret: a variable, a template, a mask or a hint.
func isPlaceholder(text string) bool {
	if len(text) < 3 || lookUp(emptyWords, text) || isFiller(text) {
		return true
	}
	first, last := text[0], text[len(text)-1]
	switch {
	case first == '<' && (last == '>' || classesOf(text)&digit == 0),
		first == '{' && (last == '}' || text[1] == '{' || classesOf(text)&digit == 0), first == '[' && last == ']',
		(strings.HasPrefix(text, "&lt;") || strings.HasPrefix(text, "&#x3C;")) && classesOf(text[len("&lt;"):])&digit == 0:
		return true
	case oneOf(first, ")]}>,"):
		return classesOf(text)&digit == 0
	case first == '%' && (last == '%' || text[1] == '(' || text[1] == '{' || oneOf(text[1], "sdvqx") && classesOf(text)&digit == 0):
		return true
	case first == '$' && (only(text[1:], upper|digit|underscore) || only(text[1:], letter|underscore|dot|dash) || strings.HasPrefix(text, "$env:")):
		return true
	}
	for _, mark := range []string{`\x0`, `\u`, "()", "]{", "]+)", "`+", "${", "$(", "{{", "#{", "***", "...", "…", "•••"} {
		if strings.Contains(text, mark) {
			return true
		}
	}
	return classesOf(text)&(alnum|high) == 0
}

// isFiller reports whether a key is one that documentation made up. AWS's own samples,
// which end in EXAMPLE, count as keys: people try a redactor with them.
func isFiller(key string) bool {
	if len(key) > maxShapedToken {
		return false
	}
	return containsFold(key, "xxxxxx", "your_", "your-", "yourapi", "yourpass", "yourtoken", "yoursecret", "_here", "-here", "placeholder", "redacted") ||
		key != "" && strings.Count(key, key[:1]) == len(key) && !only(key, digit) && len(key) < 12
}

var typeNames = wordSet("int uint u i f float byte vec")

// isCode reports whether a bare value reads as an expression: a call, a member or a path.
func isCode(text string) bool {
	name := strings.TrimLeft(text, "&*!@$:-[(")
	i := 0
	for i < len(name) && classes[name[i]]&(wordByte|dot) != 0 {
		i++
	}
	head, rest := name[:i], name[i:]
	switch {
	case isPath(text), strings.HasPrefix(name, "0x") && len(name) <= len("0x")+16, typeNames[strings.TrimRight(name, "0123456789")]:
		return true
	case head == "" || classes[head[0]]&digit != 0:
		return strings.HasPrefix(text, "[]") || strings.HasPrefix(text, "(") || strings.HasPrefix(text, "[")
	case rest == "":
		_, member, dotted := strings.Cut(head, ".")
		return (dotted && classesOf(member)&letter != 0 || name != text) &&
			(classesOf(head)&digit == 0 || dotted && wordShare(member) > 0.5 && classes[head[len(head)-1]]&digit == 0)
	case oneOf(rest[0], "([{<"):
		return !isRandom(head) || only(head, lower|underscore) && strings.Contains(head, "_") || len(head) < 8 && (len(rest) == 1 || oneOf(rest[len(rest)-1], ")]}>") || wordShare(rest) > 0.5) ||
			strings.Contains(head, ".")
	}
	return strings.HasPrefix(rest, "->") || strings.HasPrefix(rest, "::") || strings.HasPrefix(rest, "?.") || strings.HasPrefix(rest, "!(")
}

func isPath(text string) bool {
	return strings.Contains(text, "://") || strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../") || strings.HasPrefix(text, "~/") ||
		strings.HasPrefix(text, "/") && wordShare(text) > 0.4 || strings.Contains(text, `:\`) && wordShare(text) > 0.4 || strings.HasPrefix(text, "arn:")
}
