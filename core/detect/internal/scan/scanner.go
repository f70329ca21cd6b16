// Package scan holds what every family of rules works with: the text, the findings
// so far, and the means to put a rule off until a stream has brought enough text.
package scan

import (
	"slices"
	"unicode/utf8"

	"tunic/core/base/ascii"
)

// LookBehind is more than any rule looks back from where it starts.
const LookBehind = 512

// Settings is what all the scans of one detector share.
type Settings struct {
	Off     []Category
	Blocked []Category // these give their name even to a longer finding that they merge with
	Strict  bool       // only then may a rule report ORG, PLACE or DATE
	Files   bool       // only then BASE64
	// Rank decides between rules that found the same text. The lower one wins.
	Rank func(Category) int
}

// Scanner is the text and what has been found in it. Rules read forward only
// through its methods, which set Starved when the answer could change with more text.
type Scanner struct {
	*Settings
	Key     string // the JSON member or the column that holds the text, or ""
	Text    string
	Final   bool // no more text will come
	Starved bool
	Done    Progress

	found       []candidate
	exempt      []Span // never-hide values
	exemptUntil int
}

// Progress says how far each kind of structured rule has read, so that none reads a value twice.
type Progress struct {
	Number, Token, Shape, Value, Block, UserInfo, Command, Manifest, File int

	// How far a Kubernetes Secret and a Terraform password that have begun may reach.
	SecretManifest, Generated int
}

// Reset forgets the text. It keeps the room for a few findings, since a table's cells are read one by one.
func (s *Scanner) Reset() {
	const few = 64
	found := s.found[:0]
	if cap(found) > few {
		found = nil
	}
	*s = Scanner{Settings: s.Settings, found: found}
}

// Shift follows the loss of the first n bytes of text.
func (s *Scanner) Shift(n int) {
	d := &s.Done
	for _, position := range []*int{&d.Number, &d.Token, &d.Shape, &d.Value, &d.Block, &d.UserInfo, &d.Command, &d.Manifest, &d.File, &d.SecretManifest, &d.Generated} {
		*position -= n
	}
	s.exemptUntil -= n
	for i := range s.found {
		s.found[i].Start -= n
		s.found[i].End -= n
	}
	for i := range s.exempt {
		s.exempt[i].Start -= n
		s.exempt[i].End -= n
	}
}

// Checkpoint is the state to return to if a rule runs out of text.
type Checkpoint struct {
	done          Progress
	found, exempt int
}

// Checkpoint starts a step that Rollback may take back.
func (s *Scanner) Checkpoint() Checkpoint {
	s.Starved = false
	return Checkpoint{s.Done, len(s.found), len(s.exempt)}
}

// Waiting reports whether the current step has run out of text, and will be run again.
func (s *Scanner) Waiting() bool { return s.Starved && !s.Final }

// Rollback takes back what a waiting step did, and reports whether it had to.
func (s *Scanner) Rollback(c Checkpoint) bool {
	if !s.Waiting() {
		return false
	}
	s.Done, s.found, s.exempt = c.done, s.found[:c.found], s.exempt[:c.exempt]
	return true
}

// Exempt drops any finding that lies within the text from start to end.
func (s *Scanner) Exempt(start, end int) { s.exempt = append(s.exempt, Span{start, end}) }

// Report records a finding, less any labels in it.
func (s *Scanner) Report(start, end int, c Category, rule string) {
	if slices.Contains(s.Off, c) {
		return
	}
	for start < end {
		label := s.nextLabel(start, end)
		if label.Start > start {
			s.found = append(s.found, candidate{Finding{start, label.Start, c, rule}, label.Start - start})
		}
		start = label.End
	}
}

// At returns the byte at i, or 0 outside the text.
func (s *Scanner) At(i int) byte {
	if uint(i) < uint(len(s.Text)) {
		return s.Text[i]
	}
	s.Starved = s.Starved || i >= 0
	return 0
}

// Ended reports whether the text stops at or before i.
func (s *Scanner) Ended(i int) bool {
	s.At(i)
	return i >= len(s.Text)
}

// Is reports whether the byte at i is of class c.
func (s *Scanner) Is(i int, c ascii.Class) bool { return ascii.Classes[s.At(i)]&c != 0 }

// Run returns the end of the bytes of class c at i, of which it takes at most limit.
func (s *Scanner) Run(i int, c ascii.Class, limit int) int {
	end := i + limit
	for text := s.Text[:min(end, len(s.Text))]; i < len(text) && ascii.Classes[text[i]]&c != 0; {
		i++
	}
	if i < end && i >= len(s.Text) {
		s.Starved = true
	}
	return i
}

// RunBack returns the start of the bytes of class c that end at i, of which it takes at most limit.
func (s *Scanner) RunBack(i int, c ascii.Class, limit int) int {
	for stop := max(0, i-limit); i > stop && ascii.Classes[s.Text[i-1]]&c != 0; {
		i--
	}
	return i
}

// Has reports whether word stands at i.
func (s *Scanner) Has(i int, word string) bool {
	for k := range len(word) {
		if s.At(i+k) != word[k] {
			return false
		}
	}
	return true
}

// HasFold is Has for a lower-case word and text in any ASCII case.
func (s *Scanner) HasFold(i int, word string) bool {
	for k := range len(word) {
		if ascii.ToLower(s.At(i+k)) != word[k] {
			return false
		}
	}
	return true
}

// SkipAny returns the end of the first of the lower-case words that stands at i, or i.
func (s *Scanner) SkipAny(i int, words ...string) int {
	first := ascii.ToLower(s.At(i))
	for _, word := range words {
		if word[0] == first && s.HasFold(i, word) {
			return i + len(word)
		}
	}
	return i
}

// Follows reports whether one of the lower-case words ends at i.
func (s *Scanner) Follows(i int, words ...string) bool { return s.SkipBack(i, words...) < i }

// SkipBack returns the start of the first of the lower-case words that ends at i, or i.
func (s *Scanner) SkipBack(i int, words ...string) int {
	last := ascii.ToLower(s.At(i - 1))
	for _, word := range words {
		if word[len(word)-1] == last && s.HasFold(i-len(word), word) {
			return i - len(word)
		}
	}
	return i
}

// Rune returns the character at i, or 0 and no size at the end of the text.
func (s *Scanner) Rune(i int) (r rune, size int) {
	if s.Ended(i) {
		return 0, 0
	}
	return utf8.DecodeRuneInString(s.Text[i:])
}

// RuneBefore returns the character that ends at i, or 0 and no size at the start of the text.
func (s *Scanner) RuneBefore(i int) (r rune, size int) {
	if i <= 0 {
		return 0, 0
	}
	return utf8.DecodeLastRuneInString(s.Text[:i])
}

// NextRun returns the first place at or after i from which ascii.LongRun bytes of an alphabet
// of base64 follow, or from which they reach the end of a text that may go on.
func (s *Scanner) NextRun(i int, alphabet ascii.Class) int {
	for {
		i = ascii.SkipShortRuns(s.Text, i)
		// Reading the window from its end passes over most bytes unread.
		end := min(i+ascii.LongRun, len(s.Text))
		start := s.RunBack(end, alphabet, end-i)
		switch {
		case start > i:
			i = start
		case end-i < ascii.LongRun && s.Final:
			return len(s.Text)
		default:
			return i
		}
	}
}
