package secret

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/spelling"
)

// maxUserInfo bounds the user name and password in a URL.
const maxUserInfo = 512

// urlCredentials finds the password, or a lone token, between "://" and "@".
func urlCredentials(s *scan.Scanner, _, start int) {
	colon, at := -1, -1
	for i := start; i < start+maxUserInfo; i++ {
		c := s.At(i)
		if c <= ' ' || ascii.Classes[c]&(ascii.Quote|ascii.High) != 0 || c == '\\' {
			break
		}
		// People leave these signs unescaped in passwords, but after a host or port they end it.
		if ascii.OneOf(c, "/?#,") && (colon < 0 || at >= 0 || ascii.Only(s.Text[colon+1:i], ascii.Digit) || s.At(start) == '[' && s.LabelEnd(start) == start) {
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
	user := s.Text[start:at]
	if colon >= 0 {
		user = s.Text[start:colon]
		s.Done.UserInfo = at + 1
		if !isPlaceholder(s.Text[colon+1:at]) || s.Follows(at, ":secret") {
			s.Report(colon+1, at, scan.Secret, "url-password")
			s.Done.Value = max(s.Done.Value, at)
		}
	}
	if len(user) >= 20 && spelling.IsRandom(user) && !isPlaceholder(user) {
		s.Report(start, start+len(user), scan.Secret, "url-token")
		s.Done.UserInfo = at + 1
	}
}

// DataSourcePassword finds the password before the @ at i in user:password@tcp(host)/db.
func DataSourcePassword(s *scan.Scanner, at int) {
	if s.SkipAny(at, "@tcp(", "@unix(") == at {
		return
	}
	if start := passwordStart(s, at); s.At(start-1) == ':' && !isPlaceholder(s.Text[start:at]) {
		s.Report(start, at, scan.Secret, "url-password")
	}
}

// passwordStart moves back from i over the printable ASCII that follows a colon.
func passwordStart(s *scan.Scanner, i int) int {
	start := i
	for start > i-scan.MaxLocalPart && s.Is(start-1, ascii.Alnum|ascii.Punctuation) && s.At(start-1) != ':' {
		start--
	}
	if s.At(start-1) != ':' {
		return i
	}
	return start
}

// schemeCredentials finds what follows "Bearer" or "Basic", even with no header name before it.
func schemeCredentials(s *scan.Scanner, start, i int) {
	if start < s.Done.Value || !s.StartsWord(start) {
		return
	}
	end := s.Run(i, ascii.URLSafe|ascii.Base64Sign|ascii.Dot, scan.MaxValue)
	end = s.RunBack(end, ascii.Dot, end-i)
	if text := s.Text[i:end]; len(text) >= 12 && spelling.IsRandom(text) && spelling.LongestRun(text) >= 8 && !isPlaceholder(text) {
		s.Report(i, end, scan.Secret, "authorization")
		s.Done.Value = end
	}
}

// oraclePassword finds the password in jdbc:oracle:thin:scott/tiger@host, given the user's start.
func oraclePassword(s *scan.Scanner, _, user int) {
	slash := s.Run(user, ascii.WordByte, scan.MaxName)
	if s.At(slash) != '/' {
		return
	}
	password := s.Text[slash+1 : s.Run(slash+1, ascii.Alnum|ascii.Punctuation, scan.MaxName)]
	if at := strings.LastIndexByte(password, '@'); at > 0 && !isPlaceholder(password[:at]) {
		s.Report(slash+1, slash+1+at, scan.Secret, "url-password")
		s.Done.UserInfo = slash + at + 2
	}
}

// loginWords come before a user's name and a password. The last is the end of getConnection.
var loginWords = []string{"login", "creds", "credential", "auth(", "auth=(", "authenticate(", "tconnection("}

// loginPair finds the password in login("ann", "hunter2") and in "the login is ann / hunter2".
func loginPair(s *scan.Scanner, _, end int) {
	end = s.SkipAny(end, "s")
	if i := s.SkipAny(end, " is ", " are ", ": "); i > end {
		if slash := s.Run(i, ascii.Alnum|ascii.Punctuation, scan.MaxPhrase/2); s.Has(slash, " / ") {
			secretValue(s, passwordName, looseLink, "password", slash+len(" / "))
		}
		return
	}
	i := s.SkipAny(end, "(")
	for argument := 0; argument < 3 && s.Follows(i, "(", ",", ", "); argument++ {
		if !s.Is(i, ascii.Quote) {
			i = s.SkipAny(s.Run(i, ascii.WordByte|ascii.Dot, scan.MaxName), ", ", ",")
			continue
		}
		start := i + 1
		for i = start; i < start+scan.MaxToken && s.At(i) >= ' ' && s.At(i) != s.At(start-1); {
			i++
		}
		if text := s.Text[start:i]; argument > 0 && s.At(i+1) == ')' && !isPlaceholder(text) && !isPath(text) &&
			(isMixed(text) && ascii.ClassesOf(text)&ascii.Space == 0 || s.Follows(end, "login")) {
			s.Report(start, i, scan.Secret, "argument")
		}
		i = s.SkipAny(i+1, ", ", ",")
	}
}

func anyPort(s *scan.Scanner, start, end int) { PasswordFile(s, start+1, end-1) }

// PasswordFile finds the password in a line of .pgpass, host:port:database:user:password, given its port.
func PasswordFile(s *scan.Scanner, port, i int) {
	if i-port > 5 || i-port < 4 && s.Text[port] != '*' {
		return
	}
	for range 2 {
		end := s.SkipAny(i+1, "*")
		if s.Is(i+1, ascii.Letter|ascii.Underscore) {
			end = s.Run(s.SkipAny(s.Run(i+1, ascii.URLSafe|ascii.Dot, scan.MaxLocalPart), "@"), ascii.URLSafe|ascii.Dot, scan.MaxLocalPart)
		}
		if end == i+1 || s.At(end) != ':' {
			return
		}
		i = end
	}
	host := s.RunBack(s.SkipBack(port-1, "*"), ascii.URLSafe|ascii.Dot, scan.MaxDomain)
	start, end := i+1, i+1
	for end < start+scan.MaxToken && s.At(end) > ' ' && s.LineEnd(end) == end && (!s.Is(host-1, ascii.Quote) || s.At(end) != s.At(host-1)) {
		end++
	}
	text, number := s.Text[start:end], s.Text[port:s.Run(port, ascii.Digit, 5)]
	// grep's file:line:text has the same form, so an unusual port needs more of the rest.
	usual := number == "" || strings.Contains(number, "543") || number == "6432"
	if host < port-1 && !isPlaceholder(text) && (usual ||
		isMixed(text) && !isCode(text) && s.EndsLine(end) && s.StartsLine(host) && !strings.Contains(text, ":")) {
		s.Report(start, end, scan.Secret, "pgpass")
		s.Done.UserInfo = end
	}
}
