package detect

import "strings"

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

// maxName bounds the part of an identifier that is read on either side of a trigger.
const maxName = 48

// namedSecret finds the value that goes with a name such as db_password, given a trigger within the name.
func (s *scanner) namedSecret(start, _ int) {
	if start < s.done.value {
		return
	}
	end := s.run(start, urlSafe, maxName)
	if s.is(end, urlSafe) {
		return
	}
	how, i := s.link(end)
	if how == noLink {
		return
	}
	start = s.runBack(start, urlSafe, maxName)
	phrase := start
	if s.at(start-1) == ' ' || s.at(start-1) == '.' {
		phrase = s.runBack(start-1, letter, maxWord)
	}
	kind := secrecyOf(s.text[start:end])
	if kind == notSecret {
		return
	}
	kind = min(secrecyOf(s.text[phrase:end]), max(kind, secretName))
	name := s.text[start:end]
	switch {
	case kind == notSecret:
	case how == colonLink && strings.EqualFold(name, "pass") && s.isTestResult(start, i):
	case how == looseLink && strings.EqualFold(name, "pass") && !s.has(i, "is "):
	case how == looseLink && s.takesBareValue(start, end, i):
		s.secretValue(kind, literalLink, name, i)
	case how == looseLink:
		s.secretInProse(kind, name, end)
	case how == spacedLink && s.follows(start, ".", ", ") && kind >= secretName: // self.password = word
		s.secretValue(kind, proseLink, name, i)
	default:
		s.secretValue(kind, how, name, i)
	}
}

// isTestResult reports whether the "pass" at start, with its value at i, is a test runner's.
func (s *scanner) isTestResult(start, i int) bool {
	count := s.run(i, digit, 8)
	return s.has(start-len("--- "), "--- PASS") || s.has(start, "PASS") && s.startsLine(start) && s.skipAny(i, "test_", "tests/", "test-") > i ||
		count > i && s.skipAny(count, ", fail", " fail", "\nfail") > count
}

// takesBareValue reports whether only a space parts the name from start to end from its value at i:
// an option, a Dockerfile's ENV, or a line of redis.conf or .netrc.
func (s *scanner) takesBareValue(start, end, i int) bool {
	return s.text[start] == '-' && s.at(i) != '-' || s.follows(start, "env ") && only(s.text[start:end], upper|underscore) ||
		s.follows(end, "requirepass") && s.is(end, blank) || s.inNetrc(start)
}

// inNetrc reports whether the name at i follows "login someone", as in a .netrc file.
func (s *scanner) inNetrc(i int) bool {
	user := s.runBack(s.runBack(i, space, 8), alnum|punctuation, maxName)
	return s.has(i, "password ") && s.follows(user, "login ") && containsFold(s.text[max(0, user-2*maxName):user], "machine ", "default")
}

// link reads what follows a name, and returns where the value would start.
func (s *scanner) link(end int) (link, int) {
	if i := s.skipAny(end, "'s ", "’s ", " - ", " -> ", " – "); i > end {
		return proseLink, i
	}
	i := s.skipAny(end, `"`, `'`, `\"`, `\\\"`, "&quot;", "%22", "`", "**")
	closed := i > end
	i = s.skipAny(i, "[]", "]")
	if next := s.skipAny(s.run(i, space|dash, 24), `value="`, `value='`, "value: ", `content="`); s.is(next-1, quote) && next > i+6 && s.follows(next-1, "=") {
		return colonLink, next - 1 // <add key="password" value="…">
	} else if s.follows(next, "value: ") && next > i {
		return colonLink, next // a variable in a Kubernetes manifest
	}
	j := s.run(i, blank, 32)
	after := func(k int) int { return s.run(s.skipAny(k, "** ", "**\t"), blank, 32) }
	switch c, size := s.glyph(j); {
	case s.has(j, "=="), s.has(j, "!="):
		return argumentLink, after(s.skipAny(j+2, "="))
	case s.has(j, "|| "), s.has(j, "?? "):
		return argumentLink, j + len("|| ")
	case s.has(j, ":="), s.has(j, "=>"), s.has(j, "?="), s.has(j, "<-"):
		return spacedLink, after(j + 2)
	case c == '=' && j == i && !s.is(j+size, blank):
		return literalLink, j + size
	case c == '=':
		return spacedLink, after(j + size)
	case c == ':' && s.at(j+size) != ':':
		k := after(j + size)
		if typed := s.skipAny(k, "str = ", "string = ", "&str = "); typed > k {
			return spacedLink, typed
		}
		return colonLink, k
	case c == '>' && j == i:
		return literalLink, j + 1
	case c == ')' && closed && s.skipAny(j, ") or ", ") || ", ") ?? ") > j:
		return argumentLink, s.run(j+len(") or"), blank, 4)
	case c == ',' && (closed || s.is(i-1, upper) && s.is(after(j+1), quote)):
		if k := s.skipAny(after(j+1), `"value": `, `"value":`); s.follows(k, ":", ": ") {
			return colonLink, k
		}
		return argumentLink, after(j + 1)
	case c == '{' && closed: // a Terraform variable
		for k := j; k < j+maxHeader && !s.ended(k) && s.at(k) != '}'; k++ {
			if equals := s.skipAny(k, " default "); equals > k {
				return spacedLink, after(s.skipAny(s.run(equals, blank, 32), "="))
			}
		}
	case c == '(' && j > i && s.has(s.run(j+1, letter|blank, maxWord/2), "): "): // Password (temporary): …
		return colonLink, after(s.run(j+1, letter|blank, maxWord/2) + len("):"))
	case c == '(' && j == i:
		return argumentLink, j + 1
	case j > i && s.hasFold(j, "string = "):
		return spacedLink, j + len("string = ")
	case j > i || c == ',' && s.follows(i, " keys", " tokens"):
		return looseLink, j
	}
	return noLink, j
}

