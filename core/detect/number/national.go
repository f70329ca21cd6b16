package number

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
)

// national is a country's number that its printed form and its check give away without a label.
type national struct {
	rule   string
	shapes []string // 9 stands for a digit, A for a capital, X for either
	valid  func(characters string) bool
}

var nationals = []national{
	{"ae-emirates-id", []string{"999-9999-9999999-9"}, func(c string) bool { return c[:3] == "784" }},
	{"be-national-number", []string{"99.99.99-999.99"}, func(c string) bool {
		return 97-remainder(c[:9], 97) == decimal(c[9:]) || 97-remainder("2"+c[:9], 97) == decimal(c[9:])
	}},
	{"br-cpf", []string{"999.999.999-99"}, func(c string) bool {
		return weigh(c, 10, 9, 8, 7, 6, 5, 4, 3, 2)*10%11%10 == decimal(c[9:10]) && weigh(c, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2)*10%11%10 == decimal(c[10:])
	}},
	{"br-cnpj", []string{"99.999.999/9999-99"}, always},
	{"ca-sin", []string{"999-999-999"}, func(c string) bool { return c[0] != '0' && c[0] != '8' && luhn([]byte(c)) }},
	{"ch-ahv", []string{"999.9999.9999.99"}, func(c string) bool { return c[:3] == "756" }},
	{"cl-rut", []string{"99.999.999-X", "9.999.999-X"}, func(c string) bool {
		c = strings.Repeat("0", 9-len(c)) + c
		return "0K987654321"[weigh(c, 3, 2, 7, 6, 5, 4, 3, 2)%11] == c[8]
	}},
	{"cz-birth-number", []string{"999999/9999"}, func(c string) bool {
		return remainder(c[:9], 11)%10 == decimal(c[9:]) && isDayOfMonth(decimal(c[4:6])) && decimal(c[2:4])%50 <= 12
	}},
	{"dk-cpr", []string{"999999-9999"}, func(c string) bool {
		return isDay([]byte(c[2:4] + c[:2])) // those issued since 2007 need not pass the old check
	}},
	{"es-dni", []string{"99999999A", "99999999-A", "99.999.999-A"}, isSpanishID},
	{"es-nie", []string{"A9999999A", "A-9999999-A"}, func(c string) bool { return c[0] >= 'X' && isSpanishID(string(c[0]-'X'+'0')+c[1:]) }},
	{"fi-hetu", []string{"999999-999X", "999999A999X"}, func(c string) bool {
		return isDay([]byte(c[2:4]+c[:2])) && "0123456789ABCDEFHJKLMNPRSTUVWXY"[remainder(c[:6]+c[len(c)-4:len(c)-1], 31)] == c[len(c)-1]
	}},
	{"fr-nir", []string{"9 99 99 9X 999 999 99", "999999X99999999"}, func(c string) bool {
		c = corsica.Replace(c)
		return ascii.Only(c, ascii.Digit) && ascii.OneOf(c[0], "12") && decimal(c[3:5]) >= 1 && decimal(c[3:5]) <= 12 && 97-remainder(c[:13], 97) == decimal(c[13:])
	}},
	{"gb-nino", []string{"AA 99 99 99 A", "AA999999A"}, func(c string) bool {
		return c[8] <= 'D' && !strings.ContainsAny(c[:2], "DFIQUV") && !ascii.Only(c, ascii.Hex)
	}},
	{"hk-id", []string{"A999999(X)", "AA999999(X)"}, always},
	{"ie-pps", []string{"9999999A", "9999999AA"}, func(c string) bool {
		sum := weigh(c, 8, 7, 6, 5, 4, 3, 2)
		if len(c) == 9 && c[8] != 'W' {
			sum += 9 * int(c[8]-'A'+1)
		}
		return "WABCDEFGHIJKLMNOPQRSTUV"[sum%23] == c[7] && !ascii.Only(c, ascii.Hex) && !ascii.OneOf(c[7], "LU")
	}},
	{"in-aadhaar", []string{"9999 9999 9999"}, func(c string) bool { return c[0] >= '2' && verhoeff(c) && !isFullYear(decimal(c[4:8])) }},
	{"in-pan", []string{"AAAAA9999A"}, func(c string) bool { return c[3] == 'P' }},
	{"it-codice-fiscale", []string{"AAAAAA99A99A999A"}, always},
	{"kr-rrn", []string{"999999-9999999"}, func(c string) bool { return isDay([]byte(c[2:6])) && c[6] >= '1' && c[6] <= '8' }},
	{"mx-curp", []string{"AAAA999999AAAAAAX9"}, func(c string) bool { return isDay([]byte(c[6:10])) }},
	{"mx-rfc", []string{"AAAA999999XXX"}, func(c string) bool {
		return isDay([]byte(c[6:10])) && ascii.OneOf(c[1], "AEIOUX") && !ascii.Only(c, ascii.Hex)
	}},
	{"my-mykad", []string{"999999-99-9999"}, func(c string) bool { return isDay([]byte(c[2:6])) }},
	{"pk-cnic", []string{"99999-9999999-9"}, always},
	{"ru-snils", []string{"999-999-999 99", "999-999-999-99"}, func(c string) bool { return weigh(c, 9, 8, 7, 6, 5, 4, 3, 2, 1)%101%100 == decimal(c[9:]) }},
	{"se-personnummer", []string{"999999-9999", "99999999-9999"}, func(c string) bool {
		c = c[len(c)-10:]
		return isDay([]byte(c[2:6])) && luhn([]byte(c))
	}},
	{"sg-nric", []string{"A9999999A"}, func(c string) bool {
		sum := weigh(c[1:], 2, 7, 6, 5, 4, 3, 2)
		if c[0] == 'T' || c[0] == 'G' {
			sum += 4
		}
		return ascii.OneOf(c[0], "ST") && "JZIHGFEDCBA"[sum%11] == c[8] || ascii.OneOf(c[0], "FG") && "XWUTRQPNMLK"[sum%11] == c[8]
	}},
	{"th-id", []string{"9-9999-99999-99-9", "9 9999 99999 99 9"}, func(c string) bool {
		return (11-weigh(c, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2)%11)%10 == decimal(c[12:])
	}},
	{"tw-id", []string{"A999999999"}, func(c string) bool {
		letter := 10 + strings.IndexByte("ABCDEFGHJKLMNPQRSTUVXYWZIO", c[0])
		return ascii.OneOf(c[1], "12") && (letter/10+letter%10*9+weigh(c[1:], 8, 7, 6, 5, 4, 3, 2, 1, 1))%10 == 0
	}},
	{"us-medicare", []string{"9AX9-AX9-AA99"}, always},
}

