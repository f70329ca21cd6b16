package tagger

import (
	"unicode"
	"unicode/utf8"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/wordclass"
	"tunic/core/detect/internal/words"
)

// shape is how a word uses capitals.
type shape uint8

const (
	noWord shape = iota
	lowerCase
	capitalised // also McKenzie and O'Brien
	allCaps
	initial // a single capital
	mixedCase
)

// word is a run of letters, with what is known of it.
type word struct {
	start, end int
	key        lexicon.Key
	class      wordclass.Class
	kind       lexicon.Kind
	role       role
	shape      shape
	accented   bool
	ending     uint32 // its last four bytes, in lower case if they are ASCII
	gap        gap    // between it and the word before
}

func (w *word) is(k lexicon.Kind) bool { return w.kind&k != 0 }
func (w *word) plays(r role) bool      { return w.role&r != 0 }

// familyPrefixes may stand before a second capital in a name.
var familyPrefixes = words.Set("Mc Mac O' O’ D' D’ De Di Du Da Ja La Le Van Fitz")

// readWord reads the word at i. In a file's name, a capital starts a new word.
func readWord(s *scan.Scanner, i int, inFileName bool) word {
	w := word{start: i, key: lexicon.Empty}
	letters, capitals, lastCapital := 0, 0, i
	for i-w.start < words.MaxLength {
		c := s.At(i)
		if ascii.Classes[c]&ascii.Lower != 0 {
			w.key, w.ending = w.key.AddASCII(c), w.ending<<8|uint32(c)
			i, letters = i+1, letters+1
			continue
		}
		r, size := rune(c), 1
		if c >= utf8.RuneSelf {
			r, size = s.Rune(i)
		}
		if 'а' <= r && r <= 'я' { // saves Russian text a search for the lower case
			letters, w.ending, w.accented = letters+1, w.ending<<8|uint32(byte(r)), true
		} else if scan.SpacedLetter(r) {
			if scan.IsUpper(r) {
				if inFileName && letters > capitals && !familyPrefixes[s.Text[w.start:i]] {
					break
				}
				capitals, lastCapital = capitals+1, i
			}
			if !scan.IsMark(r) {
				letters, w.ending = letters+1, w.ending<<8|uint32(byte(unicode.ToLower(r)))
			}
			w.accented = w.accented || size > 1
		} else if r != '\'' && r != '’' || i != w.start+1 || !ascii.OneOf(s.Text[w.start], "ODo") || !s.Is(i+size, ascii.Letter) {
			break
		}
		w.key, i = w.key.Add(r), i+size
	}
	w.end = i
	switch {
	case letters == 0:
		return word{start: w.start, end: w.start}
	case capitals == 0:
		w.shape = lowerCase
	case letters == 1:
		w.shape = initial
	case capitals == letters:
		w.shape = allCaps
	case lastCapital == w.start, capitals == 2 && i-lastCapital > 2 && familyPrefixes[s.Text[w.start:lastCapital]]:
		w.shape = capitalised
	default:
		w.shape = mixedCase
	}
	w.class, w.kind, w.role = wordclass.Of(w.key), w.key.Kind(), roles().Of(w.key)
	return w
}

// readWordBefore reads the word that ends at i: of firstName, only Name.
func readWordBefore(s *scan.Scanner, i int) word {
	start := i
	for start > i-words.MaxLength {
		r, size := rune(s.At(start-1)), 1
		if r >= utf8.RuneSelf {
			r, size = s.RuneBefore(start)
		}
		if !scan.SpacedLetter(r) || s.At(start-2) == '\\' && s.AfterEscape(start) {
			break
		}
		if start -= size; s.Is(start, ascii.Upper) && s.Is(start-1, ascii.Lower) {
			break
		}
	}
	if start == i {
		return word{start: i, end: i}
	}
	whole := scan.Scanner{Text: s.Text[:i]} // so that the word ends at i
	return readWord(&whole, start, false)
}
