package address

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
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
func endsStreet(s *scan.Scanner, name streetName, w words.Word, lowered bool) bool {
	if w.Plays(words.Street) {
		return w.Casing != words.LowerCase || lowered || w.End-w.Start > 2 || name.proper
	}
	return w.Plays(words.VagueStreet) && (w.Capital() || lowered && s.Follows(w.End, plainStreets...)) && (name.typedEnd == 0 || name.vague)
}

// readStreetName reads a street's name from w on.
func readStreetName(s *scan.Scanner, w words.Word, from int) (name streetName) {
	lowered, prefixed := w.Casing == words.LowerCase, w.Plays(words.StreetPrefix)
	foreign := prefixed && !w.Is(lexicon.Word) && w.End-w.Start > 3 || s.Has(w.Start, "Av. ") || s.Has(w.Start, "ul. ")
	for name.words < maxStreetWords {
		if ordinal := ordinalEnd(s, w.Start); ordinal > 0 {
			w = words.Word{Start: w.Start, End: ordinal, Casing: words.Capitalised}
			lowered = lowered || words.Next(s, ordinal).Casing == words.LowerCase
		}
		end, named := w.End, name.words > 0
		switch {
		case w.Casing == words.NoWord || w.Casing == words.Identifier || named && w.Plays(words.Unit) && !w.Plays(words.VagueStreet):
			return name
		case named && !prefixed && endsStreet(s, name, w, lowered):
			name.typedEnd, name.vague = end, !w.Plays(words.Street)
			name.european = w.Plays(words.StreetWord)
		case named && w.Plays(words.StreetWord) && (name.proper || w.Capital()), hasStreetEnding(s, w):
			name.european = true
		case name.typedEnd > 0 && !name.vague:
			return name
		case !named && prefixed:
		case named && w.Casing == words.LowerCase && w.Plays(words.Particle) && !lowered:
		case prefixed && (w.Plays(words.Particle) || s.SkipAny(w.Start, "des ", "do ", "d'", "l'", "los ", "las ", "dei ", "degli ") > w.Start):
			if s.At(end) == '\'' {
				w = words.At(s, end+1)
				continue
			}
		case w.Plays(words.Function) && w.Casing != words.Initial && (named || w.Casing == words.LowerCase), w.Casing == words.LowerCase && !lowered && !prefixed:
			return name
		default:
			name.proper = name.proper || (!w.Is(lexicon.Word|lexicon.Product) || w.Accented) && w.Casing != words.Initial && w.End-w.Start > 2 &&
				(w.Casing != words.AllCaps || w.Is(words.AnyName))
			name.european = name.european || prefixed && (name.proper || w.Casing == words.Capitalised && foreign)
		}
		if s.At(end) == '.' && (end-w.Start <= 4 && w.Plays(words.StreetPrefix|words.StreetWord|words.Direction|words.PlacePrefix|words.Title) &&
			!w.Plays(words.Street&^words.StreetPrefix) || w.Casing == words.Initial ||
			s.Follows(end, "str") || !named && w.Plays(words.PlacePrefix)) {
			end++
		}
		name.end = end
		if name.words++; end-from > streetReach {
			return name
		}
		if s.At(end) == '-' && s.Is(end+1, ascii.Letter|ascii.High) {
			w = words.At(s, end+1)
		} else if w = words.Next(s, end); w.Start == end {
			return name
		}
	}
	return name
}

func hasStreetEnding(s *scan.Scanner, w words.Word) bool {
	if w.End-w.Start < 7 || w.Is(lexicon.Word|lexicon.CommonGiven) || !s.Is(s.SkipAny(w.End, ". ", " ", "."), ascii.Digit) {
		return false
	}
	text := strings.ToLower(s.Text[w.Start:w.End])
	for _, ending := range streetEndings {
		if strings.HasSuffix(text, ending) && len(text) > len(ending)+2 {
			return !strings.HasSuffix(text, "string") && (w.Casing != words.LowerCase || !ascii.OneOf(ending[0], "sr") || len(ending) > 4)
		}
	}
	return false
}

// ordinalEnd returns the end of a word such as "42nd" at i, or 0.
func ordinalEnd(s *scan.Scanner, i int) int {
	digits := s.Run(i, ascii.Digit, 3)
	if digits == i {
		return 0
	}
	if end := s.SkipAny(digits, "st", "nd", "rd", "th"); end > digits && s.EndsWord(end) {
		return end
	}
	return 0
}

