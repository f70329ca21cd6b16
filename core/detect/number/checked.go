package number

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// network is a range of card numbers by their first four digits, with the lengths that it issues.
type network struct{ from, to, shortest, longest int }

var networks = []network{
	{4000, 4999, 16, 16}, {4000, 4999, 13, 13}, {4000, 4999, 19, 19}, // Visa
	{5100, 5599, 16, 16}, {2221, 2720, 16, 16}, // Mastercard
	{3400, 3499, 15, 15}, {3700, 3799, 15, 15}, // American Express
	{6200, 6299, 16, 19}, {8100, 8199, 16, 19}, // UnionPay
	{6000, 6099, 16, 16}, {6011, 6011, 16, 19}, {6440, 6599, 16, 19}, // Discover, RuPay
	{3500, 3599, 16, 19}, {1800, 1800, 15, 15}, {2131, 2131, 15, 15}, // JCB
	{3000, 3059, 14, 16}, {3095, 3095, 14, 16}, {3600, 3699, 14, 16}, {3800, 3999, 14, 16}, // Diners Club
	{2200, 2205, 16, 19}, {9792, 9792, 16, 16}, {8600, 8600, 16, 16}, // Mir, Troy, UzCard
	{5018, 5018, 12, 19}, {5020, 5020, 12, 19}, {5038, 5038, 12, 19}, {5893, 5893, 12, 19}, // Maestro
	{6304, 6304, 12, 19}, {6759, 6759, 12, 19}, {6761, 6763, 12, 19}, {6390, 6390, 12, 19},
	{5000, 5099, 16, 16}, {5600, 5899, 16, 16}, {6360, 6399, 16, 16}, // Elo, Dankort, Verve and others
}

func isCard(n *number) bool {
	digits := n.digits()
	if len(digits) < 12 || !n.joinedBy(" -.") {
		return false
	}
	printed := false // grouped as on a card
	switch n.shape() {
	case 4444, 465, 464, 44443, 4443:
		printed = true
	case 9, 444, 445, 4441, 4442, 44441, 44442, 4445, 456, 69, 88:
	default:
		return false
	}
	if n.cue == cardCue && luhn(digits) {
		return true
	}
	prefix := ascii.Decimal(digits[:4])
	likelyLength := len(digits) <= 16 || n.count > 1 || prefix/100 == 62 // bare 64-bit numbers have 18 or 19 digits too
	for _, w := range networks {
		if w.from <= prefix && prefix <= w.to && w.shortest <= len(digits) && len(digits) <= w.longest {
			// A card number with a slip in it still gives most of the card away.
			return n.cue == cardCue && len(digits) >= 15 || luhn(digits) && (printed || n.cue != otherCue && n.shape() != 88 && likelyLength)
		}
	}
	return n.cue == cardCue && printed
}

func luhn(digits []byte) bool {
	sum := 0
	for i, c := range digits {
		d := int(c - '0')
		if (len(digits)-i)%2 == 0 {
			d = 2*d%10 + d/5
		}
		sum += d
	}
	return sum%10 == 0 && sum > 0
}

// goodsWords name the numbers that may have the shape of an SSN and never are one.
var goodsWords = []string{"order", "invoice", "part n", "part #", "part:", "sku", "serial", "tracking", "model", "item", "product"}

func isSSN(n *number) bool {
	digits := n.digits()
	if len(digits) != 9 {
		return false
	}
	area, shape := ascii.Decimal(digits[:3]), n.shape()
	if n.cue == ssnCue {
		return ascii.Decimal(digits) > 0 && (shape == 9 || shape == 324 || shape == 333 || shape == 36)
	}
	// Numbers from 900 on are taxpayer numbers (ITIN), whose middle part is 50 or more.
	middle := ascii.Decimal(digits[3:5])
	if shape != 324 || area == 0 || area == 666 || middle == 0 || area >= 900 && middle < 50 || ascii.Decimal(digits[5:]) == 0 {
		return false
	}
	return n.joinedBy("-") || n.cue == noCue && (n.joinedBy(".") || n.joinedBy(" ") && !n.crowded)
}

