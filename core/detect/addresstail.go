package detect

import "tunic/core/detect/internal/lexicon"

const (
	// maxTailParts bounds the words and numbers that follow a street.
	maxTailParts = 14
	// tailReach is how far past the last sure part of an address a further one may start.
	tailReach = 40
)

// regions are the postal abbreviations of states and provinces in the US, Canada and Australia.
var regions = wordSet(`al ak az ar ca co ct de dc fl ga hi id il in ia ks ky la me md ma mi mn ms mo mt ne nv nh nj nm ny nc nd oh
	ok or pa pr ri sc sd tn tx ut vt va wa wv wi wy aa ae ap ab bc mb nb nl ns on pe qc sk nsw vic qld tas act`)

// addressTail reads the flat, town, region, postcode and country after a street that
// ends at i. firm says that they would make an address of nearly anything before them.
func (s *scanner) addressTail(i int) (end int, firm bool) {
	end = i
	var place int    // where the town's words began, or 0
	var coded bool   // the last part was a postcode
	var unknown bool // a word since end is no known place
	for range maxTailParts {
		start := s.partStart(i)
		if start == i || start-end > tailReach {
			break
		}
		afterComma := s.at(i) == ',' || s.has(i, ".,")
		if s.at(i) != ' ' || start-i > 1 {
			place = 0
		}
		w := s.word(start)
		if next := max(s.unitEnd(w), s.regionAndCodeEnd(start), s.fleetPostEnd(w)); next > 0 {
			firm = firm || !w.plays(unit) || s.skipAny(start, "apt", "apartment", "suite") > start
			i, end, coded, unknown = next, next, false, false
			continue
		}
		if next := s.postcodeEnd(start); next > 0 {
			town := s.nextWord(next)
			if !town.capital() && !s.endsPart(next) && end < i || town.plays(street) {
				break
			}
			firm = firm || town.capital() && town.is(lexicon.Place) && !town.is(lexicon.Word) && afterComma ||
				s.is(start, upper) && s.is(next-2, letter) || s.is(start, letter) && (afterComma || i > end)
			i, end, coded, unknown = next, next, true, false
			continue
		}
		if w.casing == noWord || w.casing == identifier || s.at(w.end) == ':' || s.at(w.end) == '@' ||
			w.plays(function|title) && !w.plays(particle) && w.casing != allCaps ||
			w.casing == lowerCase && w.is(lexicon.CommonWord) && !w.plays(placePrefix) {
			break
		}
		if place == 0 {
			place = start
		}
		i = w.end
		if s.at(i) == '-' && s.is(i+1, letter|high) {
			i = s.word(i + 1).end
		}
		switch known := s.isPlace(w, place, i); {
		case known && (w.casing != lowerCase || !w.is(lexicon.Word)),
			w.capital() && coded && s.at(start-1) == ' ' && s.is(start-2, alnum), // the town after its postcode
			w.capital() && afterComma && !unknown && !w.is(lexicon.Word|lexicon.CommonGiven) && s.endsPart(i):
			end, unknown = i, false
		default:
			unknown = true
		}
		coded = false
	}
	return end, firm
}

// isPlace reports whether w, or the words from start to end that it closes, name a town, region or country.
func (s *scanner) isPlace(w word, start, end int) bool {
	return w.is(lexicon.Place) && (!w.is(lexicon.CommonGiven) || s.endsPart(end)) ||
		s.phraseKind(start, end)&lexicon.Place != 0 ||
		w.casing == allCaps && lookUp(regions, s.text[w.start:end])
}

// onlyAbbreviates reports whether the address goes on after the full stop at i.
func (s *scanner) onlyAbbreviates(i int) bool {
	short := s.follows(i, " st", " ave", " rd", " dr", " blvd", " ln")
	if !short && !s.is(i-1, digit) || s.at(i+1) == ',' {
		return s.at(i+1) == ','
	}
	next := s.nextWord(i + 1)
	return s.is(i+1, lineBreak) || next.plays(unit) || s.has(i, ". #") || short && next.kind&(lexicon.Place|lexicon.Word|lexicon.CommonGiven) == lexicon.Place
}

// partStart skips the comma, line break and spaces between two parts of an address.
func (s *scanner) partStart(i int) int {
	start := i
	if s.at(i) == '.' && s.onlyAbbreviates(i) {
		i++
	}
	for lines := 0; i < start+8; {
		next := s.skipAny(i, "\r\n", "\n", `\n`, "<br>")
		if next > i {
			if lines++; lines > 1 {
				return start
			}
		} else if next = s.skipAny(i, ",", " ", "> "); next == i {
			break
		}
		i = next
	}
	return i
}

// endsPart reports whether punctuation or the end of the line follows i.
func (s *scanner) endsPart(i int) bool { return s.at(i) != ' ' || !s.is(i+1, alnum|high) }

// unitEnd returns the end of "Apt. 4B", "Suite 200" or "#12" where w starts, or 0.
func (s *scanner) unitEnd(w word) int {
	i := s.skipAny(w.end, ". #", " #", ". ", " ", ".")
	switch {
	case w.casing == noWord && s.at(w.start) == '#':
		i = w.start + 1
	case w.casing == noWord && s.ordinalEnd(w.start) > 0:
		if floor := s.nextWord(s.ordinalEnd(w.start)); floor.plays(unit) {
			return floor.end
		}
		return 0
	case !w.plays(unit) || i == w.end:
		return 0
	}
	if s.is(i, upper) && (s.endsWord(i+1) && s.endsPart(i+1) || s.is(i+1, digit)) {
		return s.run(i+1, digit, 4)
	}
	return s.houseNumberEnd(i)
}

// regionAndCodeEnd returns the end of "CA 94043" or "ON K1A 0B1" at i, or 0.
func (s *scanner) regionAndCodeEnd(i int) int {
	end := s.run(i, upper, 4)
	if end-i < 2 || s.at(end) != ' ' || !lookUp(regions, s.text[i:end]) || s.hasFold(i, "id") && s.at(i-2) != ',' {
		return 0
	}
	if code := s.postcodeEnd(end + 1); code-end > 5 || end-i == 3 {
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
func (s *scanner) postcodeEnd(i int) int {
shapes:
	for _, shape := range postcodeShapes {
		capital := upper
		if shape[0] == 'A' { // these shapes are no words even in lower case
			capital = letter
		}
		for k := range len(shape) {
			if c := shape[k]; c == '9' && !s.is(i+k, digit) || c == 'A' && !s.is(i+k, capital) || c < '9' && s.at(i+k) != c {
				continue shapes
			}
		}
		if end := i + len(shape); s.endsWord(end) && !s.numberGoesOn(end) {
			return end
		}
	}
	return 0
}