// corsica gives its two departments the numbers by which they count in the check.
var corsica = strings.NewReplacer("2A", "19", "2B", "18")

// findNational finds a national number that starts with the token from start to end, and returns its end or 0.
func findNational(s *scan.Scanner, start, end int) int {
	const shortest = 7
	inLonger := s.Is(start-2, ascii.Alnum) && ascii.OneOf(s.At(start-1), "-_.") || s.Is(start-2, ascii.Digit) && s.At(start-1) == ' '
	if end-start < shortest && s.At(end) != ' ' || inLonger || !s.StartsWord(start) {
		return 0
	}
	if end-start < shortest {
		if !s.Is(end+1, ascii.Digit) {
			return 0
		}
		if prefix := prefixStart(s, start); start-prefix == len("AB ") && end-start == 2 {
			start = prefix
		}
	}
	next := s.At(end)
	for _, n := range nationals {
		for _, shape := range n.shapes {
			stop := start + len(shape)
			if stop < end || stop > end && shape[end-start] != next || !hasShape(s, start, shape) || !s.EndsWord(stop) || s.At(stop) == '_' || s.NumberGoesOn(stop) && s.At(stop) != ',' ||
				s.At(stop) == ' ' && s.Is(stop+1, ascii.Digit) && strings.Contains(shape, " ") {
				continue
			}
			characters := strings.Map(keepAlnum, s.Text[start:stop])
			if n.valid(characters) && !isCalledOtherwise(s, start) {
				s.Report(start, stop, scan.IDNumber, n.rule)
				return stop
			}
		}
	}
	return 0
}

// isCalledOtherwise reports whether the words before i make the number a phone's or an order's.
func isCalledOtherwise(s *scan.Scanner, i int) bool {
	c := cueBefore(s, i)
	return c == phoneCue || c == otherCue && !s.Follows(s.RunBack(i, ascii.Punctuation|ascii.Blank|ascii.Quote, 4), "id")
}

var shapeClasses = [256]ascii.Class{'9': ascii.Digit, 'A': ascii.Upper, 'X': ascii.Digit | ascii.Upper}

func hasShape(s *scan.Scanner, i int, shape string) bool {
	for k := range len(shape) {
		if class := shapeClasses[shape[k]]; !s.Is(i+k, class) && (class != 0 || s.At(i+k) != shape[k]) {
			return false
		}
	}
	return true
}

func keepAlnum(r rune) rune {
	if ascii.Classes[byte(r)]&ascii.Alnum == 0 {
		return -1
	}
	return r
}

// always is the check of a number whose shape is enough.
func always(string) bool { return true }

func decimal(digits string) int { return ascii.Decimal([]byte(digits)) }

func remainder(digits string, divisor int) (rest int) {
	for _, c := range []byte(digits) {
		rest = (rest*10 + int(c-'0')) % divisor
	}
	return rest
}

// weigh sums the first digits, each times its weight.
func weigh(digits string, weights ...int) (sum int) {
	for i, weight := range weights {
		sum += weight * int(digits[i]-'0')
	}
	return sum
}

func isSpanishID(c string) bool { return "TRWAGMYFPDXBNJZSQVHLCKE"[remainder(c[:8], 23)] == c[8] }

// verhoeff checks digits in the dihedral group of order ten.
func verhoeff(digits string) bool {
	permutation := [10]int{1, 5, 7, 6, 2, 8, 3, 0, 9, 4}
	check := 0
	for i := range len(digits) {
		d := int(digits[len(digits)-1-i] - '0')
		for range i % 8 {
			d = permutation[d]
		}
		if check < 5 {
			check = (check+d)%5 + d/5*5
		} else {
			check = (check-d+10)%5 + (1-d/5)*5
		}
	}
	return check == 0
}
