package secret

import (
	"strings"
	"unicode/utf8"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/spelling"
	"tunic/core/detect/internal/words"
)

// variableDefault finds the default in ${NAME:-default} or Spring's ${name:default}, given the end of the name.
func variableDefault(s *scan.Scanner, kind secrecy, name string, i int) bool {
	start := s.SkipAny(i, ":-", ":=", ":", "=", "-")
	end := start
	for end < start+scan.MaxToken && s.At(end) > ' ' && s.At(end) != '}' {
		end++
	}
	if start == i || s.At(end) != '}' || ascii.OneOf(s.At(start), "?+") {
		return false
	}
	if s.Is(start, ascii.Quote) && end-start > 2 {
		start, end = start+1, end-1
	}
	return reportLiteral(s, kind, name, start, end)
}

// elementText finds the text at i if an XML element closes after it. Without that, <password> is only a hint.
func elementText(s *scan.Scanner, kind secrecy, name string, start int) bool {
	end := start
	for end < start+scan.MaxValue && s.At(end) > ' ' && s.At(end) != '<' && !s.Has(end, "]]>") {
		end++
	}
	if end-start > scan.MaxName {
		s.Done.Value = end
	}
	if !s.Has(s.Run(s.SkipAny(end, "]]>"), ascii.Space, 64), "</") {
		return false
	}
	return reportLiteral(s, kind, name, start, end)
}

func reportLiteral(s *scan.Scanner, kind secrecy, name string, start, end int) bool {
	if !isSecret(s, kind, literalLink, name, value{scan.Span{Start: start, End: end}, true}) {
		return false
	}
	s.Report(start, end, scan.Secret, "assignment")
	s.Done.Value, s.Done.Number, s.Done.UserInfo = end, end, end
	return true
}

// valueNearby finds a random word that only signs and a few words part from a secret's name.
// It stands in for the syntax of every language that readLink does not know.
func valueNearby(s *scan.Scanner, i int) {
	const maxWords, shortest = 4, 16
	assigned, depth := false, 0
	for stop, skipped, lines := i+scan.MaxName, 0, 0; i < stop && skipped <= maxWords && lines < 2; {
		if c := s.At(i); ascii.Classes[c]&ascii.Alnum == 0 {
			switch {
			case c == ',' && s.Has(i, ", default="):
				assigned, i = true, i+len(", default")
			case c == 0 || c >= utf8.RuneSelf || ascii.OneOf(c, ";,/}") || c == '.' && !s.Is(i+1, ascii.Letter):
				return
			case c == '\n':
				opensBlock := s.Follows(i, `"""`, "'''") || strings.Contains(s.Text[max(0, i-8):i], "<<")
				complete := s.Is(i-1, ascii.Quote|ascii.Alnum) && !opensBlock || s.At(i-1) == ')'
				if lines++; !assigned || complete {
					return
				}
			case c == '=' || c == ':':
				assigned = true
			case c == '(' || c == '[':
				depth++
			case c == ')' || c == ']':
				depth--
			}
			i++
			continue
		}
		end := s.Run(i, ascii.URLSafe|ascii.Base64Sign, scan.MaxToken)
		text := strings.TrimRight(s.Text[i:end], "=")
		literal := s.Is(i-1, ascii.Quote) || s.EndsLine(end) || ascii.OneOf(s.At(end), "])}")
		if assigned && literal && spelling.LongestRun(text) >= shortest && !strings.Contains(text, "=") && ascii.ClassesOf(text)&ascii.Digit != 0 &&
			spelling.IsRandom(text) && !spelling.ReadsAsWords(text) && !isPlaceholder(text) && !isCode(text) {
			s.Report(i, end, scan.Secret, "assignment")
			return
		}
		// After its own value, or another name, a secret's name tells nothing.
		end = s.Run(i, ascii.URLSafe, words.MaxLength)
		otherName := ascii.OneOf(s.At(s.Run(end, ascii.Blank|ascii.Quote, 4)), ":=") && s.SkipAny(i, "default", "str ", "string ") == i
		if assigned && (otherName || depth <= 0 && s.Is(i-1, ascii.Quote)) || !assigned && s.At(i-1) == ' ' {
			return
		}
		i, skipped = end, skipped+1
	}
}

// isVariable reports whether a bare value, such as the fresh_token of TOKEN=fresh_token, is a name in code.
func isVariable(s *scan.Scanner, kind secrecy, v value) bool {
	text := s.Text[v.Start:v.End]
	rest, last := words.Pop(text)
	if !v.quoted && s.Follows(v.Start, " = ") && s.At(v.End) == ';' && ascii.Only(text, ascii.WordByte) && secrecyOf(rest) != notSecret {
		return true // a statement
	}
	if v.quoted || rest == "" || !ascii.Only(text, ascii.Letter|ascii.Underscore) {
		return false
	}
	before := s.Text[max(0, v.Start-scan.LookBehind/2):v.Start]
	for _, use := range []string{text + " =", text + " :=", "(" + text, ", " + text + ")",
		", " + text + ",", "for " + text + " ", " as " + text + ":", "import " + text} {
		if strings.Contains(before, use) {
			return true
		}
	}
	// People do choose my_password and super_secret, but no service issues a token of words.
	_, first := words.Pop(rest)
	computed := strings.HasSuffix(first, "ed") || kind != passwordName && words.LookUp(variableWords, first)
	return (kind == tokenName || computed) && secrecyOf(last) != notSecret && spelling.ReadsAsWords(text)
}

var variableWords = words.Set("client new old raw current next fresh candidate")

// attributesEnd returns the end of the tag whose attributes start at i, or 0.
func attributesEnd(s *scan.Scanner, start int) int {
	name := s.Run(start, ascii.URLSafe|ascii.Dot, words.MaxLength)
	if s.SkipAny(name, `="`, "='", ":") == name {
		return 0
	}
	for i := name; i < start+scan.MaxToken && s.At(i) >= ' ' && s.At(i) != '<'; i++ {
		if s.At(i) == '>' && s.Is(i-1, ascii.Quote) {
			return i + 1
		}
	}
	return 0
}

// afterYAMLTag skips an anchor or a tag before the value at i.
func afterYAMLTag(s *scan.Scanner, i int) int {
	if s.At(i) != '&' && !s.Has(i, "!!str ") {
		return i
	}
	if end := s.Run(s.SkipAny(i+1, "!"), ascii.URLSafe, words.MaxLength); s.At(end) == ' ' && s.Is(end+1, ascii.Alnum|ascii.Quote) {
		return end + 1
	}
	return i
}
