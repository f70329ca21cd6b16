package detect

import (
	"strings"

	"tunic/core/detect/internal/lexicon"
)

const (
	maxStreetWords = 5
	// streetReach is how far from its start a street's name may begin a further word. It keeps a stream's lag short.
	streetReach = 36
)

// streetEndings end the one-word street names of northern and central Europe.
var streetEndings = strings.Fields(`straße strasse str gasse weg platz allee damm ufer ring graben steig straat laan plein gracht
	kade dijk singel dreef hove steenweg gatan gata vägen väg gränd torget stigen backen gade vej vænget stræde veien vegen vei
	gaten bakken katu tie kuja polku väylä stræti braut vegur utca`)

var (
	// plainStreets are the vague words that most often do mean a street.
	plainStreets = []string{" way", " place", " square", " circle", " trail", " close", " plaza"}
	notStreets   = []string{
		"hard drive", "google drive", "flash drive", "thumb drive", "usb drive", "disk drive", "ssd drive", "test drive", "wheel drive",
		"supreme court", "district court", "high court", "circuit court", "federal court", "appeals court",
	}
)

// streetName is words that may name a street.
type streetName struct {
	end      int
	words    int
	typedEnd int  // the end of the last "Street" or "Ave", or 0
	vague    bool // that word was only one like "Park"
	european bool // it starts with "rue" or ends in "straße": the number may follow
	proper   bool // some word is no English one
}

// endsStreet reports whether w gives the street's kind. "st" and "dr" in lower case need more reason.
func (s *scanner) endsStreet(name streetName, w word, lowered bool) bool {
	if w.plays(street) {
		return w.casing != lowerCase || lowered || w.end-w.start > 2 || name.proper
	}
	return w.plays(vagueStreet) && (w.capital() || lowered && s.follows(w.end, plainStreets...)) && (name.typedEnd == 0 || name.vague)
}

// readStreetName reads a street's name from w on.
func (s *scanner) readStreetName(w word, from int) (name streetName) {
	lowered, prefixed := w.casing == lowerCase, w.plays(streetPrefix)
	foreign := prefixed && !w.is(lexicon.Word) && w.end-w.start > 3 || s.has(w.start, "Av. ") || s.has(w.start, "ul. ")
	for name.words < maxStreetWords {
		if ordinal := s.ordinalEnd(w.start); ordinal > 0 {
			w = word{start: w.start, end: ordinal, casing: capitalised}
			lowered = lowered || s.nextWord(ordinal).casing == lowerCase
		}
		end, named := w.end, name.words > 0
		switch {
		case w.casing == noWord || w.casing == identifier || named && w.plays(unit) && !w.plays(vagueStreet):
			return name
		case named && !prefixed && s.endsStreet(name, w, lowered):
			name.typedEnd, name.vague = end, !w.plays(street)
			name.european = w.plays(streetWord)
		case named && w.plays(streetWord) && (name.proper || w.capital()), s.hasStreetEnding(w):
			name.european = true
		case name.typedEnd > 0 && !name.vague:
			return name
		case !named && prefixed:
		case named && w.casing == lowerCase && w.plays(particle) && !lowered:
		case prefixed && (w.plays(particle) || s.skipAny(w.start, "des ", "do ", "d'", "l'", "los ", "las ", "dei ", "degli ") > w.start):
			if s.at(end) == '\'' {
				w = s.word(end + 1)
				continue
			}
		case w.plays(function) && w.casing != initial && (named || w.casing == lowerCase), w.casing == lowerCase && !lowered && !prefixed:
			return name
		default:
			name.proper = name.proper || (!w.is(lexicon.Word|lexicon.Product) || w.accented) && w.casing != initial && w.end-w.start > 2 &&
				(w.casing != allCaps || w.is(anyName))
			name.european = name.european || prefixed && (name.proper || w.casing == capitalised && foreign)
		}
		if s.at(end) == '.' && (end-w.start <= 4 && w.plays(streetPrefix|streetWord|direction|placePrefix|title) &&
			!w.plays(street&^streetPrefix) || w.casing == initial ||
			s.follows(end, "str") || !named && w.plays(placePrefix)) {
			end++
		}
		name.end = end
		if name.words++; end-from > streetReach {
			return name
		}
		if s.at(end) == '-' && s.is(end+1, letter|high) {
			w = s.word(end + 1)
		} else if w = s.nextWord(end); w.start == end {
			return name
		}
	}
	return name
}

