package number

import (
	"strings"
	"sync"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
)

// maxMonth is the length of the longest name of a month, with what may follow it.
const maxMonth = 20

var months = sync.OnceValue(func() map[lexicon.Key]bool {
	set := map[lexicon.Key]bool{}
	for name := range strings.FieldsSeq(`january february march april may june july august september october november december
		jan feb mar apr jun jul aug sep sept oct nov dec januar februar märz mai juni juli oktober dezember okt dez
		janvier février mars avril juin juillet août septembre octobre novembre décembre
		enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
		janeiro fevereiro março maio junho julho setembro outubro novembro dezembro
		gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre januari februari maart mei augustus augusti maj
		stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia
		января февраля марта апреля мая июня июля августа сентября октября ноября декабря`) {
		set[lexicon.KeyOf(name)] = true
	}
	return set
})

// monthEnd returns the end of the month's name at i, or i.
func monthEnd(s *scan.Scanner, i int) int {
	if end := s.Run(i, ascii.Letter|ascii.High, maxMonth); end-i >= 3 && months()[lexicon.KeyOf(s.Text[i:end])] {
		return end
	}
	return i
}

// monthStart returns the start of the month's name before the number at i, or i.
func monthStart(s *scan.Scanner, i int) int {
	if ascii.ClassesOf(s.Text[max(0, i-len("y. ")):i])&(ascii.Letter|ascii.High) == 0 {
		return i
	}
	end := s.SkipBack(i, " the ", " the", " th", " t", ". ", ", ", " of ", " of", " o", " ", "-", "/", ".", ",")
	start := s.RunBack(end, ascii.Letter|ascii.High, maxMonth)
	if end-start < 3 || !months()[lexicon.KeyOf(s.Text[start:end])] {
		return i
	}
	return start
}

// date is as much of a date as is written.
type date struct {
	scan.Span
	day, year bool
	vague     bool // it could be another kind of number
}

// field reads one to four digits, and returns their value, or -1.
func field(s *scan.Scanner, i int) (value, end int) {
	if end = s.Run(i, ascii.Digit, 5); end == i || end-i > 4 || end-i == 3 {
		return -1, i
	}
	return ascii.Decimal([]byte(s.Text[i:end])), end
}

func isDayOfMonth(n int) bool { return 1 <= n && n <= 31 }
func isFullYear(n int) bool   { return 1800 <= n && n < 2100 }

// readDate reads the date whose first digit is at i. If there is none, it is empty.
func readDate(s *scan.Scanner, i int) date {
	if end := s.Run(i, ascii.Digit, 9); end-i == 8 {
		digits := []byte(s.Text[i:end])
		if ascii.IsYear(digits[:4]) && isDay(digits[4:]) || ascii.IsYear(digits[4:]) && ascii.Decimal(digits[:2]) <= 31 && ascii.Decimal(digits[2:4]) <= 31 {
			return date{Span: scan.Span{Start: i, End: end}, day: true, year: true, vague: true}
		}
	}
	first, end := field(s, i)
	if first < 1 {
		return date{}
	}
	if start := monthStart(s, i); start < i {
		return dateAfterMonth(s, start, first, end)
	}
	if d := dateWithMarks(s, i, end); d.End > 0 {
		return d
	}
	if isFullYear(first) && s.Follows(i, "date(", "datetime(", "date.of(") { // a constructor's arguments
		month, next := field(s, s.SkipAny(end, ", ", ","))
		if day, stop := field(s, s.SkipAny(next, ", ", ",")); month >= 0 && month <= 12 && isDayOfMonth(day) {
			return date{Span: scan.Span{Start: i, End: stop}, day: true, year: true}
		}
	}
	name := s.SkipAny(s.SkipAny(end, "st", "nd", "rd", "th", "er", "º", "°"), " day of ", " of ", " de ", ". ", " ", "-", "/", ".")
	if month := monthEnd(s, name); month > name {
		d := date{Span: scan.Span{Start: i, End: month}, day: true}
		from := s.SkipAny(month, ", ", " de ", "., ", ". ", " ", "-", "/", ".")
		last, stop := field(s, from)
		if isFullYear(first) && isDayOfMonth(last) || isDayOfMonth(first) && (isFullYear(last) || stop-from == 2 && s.At(stop) != ':') {
			d.End, d.year = stop, true
		} else if !isDayOfMonth(first) {
			return date{}
		}
		d.vague = !d.year && s.Is(name, ascii.Lower) && month-name <= 3 // 5 may fail
		return d
	}
	return numericDate(s, i, first, end)
}

// dateAfterMonth reads "July 22, 1958" or "July 1958", given the first number.
func dateAfterMonth(s *scan.Scanner, start, first, end int) date {
	d := date{Span: scan.Span{Start: start, End: end}, year: true}
	if !isFullYear(first) {
		if !isDayOfMonth(first) {
			return date{}
		}
		d.End, d.day = s.SkipAny(end, "st", "nd", "rd", "th"), true
		last, stop := field(s, s.SkipAny(d.End, ", ", ",", " of ", " ", "-", "/"))
		if d.year = isFullYear(last); d.year {
			d.End = stop
		}
	}
	d.vague = s.Is(start, ascii.Lower) && (!d.day || !d.year) && s.Run(start, ascii.Letter, 4) == start+3
	return d
}

