package redact

import (
	"slices"

	"tunic/core/base/jsontree"
	"tunic/core/detect"
)

const (
	// prefixLength is the shortest value that can be searched for.
	prefixLength = 4
	// headLength splits long values from short ones, so that a line of dashes
	// is not compared with every PEM block.
	headLength = 64
	// wordLength is the length below which a value must stand as a word, so
	// that "Anna" is not hidden in "Annapolis".
	wordLength = 10
	// maxFilter is the number of words that the 24 bits of a hash can address.
	maxFilter = 1 << 18
	// searchEffort bounds the bytes compared per byte of text. Only text built
	// to match the start of many long values comes near it.
	searchEffort = 4096
)

// valueSet searches text for any of a growing number of values in one pass.
type valueSet struct {
	filter     []uint64         // a bit for each hash of a prefix; a power of two long
	lengths    map[string][]int // of the values with a prefix, or with a head; rising
	categories map[string]detect.Category
	size       int
}

func newValueSet() *valueSet {
	return &valueSet{filter: make([]uint64, 64), lengths: map[string][]int{}, categories: map[string]detect.Category{}}
}

func prefixBit(filter []uint64, s string) (word *uint64, bit uint64) {
	_ = s[3]
	hash := (uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24) * 0x9e3779b1 >> 8
	return &filter[int(hash>>6)&(len(filter)-1)], 1 << (hash & 63)
}

// add reports whether the value, or its spelling in some JSON text, is new and
// telling enough to be searched for. Every way in which a label can come back
// is searched for, since the answer returns as history.
func (s *valueSet) add(value, spelling string, category detect.Category) bool {
	added := s.addExact(value, category)
	if added {
		s.addExact(percentEncode(value), category)
		s.addExact(jsontree.Escape(value), category)
	}
	return spelling != value && s.addExact(spelling, category) || added
}

func (s *valueSet) addExact(value string, category detect.Category) bool {
	if _, known := s.categories[value]; known || len(value) < prefixLength || detect.Ordinary(value) {
		return false
	}
	s.categories[value] = category
	s.size += len(value) + entryOverhead
	s.addLength(value[:prefixLength], min(len(value), headLength))
	s.mark(value)
	if len(s.lengths) > len(s.filter) && len(s.filter) < maxFilter {
		s.filter = make([]uint64, 4*len(s.filter))
		for start := range s.lengths {
			s.mark(start)
		}
	}
	if len(value) >= headLength {
		s.addLength(value[:headLength], len(value))
	}
	return true
}

func (s *valueSet) mark(value string) {
	word, bit := prefixBit(s.filter, value)
	*word |= bit
}

func (s *valueSet) addLength(start string, length int) {
	if at, found := slices.BinarySearch(s.lengths[start], length); !found {
		s.lengths[start] = slices.Insert(s.lengths[start], at, length)
	}
}

// find returns the longest value at each position where one starts. They may
// overlap, so that more values in the set never leave more text showing.
func (s *valueSet) find(text, rule string) ([]detect.Finding, error) {
	if len(s.categories) == 0 {
		return nil, nil
	}
	var found []detect.Finding
	effort := searchEffort * (len(text) + 1)
	for at := 0; at+prefixLength <= len(text); at++ {
		if word, bit := prefixBit(s.filter, text[at:]); *word&bit == 0 {
			continue
		}
		if length, category := s.longestAt(text, at, prefixLength, &effort); length > 0 {
			if last := len(found) - 1; last >= 0 && at < found[last].End {
				found[last].End = max(found[last].End, at+length)
				continue
			}
			found = append(found, detect.Finding{Start: at, End: at + length, Category: category, Rule: rule})
		}
		if effort < 0 {
			return nil, ErrTooRepetitive
		}
	}
	if effort < 0 {
		return nil, ErrTooRepetitive
	}
	return found, nil
}

func (s *valueSet) longestAt(text string, at, startLength int, effort *int) (int, detect.Category) {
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
	joined := func(a, b byte) bool { return isLetter(a) && isLetter(b) || isDigit(a) && isDigit(b) }
	afterEscape := start > 1 && text[start-2] == '\\' || start > 2 && text[start-3] == '%'
	return (start == 0 || afterEscape || !joined(text[start-1], text[start])) && (end == len(text) || !joined(text[end-1], text[end]))
}