func (s *scanner) hasStreetEnding(w word) bool {
	if w.end-w.start < 7 || w.is(lexicon.Word|lexicon.CommonGiven) || !s.is(s.skipAny(w.end, ". ", " ", "."), digit) {
		return false
	}
	text := strings.ToLower(s.text[w.start:w.end])
	for _, ending := range streetEndings {
		if strings.HasSuffix(text, ending) && len(text) > len(ending)+2 {
			return !strings.HasSuffix(text, "string") && (w.casing != lowerCase || !oneOf(ending[0], "sr") || len(ending) > 4)
		}
	}
	return false
}

// ordinalEnd returns the end of a word such as "42nd" at i, or 0.
func (s *scanner) ordinalEnd(i int) int {
	digits := s.run(i, digit, 3)
	if digits == i {
		return 0
	}
	if end := s.skipAny(digits, "st", "nd", "rd", "th"); end > digits && s.endsWord(end) {
		return end
	}
	return 0
}

// houseNumberEnd returns the end of a number such as 221B, 12-14 or 3/5 at i, or 0.
func (s *scanner) houseNumberEnd(i int) int {
	end := s.run(i, digit, 6)
	if end == i || end-i > 5 {
		return 0
	}
	if s.is(end, letter) && s.endsWord(end+1) {
		end++
	}
	if oneOf(s.at(end), "-/") && s.is(end+1, digit) {
		end = s.run(end+1, digit, 4)
	}
	if !s.endsWord(end) || s.at(end) == '_' || s.at(end) == '%' || s.numberGoesOn(end) {
		return 0
	}
	return end
}

// numberGoesOn reports whether the digits before i are the start of a date, a time or a fraction.
func (s *scanner) numberGoesOn(i int) bool { return oneOf(s.at(i), ".,:-/") && s.is(i+1, digit) }

// addressFromNumber finds the address that starts with a number at i, and returns its end or 0.
func (s *scanner) addressFromNumber(start int) int {
	i := s.houseNumberEnd(start)
	if i == 0 || !oneOf(s.at(i), " ,") || oneOf(s.at(start-1), ".,:/-$") && s.is(start-2, digit) || oneOf(s.at(start-1), "$%") {
		return 0
	}
	if i-start >= 4 && isYear([]byte(s.text[start:start+4])) && s.follows(s.runBack(start, digit|blank|punctuation, cueWindow), "copyright", "(c", "©") {
		return 0
	}
	comma := s.at(i) == ','
	if comma {
		i++
	} else if second := s.houseNumberEnd(i + 1); second > 0 && s.at(second) == ' ' && !s.is(start-2, digit) { // a flat's number, then the house's
		i = second
	}
	w := s.nextWord(i)
	if w.start == i || w.casing == noWord && s.ordinalEnd(w.start) == 0 || comma && !w.plays(streetPrefix) {
		return 0
	}
	if end := s.postBoxEnd(w); end > 0 {
		return s.address(start, end, "po-box")
	}
	name := s.readStreetName(w, start)
	if name.words == 0 {
		return 0
	}
	numbered := s.numberAfter(name.end)
	switch {
	case s.has(w.start, "Broadway"):
		return s.address(start, w.end, "street")
	case numbered > 0 && w.casing == capitalised && s.at(name.end) == ' ' &&
		s.follows(name.end, " highway", " hwy", " route", "county road") && (name.words > 1 || i-start > 1):
		return s.address(start, numbered, "street")
	case name.european && (numbered > 0 || s.surelyOpensStreet(w, name)):
		return s.address(start, max(name.end, numbered), "street")
	case name.typedEnd > 0:
		end := name.typedEnd
		if after := s.nextWord(end); after.plays(direction) && after.casing != lowerCase {
			end = after.end
		}
		if s.surelyStreet(start, w, name) || s.addressCueBefore(start) || s.hasFirmTail(end) {
			return s.address(start, end, "street")
		}
	case numbered > 0 && name.proper && (s.addressCueBefore(start) || s.hasFirmTail(numbered) ||
		w.casing == capitalised && s.startsLine(start) && s.is(numbered, lineBreak) && s.hasTail(numbered)):
		return s.address(start, numbered, "street-context")
	case w.capital() && (s.hasFirmTail(name.end) || (name.proper || w.plays(vagueStreet)) && s.addressCueBefore(start)):
		return s.address(start, name.end, "street-context")
	}
	return 0
}