// dateWithMarks reads 1958年7月22日 and its Korean form.
func dateWithMarks(s *scan.Scanner, start, i int) date {
	d := date{Span: scan.Span{Start: start}}
	for k, marks := range [][]string{{"年", "년"}, {"月", "월"}, {"日", "号", "일"}} {
		from := s.SkipAny(i, " ")
		if end := s.SkipAny(from, marks...); end > from {
			d.End, d.year, d.day = end, d.year || k == 0, k == 2
			if _, i = field(s, s.SkipAny(end, " ")); !s.Is(i-1, ascii.Digit) {
				break
			}
		}
	}
	if !d.day && (!d.year || s.Run(start, ascii.Digit, 4) < start+4) {
		return date{}
	}
	return d
}

func numericDate(s *scan.Scanner, start, first, i int) date {
	if s.At(start-1) == '(' && isFullYear(first) { // date(1985, 2, 14)
		month, next := field(s, s.SkipAny(i, ", ", ","))
		if day, end := field(s, s.SkipAny(next, ", ", ",")); isDayOfMonth(month) && isDayOfMonth(day) {
			return date{Span: scan.Span{Start: start, End: end}, day: true, year: true, vague: true}
		}
	}
	sign := s.At(i)
	if !ascii.OneOf(sign, "-/. ") {
		return date{}
	}
	second, j := field(s, s.SkipAny(i, ". ", string(sign)))
	if !isDayOfMonth(second) || j-i > 4 || s.At(j) != sign {
		return date{}
	}
	from := s.SkipAny(j, ". ", string(sign))
	third, end := field(s, from)
	d := date{Span: scan.Span{Start: start, End: end}, day: true, year: true, vague: sign == ' '}
	switch dayAndMonth := isDayOfMonth(first) && min(first, second) <= 12; {
	case s.At(end) == sign && sign != ' ' && s.Is(end+1, ascii.Digit):
		return date{}
	case isFullYear(first) && second <= 12 && isDayOfMonth(third), dayAndMonth && isFullYear(third):
	case dayAndMonth && end-from == 2:
		d.vague = sign != '/'
	default:
		return date{}
	}
	return d
}

// IsDate reports whether all of text is plainly a date.
func IsDate(text string) bool {
	d := readDate(&scan.Scanner{Text: text, Final: true}, 0)
	return d.End == len(text) && d.day && d.year && (!d.vague || strings.Contains(text, "/"))
}

// findDate finds the date whose first digit is at i, in the token from start on. It returns its end or 0.
func findDate(s *scan.Scanner, start, i int) int {
	if start < i && monthStart(s, i) != start && !s.Follows(i, "dob", "dob-") {
		return 0
	}
	d := readDate(s, i)
	if d.End == 0 {
		return findYear(s, i)
	}
	if !s.EndsWord(d.End) && s.At(d.End) != 'T' {
		return 0
	}
	switch {
	case d.day && (labelBefore(s, d.Start).givesBirth() || bornAfter(s, d.End) || d.year && s.Follows(d.Start, birthStars...)):
		s.Report(d.Start, d.End, scan.BirthDate, "birth-date")
	case d.vague:
		return 0
	case s.Strict:
		s.Report(d.Start, d.End, scan.Date, "date")
	}
	return d.End
}

func (r reading) givesBirth() bool {
	return r.category == scan.BirthDate && (!r.apart || r.seen&linkWord != 0)
}

// birthStars stand for "born" in German and its neighbours.
var birthStars = []string{"(*", "(* ", ", *", ", * "}

func bornAfter(s *scan.Scanner, i int) bool {
	return s.SkipAny(i, " (dob)", " (date of birth)", " is my birthday", " is my date of birth",
		" is my dob", " geboren", "出生", "生まれ", "生，", "생", " года рождения", " г.р.") > i
}

// findYear finds, when strict, a year that a preposition marks as one.
func findYear(s *scan.Scanner, i int) int {
	if !s.Strict {
		return 0
	}
	year, end := field(s, i)
	if !isFullYear(year) || !s.Follows(i, "in ", "since ", "until ", "from ", "between ", "of ", "by ",
		"before ", "after ", "during ", "year ", "late ", "early ", "en ", "seit ", "jahr ") &&
		(!s.Follows(i, " and ", " to ") || !s.Is(s.SkipBack(i, " and ", " to ")-1, ascii.Digit)) {
		return 0
	}
	if last, stop := field(s, s.SkipAny(end, "-", "–", "/")); last > 0 {
		end = stop
	}
	if !s.EndsWord(end) || s.NumberGoesOn(end) {
		return 0
	}
	s.Report(i, end, scan.Date, "year")
	return end
}
