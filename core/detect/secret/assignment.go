package secret

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/spelling"
	"tunic/core/detect/internal/words"
)

// link is how a name is tied to its value.
type link uint8

const (
	noLink       link = iota
	looseLink         // only space or a few words
	argumentLink      // f("name", "value"), name("value"), name == "value"
	proseLink         // name is value
	spacedLink        // name = value
	colonLink         // name: value
	literalLink       // name=value, --name value, <name>value: never an expression
)

// namedSecret finds the value that goes with a name such as db_password, given a trigger within the name.
func namedSecret(s *scan.Scanner, start, _ int) {
	if start < s.Done.Value {
		return
	}
	end := s.Run(start, ascii.URLSafe, scan.MaxName)
	if s.Is(end, ascii.URLSafe) {
		return
	}
	how, i := readLink(s, end)
	if how == noLink && !ascii.OneOf(s.At(i), "\"'[<:+|)") {
		return
	}
	start = s.RunBack(start, ascii.URLSafe, scan.MaxName)
	phrase := start
	if s.At(start-1) == ' ' || s.At(start-1) == '.' {
		phrase = s.RunBack(start-1, ascii.Letter, words.MaxLength)
	}
	kind := secrecyOf(s.Text[start:end])
	if kind == notSecret {
		return
	}
	kind = min(secrecyOf(s.Text[phrase:end]), max(kind, secretName))
	name := s.Text[start:end]
	switch {
	case kind == notSecret:
	case s.Has(end, "</key>") || s.Is(end, ascii.Quote) && s.At(end+1) == '>':
		elementPair(s, kind, name, end)
	case how == looseLink && ascii.OneOf(s.At(start-1), "<:") && attributesEnd(s, i) > 0:
		elementText(s, kind, name, s.Run(attributesEnd(s, i), ascii.Space, 64))
	case how == noLink:
	case s.Follows(s.RunBack(start, ascii.URLSafe|ascii.Dot, scan.MaxName), "${"):
		variableDefault(s, kind, name, end)
	case how == colonLink && strings.EqualFold(name, "pass") && isTestResult(s, start, i):
	case how == looseLink && strings.EqualFold(name, "pass") && !s.Has(i, "is "):
	case how == looseLink && takesBareValue(s, start, end, i):
		secretValue(s, kind, literalLink, name, i)
	case how == looseLink:
		secretInProse(s, kind, name, end)
	case how == spacedLink && s.Follows(start, ".", ", ") && kind >= secretName: // self.password = word
		secretValue(s, kind, proseLink, name, i)
	default:
		secretValue(s, kind, how, name, i)
	}
	if kind >= tokenName && s.Done.Value <= start {
		valueNearby(s, end)
	}
}

// isTestResult reports whether the "pass" at start, with its value at i, is a test runner's.
func isTestResult(s *scan.Scanner, start, i int) bool {
	count := s.Run(i, ascii.Digit, 8)
	return s.Has(start-len("--- "), "--- PASS") || s.Has(start, "PASS") && s.StartsLine(start) && s.SkipAny(i, "test_", "tests/", "test-") > i ||
		count > i && s.SkipAny(count, ", fail", " fail", "\nfail") > count
}

// takesBareValue reports whether only a space parts the name from start to end from its value at i:
// an option, a Dockerfile's ENV, or a line of redis.conf or .netrc.
func takesBareValue(s *scan.Scanner, start, end, i int) bool {
	return s.Text[start] == '-' && s.At(i) != '-' ||
		s.Follows(start, "env ", "setx ", "set -x ", "set -gx ", "set -ux ", "secret set ") &&
			s.At(i) != '-' && ascii.Only(s.Text[start:end], ascii.Upper|ascii.Underscore) ||
		s.Follows(end, "requirepass") && s.Is(end, ascii.Blank) || inNetrc(s, start)
}

// inNetrc reports whether the name at i follows "login someone", as in a .netrc file.
func inNetrc(s *scan.Scanner, i int) bool {
	user := s.RunBack(s.RunBack(i, ascii.Space, 8), ascii.Alnum|ascii.Punctuation, scan.MaxName)
	return s.Has(i, "password ") && s.Follows(user, "login ") && ascii.ContainsFold(s.Text[max(0, user-2*scan.MaxName):user], "machine ", "default")
}

