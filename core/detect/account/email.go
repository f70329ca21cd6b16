package account

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// notDomains are endings of file names and members that follow an @ in code: icon@2x.png, getty@tty1.service.
var notDomains = words.Set(`png jpg jpeg gif svg webp avif ico css scss js mjs jsx ts tsx json yaml yml toml html txt go
	mod lock log tgz gz tar conf service socket target timer mount slice patch diff exe dll weight shape`)

// nobody holds the local parts that name no person.
var nobody = words.Set("noreply no-reply no_reply donotreply do-not-reply git hg mailer-daemon")

// LocalStart moves back from i over what may be the local part of an address.
func LocalStart(s *scan.Scanner, i int) int {
	for stop := i - scan.MaxLocalPart; i > stop; {
		r, size := s.RuneBefore(i)
		if c, width := s.GlyphBefore(i); c == '+' || c == '.' {
			size = width
		} else if s.Is(i-1, ascii.Alnum) && s.AfterEscape(i) ||
			ascii.Classes[c]&ascii.URLSafe == 0 && !scan.SpacedLetter(r) && (c != '\'' || !s.Follows(i-1, "o", "d") || s.Is(i-3, ascii.Alnum)) && c != '%' {
			break
		}
		i -= size
	}
	return i
}

// Email finds the address whose @ stands between at and domain.
func Email(s *scan.Scanner, at, domain int) {
	if at < s.Done.UserInfo {
		return
	}
	start := LocalStart(s, at)
	for start < at && ascii.OneOf(s.Text[start], ".-+'%") {
		start++
	}
	if start == at || words.LookUp(nobody, s.Text[start:at]) || s.Masked(start) {
		return
	}
	if end := domainEnd(s, domain); end > 0 && !isAlgorithm(s.Text[start:end]) && !isSample(s.Text[start:at], s.Text[domain:end]) {
		s.Report(start, end, scan.Email, "email")
	}
}

// isAlgorithm knows the names of SSH extensions, such as chacha20-poly1305@openssh.com.
func isAlgorithm(address string) bool {
	return strings.HasSuffix(address, "@openssh.com") || strings.HasSuffix(address, "@libssh.org")
}

var (
	sampleBoxes   = words.Set("example email your youremail yourname your-email your_email foo")
	sampleDomains = words.Set("example.com example.org example.net email.com domain.com yourdomain.com bar.com")
)

// isSample knows the addresses that documentation makes up, such as example@email.com. Both
// halves must say so: people try a redactor with a name or "test" at example.com.
func isSample(local, domain string) bool {
	return words.LookUp(sampleDomains, domain) && words.LookUp(sampleBoxes, local[strings.LastIndexByte(local, '.')+1:])
}

// spelledEmail finds "ann [at] example [dot] org".
func spelledEmail(s *scan.Scanner, at, domain int) {
	if s.At(at-1) == ' ' {
		at--
	}
	Email(s, at, s.SkipAny(domain, " "))
}

// spokenEmail finds "ann at example dot org", but not "look at example dot org".
func spokenEmail(s *scan.Scanner, at, domain int) {
	if isSpokenDomain(s, domain) && !isCommonWord(s.Text[LocalStart(s, at):at]) {
		Email(s, at, domain)
	}
}

// dottedEmail finds "ann [dot] lee [at] example [dot] org" from its first dot, since a
// stream has let go of that word by the time that the "at" comes.
func dottedEmail(s *scan.Scanner, dot, next int) {
	const mostDots = 3
	dot = s.SkipBack(dot, " ")
	start := LocalStart(s, dot)
	for dots := 0; start < dot && dots < mostDots; dots++ {
		word := s.SkipAny(next, " ")
		end := s.Run(word, ascii.URLSafe, scan.MaxLocalPart)
		domain := s.SkipAny(end, " [at] ", "[at]", " (at) ", "(at)")
		if spoken := s.SkipAny(end, " at "); spoken > end && isSpokenDomain(s, spoken) && !isCommonWord(s.Text[word:end]) {
			domain = spoken
		}
		if end > word && domain > end {
			if last := domainEnd(s, domain); last > 0 {
				s.Report(start, last, scan.Email, "email")
			}
			return
		}
		if next = s.SkipAny(end, " [dot]", "[dot]", " (dot)", "(dot)", " dot "); next == end || end == word {
			return
		}
	}
}

func isSpokenDomain(s *scan.Scanner, i int) bool {
	return s.HasFold(s.Run(i, ascii.Alnum|ascii.Dash, words.MaxLength/2), " dot ")
}

func isCommonWord(word string) bool { return lexicon.KeyOf(word).Kind()&lexicon.CommonWord != 0 }

// domainEnd returns the end of the domain name at i, or 0.
func domainEnd(s *scan.Scanner, i int) (end int) {
	if major := s.Run(i, ascii.Digit, 3); s.Has(i, "self.") || major > i && s.At(major) == '.' && s.Is(major+1, ascii.Digit) { // pkg@1.2.3-beta.rc
		return 0
	}
	spoken := s.Follows(i, " at ")
	for stop, first := i+scan.MaxDomain, true; i < stop; first = false {
		start, letters := i, i // letters is where the label's leading letters end
		for i < stop {
			r, size := s.Rune(i)
			isLetter := scan.SpacedLetter(r) || ascii.Classes[scan.Narrow(r)]&ascii.Letter != 0
			if !isLetter && ascii.Classes[scan.Narrow(r)]&ascii.Digit == 0 && r != '-' {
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
		if s.HasFold(start, "xn--") {
			letters = i
		}
		if !first && letters-start >= 2 && (letters == i || s.At(letters) == '-' || end == 0 && s.Follows(letters, ".com")) {
			if !words.LookUp(notDomains, s.Text[start:letters]) && (letters-start <= 3 || s.At(letters) != '(') { // w@x.reshape(3)
				end = letters
			}
		}
		next := s.SkipAny(i, ".", "．", "%2e", " [dot] ", "[dot]", " (dot) ", "(dot)", "[.]")
		if spoken && next == i {
			next = s.SkipAny(i, " dot ")
		}
		// A capital after a complete address starts a sentence that lacks its space.
		if next == i || end == i && s.Is(start, ascii.Lower) && s.Is(next, ascii.Upper) && s.Is(next+1, ascii.Lower) {
			break
		}
		i = next
	}
	return end
}
