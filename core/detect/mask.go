package detect

import (
	"slices"
	"strings"
	"unicode"
)

const fullMask = "********"

// Mask returns a one-way stand-in that keeps just enough for a person to tell
// two values apart. It needs no escaping in JSON.
func Mask(c Category, value string) string {
	characters := slices.DeleteFunc([]rune(value), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if mask := Describe(c).mask; mask != nil && len(characters) >= 2 {
		return mask(characters)
	}
	return fullMask
}

func keepEnds(characters []rune, head, tail int) string {
	hidden := len(characters) - head - tail
	if hidden < 4 {
		return fullMask
	}
	return string(characters[:head]) + strings.Repeat("*", hidden) + string(characters[head+hidden:])
}

func keepLastFour(characters []rune) string { return keepEnds(characters, 0, 4) }
func keepInitial(characters []rune) string  { return string(characters[0]) + "***" }
func maskEmail(characters []rune) string    { return keepInitial(characters) + "@***" }

func maskChinesePhone(characters []rune) string {
	const national = 11 // digits, less the country code
	return keepEnds(characters[max(len(characters)-national, 0):], 3, 4)
}
