package words

import (
	"maps"
	"slices"
	"strings"

	"tunic/core/base/ascii"
)

// MaxLength is the longest word, in bytes, that is looked up in a table.
const MaxLength = 40

// Table maps each word of each list to the list's key.
func Table[T comparable](lists map[T]string) map[string]T {
	table := make(map[string]T)
	for value, list := range lists {
		for word := range strings.FieldsSeq(list) {
			if _, taken := table[word]; taken {
				panic("detect: " + word + " is in two lists of one table")
			}
			table[word] = value
		}
	}
	return table
}

// Set holds the words of a list.
func Set(list string) map[string]bool { return Table(map[bool]string{true: list}) }

// BeyondASCII returns, in order, the words of a table that are not all ASCII.
func BeyondASCII[T any](table map[string]T) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(table)), func(word string) bool { return ascii.ClassesOf(word)&ascii.High == 0 })
}

// LookUp finds a word of any ASCII case in a table of lower-case words.
func LookUp[T any](table map[string]T, word string) (value T) {
	if len(word) > MaxLength {
		return value
	}
	var buffer [MaxLength]byte
	for i := range len(word) {
		buffer[i] = ascii.ToLower(word[i])
	}
	return table[string(buffer[:len(word)])]
}

// Last returns where the last word of an identifier that ends in a letter
// starts: "Key" in apiKey, APIKey and api_key.
func Last(text string) int {
	i := len(text)
	if ascii.Classes[text[i-1]]&ascii.Upper != 0 {
		for i > 0 && ascii.Classes[text[i-1]]&ascii.Upper != 0 {
			i--
		}
		return i
	}
	for i > 0 && ascii.Classes[text[i-1]]&ascii.Lower != 0 {
		i--
	}
	switch {
	case i > 0 && ascii.Classes[text[i-1]]&ascii.Upper != 0:
		return i - 1
	case i > 0 && i+1 < len(text) && text[i-1] == '\\' && ascii.OneOf(text[i], "nrt"):
		return i + 1
	}
	return i
}

// Pop splits off the last word of an identifier or phrase.
func Pop(text string) (rest, word string) {
	end := len(text)
	for end > 0 && ascii.Classes[text[end-1]]&ascii.Letter == 0 {
		end--
	}
	if end == 0 {
		return "", ""
	}
	start := Last(text[:end])
	return text[:start], text[start:end]
}
