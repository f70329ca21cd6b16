package address

import (
	"strings"
	"unicode/utf8"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// numberReach is more than the distance from a word in lower case that starts an address to its number.
const numberReach = 96

// skipper passes over what plainly starts no address: most words in lower case, and most of code.
type skipper struct {
	*scan.Scanner
	number int // the next digit that follows a word, or the end of the text
}

// nearNumber returns the first place at or after i from which a number may be in reach.
func (k *skipper) nearNumber(i int) int {
	if k.number < i {
		for k.number = ascii.NextDigit(k.Text, i); k.number < len(k.Text) && !followsWord(k.Text, k.number); {
			for k.number < len(k.Text) && ascii.Classes[k.Text[k.number]]&ascii.WordByte != 0 {
				k.number++
			}
			k.number = ascii.NextDigit(k.Text, k.number)
		}
	}
	if k.Final && k.number == len(k.Text) {
		return k.number
	}
	return max(i, k.number-numberReach)
}

// followsWord reports whether the digit at i stands as in "Hauptstraße 5", "Mayor, 5" or "apt. #5".
func followsWord(text string, i int) bool {
	return i > 0 && leadsNumber[text[i-1]] && !isOperator[text[max(0, i-2)]] &&
		ascii.ClassesOf(text[max(0, i-4):i-1])&(ascii.Letter|ascii.High) != 0
}

var leadsNumber, isOperator, partsWords = ascii.SetOf(" .#:"), ascii.SetOf("=<>+-*/&|("), ascii.SetOf(" .,-/'")

// skipPlain returns where the next step starts. It stops at a word that reaches the end of the text.
func (k *skipper) skipPlain(i int) int {
	text := k.Text
	for i < len(text) {
		// Far from any number, words in lower case need no look.
		if near := k.nearNumber(i); near > i {
			if i = skipLowerCase(text, i, near); i == len(text) {
				break
			}
		}
		c := ascii.Classes[text[i]]
		switch {
		case c&(ascii.Alnum|ascii.High) == 0:
			for i++; i < len(text) && ascii.Classes[text[i]]&(ascii.Alnum|ascii.High) == 0; {
				i++
			}
		case c&ascii.High != 0 && plainHan(text, i):
			i += words.HanSize
		case c&ascii.High != 0 || i == 0 || text[i-1] == '\\' || ascii.Classes[text[i-1]]&ascii.High != 0:
			return i
		case ascii.Classes[text[i-1]]&ascii.Alnum != 0 && !k.AfterEscape(i):
			for i++; i < len(text) && ascii.Classes[text[i]]&ascii.Alnum != 0 && !k.AfterEscape(i); {
				i++
			}
		default:
			end, plain := plainWord(text, i)
			if !plain {
				return i
			}
			i = end
		}
	}
	return i
}

// skipLowerCase passes over signs, and lower-case Latin and Russian letters, that start before stop.
func skipLowerCase(text string, i, stop int) int {
	for ; i < stop; i += len("é") {
		if i = ascii.NextCapital(text[:stop], i); i+1 >= stop || text[i] < utf8.RuneSelf {
			break
		}
		if r, _ := utf8.DecodeRuneInString(text[i:]); (r < 'ß' || r > 'ÿ') && (r < 'а' || r > 'џ') {
			break
		}
	}
	return i
}

// plainWord returns the end of the ASCII word at i, and whether it plainly starts no address.
func plainWord(text string, i int) (end int, plain bool) {
	first, inner := ascii.Classes[text[i]], ascii.Class(0)
	for end = i + 1; end < len(text) && end-i < words.MaxLength && ascii.Classes[text[end]]&ascii.WordByte != 0; end++ {
		inner |= ascii.Classes[text[end]]
	}
	if end+1 >= len(text) || end-i >= words.MaxLength || ascii.Classes[text[end]]&ascii.High != 0 || ascii.Classes[text[i-1]]&ascii.Alnum != 0 {
		return end, false
	}
	size, next, after := end-i, text[end], ascii.Classes[text[end+1]]
	switch {
	case first&ascii.Digit != 0:
		number := size <= 6 && (next == '-' || next == '/' || next == ' ' && after&(ascii.Alnum|ascii.High) != 0 || next == ',' && (size <= 4 || inner&ascii.Letter != 0))
		return end, !number && !ascii.OneOf(text[i-1], "[;%")
	case first&ascii.Upper != 0 && inner&ascii.Digit != 0:
		return end, size > 4 || next != ' ' // or half a postcode
	case !partsWords[next] || inner&(ascii.Digit|ascii.Underscore) != 0:
		return end, true
	case first&ascii.Upper != 0:
		camel := inner&ascii.Letter == ascii.Letter && ascii.ClassesOf(text[min(i+5, end):end])&ascii.Upper != 0
		return end, camel || standsAlone(text, i, end)
	case inner&ascii.Upper != 0 || text[i-1] == '.':
		return end, true
	}
	// It may be a street before its number, or a word like "rue".
	return end, (size < 7 || after&(ascii.Digit|ascii.Blank) == 0) && words.Roles().Of(lexicon.KeyOf(text[i:end]))&words.OpensAddress == 0
}

// standsAlone reports whether nothing of an address follows the capitalised word from start to end.
func standsAlone(text string, start, end int) bool {
	const window = 24
	if end+window > len(text) {
		return false
	}
	rest := text[end : end+window]
	if first := ascii.NextDigit(rest, 0); first < len(", NSW 2") || ascii.ClassesOf(rest[:3])&ascii.High != 0 {
		return false
	}
	switch after := ascii.Classes[rest[1]]; {
	case rest[0] == '.' && end-start > 5:
		return !strings.HasSuffix(text[:end], "str")
	case rest[0] == ',' && after&ascii.Blank != 0:
		return ascii.ClassesOf(rest[:8])&(ascii.Digit|ascii.High) == 0
	case rest[0] != ' ' || after&ascii.Upper != 0 || rest[1] == '#':
		return false
	case after&ascii.Lower == 0:
		return true
	}
	size := 1
	for size < window-3 && ascii.Classes[rest[size]]&ascii.Lower != 0 {
		size++
	}
	roles := words.Roles()
	return ascii.ClassesOf(rest[size:size+3])&(ascii.Digit|ascii.High) == 0 && size < window-3 &&
		roles.Of(lexicon.KeyOf(rest[1:size]))&(words.Street|words.StreetWord|words.Particle) == 0 &&
		roles.Of(lexicon.KeyOf(text[start:end]))&words.OpensAddress == 0 && !strings.EqualFold(text[start:end], "one")
}