// surelyOpensStreet reports whether w is a word like "rue" that cannot be English where it stands.
func (s *scanner) surelyOpensStreet(w word, name streetName) bool {
	if s.follows(w.end, "via", "place", "route", " al", " os", "str") {
		return w.casing == capitalised && (name.words > 2 || s.nextWord(w.end).is(anyName))
	}
	return w.plays(streetPrefix)
}

// surelyStreet reports whether the number at start and a name that begins with w need no context to be an address.
func (s *scanner) surelyStreet(start int, w word, name streetName) bool {
	switch {
	case w.plays(function) && name.words > 2, s.follows(start, "in ", "since ") && isYear([]byte(s.text[start:w.start-1])):
		return false // Chapter 3 The Long Road; in 2020 Wall Street fell
	case s.follows(name.typedEnd, notStreets...):
		return false
	case w.casing == lowerCase && (!name.proper || name.vague): // a 5 minute drive
		return s.follows(name.typedEnd, "street", "avenue", " ave", "blvd", " st", " rd", "boulevard")
	case name.vague:
		return name.proper && !s.follows(start, "port ", "line ") ||
			s.follows(name.typedEnd, plainStreets...)
	}
	return true
}

// numberAfter returns the end of the house number that follows a street's name at i, or 0.
func (s *scanner) numberAfter(i int) int {
	start := s.skipAny(i, ", nº ", " nº ", ", n° ", " n° ", " nr. ", " no. ", " no:", ", д. ", ", д.", ", дом ", " д. ", ", ", " ")
	if start == i && s.at(i-1) != '.' {
		return 0
	}
	return s.houseNumberEnd(start)
}

// addressFromWord finds the address that starts with w, and returns its end or 0.
func (s *scanner) addressFromWord(w word) int {
	if s.follows(w.end, "et al") {
		return 0
	}
	if s.has(w.start, "C/ ") || s.has(w.start, "C/") && s.is(w.start+2, upper) { // calle
		name := s.readStreetName(s.word(s.skipAny(w.end+1, " ")), w.start)
		if numbered := s.numberAfter(name.end); name.proper && numbered > 0 {
			return s.address(w.start, numbered, "street")
		}
	}
	if w.casing == noWord || !oneOf(s.at(w.end), " .,-") || w.plays(function) && !w.plays(opensAddress) {
		return 0
	}
	if end := s.postBoxEnd(w); end > 0 {
		return s.address(w.start, end, "po-box")
	}
	if end := s.unitEnd(w); end > 0 {
		house := s.skipAny(end, ", ")                 // Flat 3, 27 Albion Road
		if strings.Contains(s.text[w.end:end], "/") { // Unit 4/18 Wattle St
			house = w.end + 1
		}
		if s.is(house, digit) {
			if whole := s.addressFromNumber(house); whole > 0 {
				s.report(w.start, whole, Address, "street")
				return whole
			}
		}
		if s.skipAny(w.start, "apt", "apartment") > w.start || w.capital() && s.hasFold(w.start, "suite") && end-w.end > 3 {
			return s.address(w.start, end, "unit")
		}
	}
	if w.casing == lowerCase && !w.plays(streetPrefix) && w.kind != 0 || s.inCode(w.start) {
		return 0
	}
	name := s.readStreetName(w, w.start)
	if name.words == 0 {
		return 0
	}
	numbered := s.numberAfter(name.end)
	switch {
	case numbered > 0 && name.european && !s.startsSentence(w, name) && (w.casing != lowerCase || !w.is(lexicon.Word) || s.hasFold(w.start, "rue ")):
		return s.address(w.start, numbered, "street")
	case w.casing == lowerCase:
	case numbered > 0 && name.typedEnd == name.end && !name.vague && name.proper && s.at(name.end) == ' ':
		return s.address(w.start, numbered, "street")
	case name.typedEnd > 0 && s.hasFirmTail(name.typedEnd) && !s.startsSentence(w, name) ||
		name.typedEnd > 0 && name.words > 2 && s.has(w.start, "One ") && s.wordBefore(name.typedEnd).capital():
		return s.address(w.start, name.typedEnd, "street-context")
	case numbered > 0 && s.at(name.end) == ' ' && (s.hasFirmTail(numbered) && !name.european && (name.proper || s.is(numbered+2, digit)) ||
		name.proper && (s.addressCueBefore(w.start) || s.nextWord(numbered).plays(street)) && !w.is(lexicon.Word)):
		return s.address(w.start, numbered, "street-context")
	case name.typedEnd > 0 && !name.vague && s.addressCueBefore(w.start):
		return s.address(w.start, name.typedEnd, "street-context")
	case s.at(name.end) == ',' && s.regionAndCodeEnd(name.end+len(", ")) > 0:
		return s.address(w.start, name.end, "city")
	}
	return 0
}

