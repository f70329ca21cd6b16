package address

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// buildings end the name of a house.
var buildings = words.Set(`cottage cottages house farm lodge court mansions building buildings tower towers hall manor barn villa villas
	apartments residency residence enclave heights chambers studios mill rectory vicarage flat forge granary stables bungalow croft park estate centre`)

// leadingPartEnd returns the end of the flat or the house's name that starts with w, or 0.
func leadingPartEnd(s *scan.Scanner, w words.Word) int {
	if end := unitEnd(s, w); end > 0 {
		return end
	}
	for count := 1; count <= 4 && w.Casing == words.Capitalised && w.End-w.Start <= maxHouseWord; count++ {
		if count > 1 && words.LookUp(buildings, s.Text[w.Start:w.End]) {
			return w.End
		}
		if w.Plays(words.Function) && !s.Has(w.Start, "The ") || count > 2 && w.Is(lexicon.Word) && !w.Is(lexicon.CommonWord) {
			break
		}
		w = words.Next(s, w.End)
	}
	return 0
}

// maxHouseWord bounds a word in the name of a house. It keeps a stream's lag short.
const maxHouseWord = 11

// afterLeadingParts finds the address whose street follows a flat or a house's name that ends at i.
// It returns its end or 0.
func afterLeadingParts(s *scan.Scanner, start, i int) int {
	for range 3 {
		next := partStart(s, i)
		if next == i {
			break
		}
		w, end := words.At(s, next), 0
		if s.Is(next, ascii.Digit) && ordinalEnd(s, next) == 0 {
			end = fromNumber(s, next)
		} else if part := leadingPartEnd(s, w); part > 0 && partStart(s, part) > part+1 {
			i = part
			continue
		} else if s.At(i) != ' ' {
			end = fromStreetName(s, w)
		}
		if end > 0 {
			s.Report(start, end, scan.Address, "street")
		}
		return end
	}
	return 0
}

// lonePostcode finds a British or Canadian postcode at i, which names a few houses. It returns its end or 0.
func lonePostcode(s *scan.Scanner, i int) int {
	end := postcodeEnd(s, i)
	if end == 0 || !s.Is(i, ascii.Upper) {
		return 0
	}
	code := strings.ReplaceAll(s.Text[i:end], " ", "")
	if !ascii.Only(code, ascii.Upper|ascii.Digit) || ascii.Only(code, ascii.Hex) || strings.ContainsAny(code[len(code)-2:], "CIKMOV") && s.Is(end-1, ascii.Upper) ||
		isEircode(s, i) || s.Follows(end, "gb", "tb", "st", "nd", "rd", "th") && len(code) < 6 {
		return 0
	}
	s.Report(i, end, scan.Address, "postcode")
	return end
}

// isEircode reports whether an Irish postcode, such as D02 X285, stands at i.
func isEircode(s *scan.Scanner, i int) bool {
	return s.Is(i, ascii.Upper) && s.Run(i+1, ascii.Digit, 3) == i+3 && s.At(i+3) == ' ' && s.Is(i+4, ascii.Upper) &&
		s.Run(i+4, ascii.Upper|ascii.Digit, 5) == i+8 && s.EndsWord(i+8) && !ascii.Only(s.Text[i+4:i+8], ascii.Upper)
}

// maxLabelled bounds an address that only its label gives away.
const maxLabelled = 160

var labels = []string{"address:", "adresse:", "anschrift:", "dirección:", "domicilio:", "indirizzo:", "endereço:", "адрес:", "Адрес:", "주소:", "住所:", "住所："}

// postalOwners may stand before such a label. Other words make it a machine's or a mailbox's.
var postalOwners = []string{"home ", "street ", "postal ", "mailing ", "billing ", "shipping ", "delivery ", "residential ", "my ", "new ", "current ", "permanent "}

// labelled finds the rest of the line after "Address:", whatever its country's form.
func labelled(s *scan.Scanner, label, i int) {
	if s.Is(label-1, ascii.WordByte) && !s.AfterEscape(label) || s.At(label-1) == ' ' && s.Is(label-2, ascii.Letter) && !s.Follows(label, postalOwners...) {
		return
	}
	start := s.Run(i, ascii.Blank, 32)
	end, count := start, 0
	for ; end < start+maxLabelled && s.At(end) >= ' ' && s.LineEnd(end) == end && !s.Has(end, "  ") && !s.Has(end, " |"); end++ {
		switch c := s.Text[end]; {
		case ascii.OneOf(c, `:=@{}[]()<>"_;`), count > 4 && c == ' ' && !strings.ContainsAny(s.Text[start:end], ",0123456789"):
			return
		case c == ' ':
			count++
		}
		if s.Has(end, ". ") && s.RunBack(end, ascii.Alnum, 5) == end-5 {
			break
		}
	}
	text := strings.TrimRight(s.Text[start:end], " .,")
	c := ascii.ClassesOf(text)
	if end < start+maxLabelled && c&ascii.Digit != 0 && (c&ascii.High != 0 || count >= 2 && c&ascii.Upper != 0 && strings.Contains(text, ",")) {
		s.Report(start, start+len(text), scan.Address, "labelled")
	}
}

// corner finds "corner of Elm Street and Fifth Avenue".
func corner(s *scan.Scanner, start, i int) {
	if end := cornerEnd(s, i); end > 0 && s.StartsWord(start) {
		reportAddress(s, start, end, "street")
	}
}
