package detect

import "strings"

// maxUserInfo bounds the user name and password in a URL.
const maxUserInfo = 512

// urlCredentials finds the password, or a lone token, between "://" and "@".
func (s *scanner) urlCredentials(_, start int) {
	colon, at := -1, -1
	for i := start; i < start+maxUserInfo; i++ {
		c := s.at(i)
		if c <= ' ' || classes[c]&(quote|high) != 0 || c == '\\' {
			break
		}
		// People leave these signs unescaped in passwords, but after a host or port they end it.
		if oneOf(c, "/?#,") && (colon < 0 || at >= 0 || only(s.text[colon+1:i], digit) || s.at(start) == '[' && s.labelEnd(start) == start) {
			break
		}
		if c == ':' && colon < 0 && at < 0 {
			colon = i
		} else if c == '@' {
			at = i
		}
	}
	if at < 0 {
		return
	}
	user := s.text[start:at]
	if colon >= 0 {
		user = s.text[start:colon]
		s.done.userInfo = at + 1
		if !isPlaceholder(s.text[colon+1:at]) || s.follows(at, ":secret") {
			s.report(colon+1, at, Secret, "url-password")
			s.done.value = at
		}
	}
	if len(user) >= 20 && isRandom(user) && !isPlaceholder(user) {
		s.report(start, start+len(user), Secret, "url-token")
		s.done.userInfo = at + 1
	}
}

// dataSourcePassword finds the password before the @ at i in user:password@tcp(host)/db.
func (s *scanner) dataSourcePassword(at int) {
	if s.skipAny(at, "@tcp(", "@unix(") == at {
		return
	}
	if start := s.wordStart(at); s.at(start-1) == ':' && !isPlaceholder(s.text[start:at]) {
		s.report(start, at, Secret, "url-password")
	}
}

// wordStart moves back from i over the printable ASCII that follows a colon.
func (s *scanner) wordStart(i int) int {
	start := i
	for start > i-maxLocalPart && s.is(start-1, alnum|punctuation) && s.at(start-1) != ':' {
		start--
	}
	if s.at(start-1) != ':' {
		return i
	}
	return start
}

// schemeCredentials finds what follows "Bearer" or "Basic", even with no header name before it.
func (s *scanner) schemeCredentials(start, i int) {
	if start < s.done.value || !s.startsWord(start) {
		return
	}
	end := s.run(i, urlSafe|base64Sign|dot, maxValue)
	end = s.runBack(end, dot, end-i)
	if text := s.text[i:end]; len(text) >= 12 && isRandom(text) && longestRun(text) >= 8 && !isPlaceholder(text) {
		s.report(i, end, Secret, "authorization")
		s.done.value = end
	}
}

// oraclePassword finds the password in jdbc:oracle:thin:scott/tiger@host, given the user's start.
func (s *scanner) oraclePassword(_, user int) {
	slash := s.run(user, wordByte, maxName)
	if s.at(slash) != '/' {
		return
	}
	password := s.text[slash+1 : s.run(slash+1, alnum|punctuation, maxName)]
	if at := strings.LastIndexByte(password, '@'); at > 0 && !isPlaceholder(password[:at]) {
		s.report(slash+1, slash+1+at, Secret, "url-password")
		s.done.userInfo = slash + at + 2
	}
}

// loginWords come before a user's name and a password. The last is the end of getConnection.
var loginWords = []string{"login", "creds", "credential", "auth(", "auth=(", "authenticate(", "tconnection("}

// loginPair finds the password in login("ann", "hunter2") and in "the login is ann / hunter2".
func (s *scanner) loginPair(_, end int) {
	end = s.skipAny(end, "s")
	if i := s.skipAny(end, " is ", " are ", ": "); i > end {
		if slash := s.run(i, alnum|punctuation, maxPhrase/2); s.has(slash, " / ") {
			s.secretValue(passwordName, looseLink, "password", slash+len(" / "))
		}
		return
	}
	i := s.skipAny(end, "(")
	for argument := 0; argument < 3 && s.follows(i, "(", ",", ", "); argument++ {
		if !s.is(i, quote) {
			i = s.skipAny(s.run(i, wordByte|dot, maxName), ", ", ",")
			continue
		}
		start := i + 1
		for i = start; i < start+maxShapedToken && s.at(i) >= ' ' && s.at(i) != s.at(start-1); {
			i++
		}
		if text := s.text[start:i]; argument > 0 && s.at(i+1) == ')' && !isPlaceholder(text) && !isPath(text) &&
			(isMixed(text) && classesOf(text)&space == 0 || s.follows(end, "login")) {
			s.report(start, i, Secret, "argument")
		}
		i = s.skipAny(i+1, ", ", ",")
	}
}
