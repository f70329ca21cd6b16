package detect

import (
	"slices"
	"sync"
	"unicode/utf8"

	"tunic/core/detect/internal/lexicon"
)

// lookBehind is more than any rule looks back from where it starts.
const lookBehind = 512

// scanner is the text and what has been found in it. Rules read forward only
// through its methods, which set starved when the answer could change with more text.
type scanner struct {
	off     []Category
	key     string
	text    string
	final   bool // no more text will come
	starved bool

	done        progress
	found       []candidate
	exempt      []span // never-hide values
	exemptUntil int
	columns     []column
	headersRead int             // every table header before this is in columns
	named       [16]lexicon.Key // the words of the latest full names
}

// progress says how far each family of rules has read, so that none reads a value twice.
type progress struct{ number, token, shape, value, block, userInfo, command, person int }

var scanners = sync.Pool{New: func() any { return new(scanner) }}

// shift follows the loss of the first n bytes of text.
func (s *scanner) shift(n int) {
	for _, position := range []*int{&s.done.number, &s.done.token, &s.done.shape, &s.done.value, &s.done.block, &s.done.userInfo, &s.done.command, &s.done.person} {
		*position -= n
	}
	s.exemptUntil -= n
	for i := range s.found {
		s.found[i].Start -= n
		s.found[i].End -= n
	}
	for i := range s.columns {
		s.columns[i].at -= n
		s.columns[i].rows -= n
		s.columns[i].until -= n
	}
	for i := range s.exempt {
		s.exempt[i].start -= n
		s.exempt[i].end -= n
	}
}

// checkpoint is the state to return to if a rule runs out of text.
type checkpoint struct {
	done                   progress
	found, exempt, columns int
}

func (s *scanner) begin() checkpoint {
	s.starved = false
	return checkpoint{s.done, len(s.found), len(s.exempt), len(s.columns)}
}

// undone takes back what a starved rule did, and reports whether it had to.
func (s *scanner) undone(c checkpoint) bool {
	if !s.starved || s.final {
		return false
	}
	s.done, s.found, s.exempt = c.done, s.found[:c.found], s.exempt[:c.exempt]
	s.columns = s.columns[:c.columns]
	return true
}

// report records a finding, less any labels in it.
func (s *scanner) report(start, end int, c Category, rule string) {
	if slices.Contains(s.off, c) {
		return
	}
	for start < end {
		label := s.nextLabel(start, end)
		if label.start > start {
			s.found = append(s.found, candidate{Finding{start, label.start, c, rule}, label.start - start})
		}
		start = label.end
	}
}

// at returns the byte at i, or 0 outside the text.
func (s *scanner) at(i int) byte {
	if uint(i) < uint(len(s.text)) {
		return s.text[i]
	}
	s.starved = s.starved || i >= 0
	return 0
}

// ended reports whether the text stops at or before i.
func (s *scanner) ended(i int) bool {
	s.at(i)
	return i >= len(s.text)
}

func (s *scanner) is(i int, c class) bool { return classes[s.at(i)]&c != 0 }

// run returns the end of the bytes of class c at i, of which it takes at most limit.
func (s *scanner) run(i int, c class, limit int) int {
	end := i + limit
	for text := s.text[:min(end, len(s.text))]; i < len(text) && classes[text[i]]&c != 0; {
		i++
	}
	if i < end && i >= len(s.text) {
		s.starved = true
	}
	return i
}

// runBack returns the start of the bytes of class c that end at i, of which it takes at most limit.
func (s *scanner) runBack(i int, c class, limit int) int {
	for stop := max(0, i-limit); i > stop && classes[s.text[i-1]]&c != 0; {
		i--
	}
	return i
}

// has reports whether word stands at i.
func (s *scanner) has(i int, word string) bool {
	for k := range len(word) {
		if s.at(i+k) != word[k] {
			return false
		}
	}
	return true
}

// hasFold is has for a lower-case word and text in any ASCII case.
func (s *scanner) hasFold(i int, word string) bool {
	for k := range len(word) {
		if toLower(s.at(i+k)) != word[k] {
			return false
		}
	}
	return true
}

// skipAny returns the end of the first of the lower-case words that stands at i, or i.
func (s *scanner) skipAny(i int, words ...string) int {
	first := toLower(s.at(i))
	for _, word := range words {
		if word[0] == first && s.hasFold(i, word) {
			return i + len(word)
		}
	}
	return i
}

// follows reports whether one of the lower-case words ends at i.
func (s *scanner) follows(i int, words ...string) bool {
	last := toLower(s.at(i - 1))
	for _, word := range words {
		if word[len(word)-1] == last && s.hasFold(i-len(word), word) {
			return true
		}
	}
	return false
}

// skipBack returns the start of the first of the lower-case words that ends at i, or i.
func (s *scanner) skipBack(i int, words ...string) int {
	for _, word := range words {
		if s.follows(i, word) {
			return i - len(word)
		}
	}
	return i
}

// rune returns the character at i, or 0 and no size at the end of the text.
func (s *scanner) rune(i int) (r rune, size int) {
	if s.ended(i) {
		return 0, 0
	}
	return utf8.DecodeRuneInString(s.text[i:])
}

// runeBefore returns the character that ends at i, or 0 and no size at the start of the text.
func (s *scanner) runeBefore(i int) (r rune, size int) {
	if i <= 0 {
		return 0, 0
	}
	return utf8.DecodeLastRuneInString(s.text[:i])
}
