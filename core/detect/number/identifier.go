package number

import (
	"strings"
	"unicode/utf8"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

const (
	// maxIdentifier is the length of the longest labelled value: a UUID, or a Monero address.
	maxIdentifier = 106
	// maxPrinted is that of a number on a document.
	maxPrinted = 34
	// maxLead is the most bytes of a value that stand before its first digit.
	maxLead = 40
)

// pass finds the numbers, dates and device identifiers that a label or a shape gives away.
// It starts at a value's first digit, since most text has far fewer digits than words.
type pass struct {
	last scan.Finding // the latest labelled value, which a list may go on from
}

// NewPass returns the pass for identifiers and dates.
func NewPass() scan.Pass { return new(pass) }

func (p *pass) Reset() { p.last = scan.Finding{} }

func (p *pass) Shift(n int) { p.last.Start, p.last.End = p.last.Start-n, p.last.End-n }

func (p *pass) Scan(s *scan.Scanner, i int) (resume, hold int) {
	for {
		if i = ascii.NextDigit(s.Text, i); i >= len(s.Text) {
			break
		}
		before, last := s.Checkpoint(), p.last
		next := p.step(s, i)
		if s.Rollback(before) {
			p.last = last
			break
		}
		i = next
	}
	if s.Final {
		return i, i
	}
	word := s.RunBack(i, ascii.Alnum|ascii.Dash|ascii.Dot, maxLead)
	return i, min(tokenStart(s, i), macStart(s, i), prefixStart(s, tokenStart(s, i)), monthStart(s, i), s.RunBack(word, ascii.High|ascii.Letter, maxMonth))
}

// step runs the rules for the token that holds the digit at i, and returns where to go on.
func (p *pass) step(s *scan.Scanner, i int) int {
	if s.AfterEscape(i+1) || s.At(i-1) == '%' && s.Is(i+1, ascii.Hex) {
		return i + 1
	}
	start, end := tokenStart(s, i), tokenEnd(s, i)
	if s.Is(start-1, ascii.Alnum) && !s.AfterEscape(start) || s.Is(end, ascii.Alnum) || s.HasFold(start-1, `\u`) {
		return end
	}
	if isPlainToken(s, start, i, end) {
		return end
	}
	if next := max(findMAC(s, i), findWallet(s, start, end), findDocket(s, start, end)); next > 0 {
		return next
	}
	if next := findDate(s, start, i); next > 0 {
		return next
	}
	if next := p.labelled(s, start, end); next > 0 {
		return next
	}
	return max(end, findNational(s, start, end))
}

// isPlainToken reports whether the token whose first digit is at i is one of the many in code that start nothing.
func isPlainToken(s *scan.Scanner, start, i, end int) bool {
	token, next := s.Text[start:end], s.At(end)
	switch {
	case strings.HasPrefix(token, "0x"):
		return len(token) != ethereumLength
	case len(token) < 3: // unless a date, a MAC address or more groups go on from it
		goesOn := next == ':' || next >= utf8.RuneSelf || ascii.OneOf(next, " .") && s.Is(end+1, ascii.Alnum|ascii.Blank|ascii.High)
		return !goesOn && (start < i || !s.Is(start-2, ascii.Letter|ascii.High|ascii.Dot))
	case start == i || len(token) >= 12 || ascii.Count(token, ascii.Digit) >= 4 || ascii.ClassesOf(token)&ascii.Lower == 0:
		return false
	}
	halfPostcode := len(token) <= 4 && next == ' ' && s.Is(end+1, ascii.Digit)
	return !halfPostcode && monthStart(s, i) == i // a name such as sha256
}

// tokenStart moves back from i over letters, and the signs between them.
func tokenStart(s *scan.Scanner, i int) int {
	for stop := i - maxLead; i > stop; i-- {
		joined := ascii.OneOf(s.At(i-1), "-/") && s.Is(i-2, ascii.Upper)
		if !joined && (!s.Is(i-1, ascii.Letter) && (!s.Is(i-1, ascii.Digit) || s.Is(i, ascii.Digit)) || s.AfterEscape(i)) {
			break
		}
	}
	return i
}

// tokenEnd returns the end of the letters and digits at i, with single dashes, slashes and dots between them.
func tokenEnd(s *scan.Scanner, i int) int {
	limit := i + maxIdentifier
	for i = s.Run(i, ascii.Alnum, maxIdentifier); i < limit && ascii.OneOf(s.At(i), "-/.") && s.Is(i+1, ascii.Alnum); {
		end := s.Run(i+1, ascii.Alnum, limit-i)
		part := s.Text[i+1 : end]
		letters := ascii.ClassesOf(part)&(ascii.Digit|ascii.Lower) == ascii.Lower && !ascii.Only(part, ascii.Hex)
		if letters && (s.Text[i] != '-' || len(part) > 3) {
			break // a word, or a file's type
		}
		i = end
	}
	return i
}

// groupsEnd takes in the further groups of a value that is printed with spaces.
func groupsEnd(s *scan.Scanner, start, end int) int {
	const maxGroup = 8
	for size := end - start; size <= maxGroup && end-start < maxPrinted && s.At(end) == ' ' && s.Is(end+1, ascii.Upper|ascii.Digit); {
		next := tokenEnd(s, end+1)
		group := s.Text[end+1 : next]
		if !ascii.Only(group, ascii.Upper|ascii.Digit|ascii.Dash) || IsDate(group) || ascii.OneOf(s.At(next), ":'") {
			break
		}
		digits := ascii.ClassesOf(group)&ascii.Digit != 0
		afterWhole := size > 6 && len(group) > 1 && (len(group) < 5 || !digits) // MRN 00731594 45 yo
		english := ascii.OneOf(group[0], "AI") && size != 2 && s.At(next) == ' ' && s.Is(next+1, ascii.Lower)
		if afterWhole || !digits && (len(group) > 2 || english) {
			break
		}
		end, size = next, len(group)
	}
	return end
}

// prefixStart moves back from a value over a short group of capitals, as in "NR 73 18 46 B".
func prefixStart(s *scan.Scanner, i int) int {
	start := s.RunBack(i-1, ascii.Upper, 3)
	if s.At(i-1) != ' ' || start == i-1 || !s.StartsWord(start) {
		return i
	}
	return start
}

var notPrefixes = words.Set("id no is of on a i")

// labelled finds the value that starts with the token from start to end, if a label stands before it.
func (p *pass) labelled(s *scan.Scanner, start, end int) int {
	start, end = valueAt(s, start, end)
	if end-start < 4 || ascii.Count(s.Text[start:end], ascii.Digit) < 2 && end-start < 12 || !endsValue(s, end) || s.Masked(start) {
		return 0
	}
	r := labelBefore(s, start)
	if prefix := prefixStart(s, start); prefix < start {
		word := s.Text[prefix : start-1]
		if further := labelBefore(s, prefix); further.names() && !further.apart && word != r.noun && !words.LookUp(notPrefixes, word) {
			r, start = further, prefix
		}
	}
	value := s.Text[start:end]
	switch {
	case p.goesOnList(s, start, value):
		r = reading{label: label{category: p.last.Category}, seen: numberWord}
	case !r.names() && isCaseNumber(s, start, value):
		r = reading{label: label{category: scan.IDNumber}, seen: numberWord}
	case (r.need == needsID || r.need == needsSpacedID) && !r.apart && s.At(start-1) == ' ' && isReference(value) && !isSwitchCase(s, start):
		r.seen |= numberWord // claim CLM-2291-0048
	}
	if !r.takes(value) || s.Follows(start, "aws account ", "aws account: ") || r.need == needsKey && !r.key && !isZipCode(s, start, value) {
		return 0
	}
	s.Report(start, end, r.category, "labelled")
	p.last = scan.Finding{Start: start, End: end, Category: r.category}
	return end
}

// isZipCode reports whether a value after "zip" is a postcode, and no size of an archive.
func isZipCode(s *scan.Scanner, start int, value string) bool {
	return (len(value) == len("94110") && hasShape(s, start, "99999") || hasShape(s, start, "99999-9999")) &&
		!ascii.ContainsFold(s.Text[max(0, start-len(".zip is now ")):start], ".zip") && !s.HasFold(start+len(value), " bytes")
}

// findDocket finds a German court's file number, such as 4 O 218/21, whose chamber runs from start to i. It returns its end or 0.
func findDocket(s *scan.Scanner, start, i int) int {
	if i-start > 3 || s.At(i) != ' ' || !s.Is(i+1, ascii.Upper) || !s.Is(start, ascii.Digit) {
		return 0
	}
	register := s.Run(i+1, ascii.Letter, 4)
	serial := s.Run(register+1, ascii.Digit, 5)
	end := serial + len("/21")
	if s.At(register) != ' ' || serial == register+1 || !hasShape(s, serial, "/99") || !s.EndsWord(end) || s.At(end) == '/' || monthEnd(s, i+1) > i+1 {
		return 0
	}
	s.Report(start, end, scan.IDNumber, "docket")
	return end
}

// valueAt returns all of the value that starts with the token from start to end, less a label that runs into it.
func valueAt(s *scan.Scanner, start, end int) (int, int) {
	if first := s.Run(start, ascii.Upper, 4); first-start > 1 && s.Is(first, ascii.Digit) && end-first > 5 { // MRN00731594
		if l := labels()[lexicon.KeyOf(s.Text[start:first]).AddASCII(' ')]; l.category != "" && l.need == needsNothing {
			start = first
		}
	}
	if s.At(end) == ':' && end-start == 1 && s.Is(end+1, ascii.Digit) && s.At(end+3) == '-' { // a federal court's 1:21-cv-01234
		end = tokenEnd(s, end+1)
	}
	end = groupsEnd(s, start, end)
	if end-start <= 4 && s.Is(start, ascii.Lower) && s.At(end) == ' ' && s.Is(end+1, ascii.Digit) && s.Run(end+2, ascii.Lower, 3) == end+4 {
		end += len(" 3ld") // a British postcode in lower case
	}
	return start, end
}

// endsValue reports whether the text up to end is not the start of a name, a share or an e-mail address.
func endsValue(s *scan.Scanner, end int) bool {
	return s.EndsWord(end) && !ascii.OneOf(s.At(end), "_%@")
}

// goesOnList reports whether a value follows the last one as in "nos. 36110/97 and 4451/70".
func (p *pass) goesOnList(s *scan.Scanner, start int, value string) bool {
	const maxJoint = len(", and ")
	return p.last.Category != "" && start-p.last.End <= maxJoint && s.SkipAny(p.last.End, ", and ", ", ", " and ", " or ") == start &&
		sameShape(s.Text[p.last.Start:p.last.End], value)
}

func isSwitchCase(s *scan.Scanner, i int) bool {
	keyword := i - len("case ")
	return s.Has(keyword, "case ") && s.StartsLine(s.RunBack(keyword, ascii.Blank, scan.MaxName))
}

// isReference reports whether a value has capitals and many digits.
func isReference(value string) bool {
	return ascii.ClassesOf(value)&(ascii.Letter|ascii.Dot) == ascii.Upper && ascii.Count(value, ascii.Digit) >= 6 && !strings.HasPrefix(value, "CVE")
}

// sameShape reports whether two values have the same signs, and about the same length.
func sameShape(a, b string) bool {
	const signs = ascii.Upper | ascii.Lower | ascii.Dash | ascii.Base64Sign | ascii.Blank | ascii.Dot
	return a != "" && ascii.ClassesOf(a)&signs == ascii.ClassesOf(b)&signs && max(len(a)-len(b), len(b)-len(a)) <= 2
}

// isCaseNumber knows the "no. 36110/97" of a court, which needs no noun.
func isCaseNumber(s *scan.Scanner, start int, value string) bool {
	serial, year, _ := strings.Cut(value, "/")
	if len(serial) < 3 || len(serial) > 5 || len(year) != 2 || !ascii.Only(serial+year, ascii.Digit) ||
		!s.Follows(start, "no. ", "nos. ", "no ", "nº ", "n° ") {
		return false
	}
	return !ascii.ContainsFold(s.Text[max(0, start-words.MaxLength/2):start], "law", "act ", "decree", "regulation", "directive", "resolution")
}

// takes reports whether a value can be what the label names.
func (r reading) takes(value string) bool {
	if !r.names() || r.category == scan.BirthDate || isDecimal(value) || IsDate(value) {
		return false
	}
	digits, size, c := ascii.Count(value, ascii.Digit), len(value), ascii.ClassesOf(value)
	numbered, linked := r.seen&numberWord != 0, r.seen&linkWord != 0
	switch {
	case r.category == scan.Address:
		return !r.apart && digits >= 2 && size <= 10 && c&ascii.Dot == 0 && (c&ascii.Lower == 0 || c&ascii.Blank != 0)
	case r.category == scan.DeviceID:
		return r.takesDevice(size, digits) && (size >= shortestWallet || c&ascii.Lower == 0 || !endsInWord(value))
	case size > maxPrinted, strings.Count(value, ".") > 1 && digits < 8: // a version
		return false
	case r.apart:
		strong := r.need == needsNothing || numbered || r.category == scan.BankAccount && linked && digits >= 8
		return strong && size <= 24 && (linked && (digits >= 6 || digits >= 4 && size >= 8 && c&ascii.Lower == 0) || digits >= 9)
	case r.need == needsLength && !numbered:
		databaseKey := r.category == scan.BankAccount && r.seen&idWord != 0
		fits := digits >= 7 || r.category == scan.IDNumber && digits >= 4 && c&ascii.Lower == 0
		constant := r.category == scan.IDNumber && digits > 16
		return (r.spaced || linked) && !databaseKey && !constant && size >= 8 && fits
	case size == 4:
		return digits == 4 && numbered && !ascii.IsYear([]byte(value)) && r.need != needsNumber
	}
	return digits >= 4 || digits >= 2 && size >= 6 && c&ascii.Lower == 0
}

const shortestWallet = 26

// endsInWord knows the name of a type, such as EIP1193Provider.
func endsInWord(value string) bool {
	_, word := words.Pop(value)
	return len(word) >= 5 && lexicon.KeyOf(word).Kind()&lexicon.Word != 0
}

func (r reading) takesDevice(size, digits int) bool {
	if r.apart && r.need == needsLength {
		return size >= shortestWallet
	}
	return size >= 12 || size >= 10 && r.need == needsNumber && digits < size
}

// isDecimal reports whether text is a number with a fraction.
func isDecimal(text string) bool {
	whole, fraction, found := strings.Cut(text, ".")
	return found && ascii.Only(whole, ascii.Digit) && ascii.Only(fraction, ascii.Digit)
}
