package redact

import (
	"slices"
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/base/jsontree"
	"tunic/core/detect"
	"tunic/core/release"
)

const (
	// prefixLength is how much of a value the filter looks at.
	prefixLength = 4
	// shortestValue is the shortest that can be searched for, as a word.
	shortestValue = 2
	// headLength splits long values from short ones, so that a line of dashes
	// is not compared with every PEM block.
	headLength = 64
	// wordLength is the length below which a value must stand as a word, so
	// that "Anna" is not hidden in "Annapolis".
	wordLength = 10
	// searchEffort bounds the bytes compared per byte of text. Only text built
	// to match the start of many long values comes near it.
	searchEffort = 4096
)

// Set searches text for any of a growing number of values in one pass. The zero
// value works. Searches may run at once, but not beside an addition.
type Set struct {
	prefixes   filter
	lengths    map[string][]int // of the values with a prefix, or with a head; rising
	categories map[string]detect.Category
	short      int // values below prefixLength
	fragments  fragments
}

// Learn adds a value that was found, if it is telling enough to be hidden
// wherever it stands: in the spellings in which it can come back, and its parts.
// spelling is as from Hit.Read.
func (s *Set) Learn(value, spelling string, category detect.Category) {
	if s.addTelling(value, category) {
		s.addTelling(release.InURL(value), category)
		s.addTelling(jsontree.Escape(value), category)
		for _, form := range release.Forms(value) {
			s.addTelling(form, category)
		}
	}
	s.addTelling(spelling, category)
	for _, at := range partsOf(category, value, "") {
		// A town or a postcode says little alone, and is many other things too.
		if part := value[at.start:at.end]; !isArmor(part) && (category != detect.Address || at.start == 0) {
			s.addTelling(part, category)
		}
	}
}

// LearnSecret is Learn for a secret, whose pieces are the secret too.
func (s *Set) LearnSecret(value, spelling string) {
	s.Learn(value, spelling, detect.Secret)
	for _, at := range linesOf(value, "") {
		if line := value[at.start:at.end]; !isArmor(line) && !detect.Ordinary(line) {
			s.fragments.add(line)
		}
	}
}

// isArmor reports whether a line is one that all keys of a kind have.
func isArmor(line string) bool { return strings.Contains(line, "-----") }

// Has reports whether exactly this value is searched for.
func (s *Set) Has(value string) bool { return s.categories[value] != "" }

func (s *Set) addTelling(value string, category detect.Category) bool {
	if s.Has(value) || len(value) < prefixLength || detect.Ordinary(value) {
		return false
	}
	s.Add(value, category)
	return true
}

// Add adds exactly one value, however ordinary.
func (s *Set) Add(value string, category detect.Category) {
	if s.Has(value) || len(value) < shortestValue {
		return
	}
	if s.categories == nil {
		s.categories, s.lengths = map[string]detect.Category{}, map[string][]int{}
	}
	s.categories[value] = category
	if len(value) < prefixLength {
		s.short++
		return
	}
	s.addLength(value[:prefixLength], min(len(value), headLength))
	if len(value) >= headLength {
		s.addLength(value[:headLength], len(value))
	}
	if s.prefixes.resize(len(s.lengths)) {
		for start := range s.lengths {
			s.prefixes.add(prefixOf(start))
		}
	}
	s.prefixes.add(prefixOf(value))
}

func (s *Set) addLength(start string, length int) {
	if at, found := slices.BinarySearch(s.lengths[start], length); !found {
		s.lengths[start] = slices.Insert(s.lengths[start], at, length)
	}
}

// Find returns the longest value at each position where one starts, and the
// pieces of secrets. They may overlap, so that more values in the set never
// leave more text showing.
func (s *Set) Find(text, rule string) ([]Hit, error) {
	found := s.findShort(nil, text, rule)
	effort, first := searchEffort*(len(text)+1), len(found)
	for at := 0; len(s.lengths) > 0 && at+prefixLength <= len(text); at++ {
		if !s.prefixes.mayHold(prefixOf(text[at:])) {
			continue
		}
		length, category := s.longestAt(text, at, prefixLength, &effort)
		switch last := len(found) - 1; {
		case effort < 0:
			return nil, ErrTooRepetitive
		case length == 0:
		case last >= first && int32(at) < found[last].End:
			found[last].End = max(found[last].End, int32(at+length))
		default:
			found = append(found, Hit{Start: int32(at), End: int32(at + length), Source: Recurring, Category: category, Rule: rule})
		}
	}
	return s.fragments.find(found, text), nil
}

func (s *Set) findShort(found []Hit, text, rule string) []Hit {
	for at := 0; s.short > 0 && at < len(text); at++ {
		if text[at] <= ' ' {
			continue
		}
		end := at + 1
		for inIdentifier(text[at]) && end < len(text) && inIdentifier(text[end]) {
			end++
		}
		if end-at < prefixLength {
			for length := min(prefixLength-1, len(text)-at); length >= max(end-at, shortestValue); length-- {
				if category, known := s.categories[text[at:at+length]]; known && standsAlone(text, at, at+length) {
					found = append(found, Hit{Start: int32(at), End: int32(at + length), Source: Recurring, Category: category, Rule: rule})
					break
				}
			}
		}
		at = end - 1
	}
	return found
}

func (s *Set) longestAt(text string, at, startLength int, effort *int) (int, detect.Category) {
	for _, length := range slices.Backward(s.lengths[text[at:at+startLength]]) {
		if at+length > len(text) || *effort < 0 {
			continue
		}
		if length == headLength && startLength == prefixLength {
			if length, category := s.longestAt(text, at, headLength, effort); length > 0 {
				return length, category
			}
			continue
		}
		*effort -= length
		category, known := s.categories[text[at:at+length]]
		if known && (length >= wordLength || category == detect.Secret || standsAlone(text, at, at+length)) {
			return length, category
		}
	}
	return 0, ""
}

func standsAlone(text string, start, end int) bool {
	joined := func(a, b byte) bool {
		return ascii.Is(a, ascii.Letter) && ascii.Is(b, ascii.Letter) || ascii.Is(a, ascii.Digit) && ascii.Is(b, ascii.Digit)
	}
	afterEscape := start > 1 && text[start-2] == '\\' || start > 2 && text[start-3] == '%'
	return (start == 0 || afterEscape || !joined(text[start-1], text[start])) && (end == len(text) || !joined(text[end-1], text[end]))
}
