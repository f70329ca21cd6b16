// Package address finds postal addresses.
package address

import (
	"tunic/core/detect/internal/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// Scan is the pass for addresses.
func Scan(s *scan.Scanner, from int) (resume, hold int) {
	i := skipPlain(s.Text, from)
	for i < len(s.Text) {
		before := s.Checkpoint()
		next := step(s, i)
		if s.Rollback(before) {
			break
		}
		i = skipPlain(s.Text, next)
	}
	return i, roadReach(s, i)
}

// skipPlain passes over what plainly starts no address: most words in lower case,
// and most of code. It stops at a word that reaches the end of the text.
func skipPlain(text string, i int) int {
	roles := words.Roles()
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
		end, key, inner := i+1, lexicon.Empty.AddASCII(text[i]), ascii.Class(0)
		for ; end < len(text) && end-i < words.MaxLength && ascii.Classes[text[end]]&ascii.WordByte != 0; end++ {
			key, inner = key.AddASCII(text[end]), inner|ascii.Classes[text[end]]
		}
		if end+1 >= len(text) || end-i >= words.MaxLength || ascii.Classes[text[end]]&ascii.High != 0 {
			return i
		}
		switch next := text[end]; {
		case c&ascii.Digit != 0:
			if ascii.OneOf(next, " ,-/") && end-i <= 6 || ascii.OneOf(text[i-1], "[;%") {
				return i
			}
		case c&ascii.Upper != 0 && inner&ascii.Digit != 0 && end-i <= 4 && next == ' ': // half a postcode
			return i
		case !ascii.OneOf(next, " .,-/'") || inner&(ascii.Digit|ascii.Underscore) != 0:
		case c&ascii.Upper != 0:
			return i
		case inner&ascii.Upper == 0 && text[i-1] != '.':
			// It may be a word like "rue", or a street before its number.
			if roles.Of(key)&words.OpensAddress != 0 || end-i >= 7 && ascii.Classes[text[end+1]]&(ascii.Digit|ascii.Blank) != 0 {
				return i
			}
		}
		i = end
	}
	return i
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
	return max(w.End, fromWord(s, w))
}
