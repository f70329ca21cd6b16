package detect

import "strings"

// secrecy is how surely a name says that its value is secret.
type secrecy uint8

const (
	notSecret   secrecy = iota
	maybeSecret         // "key": only a long random value counts
	tokenName           // "api_key": any value that is not a word counts
	secretName          // "secret": in configuration, any value counts
	passwordName
)

// secretWords are the triggers. Each is a part of some word in secretNames.
var secretWords = []string{"pass", "pwd", "pswd", "pw:", "pw=", "_pw", "secret", "token", "key", "auth", "cred", "psk", "pin ", "pin:", "pin=", "_pin", "cookie", "session", "sig=", "signature", "_api", "bearer"}

var secretNames = wordTable(map[secrecy]string{
	passwordName: "password passwords passwd passphrase passcode pass pwd pswd pw psk pin passwort requirepass masterauth userpwd",
	secretName:   "secret secrets secretkey",
	tokenName:    "token tokens apikey apikeys accesskey authkey appkey privatekey authtoken accesstoken apitoken credential credentials creds cred authorization",
	maybeSecret:  "key keys auth authentication oauth cookie session sessionid sig signature api bearer",
})

var (
	// keyKinds make a key a credential; openKinds make a key or token none.
	keyKinds  = wordSet("api access private secret auth app master license licence encryption signing account subscription client consumer shared service admin activation product recovery application")
	openKinds = wordSet("public pub publishable primary foreign sort partition cache idempotency row object host site page next continuation sync max min total input output ssh gpg pgp dedup storage translation")
	// sameThing may follow a name and leave its meaning; aboutIt names a property of the secret.
	sameThing = wordSet("value val str string text plain confirm confirmation again new old prod production dev test staging local base b data")
	aboutIt   = wordSet(`id ids name names file path dir url uri type length len size count field label policy prefix header param env var ref
		arn version format pattern regex error message hint prompt mode method algorithm alg usage index expiry expires at endpoint fingerprint`)
	// notPasswords go before "pass" or "pin" where those mean something else.
	notPasswords = wordSet("first second third last next one single multi render compiler must should will to can all tests test boarding by low high proxy fastcgi uwsgi grpc gpio led the a each this")
)

// secrecyOf judges an identifier, or the last words of a phrase.
func secrecyOf(name string) secrecy {
	ceiling := passwordName
	for range 4 {
		rest, word := popWord(name)
		kind := lookUp(secretNames, word)
		if kind == notSecret && len(word) > len("secret") && word != "libsecret" { // PGPASSWORD, clientsecret
			for _, ending := range []string{"password", "passwd", "secret", "token", "apikey"} {
				if len(word) > len(ending) && strings.EqualFold(word[len(word)-len(ending):], ending) {
					kind = secretNames[ending]
				}
			}
		}
		if kind != notSecret {
			return min(ceiling, qualified(kind, word, rest))
		}
		if word == "" || lookUp(aboutIt, word) && !containsFold(rest, "session") {
			break
		}
		if !lookUp(sameThing, word) {
			ceiling = maybeSecret
		}
		name = rest
	}
	return notSecret
}

// qualified adjusts a word's secrecy for the word before it.
func qualified(kind secrecy, word, rest string) secrecy {
	_, before := popWord(rest)
	switch {
	case kind == passwordName:
		if len(word) <= len("pass") && lookUp(notPasswords, before) {
			return notSecret
		}
	case kind != secretName && lookUp(openKinds, before):
		return notSecret
	case kind == maybeSecret && strings.EqualFold(before, "secret"):
		return secretName
	case kind == maybeSecret && lookUp(keyKinds, before):
		return tokenName
	}
	return kind
}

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
	case how == looseLink && strings.EqualFold(name, "pass") && !s.has(i, "is "):
	case how == looseLink && (s.text[start] == '-' && s.at(i) != '-' || s.follows(start, "env ", "setenv ") && only(name, upper|underscore) || s.follows(end, "requirepass") || s.inNetrc(start)):
		s.secretValue(kind, literalLink, name, i)
	case how == looseLink:
		s.secretInProse(kind, name, end)
	case how == spacedLink && s.at(start-1) == '.' && kind >= secretName: // self.password = word
		s.secretValue(kind, proseLink, name, i)
	default:
		s.secretValue(kind, how, name, i)
	}
}