// houseNumberEnd returns the end of a number such as 221B, 12-14 or 3/5 at i, or 0.
func houseNumberEnd(s *scan.Scanner, i int) int {
	end := s.Run(i, ascii.Digit, 6)
	if end == i || end-i > 5 {
		return 0
	}
	if s.Is(end, ascii.Letter) && s.EndsWord(end+1) {
		end++
	}
	if ascii.OneOf(s.At(end), "-/") && s.Is(end+1, ascii.Digit) {
		end = s.Run(end+1, ascii.Digit, 4)
	}
	if !s.EndsWord(end) || s.At(end) == '_' || s.At(end) == '%' || s.NumberGoesOn(end) {
		return 0
	}
	return end
}

// fromNumber finds the address that starts with a number at i, and returns its end or 0.
func fromNumber(s *scan.Scanner, start int) int {
	i := houseNumberEnd(s, start)
	if floor := unitEnd(s, words.Word{Start: start, End: start}); i == 0 && floor > 0 { // 2nd Floor
		return afterLeadingParts(s, start, floor)
	}
	if i == 0 || !ascii.OneOf(s.At(i), " ,") || ascii.OneOf(s.At(start-1), ".,:/-$") && s.Is(start-2, ascii.Digit) || ascii.OneOf(s.At(start-1), "$%") {
		return 0
	}
	if i-start >= 4 && ascii.IsYear([]byte(s.Text[start:start+4])) && s.Follows(s.RunBack(start, ascii.Digit|ascii.Blank|ascii.Punctuation, scan.CueWindow), "copyright", "(c", "©") {
		return 0
	}
	if repeat := s.SkipAny(i, " bis", " ter"); ascii.OneOf(s.At(repeat), " ,") { // 12 bis rue des Lilas
		i = repeat
	}
	comma := s.At(i) == ','
	if comma {
		i++
	} else if second := houseNumberEnd(s, i+1); second > 0 && s.At(second) == ' ' && !s.Is(start-2, ascii.Digit) { // a flat's number, then the house's
		i = second
	}
	w := words.Next(s, i)
	if w.Start == i || w.Casing == words.NoWord && ordinalEnd(s, w.Start) == 0 || comma && !w.Plays(words.StreetPrefix) {
		return 0
	}
	if end := postBoxEnd(s, w); end > 0 {
		return reportAddress(s, start, end, "po-box")
	}
	name := readStreetName(s, w, start)
	if name.words == 0 {
		return 0
	}
	numbered := numberAfter(s, name.end)
	switch {
	case s.Has(w.Start, "Broadway"):
		return reportAddress(s, start, w.End, "street")
	case numbered > 0 && w.Casing == words.Capitalised && s.At(name.end) == ' ' &&
		s.Follows(name.end, " highway", " hwy", " route", "county road") && (name.words > 1 || i-start > 1):
		return reportAddress(s, start, numbered, "street")
	case name.european && (numbered > 0 || surelyOpensStreet(s, w, name)):
		return reportAddress(s, start, max(name.end, numbered), "street")
	case name.typedEnd > 0:
		end := name.typedEnd
		if after := words.Next(s, end); after.Plays(words.Direction) && after.Casing != words.LowerCase {
			end = after.End
		}
		if surelyStreet(s, start, w, name) || addressCueBefore(s, start) || hasFirmTail(s, end) {
			return reportAddress(s, start, end, "street")
		}
	case numbered > 0 && name.proper && (addressCueBefore(s, start) || hasFirmTail(s, numbered) ||
		w.Casing == words.Capitalised && s.StartsLine(start) && s.Is(numbered, ascii.LineBreak) && hasTail(s, numbered)):
		return reportAddress(s, start, numbered, "street-context")
	case w.Casing == words.Initial && w.Plays(words.Direction) && name.proper && addressCueBefore(s, start), // 2201 N Halsted
		w.Capital() && (hasFirmTail(s, name.end) || (name.proper || w.Plays(words.VagueStreet)) && addressCueBefore(s, start)):
		return reportAddress(s, start, name.end, "street-context")
	}
	return 0
}

// surelyOpensStreet reports whether w is a word like "rue" that cannot be English where it stands.
func surelyOpensStreet(s *scan.Scanner, w words.Word, name streetName) bool {
	if s.Follows(w.End, "via", "place", "route", " al", " os", "str") {
		return w.Casing == words.Capitalised && (name.words > 2 || words.Next(s, w.End).Is(words.AnyName))
	}
	return w.Plays(words.StreetPrefix)
}

