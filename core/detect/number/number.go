// Package number finds phone, card, account and identity numbers, dates and network addresses.
package number

import (
	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

const (
	minNumber = 7  // digits in the shortest phone number
	maxNumber = 19 // digits in the longest card number
	maxGroups = 8
)

// group is a run of digits within a number.
type group struct {
	end    int  // in the text
	digits int  // in the number, up to this group's end
	join   byte // what joins it to the group before: a space, a dash, a dot, a slash or a bracket
}

// number is digits in groups, as people write them.
type number struct {
	start   int
	buffer  [maxNumber]byte
	groups  [maxGroups]group
	count   int  // of groups
	crowded bool // other numbers stand a space away
	cue     cue
}

func (n *number) digits() []byte { return n.buffer[:n.groups[n.count-1].digits] }

func (n *number) end() int { return n.groups[n.count-1].end }

func (n *number) size(k int) int {
	if k == 0 {
		return n.groups[0].digits
	}
	return n.groups[k].digits - n.groups[k-1].digits
}

// shape is the sizes of the groups as decimal digits: 324 for 078-05-1120. A size over 9 counts as 9.
func (n *number) shape() (shape int) {
	for k := range n.count {
		shape = shape*10 + min(n.size(k), 9)
	}
	return shape
}

// joinedBy reports whether all groups are joined by one of the characters in set.
func (n *number) joinedBy(set string) bool {
	for _, g := range n.groups[1:n.count] {
		if !ascii.OneOf(g.join, set) {
			return false
		}
	}
	return true
}

// FromDigits finds the number that the digits from i to end start, and returns where to go on.
func FromDigits(s *scan.Scanner, i, end int) int {
	if s.Is(i-1, ascii.Letter) && s.Is(i-2, ascii.Letter) && end-i >= 2 && s.StartsWord(i-2) {
		findIBAN(s, i-2)
	}
	if end-i < minNumber && !ascii.OneOf(s.At(end), " -./()%+") && !s.Is(end, ascii.High) {
		return end
	}
	if !s.StartsWord(i) {
		if end-i < 3 {
			return end
		}
		for k := 1; k <= 4; k++ {
			if s.Has(i-k-1, `\u`) {
				return min(end, i-k+5)
			}
		}
		if !s.Follows(i, "tel", "phone", "mobile", "vx", "wx", "ssn", "card") {
			return end
		}
	}
	findNumber(s, i)
	return end
}

// findNumber finds the longest reading of the groups at i that is a known kind of number.
func findNumber(s *scan.Scanner, i int) {
	join, size := s.GlyphBefore(i)
	before, _ := s.GlyphBefore(i - size)
	afterDigit := ascii.Classes[before]&ascii.Digit != 0 && !s.AfterEscape(i-size)
	// After digits and a dot or dash it is the rest of a longer number, unless a finding ends there, as in a range.
	if afterDigit && (join == '.' || join == '-' && i-size != s.Done.Number) || join == '*' && before == '*' && s.Masked(i) {
		return
	}
	n := number{start: i}
	more := readGroups(s, &n)
	if n.count == 0 || len(n.digits()) < minNumber && n.count != 4 {
		return
	}
	if findIPv4(s, &n) {
		return
	}
	afterHexByte := s.Is(i-2, ascii.Hex) && s.Is(i-3, ascii.Digit) && s.At(i-4) == ' '
	n.crowded = (afterDigit || afterHexByte) && join == ' ' && i-size != s.Done.Number
	if join == '-' && n.count == 1 && ascii.OneOf(before, "(=[{") {
		return // a negative number
	}
	if n.crowded && n.count > 3 && n.size(0) < 3 && n.size(1) < 3 && n.joinedBy(" ") {
		return // the middle of a row of small numbers
	}
	if n.cue = cueBefore(s, i); n.cue <= otherCue && inHexDump(s, &n) {
		return
	}
	for ; n.count > 0 && len(n.digits()) >= minNumber; n.count-- {
		n.crowded = n.crowded || more == ' '
		if more == 0 || more == ' ' || more == '/' || more == '(' {
			if end := classify(s, &n); end > 0 {
				s.Done.Number = end
				return
			}
		}
		more = n.groups[n.count-1].join
	}
}

// inHexDump reports whether n is in the middle of a row of four-digit hexadecimal words.
func inHexDump(s *scan.Scanner, n *number) bool {
	const word = len("00ff ")
	if n.start < word || n.start-1 == s.Done.Number {
		return false
	}
	for i := n.start - word; i < n.start+5*word; i += word {
		if s.Run(i, ascii.Hex, word) != i+word-1 || !s.Is(i+word-1, ascii.Space) {
			return false
		}
	}
	return true
}

// readGroups fills n, and returns what joins it to further digits that did not fit, or 0.
func readGroups(s *scan.Scanner, n *number) (more byte) {
	i, total, join := n.start, 0, byte(0)
	for n.count < maxGroups {
		c, size := s.Glyph(i)
		for ; ascii.Classes[c]&ascii.Digit != 0; c, size = s.Glyph(i) {
			if total == maxNumber {
				return join
			}
			n.buffer[total] = c
			total++
			i += size
		}
		n.groups[n.count] = group{i, total, join}
		n.count++
		if join, i = joiner(s, i); join == 0 {
			break
		}
	}
	return join
}

// joiner reads what stands between two groups. It returns 0 if no group follows.
func joiner(s *scan.Scanner, i int) (join byte, end int) {
	for range len(") - ") + 1 {
		c, size := s.Glyph(i)
		switch {
		case ascii.Classes[c]&ascii.Digit != 0:
			return join, i
		case c == '+' && join == 0 && size == 1: // a space in a query string
			join = ' '
		case c == ' ' && join == 0, (c == '-' || c == '(' || c == ')') && (join == 0 || join == ' '), c == '.' && join == 0,
			c == '/' && (join == 0 || join == ' '):
			join = c
		case c == ' ' && (join == ')' || join == '-' || join == '/'), c == '-' && join == ')', c == '(' && join == '-':
		default:
			return 0, i
		}
		i += size
	}
	return 0, i
}

// classify reports n if it is of a known kind, and returns the end of the finding or 0.
func classify(s *scan.Scanner, n *number) int {
	if end := findChineseID(s, n); end > 0 {
		return end
	}
	end := extensionEnd(s, n.end())
	if !s.EndsWord(end) {
		return 0
	}
	start := DialStart(s, n.start)
	sign, _ := s.Glyph(start)
	if sign != '+' {
		switch {
		case isSSN(n) && (n.cue != otherCue || !ascii.ContainsFold(s.Text[max(0, n.start-words.MaxLength/2):n.start], goodsWords...)):
			s.Report(n.start, n.end(), scan.USSSN, "ssn")
			return n.end()
		case isCard(n):
			s.Report(n.start, n.end(), scan.CreditCard, "card")
			return n.end()
		}
	}
	return findPhone(s, n, start, end)
}
