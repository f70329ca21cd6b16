package address

import (
	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

const (
	// maxTailParts bounds the words and numbers that follow a street.
	maxTailParts = 14
	// tailReach is how far past the last sure part of an address a further one may start.
	tailReach = 40
)

// addressTail reads the flat, town, region, postcode and country after a street that
// ends at i. firm says that they would make an address of nearly anything before them.
func addressTail(s *scan.Scanner, i int) (end int, firm bool) {
	end = i
	var place int    // where the town's words began, or 0
	var coded bool   // the last part was a postcode
	var unknown bool // a word since end is no known place
	for range maxTailParts {
		start := partStart(s, i)
		if start == i || start-end > tailReach {
			break
		}
		afterComma := s.At(i) == ',' || s.Has(i, ".,")
		if s.At(i) != ' ' || start-i > 1 {
			place = 0
		}
		w := words.At(s, start)
		if next := max(unitEnd(s, w), regionAndCodeEnd(s, start), fleetPostEnd(s, w)); next > 0 {
			firm = firm || !w.Plays(words.Unit) || s.SkipAny(start, "apt", "apartment", "suite") > start
			i, end, coded, unknown = next, next, false, false
			continue
		}
		if next := postcodeEnd(s, start); next > 0 {
			town := words.Next(s, next)
			if !town.Capital() && !s.EndsPart(next) && end < i || town.Plays(words.Street) {
				break
			}
			firm = firm || town.Capital() && town.Is(lexicon.Place) && !town.Is(lexicon.Word) && afterComma ||
				s.Is(start, ascii.Upper) && s.Is(next-2, ascii.Letter) || s.Is(start, ascii.Letter) && (afterComma || i > end)
			i, end, coded, unknown = next, next, true, false
			continue
		}
		if w.Casing == words.NoWord || w.Casing == words.Identifier || s.At(w.End) == ':' || s.At(w.End) == '@' ||
			w.Plays(words.Function|words.Title) && !w.Plays(words.Particle) && w.Casing != words.AllCaps ||
			w.Casing == words.LowerCase && w.Is(lexicon.CommonWord) && !w.Plays(words.PlacePrefix) {
			break
		}
		if place == 0 {
			place = start
		}
		i = w.End
		if s.At(i) == '-' && s.Is(i+1, ascii.Letter|ascii.High) {
			i = words.At(s, i+1).End
		}
		switch known := isPlace(s, w, place, i); {
		case known && (w.Casing != words.LowerCase || !w.Is(lexicon.Word)),
			w.Capital() && coded && s.At(start-1) == ' ' && s.Is(start-2, ascii.Alnum), // the town after its postcode
			w.Capital() && afterComma && !unknown && !w.Is(lexicon.Word|lexicon.CommonGiven) && s.EndsPart(i):
			end, unknown = i, false
		default:
			unknown = true
		}
		coded = false
	}
	return end, firm
}

// isPlace reports whether w, or the words from start to end that it closes, name a town, region or country.
func isPlace(s *scan.Scanner, w words.Word, start, end int) bool {
	return w.Is(lexicon.Place) && (!w.Is(lexicon.CommonGiven) || s.EndsPart(end)) ||
		words.PhraseKind(s, start, end)&lexicon.Place != 0 ||
		w.Casing == words.AllCaps && words.LookUp(words.Regions, s.Text[w.Start:end])
}

// onlyAbbreviates reports whether the address goes on after the full stop at i.
func onlyAbbreviates(s *scan.Scanner, i int) bool {
	short := s.Follows(i, " st", " ave", " rd", " dr", " blvd", " ln")
	if !short && !s.Is(i-1, ascii.Digit) || s.At(i+1) == ',' {
		return s.At(i+1) == ','
	}
	next := words.Next(s, i+1)
	return s.Is(i+1, ascii.LineBreak) || next.Plays(words.Unit) || s.Has(i, ". #") || short && next.Kind&(lexicon.Place|lexicon.Word|lexicon.CommonGiven) == lexicon.Place
}

// partStart skips the comma, line break and spaces between two parts of an address.
func partStart(s *scan.Scanner, i int) int {
	start := i
	if s.At(i) == '.' && onlyAbbreviates(s, i) {
		i++
	}
	for lines := 0; i < start+8; {
		next := s.SkipAny(i, "\r\n", "\n", `\n`, "<br>")
		if next > i {
			if lines++; lines > 2 || lines == 2 && !isLastPart(s, next) {
				return start
			}
		} else if next = s.SkipAny(i, ",", " ", "> "); next == i {
			break
		}
		i = next
	}
	return i
}

// unitEnd returns the end of "Apt. 4B", "Suite 200" or "#12" where w starts, or 0.
func unitEnd(s *scan.Scanner, w words.Word) int {
	i := s.SkipAny(w.End, ". #", " #", ". ", " ", ".")
	switch {
	case w.Casing == words.NoWord && s.At(w.Start) == '#':
		i = w.Start + 1
	case w.Casing == words.NoWord && ordinalEnd(s, w.Start) > 0:
		if floor := words.Next(s, ordinalEnd(s, w.Start)); floor.Plays(words.Unit) {
			return floor.End
		}
		return 0
	case !w.Plays(words.Unit) || i == w.End:
		return 0
	}
	if s.Is(i, ascii.Upper) && (s.EndsWord(i+1) && s.EndsPart(i+1) || s.Is(i+1, ascii.Digit)) {
		return s.Run(i+1, ascii.Digit, 4)
	}
	return houseNumberEnd(s, i)
}

// regionAndCodeEnd returns the end of "CA 94043" or "ON K1A 0B1" at i, or 0.
func regionAndCodeEnd(s *scan.Scanner, i int) int {
	end := s.Run(i, ascii.Upper, 4)
	if end-i < 2 || s.At(end) != ' ' || !words.LookUp(words.Regions, s.Text[i:end]) || s.HasFold(i, "id") && s.At(i-2) != ',' {
		return 0
	}
	if code := postcodeEnd(s, end+1); code-end > 5 || end-i == 3 {
		return code
	}
	return 0
}

// postcodeShapes are written with 9 for a digit and A for a capital, longest first.
var postcodeShapes = []string{
	"99999-9999", "99999-999", "9999-999", "AA9A 9AA", "AA99 9AA", "AA9 9AA", "A9A 9AA", "A99 9AA", "A9A 9A9", "A9 9AA",
	"9999 AA", "9999AA", "999 99", "99-999", "999999", "99999", "9999",
}

// postcodeEnd returns the end of the postcode at i, or 0.
func postcodeEnd(s *scan.Scanner, i int) int {
	if isEircode(s, i) {
		return i + len("D02 X285")
	}
shapes:
	for _, shape := range postcodeShapes {
		capital := ascii.Upper
		if shape[0] == 'A' { // these shapes are no words even in lower case
			capital = ascii.Letter
		}
		for k := range len(shape) {
			if c := shape[k]; c == '9' && !s.Is(i+k, ascii.Digit) || c == 'A' && !s.Is(i+k, capital) || c < '9' && s.At(i+k) != c {
				continue shapes
			}
		}
		if end := i + len(shape); s.EndsWord(end) && !s.NumberGoesOn(end) {
			return end
		}
	}
	return 0
}

// isLastPart reports whether the line at i, after a blank one, is plainly a town or a postcode.
func isLastPart(s *scan.Scanner, i int) bool {
	if code := postcodeEnd(s, i); code > 0 {
		return s.EndsLine(code) || words.Next(s, code).Is(lexicon.Place)
	}
	w := words.At(s, i)
	return w.Capital() && w.Kind&(lexicon.Place|lexicon.Word|lexicon.CommonGiven) == lexicon.Place && (s.EndsLine(w.End) || s.At(w.End) == ',' || postcodeEnd(s, w.End+1) > 0)
}