var assignments = []string{":::=", "::=", ":=", "=>", "?=", "+=", "||=", "??=", "<<-", "<-"}

// readLink reads what follows a name, and returns where the value would start.
func readLink(s *scan.Scanner, end int) (link, int) {
	if i := s.SkipAny(end, "'s ", "’s ", " - ", " -> ", " – "); i > end {
		return proseLink, i
	}
	i := s.SkipAny(end, `"`, `'`, `\"`, `\\\"`, "&quot;", "%22", "`", "**")
	closed := i > end
	i = s.SkipAny(i, "[]", "]")
	if next := s.SkipAny(s.Run(i, ascii.Space|ascii.Dash, 24), `value="`, `value='`, "value: ", `content="`); s.Is(next-1, ascii.Quote) &&
		next > i+6 && s.Follows(next-1, "=") {
		return colonLink, next - 1 // <add key="password" value="…">
	} else if s.Follows(next, "value: ") && next > i {
		return colonLink, next // a variable in a Kubernetes manifest
	}
	j := s.Run(i, ascii.Blank, 32)
	after := func(k int) int { return s.Run(s.SkipAny(k, "** ", "**\t"), ascii.Blank, 32) }
	switch c, size := s.Glyph(j); {
	case s.Has(j, "=="), s.Has(j, "!="):
		return argumentLink, after(s.SkipAny(j+2, "="))
	case s.Has(j, "|| "), s.Has(j, "?? "):
		return argumentLink, j + len("|| ")
	case s.SkipAny(j, assignments...) > j:
		return spacedLink, after(s.SkipAny(j, assignments...))
	case c == '=' && j == i && !s.Is(j+size, ascii.Blank):
		return literalLink, j + size
	case c == '=':
		return spacedLink, after(j + size)
	case c == ':' && s.At(j+size) != ':':
		k := after(j + size)
		if typed := s.SkipAny(k, "str = ", "string = ", "&str = ", "string? = ", "&'static str = ",
			"optional[str] = ", "final = ", "str | none = "); typed > k {
			return spacedLink, typed
		}
		return colonLink, k
	case c == '>' && j == i:
		return literalLink, j + 1
	case c == ')' && closed && s.SkipAny(j, ") or ", ") || ", ") ?? ") > j:
		return argumentLink, s.Run(j+len(") or"), ascii.Blank, 4)
	case c == ',' && (closed || s.Is(i-1, ascii.Upper) && s.Is(after(j+1), ascii.Quote)):
		if k := s.SkipAny(after(j+1), `"value": `, `"value":`); s.Follows(k, ":", ": ") {
			return colonLink, k
		}
		return argumentLink, after(j + 1)
	case c == '{' && closed: // a Terraform variable
		for k := j; k < j+scan.MaxHeader && !s.Ended(k) && s.At(k) != '}'; k++ {
			if equals := s.SkipAny(k, " default "); equals > k {
				return spacedLink, after(s.SkipAny(s.Run(equals, ascii.Blank, 32), "="))
			}
		}
	case c == '(' && j > i && s.Has(s.Run(j+1, ascii.Letter|ascii.Blank, words.MaxLength/2), "): "): // Password (temporary): …
		return colonLink, after(s.Run(j+1, ascii.Letter|ascii.Blank, words.MaxLength/2) + len("):"))
	case c == '(' && j == i:
		return argumentLink, j + 1
	case j > i && s.SkipAny(j, "string = ", "as string = ") > j:
		return spacedLink, s.SkipAny(j, "string = ", "as string = ")
	case c == '[' && s.Has(s.Run(j+1, ascii.Digit, 4), "] = "):
		return spacedLink, s.Run(j+1, ascii.Digit, 4) + len("] = ")
	case j > i || c == ',' && s.Follows(i, " keys", " tokens"):
		return looseLink, j
	}
	return noLink, j
}

