package picture

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"

	"tunic/core/attach/layout"
	"tunic/core/detect"
)

// One misread character spoils a checksum or a key's prefix, and then a value is
// not found although a model reads it well. So what has the shape of such a value
// is covered too, under a label with no number: what was read must not be restored.

var shapes = []struct {
	category detect.Category
	pattern  *regexp.Regexp
	accept   func(string) bool
}{
	{detect.IBAN, regexp.MustCompile(`\b[A-Z]{2}[0-9OIlSBQ@]{2}( ?[0-9A-Z@]{4}){3,7}( ?[0-9]{1,3})?\b`), mostlyDigits},
	{detect.CreditCard, regexp.MustCompile(`\b[2-6][0-9OIlSB@]{3}(([ -][0-9OIlSB@]{3,6}){3}|[0-9OIlSB@]{12})\b`), isCardLike},
	{detect.Email, regexp.MustCompile(`[\pL0-9._+-]{2,}\(?[@©®][\pL0-9-]{2,}([.,_] ?(com|org|net|edu|gov|io|co|de|uk|fr)|com|org)\b`), isMisreadEmail},
	// The machine-readable lines of a passport or an identity card.
	{detect.IDNumber, regexp.MustCompile(`[A-Z0-9<][A-Za-z0-9<«]{14,}`), isTravelDocument},
	{detect.Secret, regexp.MustCompile(`[\pL0-9_@/+|-]{18,}`), isKeyLike},
}

// Doubts returns patches for what looks like a misread value within some ranges
// of text, apart from what the given patches have.
func Doubts(text string, within []layout.Range, patches []Patch, hides func(category detect.Category, value string) bool) []Patch {
	taken := make([]byte, len(text))
	take := func(p Patch) {
		for i := p.Start; i < p.End; i++ {
			taken[i] = 1
		}
	}
	for _, patch := range patches {
		take(patch)
	}
	var doubts []Patch
	for _, r := range within {
		for _, shape := range shapes {
			for _, at := range shape.pattern.FindAllStringIndex(text[r.Start:r.End], -1) {
				start, end := r.Start+at[0], r.Start+at[1]
				// A small finding inside, such as a name in a passport's code, leaves the rest in doubt.
				found := 2*bytes.Count(taken[start:end], []byte{1}) > end-start
				if found || !shape.accept(text[start:end]) || !hides(shape.category, text[start:end]) {
					continue
				}
				for _, free := range freeRanges(taken, start, end) {
					doubt := Patch{Start: free.Start, End: free.End, Label: "[" + string(shape.category) + "]", Category: shape.category}
					take(doubt)
					doubts = append(doubts, doubt)
				}
			}
		}
	}
	return doubts
}

func freeRanges(taken []byte, start, end int) (free []layout.Range) {
	for i := start; i < end; i++ {
		switch last := len(free) - 1; {
		case taken[i] != 0:
		case last >= 0 && free[last].End == i:
			free[last].End++
		default:
			free = append(free, layout.Range{Start: i, End: i + 1})
		}
	}
	return free
}

func countDigits(s string) (digits int) {
	for _, c := range s {
		if unicode.IsDigit(c) {
			digits++
		}
	}
	return digits
}

// isMisreadEmail leaves a well-formed address to the rules, which pass some on purpose.
func isMisreadEmail(s string) bool {
	return strings.ContainsAny(s, "©®, (") || !strings.Contains(s[strings.LastIndexByte(s, '@'):], ".")
}

func isTravelDocument(s string) bool {
	return len(s) >= 24 && strings.Contains(s, "<<") && strings.ToUpper(s[:12]) == s[:12] && strings.Trim(s, "<") != ""
}

func mostlyDigits(s string) bool { return 2*countDigits(s) > len(s) }

func isCardLike(s string) bool {
	length := len(s) - strings.Count(s, " ") - strings.Count(s, "-")
	isYears := strings.HasPrefix(s, "20") // as over the columns of a table
	return 15 <= length && length <= 17 && countDigits(s) >= length-2 && !isYears
}

// isKeyLike reports whether a word turns between capitals, small letters and
// digits more often than any name does. A hash in hexadecimal has no capitals.
func isKeyLike(word string) bool {
	const upper, lower, digit = 1, 2, 4
	previous, seen, turns, length := 0, 0, 0, 0
	for _, c := range word {
		class := 0
		switch {
		case unicode.IsUpper(c):
			class = upper
		case unicode.IsLower(c):
			class = lower
		case unicode.IsDigit(c):
			class = digit
		}
		// A capital and then small letters is how words go.
		if class != 0 && previous != 0 && class != previous && (previous != upper || class != lower) {
			turns++
		}
		previous, seen, length = class, seen|class, length+1
	}
	isAccessKey := strings.HasPrefix(word, "AKIA") || strings.HasPrefix(word, "ASIA")
	return seen&upper != 0 && seen&lower != 0 && 4*turns >= length || isAccessKey && seen&digit != 0
}