// findChineseID reports a resident identity number (GB 11643), and returns its end or 0.
func findChineseID(s *scan.Scanner, n *number) int {
	digits, end := n.digits(), n.end()
	if len(digits) < 15 || !n.joinedBy(" -") || digits[0] == '0' || digits[0] > '8' {
		return 0
	}
	check := digits[len(digits)-1]
	if c, size := s.Glyph(end); len(digits) == 17 && ascii.ToLower(c) == 'x' {
		check, end = 'X', end+size
	} else if len(digits) != 18 && len(digits) != 15 {
		return 0
	}
	var valid bool
	if len(digits) == 15 { // the old form, with no century and no check digit
		valid = n.cue == cnIDCue && isDay(digits[8:12])
	} else {
		sum := 0
		for _, d := range digits[:17] {
			sum = (sum + int(d-'0')) * 2 % 11
		}
		century := ascii.Decimal(digits[6:8])
		valid = (century == 19 || century == 20) && isDay(digits[10:14]) && ("10X98765432"[sum] == check || n.cue == cnIDCue)
	}
	if !valid || !s.EndsWord(end) {
		return 0
	}
	s.Report(n.start, end, scan.CNID, "cn-id")
	return end
}

func isDay(mmdd []byte) bool {
	month, day := ascii.Decimal(mmdd[:2]), ascii.Decimal(mmdd[2:])
	return 1 <= month && month <= 12 && 1 <= day && day <= 31
}

// ibanLengths is the length of each country's account numbers (ISO 13616).
var ibanLengths = words.Table(map[int]string{
	15: "no", 16: "be", 18: "dk fi fk fo gl nl sd", 19: "mk si", 20: "at ba ee kz lt lu mn xk", 21: "ch hr li lv",
	22: "bg bh cr de gb ge ie me rs va", 23: "ae gi il iq om so tl", 24: "ad cz es md pk ro sa se sk tn vg dz",
	25: "ly pt st ao cv mz", 26: "is tr ir", 27: "bi dj fr gr it mc mr sm cm mg",
	28: "al az by cy do gt hn hu lb ni pl sv bj ci ma ml sn", 29: "br eg ps qa ua", 30: "jo kw mu ye", 31: "mt sc", 32: "lc", 33: "ru",
})

// maxIBAN is the longest account number that the standard allows.
const maxIBAN = 34

// findIBAN reports the account number whose country code is at start.
func findIBAN(s *scan.Scanner, start int) {
	length := words.LookUp(ibanLengths, s.Text[start:start+2])
	if length == 0 {
		return
	}
	var buffer [maxIBAN]byte
	account, end, numerals := buffer[:0], start, 0
	for i := start; len(account) < maxIBAN; {
		c, size := s.Glyph(i)
		if c == ' ' || c == '-' || c == '.' || c == '+' {
			if len(account) >= length {
				break
			}
			i += size
			c, size = s.Glyph(i)
			if ascii.Classes[c]&ascii.Lower != 0 && s.Is(start, ascii.Upper) {
				break
			}
		}
		if ascii.Classes[c]&ascii.Alnum == 0 {
			break
		}
		if c <= '9' {
			numerals++
		}
		account = append(account, ascii.ToLower(c))
		i += size
		end = i
	}
	if len(account) < 15 || numerals < 8 {
		return
	}
	if len(account) == length && mod97(account) == 1 || cueBefore(s, start) == ibanCue {
		s.Report(start, end, scan.IBAN, "iban")
		s.Done.Number = end
	}
}

func mod97(account []byte) (rest int) {
	for i := range account {
		value := strings.IndexByte("0123456789abcdefghijklmnopqrstuvwxyz", account[(i+4)%len(account)])
		if value >= 10 {
			rest *= 10
		}
		rest = (rest*10 + value) % 97
	}
	return rest
}
