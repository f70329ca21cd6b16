package detect

import "strings"

// uuidTail is the longest run in a UUID, which under a vague name is an id.
const uuidTail = 12

// sentenceWords mark a quoted value as a message about a password, not a passphrase.
var sentenceWords = wordSet("the is be must your you not to a an for of or and in with enter please invalid required new")

func (s *scanner) isSecret(kind secrecy, how link, name string, v value) bool {
	text := s.text[v.start:v.end]
	if isPlaceholder(text) || s.labelEnd(v.start) >= v.end || isPath(text) || isDottedNumber(text) {
		return false
	}
	// Summer(2024) and Hello.World read as code, but stand where configuration has its values.
	setting := kind == passwordName && (how == literalLink || how == colonLink && s.endsLine(v.end) && classesOf(text)&digit != 0) &&
		s.endsPart(v.end) &&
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
	case kind < passwordName && only(text, wordByte|dot) && wordShare(text) > 0.25 &&
		containsFold(text, "key", "token", "signature", "param") && (!v.quoted || c&letter == letter) && how != literalLink:
		return false // newMLKEMPublicKey768
	case kind == maybeSecret && how != literalLink && containsFold(name, "signature", "sessionid", "session_id"):
		return false // these open something only in a URL or a cookie
	case kind < passwordName && only(text, wordByte) && c&underscore != 0 && wordShare(text) > 0.9 && how != literalLink,
		strings.EqualFold(name, "token") && only(text, lower|digit|dot) && strings.Count(text, ".") >= 2 && wordShare(text) > 0.8:
		return false // the name of a setting, or of a lexer's token
	case kind == maybeSecret:
		return len(text) >= 16 && isRandom(text) && longestRun(text) > uuidTail && !strings.ContainsAny(text, ",;(<{\\") &&
			(how != looseLink || !only(text, hex))
	case how == looseLink && !v.quoted:
		if strings.HasPrefix(text, "*)") || strings.Contains(text, "_") && strings.Contains(text, "(") { // a cast or a macro in C
			return false
		}
		return len(text) >= 12 && c&digit != 0 && isRandom(text) && longestRun(text) >= 8 ||
			kind == passwordName && (!short || name == "pw" && c&digit != 0 && !strings.ContainsAny(text, "=(.")) && len(text) >= 6 && isMixed(strings.TrimRight(text, "?!"))
	case isRandom(text) && len(text) >= 8 && (kind > tokenName || longestRun(text) >= 7 || len(text) >= 20):
		return true
	case kind == tokenName && containsFold(name, "cred") && strings.ContainsAny(text, ":/") && isMixed(text):
		return true // admin:hunter2
	case kind == tokenName:
		literal := v.quoted && how != argumentLink || how == literalLink || how == colonLink && s.endsLine(v.end)
		return literal && len(text) >= 8 && c&digit != 0 && c&high == 0 && (c&letter != 0 || len(text) >= 12) &&
			(len(name) > len("token") || longestRun(text) >= 8)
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
		variable := !v.quoted && only(text, wordByte) && classes[text[0]]&lower != 0 && oneOf(s.at(v.end), ",)") && how != proseLink &&
			containsFold(text, "pass", "pw", "secret")
		return !variable && (v.quoted || how != spacedLink || !s.has(v.end, " + "))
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
	case word && containsFold(text, "passw", "secret") && (!shouted || v.quoted) &&
		(strings.EqualFold(text, name) || c&(upper|underscore) != 0 || !v.quoted):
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

// isDottedNumber knows a package's version, such as ^5.0.2-beta.1, and an object identifier.
func isDottedNumber(text string) bool {
	number, _, _ := strings.Cut(strings.TrimLeft(text, "^~>="), "-")
	major, _, _ := strings.Cut(number, ".")
	return only(number, digit|dot) && strings.Count(number, ".") >= 2 && (len(major) == 1 || text[0] == '^' || text[0] == '~')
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