// startsSentence reports whether w is only the capitalised word before a street's name: "Visit Hauptstraße 5".
func (s *scanner) startsSentence(w word, name streetName) bool {
	return name.words > 1 && w.is(lexicon.CommonWord) && !w.plays(streetPrefix) && !w.is(common)
}

// address reports the address whose first line runs from start to end, with its further parts.
func (s *scanner) address(start, end int, rule string) int {
	end, _ = s.addressTail(end)
	s.report(start, end, Address, rule)
	return end
}

func (s *scanner) hasTail(i int) bool {
	end, _ := s.addressTail(i)
	return end > i && s.is(end-1, digit)
}

func (s *scanner) hasFirmTail(i int) bool {
	_, firm := s.addressTail(i)
	return firm
}

// addressCueBefore reports whether the words before i announce an address.
func (s *scanner) addressCueBefore(i int) bool {
	end := s.runBack(i, space|quote, 24)
	if end == 0 {
		return containsFold(s.key, "address", "street", "addr")
	}
	if s.follows(end, " is at", " off at", " me at", " you at", " us at", "return to") {
		return true
	}
	for range 3 {
		end = s.runBack(end, space|quote|punctuation, 8)
		w := s.wordBefore(end)
		if w.plays(toAddress) {
			// Of the verbs and places, only "lives at" and "send it to" lead to an address.
			return s.hasFold(w.start, "ad") || s.hasFold(w.start, "street") ||
				s.follows(s.runBack(i, space|punctuation, 4), " at", " to", " on") || s.follows(i, ": ")
		}
		if !w.plays(function) {
			return false
		}
		end = w.start
	}
	return false
}

// postBoxEnd returns the end of the post-office box, military address or street corner that starts with w, or 0.
func (s *scanner) postBoxEnd(w word) int {
	if !w.plays(postBox | unit) {
		return 0
	}
	i := s.skipAny(w.start, "p.o. box ", "p.o.box ", "p. o. box ", "p.o box ", "po box ", "pobox ", "post office box ", "postbox ", "postfach ", "postbus ", "postboks ", "apartado ")
	if i == w.start {
		i = s.skipAny(w.start, "psc ", "unit ", "cmr ")
		number := s.run(i, digit, 5)
		if i = s.skipAny(number, ", box ", " box "); i == number {
			return max(s.fleetPostEnd(w), s.cornerEnd(w))
		}
	}
	if end := s.run(i, digit, 8); end > i {
		return end
	}
	return 0
}

// fleetPostEnd returns the end of "FPO AE 09501", perhaps after a ship's name, or 0.
func (s *scanner) fleetPostEnd(w word) int {
	i := w.start
	if s.hasFold(i, "us") {
		i = s.partStart(s.nextWord(w.end).end)
	}
	if region := s.skipAny(i, "apo ", "fpo ", "dpo "); region > i && s.hasFold(region, "a") {
		return s.postcodeEnd(region + len("AE "))
	}
	return 0
}

// cornerEnd returns the end of "corner of Elm Street and 5th Avenue", or 0.
func (s *scanner) cornerEnd(w word) int {
	i := s.skipAny(w.start, "corner of ")
	for _, joiner := range []string{" and ", ""} {
		if number := s.houseNumberEnd(i); number > 0 {
			i = number + 1
		}
		first := s.word(i)
		name := s.readStreetName(first, i)
		if i == w.start || name.words == 0 || first.casing == lowerCase && !first.plays(streetPrefix) {
			return 0
		}
		if i = max(name.end, s.numberAfter(name.end)); !s.has(i, joiner) {
			return 0
		}
		i += len(joiner)
	}
	return i
}