// secretValue judges the value at i and reports whether it found a secret.
func secretValue(s *scan.Scanner, kind secrecy, how link, name string, i int) bool {
	if how == colonLink && s.At(i) != '-' && kind >= tokenName { // a value on the line below its name
		if mark := s.SkipAny(i, "|-", ">-", "|", ">"); s.Is(mark, ascii.LineBreak) {
			below := s.Run(mark, ascii.Space, 32)
			i, how = below, looseLink
		}
	}
	if variable := s.SkipAny(i, "${", `"${`); variable > i {
		return variableDefault(s, kind, name, s.Run(variable, ascii.WordByte|ascii.Dot, scan.MaxLocalPart))
	}
	if how == literalLink && s.At(i-1) == '>' { // an element's text may be on a line of its own
		i = s.SkipAny(s.Run(i, ascii.Space, 64), "<![cdata[")
		return elementText(s, kind, name, i)
	}
	if how == colonLink {
		i = afterYAMLTag(s, i)
	}
	if inner := s.SkipAny(i, "string::from(", "[]byte(", "secretstr(", "some(", "new string(", "buffer.from("); s.Is(inner, ascii.Quote) {
		i = inner
	}
	if strings.EqualFold(name, "cookie") || strings.EqualFold(name, "set-cookie") {
		_, start := openingQuote(s, i)
		return findCookies(s, start)
	}
	v := readValue(s, i)
	if !v.quoted && v.Start > i && how >= spacedLink && kind == passwordName {
		if long := readPhrase(s, i, scan.MaxPassphrase); long.quoted && isSecret(s, kind, how, name, long) {
			v = long
		}
	}
	passphrase := 0
	if !v.quoted && how >= spacedLink && kind == passwordName {
		passphrase = passphraseEnd(s, name, v.Start)
	}
	if passphrase > 0 {
		v.End = max(v.End, passphrase)
	} else if scheme := s.SkipAny(v.Start, "bearer ", "basic ", "token ", "ntlm ", "negotiate ", "digest ", "oauth ", "apikey ", "bot "); scheme > v.Start {
		v, kind = value{Span: scan.Span{Start: scheme, End: bareEnd(s, scheme)}}, min(kind, tokenName)
	}
	if v.End-v.Start > scan.MaxName {
		s.Done.Value = v.End
	}
	if passphrase == 0 && !isSecret(s, kind, how, name, v) {
		return false
	}
	rule := "assignment"
	if how == proseLink || how == looseLink {
		rule = "prose"
	}
	v.End = settingEnd(s, v)
	s.Report(v.Start, v.End, scan.Secret, rule)
	s.Done.Value, s.Done.Number, s.Done.UserInfo = v.End, v.End, v.End
	return true
}

// findCookies finds the random values in the header that goes on at i.
func findCookies(s *scan.Scanner, i int) (found bool) {
	for {
		name := s.Run(i, ascii.URLSafe|ascii.Dot, scan.MaxName)
		if s.At(name) != '=' {
			name = i - 1
		}
		end := s.Run(name+1, ascii.URLSafe|ascii.Base64Sign|ascii.Dot, scan.MaxValue)
		for s.At(end) == '%' && end-name < scan.MaxValue {
			end = s.Run(end+1, ascii.URLSafe|ascii.Base64Sign|ascii.Dot, scan.MaxValue)
		}
		if end-name > 12 && spelling.IsRandom(s.Text[name+1:end]) && !isCode(s.Text[name+1:end]) {
			s.Report(name+1, end, scan.Secret, "cookie")
			found = true
		}
		if s.Done.Value = end; !s.Has(end, "; ") || end == i || end-i > scan.MaxValue {
			return found
		}
		i = end + len("; ")
	}
}

// FromKey judges the whole text as the value of its JSON key.
func FromKey(s *scan.Scanner) {
	name := s.Key[max(0, len(s.Key)-2*scan.MaxName):]
	kind := secrecyOfKey(name)
	if kind == notSecret {
		return
	}
	start := s.SkipAny(0, "bearer ", "basic ", "token ")
	end := start
	for spaced := false; !s.Ended(end); end++ {
		if spaced = spaced || s.Is(end, ascii.Space); end >= scan.MaxValue || spaced && end >= scan.MaxPassphrase {
			return
		}
	}
	if isSecret(s, kind, colonLink, name, value{scan.Span{Start: start, End: end}, true}) {
		s.Report(start, end, scan.Secret, "json-key")
	}
}
