package detect

import (
	"strings"
	"unicode/utf8"

	"tunic/core/detect/internal/lexicon"
)

// Ordinary reports whether a value is short or an everyday word, and so is to be
// hidden only in a telling context.
func Ordinary(value string) bool {
	switch {
	case len(value) < 4 || utf8.RuneCountInString(value) < 2:
		return true
	case only(value, digit):
		return len(value) < minNumber
	case len(value) > maxWord:
		return false
	}
	return lexicon.KeyOf(value).Kind()&(lexicon.Word|lexicon.Product) != 0 && classesOf(value)&high == 0
}

func isKnownWord(word string) bool { return lexicon.KeyOf(word).Kind()&lexicon.Word != 0 }

// descriptions are what people say of a password, less those with a telling ending.
var descriptions = wordSet(`wrong right correct incorrect valid invalid weak strong short blank secure insecure unsafe
	known shown given written hidden stolen forgotten broken chosen taken reset found unique simple complex random different
	public private plain plaintext cleartext clear present absent below above there here enough ready fine good great easy hard
	what which something anything nothing other another gone lost empty false needed inline case-sensitive`)

func isDescription(word string) bool {
	word = lowerASCII(word)
	if descriptions[word] {
		return true
	}
	for _, ending := range []string{"ed", "ing", "ble", "ly", "ary", "ory", "al", "ive", "ant", "ent", "ful", "less", "ous", "ic", "er"} {
		if strings.HasSuffix(word, ending) {
			return isKnownWord(word) || strings.Contains(word, "-")
		}
	}
	return false
}
