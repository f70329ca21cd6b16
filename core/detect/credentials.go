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

// passwordCommands take a password on their command line.
var passwordCommands = []string{"curl ", "mysql", "mariadb ", "sshpass ", "redis-cli ", "docker login ", "mongosh ", "sqlcmd ", "convertto-securestring "}

// maxCommand is how much of a command line is searched for its password.
const maxCommand = 400

// commandPassword finds the password among the options of the command at start.
func (s *scanner) commandPassword(start, i int) {
	if start < s.done.command || !s.startsWord(start) {
		return
	}
	command := strings.TrimSpace(lowerASCII(s.text[start:i]))
	i = s.run(i-1, letter, maxWord) // mysqldump
	if !s.is(i, blank) {
		return
	}
	// Three words in a row with no option among them are prose.
	for words, stop := 0, i+maxCommand; i < stop && words < 3; {
		next := s.run(i, blank, 8)
		if s.at(next) == '\\' {
			next = s.run(next+1, space, 24)
		}
		if next == i || s.ended(next) || s.is(next, lineBreak) {
			break
		}
		if v, ok := s.passwordOption(command, next); ok {
			if v.end > v.start && !isPlaceholder(s.text[v.start:v.end]) {
				s.report(v.start, v.end, Secret, "command-line")
				s.done.userInfo = v.end
			}
			i = v.end
			break
		}
		if words++; !s.is(next, letter) {
			words = 0
		}
		for i = next; i < stop && !s.ended(i) && !s.is(i, space|high); {
			i++
		}
	}
	s.done.command = i
}

// passwordOption returns the password if the argument at i is the one that gives it to the command.
func (s *scanner) passwordOption(command string, i int) (v value, ok bool) {
	var start int
	switch command {
	case "curl":
		if start = s.skipAny(i, "-u ", "--user ", "--proxy-user "); start == i {
			return v, false
		}
		v = s.readValue(start)
		colon := strings.IndexByte(s.text[v.start:v.end], ':')
		v.start += colon + 1
		return v, colon >= 0
	case "mysql", "mariadb":
		start = s.skipAny(i, "-p")
		ok = s.has(i, "-p")
	case "redis-cli":
		start = s.skipAny(i, "-a ")
		ok = start > i
	case "sqlcmd":
		start, ok = i+len("-P "), s.has(i, "-P ")
	case "convertto-securestring":
		start, ok = i, s.at(i) != '-'
	default:
		start, ok = s.skipAny(i, "-p ", "-p"), s.has(i, "-p")
	}
	if !ok {
		return v, false
	}
	return s.readValue(start), true
}
