// Package person finds the names of people, and under strict settings those of organisations
// and places. The tagger judges scripts that have capitals, and rules judge the others.
package person

import (
	"unicode/utf8"

	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
	"tunic/core/detect/person/tagger"
)

type pass struct {
	*scan.Scanner
	tagger  tagger.Tagger
	figures [8]lexicon.Key // the family names of the latest public figures
}

// NewPass returns the pass for names.
func NewPass() scan.Pass { return &pass{tagger: tagger.Tagger{Model: tagger.Trained()}} }

func (s *pass) Reset() {
	s.tagger.Reset()
	clear(s.figures[:])
}

func (s *pass) Shift(int) {}

func (s *pass) Scan(scanner *scan.Scanner, from int) (resume, hold int) {
	s.Scanner, s.tagger.Things = scanner, scanner.Strict
	i := s.skip(from)
	for i < len(s.Text) {
		before := s.Checkpoint()
		next := s.step(i)
		if s.Rollback(before) {
			break
		}
		i = s.skip(next)
	}
	return i, i
}

// skip passes over what plainly starts no name.
func (s *pass) skip(i int) int {
	for {
		if i = s.tagger.Skip(s.Scanner, i); i == len(s.Text) || !plainHan(s.Text, i) {
			return i
		}
		i += words.HanSize
	}
}

var categories = [tagger.Labels]scan.Category{tagger.Person: scan.Person, tagger.Organisation: scan.Org, tagger.Place: scan.Place}

// step runs the rules that start at i, and returns where to go on.
func (s *pass) step(i int) int {
	if r, size := s.Rune(i); r >= utf8.RuneSelf && !scan.SpacedLetter(r) {
		return max(i+size, s.uncasedName(i, r))
	}
	names, next := s.tagger.Step(s.Scanner, i)
	for _, name := range names {
		if name.Label == tagger.Person && !s.isExempt(name) || name.Label != tagger.Person && s.Strict {
			s.Report(name.Start, name.End, categories[name.Label], "name")
		}
	}
	return next
}

// uncasedName finds a name in a script without capitals that starts with r at i. It returns its end or 0.
func (s *pass) uncasedName(i int, r rune) int {
	if scan.IsHan(r) || isKatakana(r) {
		if end := s.japaneseName(i, r); end > 0 {
			return end
		}
	}
	if scan.IsHan(r) {
		if end := s.chinese(i, r); end > 0 {
			return end
		}
	}
	if end := s.cuedName(i, r); end > 0 || !isHangul(r) {
		return end
	}
	return s.koreanName(i, r)
}