// surelyStreet reports whether the number at start and a name that begins with w need no context to be an address.
func surelyStreet(s *scan.Scanner, start int, w words.Word, name streetName) bool {
	switch {
	case w.Plays(words.Function) && name.words > 2, s.Follows(start, "in ", "since ") && ascii.IsYear([]byte(s.Text[start:w.Start-1])):
		return false // Chapter 3 The Long Road; in 2020 Wall Street fell
	case s.Follows(name.typedEnd, notStreets...):
		return false
	case w.Casing == words.LowerCase && (!name.proper || name.vague): // a 5 minute drive
		return s.Follows(name.typedEnd, "street", "avenue", " ave", "blvd", " st", " rd", "boulevard")
	case name.vague:
		return name.proper && !s.Follows(start, "port ", "line ") ||
			s.Follows(name.typedEnd, plainStreets...)
	}
	return true
}

// numberAfter returns the end of the house number that follows a street's name at i, or 0.
func numberAfter(s *scan.Scanner, i int) int {
	start := s.SkipAny(i, ", nº ", " nº ", ", n° ", " n° ", " nr. ", " no. ", " no:", ", д. ", ", д.", ", дом ", " д. ", ", ", " ")
	if start == i && s.At(i-1) != '.' {
		return 0
	}
	return houseNumberEnd(s, start)
}

// fromWord finds the address that starts with w, and returns its end or 0.
func fromWord(s *scan.Scanner, w words.Word) int {
	if s.Follows(w.End, "et al") {
		return 0
	}
	if s.Has(w.Start, "C/ ") || s.Has(w.Start, "C/") && s.Is(w.Start+2, ascii.Upper) { // calle
		name := readStreetName(s, words.At(s, s.SkipAny(w.End+1, " ")), w.Start)
		if numbered := numberAfter(s, name.end); name.proper && numbered > 0 {
			return reportAddress(s, w.Start, numbered, "street")
		}
	}
	if w.Casing == words.NoWord || !ascii.OneOf(s.At(w.End), " .,-") || w.Plays(words.Function) && !w.Plays(words.OpensAddress) && !s.Has(w.Start, "The ") {
		return 0
	}
	if end := postBoxEnd(s, w); end > 0 {
		return reportAddress(s, w.Start, end, "po-box")
	}
	if end := leadingPartEnd(s, w); end > 0 {
		last := end
		if strings.Contains(s.Text[w.End:end], "/") && s.At(end) == ' ' { // Unit 4/18 Wattle St
			last = w.End
		}
		if whole := afterLeadingParts(s, w.Start, last); whole > 0 {
			return whole
		}
		if w.Plays(words.Unit) && (s.SkipAny(w.Start, "apt", "apartment") > w.Start || w.Capital() && s.HasFold(w.Start, "suite") && end-w.End > 3) {
			return reportAddress(s, w.Start, end, "unit")
		}
	}
	if w.Plays(words.Function) && !w.Plays(words.OpensAddress) {
		return 0
	}
	return fromStreetName(s, w)
}

// fromStreetName finds the address whose street's name starts with w, and returns its end or 0.
func fromStreetName(s *scan.Scanner, w words.Word) int {
	if w.Casing == words.NoWord || w.Casing == words.Identifier || w.Casing == words.LowerCase && !w.Plays(words.StreetPrefix) && w.Kind != 0 || words.InCode(s, w.Start) {
		return 0
	}
	name := readStreetName(s, w, w.Start)
	if name.words == 0 {
		return 0
	}
	numbered := numberAfter(s, name.end)
	switch {
	case numbered > 0 && name.european && !startsSentence(s, w, name) && (w.Casing != words.LowerCase || !w.Is(lexicon.Word) || s.HasFold(w.Start, "rue ")):
		return reportAddress(s, w.Start, numbered, "street")
	case w.Casing == words.LowerCase:
	case numbered > 0 && name.typedEnd == name.end && !name.vague && name.proper && s.At(name.end) == ' ':
		return reportAddress(s, w.Start, numbered, "street")
	case name.typedEnd > 0 && hasFirmTail(s, name.typedEnd) && (name.words == 2 || !startsSentence(s, w, name)) ||
		name.typedEnd > 0 && name.words > 2 && s.Has(w.Start, "One ") && words.Before(s, name.typedEnd).Capital():
		return reportAddress(s, w.Start, name.typedEnd, "street-context")
	case numbered > 0 && s.At(name.end) == ' ' && (hasFirmTail(s, numbered) && !name.european && (name.proper || s.Is(numbered+2, ascii.Digit)) ||
		name.proper && (addressCueBefore(s, w.Start) || words.Next(s, numbered).Plays(words.Street)) && !w.Is(lexicon.Word)):
		return reportAddress(s, w.Start, numbered, "street-context")
	case name.typedEnd > 0 && !name.vague && addressCueBefore(s, w.Start):
		return reportAddress(s, w.Start, name.typedEnd, "street-context")
	case s.At(name.end) == ',' && regionAndCodeEnd(s, name.end+len(", ")) > 0:
		return reportAddress(s, w.Start, name.end, "city")
	}
	return 0
}

