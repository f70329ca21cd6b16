package redact

import (
	"regexp"
	"strings"
	"unicode"

	"tunic/core/detect"
)

// span is a range of bytes.
type span struct{ start, end int }

var (
	// lineNumber is how agents and grep number the lines of a file.
	lineNumber = regexp.MustCompile(`^ *\d+(\t|→| ?[:|] ?|-)`)
	// plainLineNumber cannot be the start of a value's own line.
	plainLineNumber = regexp.MustCompile(`^ *\d+(\t|→|: | ?\| ?)`)
)

// partsOf cuts a value into the pieces that get a label each: any value into its
// lines, a name into its words and an address into its parts. What lies between
// them stays visible. lead is what stands before the value on its first line.
func partsOf(category detect.Category, value, lead string) (parts []span) {
	for _, line := range linesOf(value, lead) {
		switch category {
		case detect.Person:
			parts = appendFields(parts, value, line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",'’", r) })
		case detect.Address:
			for _, part := range appendFields(nil, value, line, func(r rune) bool { return r == ',' || r == '，' }) {
				parts = appendAddressPart(parts, value, part)
			}
		default:
			parts = append(parts, line)
		}
	}
	if len(parts) == 0 {
		return []span{{0, len(value)}}
	}
	return parts
}

// linesOf returns a value's lines, less their indentation, numbers and diff marks.
func linesOf(value, lead string) (lines []span) {
	if !strings.ContainsAny(value, "\r\n") {
		return []span{{0, len(value)}}
	}
	numbers := plainLineNumber
	if number := lineNumber.FindString(lead); number != "" {
		numbers, lead = lineNumber, lead[len(number):]
	}
	inDiff := lead == " " || strings.HasPrefix(lead, "+") || strings.HasPrefix(lead, "-")
	for start := 0; start < len(value); {
		end := len(value)
		if n := strings.IndexAny(value[start:], "\r\n"); n >= 0 {
			end = start + n
		}
		if start > 0 {
			start += len(numbers.FindString(value[start:end]))
			if inDiff && start < end && (value[start] == '+' || value[start] == '-') {
				start++
			}
		}
		lines = appendTrimmed(lines, value, span{start, end})
		start = end + 1
	}
	return lines
}

func appendTrimmed(parts []span, value string, s span) []span {
	text := strings.TrimLeftFunc(value[s.start:s.end], unicode.IsSpace)
	s.start = s.end - len(text)
	if s.end = s.start + len(strings.TrimRightFunc(text, unicode.IsSpace)); s.start == s.end {
		return parts
	}
	return append(parts, s)
}

func appendFields(parts []span, value string, within span, separates func(rune) bool) []span {
	start := within.start
	for i, r := range value[within.start:within.end] {
		if at := within.start + i; separates(r) {
			parts, start = appendTrimmed(parts, value, span{start, at}), at+len(string(r))
		}
	}
	return appendTrimmed(parts, value, span{start, within.end})
}

// appendAddressPart keeps the street whole, and after it sets a postcode apart
// from the town or state beside it.
func appendAddressPart(parts []span, value string, part span) []span {
	if len(parts) == 0 {
		return append(parts, part)
	}
	numeric := func(s span) bool { return strings.ContainsAny(value[s.start:s.end], "0123456789") }
	words := appendFields(nil, value, part, unicode.IsSpace)
	for i, word := range words {
		if i > 0 && numeric(word) == numeric(words[i-1]) {
			parts[len(parts)-1].end = word.end
		} else {
			parts = append(parts, word)
		}
	}
	return parts
}
