package number

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// cueCategories are those of the numbers that have rules of their own.
var cueCategories = map[cue]scan.Category{phoneCue: scan.Phone, cardCue: scan.CreditCard, ssnCue: scan.USSSN, cnIDCue: scan.CNID}

// Labelled returns the category of the numbers or dates in a column of this name, or "".
func Labelled(name string) scan.Category {
	if r := labelOfName(name); r.names() && (r.need != needsLength || r.category != scan.IDNumber || len(name) <= len("nif_number")) {
		return r.category
	}
	// The cue has to be the last word: "phone model" and "call type" hold no numbers.
	rest, last := words.Pop(name)
	for last != "" && (words.LookUp(fillers, last) == numberWord ||
		words.LookUp(phoneLabels, last) && ascii.ContainsFold(rest, "phone", "tel") || strings.EqualFold(last, "security")) {
		rest, last = words.Pop(rest)
	}
	if stem := compoundStem(last); stem != "" {
		last = stem
	}
	if ascii.ClassesOf(name)&ascii.High != 0 {
		c, _ := lastCue(unaccent.Replace(name), true)
		return cueCategories[c]
	}
	if words.LookUp(verbCues, last) {
		return ""
	}
	return cueCategories[words.LookUp(cues, last)]
}

var unaccent = strings.NewReplacer("é", "e", "ó", "o")

// verbCues announce a number in a sentence, but name no column of them.
var verbCues = words.Set(`call calls called calling dial ring text texts message messages signal desk reach reached reachable answering
	paid credit debit discover identity ss soc`)

// Fits reports whether a cell under a label of the category has the form of such a value.
func Fits(category scan.Category, text string) bool {
	digits := ascii.Count(text, ascii.Digit)
	switch {
	case len(text) > maxIdentifier || strings.ContainsAny(text, "*$€£%@_=:\"\\") || isDecimal(text):
		return false
	case category == scan.BirthDate:
		return digits >= 5
	case IsDate(text):
		return false
	case category == scan.Phone || category == scan.USSSN:
		return digits >= minNumber && digits*2 > len(text)
	case category == scan.CreditCard || category == scan.CNID:
		return digits >= 12
	case category == scan.Address:
		return digits >= 2 && len(text) >= 4 && len(text) <= 10
	}
	return digits >= 4 && len(text) >= 5 && digits*4 >= len(text)
}
