package detect

import (
	"maps"
	"slices"
	"strings"
)

// maxWord is the longest word, in bytes, that is looked up in a table.
const maxWord = 40

// wordTable maps each word of each list to the list's key.
func wordTable[T comparable](lists map[T]string) map[string]T {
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

func wordSet(list string) map[string]bool { return wordTable(map[bool]string{true: list}) }

func wordsBeyondASCII[T any](table map[string]T) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(table)), func(word string) bool { return classesOf(word)&high == 0 })
}

// lookUp finds a word of any ASCII case in a table of lower-case words.
func lookUp[T any](table map[string]T, word string) (value T) {
	if len(word) > maxWord {
		return value
	}
	var buffer [maxWord]byte
	for i := range len(word) {
		buffer[i] = toLower(word[i])
	}
	return table[string(buffer[:len(word)])]
}

func lowerASCII(text string) string {
	if classesOf(text)&upper == 0 {
		return text
	}
	lowered := []byte(text)
	for i, b := range lowered {
		lowered[i] = toLower(b)
	}
	return string(lowered)
}

// lastWord returns where the last word of an identifier that ends in a letter
// starts: "Key" in apiKey, APIKey and api_key.
func lastWord(text string) int {
	i := len(text)
	if classes[text[i-1]]&upper != 0 {
		for i > 0 && classes[text[i-1]]&upper != 0 {
			i--
		}
		return i
	}
	for i > 0 && classes[text[i-1]]&lower != 0 {
		i--
	}
	switch {
	case i > 0 && classes[text[i-1]]&upper != 0:
		return i - 1
	case i > 0 && i+1 < len(text) && text[i-1] == '\\' && oneOf(text[i], "nrt"):
		return i + 1
	}
	return i
}

// popWord splits off the last word of an identifier or phrase.
func popWord(text string) (rest, word string) {
	end := len(text)
	for end > 0 && classes[text[end-1]]&letter == 0 {
		end--
	}
	if end == 0 {
		return "", ""
	}
	start := lastWord(text[:end])
	return text[:start], text[start:end]
}

// containsFold reports whether text holds one of the lower-case words, in any ASCII case.
func containsFold(text string, words ...string) bool {
	text = lowerASCII(text)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