// secretValue judges the value at i and reports whether it found a secret.
func (s *scanner) secretValue(kind secrecy, how link, name string, i int) bool {
	if how == colonLink && s.at(i) != '-' && kind >= tokenName { // a value on the line below its name
		if below := s.run(s.skipAny(i, "|", ">"), space, 16); below > i && s.is(s.skipAny(i, "|", ">"), lineBreak) {
			i, how = below, looseLink
		}
	}
	if inner := s.skipAny(i, "string::from(", "[]byte(", "secretstr(", "some(", "new string(", "buffer.from("); s.is(inner, quote) {
		i = inner
	}
	v := s.readValue(i)
	if scheme := s.skipAny(v.start, "bearer ", "basic ", "token ", "ntlm ", "negotiate ", "digest ", "oauth ", "apikey ", "bot "); scheme > v.start {
		v, kind = value{span: span{scheme, s.bareEnd(scheme)}}, min(kind, tokenName)
	}
	if v.end-v.start > maxName {
		s.done.value = v.end
	}
	if how == literalLink && s.at(i-1) == '>' { // an element, if it closes; else a hint such as <password>
		if v.end = s.run(v.end, dot, 8); !s.has(v.end, "</") && !v.quoted {
			return false
		}
	}
	if strings.EqualFold(name, "cookie") || strings.EqualFold(name, "set-cookie") {
		return s.cookies(v.start)
	}
	if !s.isSecret(kind, how, name, v) {
		return false
	}
	rule := "assignment"
	if how == proseLink || how == looseLink {
		rule = "prose"
	}
	s.report(v.start, v.end, Secret, rule)
	s.done.value, s.done.number, s.done.userInfo = v.end, v.end, v.end
	return true
}

// cookies finds the random values in the header that goes on at i.
func (s *scanner) cookies(i int) (found bool) {
	for {
		name := s.run(i, urlSafe|dot, maxName)
		if s.at(name) != '=' {
			name = i - 1
		}
		end := s.run(name+1, urlSafe|base64Sign|dot, maxValue)
		for s.at(end) == '%' && end-name < maxValue {
			end = s.run(end+1, urlSafe|base64Sign|dot, maxValue)
		}
		if end-name > 12 && isRandom(s.text[name+1:end]) && !isCode(s.text[name+1:end]) {
			s.report(name+1, end, Secret, "cookie")
			found = true
		}
		if s.done.value = end; !s.has(end, "; ") || end == i || end-i > maxValue {
			return found
		}
		i = end + len("; ")
	}
}

// keyedSecret judges the whole text as the value of its JSON key.
func (s *scanner) keyedSecret() {
	name := s.key[max(0, len(s.key)-2*maxName):]
	kind := secrecyOf(name)
	if kind == notSecret {
		return
	}
	start := s.skipAny(0, "bearer ", "basic ", "token ")
	end := start
	for spaced := false; !s.ended(end); end++ {
		if spaced = spaced || s.is(end, space); end >= maxValue || spaced && end >= maxPhrase {
			return
		}
	}
	if s.isSecret(kind, colonLink, name, value{span{start, end}, true}) {
		s.report(start, end, Secret, "json-key")
	}
}