// inNetrc reports whether the name at i follows "login someone", as in a .netrc file.
func (s *scanner) inNetrc(i int) bool {
	user := s.runBack(s.runBack(i, space, 8), alnum|punctuation, maxName)
	return s.has(i, "password ") && s.follows(user, "login ") && !lookUp(sentenceWords, s.text[user:s.run(user, letter, maxWord)])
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
	case c == '(' && j == i:
		return argumentLink, j + 1
	case j > i && s.hasFold(j, "string = "):
		return spacedLink, j + len("string = ")
	case j > i || c == ',' && s.at(i-1) == 's':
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
	v := s.readValue(i)
	if scheme := s.skipAny(v.start, "bearer ", "basic ", "token ", "ntlm ", "negotiate ", "digest ", "oauth ", "apikey ", "bot "); scheme > v.start {
		v, kind = value{span: span{scheme, s.bareEnd(scheme)}}, min(kind, tokenName)
	}
	if v.end-v.start > maxName {
		s.done.value = v.end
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

// uuidTail is the longest run in a UUID, which under a vague name is an id.
const uuidTail = 12

// sentenceWords mark a quoted value as a message about a password, not a passphrase.
var sentenceWords = wordSet("the is be must your you not to a an for of or and in with enter please invalid required new")

func (s *scanner) isSecret(kind secrecy, how link, name string, v value) bool {
	text := s.text[v.start:v.end]
	if isPlaceholder(text) || s.labelEnd(v.start) >= v.end || isPath(text) {
		return false
	}
	// Summer(2024) and Hello.World read as code, but stand where configuration has its values.
	setting := kind == passwordName && (how == literalLink || how == colonLink && s.endsLine(v.end) && classesOf(text)&digit != 0) && s.endsPart(v.end) &&
		classes[text[0]]&upper != 0 && classes[text[1]]&lower != 0 && !strings.ContainsAny(text, "_<") && !oneOf(s.at(v.end), `,)"'`) && !containsFold(text, "pass", "string")
	if !v.quoted && (how == argumentLink || isCode(text) && !setting) {
		return false
	}
	if kind == tokenName && how == literalLink && len(text) >= 6 && only(name, upper|digit|underscore) {
		kind = secretName // a line of .env
	}
	c := classesOf(text)
	short := len(name) <= len("pass") // "pass", "pin" and "pwd" have other meanings
	switch {
	case strings.HasSuffix(lowerASCII(name), "pin"):
		return only(text, digit) && len(text) >= 4 && len(text) <= 8
	case c&space != 0:
		sentence, chosen := false, false
		for word := range strings.FieldsSeq(text) {
			sentence = sentence || lookUp(sentenceWords, word)
			chosen = chosen || len(word) >= 6 && only(word, alnum) && isMixed(word)
		}
		return kind == passwordName && !short && how >= proseLink && (chosen || !sentence && classes[text[0]]&(lower|digit) != 0) &&
			!containsFold(text, "passw", "%s") && !strings.ContainsAny(text, ",+(")
	case kind < passwordName && only(text, wordByte|dot) && wordShare(text) > 0.25 && containsFold(text, "key", "token", "signature", "param") && (!v.quoted || c&letter == letter) && how != literalLink:
		return false // newMLKEMPublicKey768
	case kind == maybeSecret:
		return len(text) >= 16 && isRandom(text) && longestRun(text) > uuidTail && !strings.ContainsAny(text, ",;(<{\\") && (how != looseLink || !only(text, hex))
	case how == looseLink && !v.quoted:
		return len(text) >= 12 && c&digit != 0 && isRandom(text) && longestRun(text) >= 8 || kind == passwordName && !short && len(text) >= 6 && isMixed(text)
	case isRandom(text) && len(text) >= 8 && (kind > tokenName || longestRun(text) >= 7 || len(text) >= 20):
		return true
	case kind == tokenName && containsFold(name, "cred") && strings.ContainsAny(text, ":/") && isMixed(text):
		return true // admin:hunter2
	case kind == tokenName:
		literal := v.quoted && how != argumentLink || how == literalLink || how == colonLink && s.endsLine(v.end)
		return literal && len(text) >= 8 && c&digit != 0 && c&high == 0 && (c&letter != 0 || len(text) >= 12) && (len(name) > len("token") || longestRun(text) >= 8)
	}
	return s.isPassword(kind, how, name, v)
}

// isPassword judges a value that a person may have chosen.
func (s *scanner) isPassword(kind secrecy, how link, name string, v value) bool {
	text := s.text[v.start:v.end]
	c := classesOf(text)
	short := len(name) <= len("pass")
	if len(text) < 4 && (short || kind != passwordName) {
		return false
	}
	if isMixed(text) || only(text, digit) && len(text) >= 4 && (kind == passwordName || how == literalLink) {
		// In code, password2 and sha256Sum are variables.
		variable := !v.quoted && only(text, wordByte) && classes[text[0]]&lower != 0 && oneOf(s.at(v.end), ",)") && how != proseLink && containsFold(text, "pass", "pw", "secret")
		return !variable
	}
	// What is left is words. They count where nothing but a literal can stand.
	word := only(text, letter|dash|underscore|dot|high)
	shouted := only(name, upper|digit|underscore)
	switch {
	case how == argumentLink:
		return kind == passwordName && !short && s.at(v.start-2) == '(' && strings.HasPrefix(name, "set") && !containsFold(text, "pass")
	case only(text, upper|underscore) && c&underscore != 0, !word && c&(letter|high) == 0:
		return false // the name of a variable
	case short && !v.quoted && how != literalLink, short && strings.EqualFold(name, "pass") && !shouted && !v.quoted:
		return false
	case word && containsFold(text, "passw", "secret") && !(shouted && !v.quoted) && (strings.EqualFold(text, name) || c&(upper|underscore) != 0 || !v.quoted):
		return false
	case v.quoted:
		return how != looseLink && c&high == 0 || kind == passwordName && !short && c&high == 0
	case how == proseLink || how == looseLink || kind != passwordName && !shouted:
		return false
	case how == literalLink:
		return shouted || !oneOf(s.at(v.end), ",)")
	}
	return s.endsLine(v.end) && c&underscore == 0 && (shouted || c&upper == 0)
}

// isMixed reports whether text has letters and also digits or signs, as chosen passwords do.
func isMixed(text string) bool {
	c := classesOf(text)
	return c&letter != 0 && (c&digit != 0 || strings.ContainsAny(text, "!@#$%^&*+?~") && len(text) >= 6)
}

func (s *scanner) endsLine(i int) bool {
	i = s.run(i, blank, 8)
	return s.ended(i) || s.is(i, lineBreak) || s.at(i) == '#' || s.has(i, `\n`) || s.has(i, `\r`)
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
