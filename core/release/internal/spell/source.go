package spell

import (
	"net/url"
	"strings"
)

// Slot is a label standing in a decoded text.
type Slot struct {
	Start, End   int
	Label, Value string
	// Spelling is how the value stood between the quotes of the JSON text that
	// it was read from, if that differs.
	Spelling string
	Source   Source // what the value stood in when it was read, if known
	Secret   bool
	Percent  bool // the label was written percent-encoded
	Number   bool // the value was read as a JSON number
}

// Finder returns the restorable labels in a text, in order.
type Finder func(text string) []Slot

// Source is what a value stood in when it was read. It tells p%40ss, read from
// a URL and so encoded already, from a password that holds those characters.
type Source uint8

// The sources. They are stored, so their numbers stay.
const (
	Unknown      Source = iota
	Bare                // running text
	Assigned            // right after an equals sign
	DoubleQuoted        // a string in code or settings
	SingleQuoted
	InURL
	InMarkup // right after a tag
)

// sourceContext is as much of a line as SourceOf looks at.
const sourceContext = 256

// SourceOf names the Source of a value from the text before it.
func SourceOf(before string) Source {
	before = before[max(0, len(before)-sourceContext):]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	var u URLState
	if u.pass(before); u.part != outsideURL {
		return InURL
	}
	if strings.HasSuffix(before, "=") {
		return Assigned
	}
	if strings.HasSuffix(before, ">") && strings.Contains(before, "<") {
		return InMarkup
	}
	// Quotes in a sentence escape nothing, so a string must follow an operator.
	if quote := strings.LastIndexAny(before, `"'`); quote >= 0 {
		lead := strings.TrimRight(before[:quote], " \t")
		if lead != "" && strings.Contains("=:(,[>", lead[len(lead)-1:]) && strings.Count(before, before[quote:quote+1])%2 == 1 {
			if before[quote] == '"' {
				return DoubleQuoted
			}
			return SingleQuoted
		}
	}
	return Bare
}

// meaning returns the value without the escapes of the place it was read from.
func (s Slot) meaning() string {
	switch {
	case s.Source == InURL:
		if decoded, err := url.PathUnescape(s.Value); err == nil {
			return decoded
		}
	case s.Source == DoubleQuoted && s.Spelling == "" && strings.Contains(s.Value, `\`):
		return unescapePunctuation(s.Value)
	}
	return s.Value
}

// unescapePunctuation undoes the escapes on which all languages agree. A text
// that has any other was probably not escaped at all, and stays as it is.
func unescapePunctuation(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' {
			if i++; i == len(text) || !strings.ContainsRune("\\\"$`", rune(text[i])) {
				return text
			}
		}
		out.WriteByte(text[i])
	}
	return out.String()
}
