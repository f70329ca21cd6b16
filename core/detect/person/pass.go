// Package person finds people's names.
package person

import (
	"tunic/core/detect/internal/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

type pass struct {
	*scan.Scanner
	lastEnd int             // of the latest name
	named   [16]lexicon.Key // the words of the latest full names
}

// NewPass returns the pass for names.
func NewPass() scan.Pass { return new(pass) }

func (s *pass) Reset() { *s = pass{} }

func (s *pass) Shift(n int) { s.lastEnd -= n }

func (s *pass) Scan(scanner *scan.Scanner, from int) (resume, hold int) {
	s.Scanner = scanner
	i := skipPlain(s.Text, from)
	for i < len(s.Text) {
		before, lastEnd := s.Checkpoint(), s.lastEnd
		next := s.step(i)
		if s.Rollback(before) {
			s.lastEnd = lastEnd
			break
		}
		i = skipPlain(s.Text, next)
	}
	return i, i
}

// inCode is words.InCode, but lets a name follow another after a slash or a dash.
func (s *pass) inCode(i int) bool {
	return words.InCode(s.Scanner, i) && (i-1 != s.lastEnd || !ascii.OneOf(s.At(i-1), "/-"))
}

// skipPlain passes over what plainly starts no name: most words in lower case,
// and most of code. It stops at a word that reaches the end of the text.
func skipPlain(text string, i int) int {
	table := words.Roles()
	for i < len(text) {
		c := ascii.Classes[text[i]]
		if c&(ascii.Alnum|ascii.High) == 0 {
			i++
			continue
		}
		if c&ascii.High != 0 && plainHan(text, i) {
			i += words.HanSize
			continue
		}
		if c&ascii.High != 0 || i == 0 || text[i-1] == '\\' || ascii.Classes[text[i-1]]&(ascii.Alnum|ascii.High) != 0 {
			return i
		}
		end, key := i+1, lexicon.Empty.AddASCII(text[i])
		if c&ascii.Digit == 0 {
			for ; end < len(text) && ascii.Classes[text[end]]&ascii.Lower != 0; end++ {
				key = key.AddASCII(text[end])
			}
		}
		last := end
		for last < len(text) && last-i < words.MaxLength && ascii.Classes[text[last]]&ascii.WordByte != 0 {
			last++
		}
		if last == len(text) || last-i >= words.MaxLength || ascii.Classes[text[last]]&ascii.High != 0 {
			return i
		}
		switch next := text[last]; {
		case c&ascii.Digit != 0:
			if ascii.OneOf(text[i-1], "[;%") {
				return i
			}
		case c&ascii.Upper != 0:
			if next != '(' && (last == end || text[i-1] != '.' && ascii.Only(text[end:last], ascii.Letter) && (end-i <= 4 || last-end == 1) ||
				text[end] == '_' && (last-end <= 2 || end-i >= 3)) {
				return i
			}
		case last == end && next != '(' && text[i-1] != '.':
			if kind := key.Kind(); kind&lexicon.CommonGiven != 0 || table.Of(key)&words.Particle != 0 {
				return i
			} else if kind&lexicon.Word == 0 && ascii.Classes[text[i-1]]&(ascii.Space|ascii.Quote) != 0 {
				// It may be a rare name, or follow "name is" or "mr".
				if kind&lexicon.Given != 0 || i < 2 || ascii.OneOf(text[i-2], ".:?esr") {
					return i
				}
			}
		}
		i = last
	}
	return i
}

// step runs the rules that start at i, and returns where to go on.
func (s *pass) step(i int) int {
	if r, size := s.Rune(i); scan.IsHan(r) {
		return max(i+size, s.chinese(i, r))
	} else if isHangul(r) {
		return max(i+size, s.koreanName(i, r))
	}
	if next := words.SkipInner(s.Scanner, i); next > i {
		return next
	}
	if s.Is(i, ascii.Digit) {
		return words.SkipNumber(s.Scanner, i)
	}
	w := words.At(s.Scanner, i)
	s.At(s.Run(w.End, ascii.WordByte, words.MaxLength) + 1) // skipPlain reads this far, and so must get its turn again when more text has come
	if w.Casing == words.Identifier {
		return max(w.End, s.underscoredName(w))
	}
	return max(w.End, s.person(w))
}
