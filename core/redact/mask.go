package redact

import (
	"strings"
	"unicode"

	"tunic/core/detect"
)

// mask returns a one-way stand-in that keeps just enough for a person to tell
// two values apart. It needs no escaping in JSON.
func mask(category detect.Category, value string) string {
	kept := []rune(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, value))
	ends := func(head, tail int) string {
		if len(kept) < head+tail+4 {
			return "********"
		}
		return string(kept[:head]) + strings.Repeat("*", len(kept)-head-tail) + string(kept[len(kept)-tail:])
	}
	switch {
	case len(kept) < 2:
	case category == detect.CNPhone:
		kept = kept[max(len(kept)-11, 0):] // less the country code
		return ends(3, 4)
	case category == detect.Phone, category == detect.CreditCard, category == detect.IBAN,
		category == detect.USSSN, category == detect.CNID:
		return ends(0, 4)
	case category == detect.Email:
		return string(kept[0]) + "***@***"
	case category == detect.Person:
		return string(kept[0]) + "***"
	}
	return "********"
}
