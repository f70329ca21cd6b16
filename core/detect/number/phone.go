package number

import (
	"bytes"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// maxPhone is the most digits that a phone number has (E.164).
const maxPhone = 15

// DialStart moves back from a number's first digit over "+", "(" and "(+".
func DialStart(s *scan.Scanner, i int) int {
	for _, sign := range []byte("(+(") {
		if c, size := s.GlyphBefore(i); c == sign {
			i -= size
		}
	}
	return i
}

// extensionEnd returns the end of the extension at i, such as "x123" or " ext. 4", or i.
func extensionEnd(s *scan.Scanner, i int) int {
	j := s.SkipAny(i, "x", " x", " ext. ", " ext.", " ext ", ", ext. ", "转")
	if end := s.Run(j, ascii.Digit, 6); j > i && end > j {
		return end
	}
	return i
}

// findPhone reports n, which with its signs and extension runs from start to end, if it
// is a phone number. It returns the end of the finding or 0.
func findPhone(s *scan.Scanner, n *number, start, end int) int {
	bracketed := n.count > 1 && n.groups[1].join == ')'
	sign, size := s.GlyphBefore(n.start)
	if !bracketed { // a bracket is the sentence's, not the number's
		if start = n.start; sign == '+' {
			start -= size
		}
	} else if start == n.start {
		return 0
	}
	first, _ := s.Glyph(start)
	international := (sign == '+' || first == '+') && s.StartsWord(start)
	if sign == '+' && !international {
		start = n.start
	}
	digits := n.digits()
	if len(digits) > maxPhone || n.cue == otherCue && !international && !isNorthAmerican(n) {
		return 0
	}
	category, rule := scan.Phone, "phone-national"
	switch {
	case isChineseMobile(n, international):
		category, rule = scan.CNPhone, "cn-mobile"
	case international && isInternational(n):
		if rule = "phone-international"; bytes.HasPrefix(digits, []byte("86")) {
			category = scan.CNPhone
		}
	case isDate(n) || isQuantity(s, n):
		return 0
	case isChineseLandline(n) && chineseBefore(s, start):
		category, rule = scan.CNPhone, "cn-landline"
	case isNorthAmerican(n), isNational(n, bracketed) && !inIdentifier(s, start):
	case n.shape() == 13322 && digits[0] == '8' && n.groups[n.count-1].join == '-': // Russia's trunk prefix
	case (n.cue == phoneCue || phoneWordAfter(s, end) || signatureLabelBefore(s, n)) && isDialable(s, n):
		rule = "phone-context"
	default:
		return 0
	}
	s.Report(start, end, category, rule)
	return end
}

func isChineseMobile(n *number, international bool) bool {
	digits, shape := n.digits(), n.shape()
	if len(digits) > 11 {
		if code := string(digits[:len(digits)-11]); code != "86" && code != "0086" && code != "086" {
			return false
		}
		digits = digits[len(digits)-11:]
	} else if international || shape != 9 && shape != 344 && shape != 38 && shape != 74 && shape != 434 && shape != 443 && shape != 335 {
		return false
	}
	if n.count == 1 && n.cue != phoneCue && ascii.Decimal(digits)%(1<<20) == 0 { // a size in bytes
		return false
	}
	return len(digits) == 11 && digits[0] == '1' && digits[1] >= '3' && (n.joinedBy(" -)") || n.count > 2 && n.joinedBy("."))
}

func isChineseLandline(n *number) bool {
	shape := n.shape()
	return n.buffer[0] == '0' && (shape == 38 || shape == 47 || shape == 48 || shape == 344 || shape == 444 || shape == 9 && n.cue == phoneCue)
}

func chineseBefore(s *scan.Scanner, i int) bool {
	for _, r := range s.Text[max(0, i-scan.CueWindow):i] {
		if scan.IsHan(r) {
			return true
		}
	}
	return false
}

// isInternational judges a number that follows a plus sign, which could also be a
// signed quantity or an added line in a diff.
func isInternational(n *number) bool {
	total := len(n.digits())
	switch {
	case n.buffer[0] == '0' || total < 8 || isDate(n):
		return false
	case n.cue == phoneCue:
		return true
	case n.buffer[0] == '1' && total != 11:
		return false
	case n.count == 1:
		return 10 <= total && total <= 13
	case n.count == 2 && n.groups[1].join == '.':
		return n.size(0) <= 3 && n.size(1) >= 9 && n.size(1) <= 10
	}
	return n.size(n.count-1) >= 2 && total >= 2*n.count-1 && total >= 9
}

func isNorthAmerican(n *number) bool {
	digits := n.digits()
	switch shape := n.shape(); {
	case shape == 334:
	case shape == 1334 && digits[0] == '1', shape == 3334 && ascii.Decimal(digits[:3]) == 1:
		digits = digits[len(digits)-10:]
	case shape == 37 && n.groups[1].join == ')':
	default:
		return false
	}
	if n.joinedBy(" ") {
		return !n.crowded && digits[0] >= '2' && n.cue != otherCue
	}
	return n.joinedBy(".") || n.joinedBy(" -()") && (n.cue != otherCue || n.groups[1].join == ')')
}

// isNational knows a number by its trunk prefix 0, its exit code 00 or an area code in brackets.
func isNational(n *number, bracketed bool) bool {
	digits := n.digits()
	if n.count < 2 || n.crowded && n.joinedBy(" ") || n.size(0) < 2 || n.size(0) > 5 || n.size(n.count-1) < 2 {
		return false
	}
	switch {
	case bracketed:
		return len(digits) >= 8 && len(digits) <= 12 && n.size(0) <= 5 && !ascii.IsYear(digits[:n.size(0)]) && (n.count > 2 || digits[0] == '0')
	case digits[0] != '0' || n.count == 2 && n.groups[1].join == '.':
		return false
	case digits[1] == '0':
		return digits[2] != '0' && len(digits) >= 12 && n.size(0) == 4 && n.count > 2 && n.shape() != 444
	}
	return len(digits) >= 9 && len(digits) <= 11 && n.shape() != 54 && (n.joinedBy(" -/") || n.joinedBy("."))
}

// isDialable judges a number that only its context calls a phone number.
func isDialable(s *scan.Scanner, n *number) bool {
	if ascii.Decimal(n.digits()[:3]) == 0 || n.count == 4 && n.joinedBy(".") && n.shape() != 2222 { // padding, or nearly an IP address
		return false
	}
	if n.count > 2 && n.groups[1].join == '.' && n.size(1) == 1 || n.shape() == 55 && n.joinedBy("-") && ascii.OneOf(n.buffer[0], "12") {
		return false // a version and a date, or a range
	}
	if n.count == 1 {
		// A bare number in code or a log is seldom one, even near "call" or "message".
		trunk := n.buffer[0] == '0' && n.buffer[1] != '0' && len(n.digits()) >= 10 && string(n.digits()) != "0123456789"
		return len(n.digits()) <= 13 && (trunk || phoneLabelBefore(s, n.start) || s.Has(n.end(), " is my "))
	}
	return n.size(n.count-1) >= 2 && len(n.digits()) >= 2*n.count-1 && !inIdentifier(s, n.start)
}

// phoneLabelBefore reports whether the cue before i can mean nothing but a phone.
func phoneLabelBefore(s *scan.Scanner, i int) bool {
	before := s.Text[max(0, i-scan.CueWindow):i]
	if i < scan.CueWindow {
		before = s.Key + " " + before
	}
	return ascii.ClassesOf(before)&ascii.High != 0 ||
		ascii.ContainsFold(before, "phone", "tel", "mob", "cell", "fax", "sms", "whatsapp", "msisdn", "desk:", "contact", "handy", "ph:", "ph ") ||
		s.Follows(i, " at ", " on ", " to ", "call ", "dial ", " me ", " is ")
}

// signatureLabelBefore reports whether n follows the "M:" or "T:" of an e-mail's signature.
func signatureLabelBefore(s *scan.Scanner, n *number) bool {
	return s.Follows(n.start, "m: ", "t: ", "p: ") && s.Is(n.start-3, ascii.Upper) && s.StartsWord(n.start-3) && (n.count > 1 || n.buffer[0] == '0')
}

var phoneLabels = words.Set("office fax mobile cell home work phone tel")

// phoneWordAfter reports whether a label follows the number, as in "555 0134 (mobile)".
func phoneWordAfter(s *scan.Scanner, i int) bool {
	if s.SkipAny(i, " is my number", " is my phone", " is my mobile", " is my cell", " is my new number") > i {
		return true
	}
	start := s.SkipAny(i, " (", " - ", "-", " ")
	end := s.Run(start, ascii.Letter, len("mobile")+1)
	return start > i && words.LookUp(phoneLabels, s.Text[start:end]) && (s.At(end) != ' ' || !s.Is(end+1, ascii.Letter))
}

// inIdentifier reports whether the number at i is the tail of something like INV-0123-456789.
func inIdentifier(s *scan.Scanner, i int) bool {
	return (ascii.OneOf(s.At(i-1), "-_/.") || s.At(i-1) == ':' && s.RunBack(i-1, ascii.Hex, 3) == i-3) && s.Is(i-2, ascii.Alnum) &&
		!s.Follows(i-1, "tel", "phone", "ph", "no", "fax", "mob")
}

// isQuantity reports whether n is a sum of money, a decimal fraction or the hour of a time.
func isQuantity(s *scan.Scanner, n *number) bool {
	return n.count == 2 && n.groups[1].join == '.' && n.shape() != 34 || s.Follows(n.start, "$", "€", "£", "¥") ||
		s.At(n.end()) == ':' && s.Is(n.end()+1, ascii.Digit) || s.At(n.start-1) == ':' && s.Is(n.start-2, ascii.Digit) && n.size(0) == 2
}

// isDate reports whether n starts with a date or a range of years.
func isDate(n *number) bool {
	digits := n.digits()
	switch {
	case n.count == 2:
		return n.shape() == 44 && ascii.IsYear(digits[:4]) && ascii.IsYear(digits[4:])
	case n.count < 3 || n.size(1) > 2 || n.groups[1].join != n.groups[2].join:
		return false
	case n.size(0) <= 2:
		return ascii.IsYear(digits[n.groups[1].digits:n.groups[2].digits])
	}
	return ascii.IsYear(digits[:n.size(0)]) && n.size(2) <= 2
}