// startsSentence reports whether w is only the capitalised word before a street's name: "Visit Hauptstraße 5".
func startsSentence(s *scan.Scanner, w words.Word, name streetName) bool {
	return name.words > 1 && w.Is(lexicon.CommonWord) && !w.Plays(words.StreetPrefix) && !w.Is(words.CommonName)
}

// licenceAddresses head a great many source files: the Free Software Foundation's, and those of Java's owners.
var licenceAddresses = []string{"51 franklin st", "59 temple place", "675 mass ave", "31 milk street, #", "500 oracle parkway", "4150 network circle"}

// reportAddress reports the address whose first line runs from start to end, with its further parts.
func reportAddress(s *scan.Scanner, start, end int, rule string) int {
	end, _ = addressTail(s, end)
	if s.SkipAny(start, licenceAddresses...) > start {
		return end
	}
	s.Report(start, end, scan.Address, rule)
	return end
}

func hasTail(s *scan.Scanner, i int) bool {
	end, _ := addressTail(s, i)
	return end > i && s.Is(end-1, ascii.Digit)
}

func hasFirmTail(s *scan.Scanner, i int) bool {
	_, firm := addressTail(s, i)
	return firm
}

// addressCueBefore reports whether the words before i announce an address.
func addressCueBefore(s *scan.Scanner, i int) bool {
	end := s.RunBack(i, ascii.Space|ascii.Quote, 24)
	if end == 0 {
		return ascii.ContainsFold(s.Key, "address", "street", "addr")
	}
	if s.Follows(end, " is at", " off at", " me at", " you at", " us at", "return to") {
		return true
	}
	for range 3 {
		end = s.RunBack(end, ascii.Space|ascii.Quote|ascii.Punctuation, 8)
		w := words.Before(s, end)
		if w.Plays(words.ToAddress) {
			// Of the verbs and places, only "lives at" and "send it to" lead to an address.
			return s.HasFold(w.Start, "ad") || s.HasFold(w.Start, "street") ||
				s.Follows(s.RunBack(i, ascii.Space|ascii.Punctuation, 4), " at", " to", " on") || s.Follows(i, ": ")
		}
		if !w.Plays(words.Function) {
			return false
		}
		end = w.Start
	}
	return false
}

// postBoxEnd returns the end of the post-office box or military address that starts with w, or 0.
func postBoxEnd(s *scan.Scanner, w words.Word) int {
	if !w.Plays(words.PostBox | words.Unit) {
		return 0
	}
	i := s.SkipAny(w.Start, "p.o. box ", "p.o.box ", "p. o. box ", "p.o box ", "po box ", "pobox ", "post office box ", "postbox ", "postfach ", "postbus ", "postboks ", "apartado ")
	if i == w.Start {
		i = s.SkipAny(w.Start, "psc ", "unit ", "cmr ")
		number := s.Run(i, ascii.Digit, 5)
		if i = s.SkipAny(number, ", box ", " box "); i == number {
			return fleetPostEnd(s, w)
		}
	}
	if end := s.Run(i, ascii.Digit, 8); end > i {
		return end
	}
	return 0
}

// fleetPostEnd returns the end of "FPO AE 09501", perhaps after a ship's name, or 0.
func fleetPostEnd(s *scan.Scanner, w words.Word) int {
	i := w.Start
	if s.HasFold(i, "us") {
		i = partStart(s, words.Next(s, w.End).End)
	}
	if region := s.SkipAny(i, "apo ", "fpo ", "dpo "); region > i && s.HasFold(region, "a") {
		return postcodeEnd(s, region+len("AE "))
	}
	return 0
}

// cornerEnd returns the end of the "Elm Street and 5th Avenue" at i, or 0.
func cornerEnd(s *scan.Scanner, i int) int {
	for _, joiner := range []string{" and ", ""} {
		if number := houseNumberEnd(s, i); number > 0 {
			i = number + 1
		}
		first := words.At(s, i)
		name := readStreetName(s, first, i)
		if name.words == 0 || first.Casing == words.LowerCase && !first.Plays(words.StreetPrefix) {
			return 0
		}
		if i = max(name.end, numberAfter(s, name.end)); !s.Has(i, joiner) {
			return 0
		}
		i += len(joiner)
	}
	return i
}
