package detect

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
func (n *number) end() int       { return n.groups[n.count-1].end }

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
		if !oneOf(g.join, set) {
			return false
		}
	}
	return true
}

// decimal is the value of a few digits.
func decimal(digits []byte) (value int) {
	for _, d := range digits {
		value = value*10 + int(d-'0')
	}
	return value
}

// digits runs the rules that start at a digit, and returns where to go on.
func (s *scanner) digits(i int) int {
	end := s.run(i, digit, 2*maxNumber)
	if end == i {
		end += len("０")
	}
	if i < s.done.number {
		return min(end, s.done.number)
	}
	if end-i == 1 && s.at(end) == 'x' && s.text[i] == '0' && !s.is(i-1, urlSafe) {
		return s.run(end+1, hex, 2*maxNumber)
	}
	if s.is(end, urlSafe) || s.is(i-1, urlSafe) || s.at(end) == ':' {
		s.shapedToken(i)
	}
	if end-i >= 4 && end-i <= 8 && s.at(end) == ' ' {
		s.leadingCode(i, end)
	}
	if s.is(i-1, letter) && s.is(i-2, letter) && end-i >= 2 && s.startsWord(i-2) {
		s.iban(i - 2)
	}
	if end-i < minNumber && !oneOf(s.at(end), " -./()%+") && !s.is(end, high) {
		return end
	}
	if !s.startsWord(i) {
		if end-i < 3 {
			return end
		}
		for k := 1; k <= 4; k++ {
			if s.has(i-k-1, `\u`) {
				return min(end, i-k+5)
			}
		}
		if !s.follows(i, "tel", "phone", "mobile", "vx", "wx", "ssn", "card") {
			return end
		}
	}
	s.number(i)
	return end
}

// number finds the longest reading of the groups at i that is a known kind of number.
func (s *scanner) number(i int) {
	join, size := s.glyphBefore(i)
	before, _ := s.glyphBefore(i - size)
	afterDigit := classes[before]&digit != 0 && !s.afterEscape(i-size)
	// After digits and a dot or dash it is the rest of a longer number, unless a finding ends there, as in a range.
	if afterDigit && (join == '.' || join == '-' && i-size != s.done.number) || join == '*' && before == '*' && s.masked(i) {
		return
	}
	n := number{start: i}
	more := s.readGroups(&n)
	if n.count == 0 || len(n.digits()) < minNumber && n.count != 4 {
		return
	}
	if s.ipv4(&n) {
		return
	}
	afterHexByte := s.is(i-2, hex) && s.is(i-3, digit) && s.at(i-4) == ' '
	n.crowded = (afterDigit || afterHexByte) && join == ' ' && i-size != s.done.number
	if join == '-' && n.count == 1 && oneOf(before, "(=[{") {
		return // a negative number
	}
	if n.crowded && n.count > 3 && n.size(0) < 3 && n.size(1) < 3 && n.joinedBy(" ") {
		return // the middle of a row of small numbers
	}
	if n.cue = s.cueBefore(i); n.cue <= otherCue && s.inHexDump(&n) {
		return
	}
	for ; n.count > 0 && len(n.digits()) >= minNumber; n.count-- {
		n.crowded = n.crowded || more == ' '
		if more == 0 || more == ' ' || more == '/' || more == '(' {
			if end := s.classify(&n); end > 0 {
				s.done.number = end
				return
			}
		}
		more = n.groups[n.count-1].join
	}
}

// inHexDump reports whether n is in the middle of a row of four-digit hexadecimal words.
func (s *scanner) inHexDump(n *number) bool {
	const word = len("00ff ")
	if n.start < word || n.start-1 == s.done.number {
		return false
	}
	for i := n.start - word; i < n.start+5*word; i += word {
		if s.run(i, hex, word) != i+word-1 || !s.is(i+word-1, space) {
			return false
		}
	}
	return true
}

// masked reports whether the stars before i hide the middle of a value, as in 138****5678.
func (s *scanner) masked(i int) bool {
	start := i
	for start > i-maxLocalPart && s.at(start-1) == '*' {
		start--
	}
	return i-start >= 3 && s.is(start-1, alnum)
}

// readGroups fills n, and returns what joins it to further digits that did not fit, or 0.
func (s *scanner) readGroups(n *number) (more byte) {
	i, total, join := n.start, 0, byte(0)
	for n.count < maxGroups {
		c, size := s.glyph(i)
		for ; classes[c]&digit != 0; c, size = s.glyph(i) {
			if total == maxNumber {
				return join
			}
			n.buffer[total] = c
			total++
			i += size
		}
		n.groups[n.count] = group{i, total, join}
		n.count++
		if join, i = s.joiner(i); join == 0 {
			break
		}
	}
	return join
}

// joiner reads what stands between two groups. It returns 0 if no group follows.
func (s *scanner) joiner(i int) (join byte, end int) {
	for range len(") - ") + 1 {
		c, size := s.glyph(i)
		switch {
		case classes[c]&digit != 0:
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
func (s *scanner) classify(n *number) int {
	if end := s.chineseID(n); end > 0 {
		return end
	}
	end := s.extensionEnd(n.end())
	if !s.endsWord(end) {
		return 0
	}
	start := s.dialStart(n.start)
	sign, _ := s.glyph(start)
	if sign != '+' {
		switch {
		case isSSN(n) && (n.cue != otherCue || !containsFold(s.text[max(0, n.start-maxWord/2):n.start], goodsWords...)):
			s.report(n.start, n.end(), USSSN, "ssn")
			return n.end()
		case isCard(n):
			s.report(n.start, n.end(), CreditCard, "card")
			return n.end()
		}
	}
	return s.phone(n, start, end)
}
