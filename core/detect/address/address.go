// Package address finds postal addresses.
package address

import (
	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// Scan is the pass for addresses.
func Scan(s *scan.Scanner, from int) (resume, hold int) {
	k := skipper{Scanner: s, number: -1}
	i := k.skipPlain(from)
	for i < len(s.Text) {
		before := s.Checkpoint()
		next := step(s, i)
		if s.Rollback(before) {
			break
		}
		i = k.skipPlain(next)
	}
	return i, roadReach(s, i)
}

// AddTriggers adds the words that start an address which need have no number.
func AddTriggers(x *scan.Triggers) {
	x.Add(labelled, labels...)
	x.Add(corner, "corner of ")
}

// step runs the rules that start at i, and returns where to go on.
func step(s *scan.Scanner, i int) int {
	if words.HanAt(s, i) {
		return max(i+words.HanSize, chineseAddress(s, i, hanRoleAt(s.Text, i)))
	}
	if next := words.SkipInner(s, i); next > i {
		return next
	}
	s.At(s.Run(i, ascii.WordByte, words.MaxLength) + 1) // skipPlain reads this far, and so must get its turn again when more text has come
	if s.Is(i, ascii.Digit) {
		return max(fromNumber(s, i), words.SkipNumber(s, i))
	}
	w := words.At(s, i)
	if w.Casing == words.Identifier {
		return max(w.End, lonePostcode(s, i))
	}
	if w.Casing == words.LowerCase && w.Plays(words.Unit) && !s.Is(s.Run(w.End, ascii.Blank|ascii.Punctuation, 3), ascii.Digit) {
		return w.End // with no number near, skipPlain would not have stopped here
	}
	return max(w.End, fromWord(s, w))
}
