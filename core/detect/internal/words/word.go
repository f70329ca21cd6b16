// Package words reads words, and knows the parts that they play around names and addresses.
package words

import (
	"strings"
	"unicode/utf8"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
)

// Regions are the postal abbreviations of states and provinces in the US, Canada and Australia.
var Regions = Set(`al ak az ar ca co ct de dc fl ga hi id il in ia ks ky la me md ma mi mn ms mo mt ne nv nh nj nm ny nc nd oh
	ok or pa pr ri sc sd tn tx ut vt va wa wv wi wy aa ae ap ab bc mb nb nl ns on pe qc sk nsw vic qld tas act`)

const (
	AnyGiven   = lexicon.Given | lexicon.CommonGiven
	AnyFamily  = lexicon.Family | lexicon.CommonFamily
	AnyName    = AnyGiven | AnyFamily
	CommonName = lexicon.CommonGiven | lexicon.CommonFamily
)

// InCode reports whether the word at i is a member, a path's part or a variable.
func InCode(s *scan.Scanner, i int) bool {
	switch c := s.At(i - 1); c {
	case '.':
		return !Before(s, i-1).Plays(Title)
	case '$', '&', '\\', '%', '#':
		return true
	case '/', '-':
		return s.Is(i-2, ascii.WordByte|ascii.Dot) && (c == '/' || !s.Is(i, ascii.Upper))
	case '*':
		return s.At(i-2) != '*'
	}
	return false
}

// casing is how a word uses capitals.
type casing uint8

const (
	NoWord casing = iota
	LowerCase
	Capitalised // also McKenzie and O'Brien
	AllCaps
	Initial    // a single capital
	Identifier // camelCase, or run together with digits or underscores
)

// Word is a word of a script that has spaces, with what is known of it.
type Word struct {
	Start, End int
	Key        lexicon.Key
	Kind       lexicon.Kind
	Role       role
	Casing     casing
	Accented   bool
}

func (w Word) Is(k lexicon.Kind) bool { return w.Kind&k != 0 }

func (w Word) Plays(r role) bool { return w.Role&r != 0 }

func (w Word) Capital() bool { return w.Casing == Capitalised || w.Casing == AllCaps }

// At reads the word at i. If there is none, its casing is NoWord.
func At(s *scan.Scanner, i int) Word {
	w := Word{Start: i, Key: lexicon.Empty}
	capitals, letters, lastCapital := 0, 0, i
	for i-w.Start < MaxLength {
		c := s.At(i)
		if ascii.Classes[c]&ascii.Lower != 0 {
			w.Key = w.Key.AddASCII(c)
			i, letters = i+1, letters+1
			continue
		}
		if ascii.Classes[c]&(ascii.Upper|ascii.High|ascii.Quote) == 0 {
			break
		}
		r, size := rune(c), 1
		if c >= utf8.RuneSelf {
			r, size = s.Rune(i)
		}
		switch {
		case scan.SpacedLetter(r):
			w.Accented = w.Accented || size > 1
			if letters++; scan.IsUpper(r) {
				capitals, lastCapital = capitals+1, i
			}
		case (r == '\'' || r == '’') && letters == 1 && ascii.OneOf(ascii.ToLower(s.Text[w.Start]), "od") && s.Is(i+size, ascii.Letter):
		default:
			size = 0
		}
		if size == 0 {
			break
		}
		w.Key = w.Key.Add(r)
		i += size
	}
	w.End = i
	switch {
	case letters == 0:
		return w
	case s.Is(i, ascii.WordByte) && (s.At(i) != '_' || s.Is(i+1, ascii.Alnum)), s.At(i-1) == 'n' && s.SkipAny(i, "'t", "’t") > i:
		w.Casing = Identifier
	case capitals == 0:
		w.Casing = LowerCase
	case letters == 1:
		w.Casing = Initial
	case capitals == letters:
		w.Casing = AllCaps
	case lastCapital == w.Start, capitals == 2 && familyPrefixes[s.Text[w.Start:lastCapital]] && i-lastCapital > 2:
		w.Casing = Capitalised
	default:
		w.Casing = Identifier
	}
	if w.Casing != Identifier {
		w.Kind, w.Role = w.Key.Kind(), Roles().Of(w.Key)
	}
	if w.Accented && w.Is(lexicon.Word) { // Bašić is not "basic"
		w.Kind = w.Kind&^(lexicon.Word|lexicon.CommonWord) | lexicon.RareWord
	}
	return w
}

// familyPrefixes may stand before a second capital in a name.
var familyPrefixes = Set("Mc Mac O' O’ D' D’ De Di Du La Le Van Fitz")

// Before reads the word that ends at i.
func Before(s *scan.Scanner, i int) Word {
	start := i
	for start > i-MaxLength {
		r, size := s.RuneBefore(start)
		if !scan.SpacedLetter(r) || size == 1 && s.AfterEscape(start) {
			break
		}
		start -= size
	}
	if start == i {
		return Word{Start: i, End: i}
	}
	return At(s, start)
}

// Next reads the word that follows one space at i.
func Next(s *scan.Scanner, i int) Word {
	size := 1
	if c := s.At(i); c == 0xc2 && s.At(i+1) == 0xa0 {
		size = 2
	} else if c != ' ' {
		return Word{Start: i, End: i}
	}
	return At(s, i+size)
}

// PhraseKind looks up the words between start and end as one phrase, without its full stops.
func PhraseKind(s *scan.Scanner, start, end int) lexicon.Kind {
	return lexicon.KeyOf(strings.ReplaceAll(s.Text[start:end], ".", "")).Kind()
}

// SkipInner returns the end of what stands at i if no word or number of its own can start there, or else i.
func SkipInner(s *scan.Scanner, i int) int {
	r, size := s.Rune(i)
	inner := !s.StartsWord(i) || s.At(i-1) == '_' && s.Is(i-2, ascii.WordByte)
	switch {
	case r >= utf8.RuneSelf && (inner || !scan.SpacedLetter(r)):
		return i + size
	case inner:
		return s.Run(i, ascii.WordByte, MaxLength)
	case s.At(i-1) == '\\' && ascii.OneOf(s.Text[i], "nrt"):
		return i + 1
	}
	return i
}

// SkipNumber returns the end of the number, or the terminal's colour code, that starts at i.
func SkipNumber(s *scan.Scanner, i int) int {
	if s.At(i-1) == '[' || s.At(i-1) == ';' {
		return s.SkipAny(s.Run(i, ascii.Digit, MaxLength), "m")
	}
	return s.Run(i, ascii.WordByte, MaxLength)
}
