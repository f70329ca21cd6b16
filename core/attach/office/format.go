package office

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// numberFormat is as much of a cell's format as changes what its number means.
// Amounts keep all their digits.
type numberFormat struct {
	date, clock, percent bool
	currency             string
	mask                 string // such as 000-00-0000, which makes a number an identifier
}

var (
	// formatLiterals are the parts of a format code that are not placeholders.
	formatLiterals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)
	formatLocale   = regexp.MustCompile(`\[\$([^\]-]*)[^\]]*\]`)
	formatCurrency = regexp.MustCompile(`\p{Sc}`)
	formatMask     = regexp.MustCompile(`^[-+() 0#]{1,32}$`)
	formatQuoting  = regexp.MustCompile(`\[[^\]]*\]|[\\"]`)
)

// builtinFormat knows the formats that ECMA-376 gives a number and no code.
func builtinFormat(id int) numberFormat {
	return numberFormat{
		percent: id == 9 || id == 10,
		date:    14 <= id && id <= 17 || id == 22 || 27 <= id && id <= 31 || id == 36 || 50 <= id && id <= 58,
		clock:   18 <= id && id <= 22 || 32 <= id && id <= 35 || id == 45 || id == 47,
	}
}

func parseFormat(code string) numberFormat {
	sections := strings.Split(code, ";")
	section := sections[0]
	if strings.HasPrefix(section, "[<") { // as for telephones: the last section is for the long numbers
		section = sections[len(sections)-1]
	}
	plain := strings.ToLower(formatLiterals.ReplaceAllString(section, ""))
	if plain == "general" {
		return numberFormat{}
	}
	format := numberFormat{
		clock:    strings.ContainsAny(plain, "hs") && !strings.Contains(strings.ToLower(section), "[h"),
		date:     strings.ContainsAny(plain, "yd") || strings.Contains(plain, "mmm"),
		percent:  strings.Contains(plain, "%"),
		currency: formatCurrency.FindString(formatLocale.ReplaceAllString(section, "$1")),
	}
	if mask := formatQuoting.ReplaceAllString(section, ""); formatMask.MatchString(mask) && len(mask) > 1 {
		format.mask = mask
	}
	return format
}

func (f numberFormat) show(value string, from1904 bool) string {
	const lastDay = 2958466 // the end of the year 9999
	n, err := strconv.ParseFloat(value, 64)
	switch {
	case err != nil || math.IsNaN(n) || math.Abs(n) > 1e21:
		return value
	case (f.date || f.clock) && n >= 0 && n < lastDay:
		return f.showTime(n, from1904)
	case f.percent:
		return decimal(100*n) + "%"
	case f.mask != "" && n >= 0 && n == math.Trunc(n):
		return fillMask(f.mask, decimal(n))
	}
	return f.currency + decimal(n)
}

// decimal drops the noise past Excel's 15 digits, and writes no exponent, in
// which a card's number would not be found.
func decimal(n float64) string {
	if n != math.Trunc(n) {
		n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 15, 64), 64)
	}
	if n != 0 && math.Abs(n) < 1e-9 {
		return strconv.FormatFloat(n, 'g', -1, 64)
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

func (f numberFormat) showTime(days float64, from1904 bool) string {
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	t := time.Unix(epoch.Unix()+int64(math.Round(days*24*60*60)), 0).UTC()
	switch {
	case !f.clock:
		return t.Format(time.DateOnly)
	case !f.date:
		return t.Format(time.TimeOnly)
	}
	return t.Format(time.DateTime)
}

// fillMask puts digits into a mask from the right. Its first place takes all that are left.
func fillMask(mask, digits string) string {
	first := strings.IndexAny(mask, "0#")
	if first < 0 {
		return digits
	}
	var pieces []string
	for i := len(mask) - 1; i >= 0; i-- {
		piece := mask[i : i+1]
		switch {
		case piece != "0" && piece != "#", digits == "" && piece == "0":
		case i == first || digits == "":
			piece, digits = digits, ""
		default:
			piece, digits = digits[len(digits)-1:], digits[:len(digits)-1]
		}
		pieces = append(pieces, piece)
	}
	slices.Reverse(pieces)
	return strings.Join(pieces, "")
}
