package detect

import (
	"strings"

	"tunic/core/detect/internal/lexicon"
)

// The limits of RFC 5321.
const (
	maxLocalPart = 64
	maxDomain    = 255
)

// notDomains are endings of file names and members that follow an @ in code: icon@2x.png, getty@tty1.service.
var notDomains = wordSet(`png jpg jpeg gif svg webp avif ico css scss js mjs jsx ts tsx json yaml yml toml html txt go
	mod lock log tgz gz tar conf service socket target timer mount slice patch diff exe dll weight shape`)

// nobody holds the local parts that name no person.
var nobody = wordSet("noreply no-reply no_reply donotreply do-not-reply git hg mailer-daemon")

// localStart moves back from i over what may be the local part of an address.
func (s *scanner) localStart(i int) int {
	for stop := i - maxLocalPart; i > stop; {
		r, size := s.runeBefore(i)
		if c, width := s.glyphBefore(i); c == '+' || c == '.' {
			size = width
		} else if s.is(i-1, alnum) && s.afterEscape(i) ||
			classes[c]&urlSafe == 0 && !spacedLetter(r) && (c != '\'' || !s.follows(i-1, "o", "d") || s.is(i-3, alnum)) && c != '%' {
			break
		}
		i -= size
	}
	return i
}

// email finds the address whose @ stands between at and domain.
func (s *scanner) email(at, domain int) {
	if at < s.done.userInfo {
		return
	}
	start := s.localStart(at)
	for start < at && oneOf(s.text[start], ".-+'%") {
		start++
	}
	if start == at || lookUp(nobody, s.text[start:at]) || s.masked(start) {
		return
	}
	if end := s.domainEnd(domain); end > 0 && !isAlgorithm(s.text[start:end]) {
		s.report(start, end, Email, "email")
	}
}

// isAlgorithm knows the names of SSH extensions, such as chacha20-poly1305@openssh.com.
func isAlgorithm(address string) bool {
	return strings.HasSuffix(address, "@openssh.com") || strings.HasSuffix(address, "@libssh.org")
}

// spelledEmail finds "ann [at] example [dot] org".
func (s *scanner) spelledEmail(at, domain int) {
	if s.at(at-1) == ' ' {
		at--
	}
	s.email(at, s.skipAny(domain, " "))
}

// spokenEmail finds "ann at example dot org", but not "look at example dot org".
func (s *scanner) spokenEmail(at, domain int) {
	if s.hasFold(s.run(domain, alnum|dash, maxWord/2), " dot ") && lexicon.KeyOf(s.text[s.localStart(at):at]).Kind()&lexicon.CommonWord == 0 {
		s.email(at, domain)
	}
}

// domainEnd returns the end of the domain name at i, or 0.
func (s *scanner) domainEnd(i int) (end int) {
	if major := s.run(i, digit, 3); s.has(i, "self.") || major > i && s.at(major) == '.' && s.is(major+1, digit) { // pkg@1.2.3-beta.rc
		return 0
	}
	spoken := s.follows(i, " at ")
	for stop, first := i+maxDomain, true; i < stop; first = false {
		start, letters := i, i // letters is where the label's leading letters end
		for i < stop {
			r, size := s.rune(i)
			isLetter := spacedLetter(r) || classes[narrow(r)]&letter != 0
			if !isLetter && classes[narrow(r)]&digit == 0 && r != '-' {
				break
			}
			if isLetter && letters == i {
				letters += size
			}
			i += size
		}
		if i == start {
			break
		}
		if s.hasFold(start, "xn--") {
			letters = i
		}
		if !first && letters-start >= 2 && (letters == i || s.at(letters) == '-' || end == 0 && s.follows(letters, ".com")) {
			if !lookUp(notDomains, s.text[start:letters]) && (letters-start <= 3 || s.at(letters) != '(') { // w@x.reshape(3)
				end = letters
			}
		}
		next := s.skipAny(i, ".", "．", "%2e", " [dot] ", "[dot]", " (dot) ", "(dot)", "[.]")
		if spoken && next == i {
			next = s.skipAny(i, " dot ")
		}
		// A capital after a complete address starts a sentence that lacks its space.
		if next == i || end == i && s.is(start, lower) && s.is(next, upper) && s.is(next+1, lower) {
			break
		}
		i = next
	}
	return end
}
