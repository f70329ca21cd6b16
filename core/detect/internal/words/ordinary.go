package words

import (
	"unicode/utf8"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
)

// shortNumber is the most digits in a number that tells nothing alone.
const shortNumber = 6

// Ordinary reports whether a value is short or an everyday word, and so is to be
// hidden only in a telling context.
func Ordinary(value string) bool {
	switch {
	case len(value) < 4 || utf8.RuneCountInString(value) < 2:
		return true
	case ascii.Only(value, ascii.Digit):
		return len(value) <= shortNumber
	case len(value) > MaxLength:
		return false
	}
	return lexicon.KeyOf(value).Kind()&(lexicon.Word|lexicon.Product) != 0 && ascii.ClassesOf(value)&ascii.High == 0
}

// IsKnown reports whether word is an English one.
func IsKnown(word string) bool { return lexicon.KeyOf(word).Kind()&lexicon.Word != 0 }
