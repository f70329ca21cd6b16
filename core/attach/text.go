package attach

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errEncoding = errors.New("it is text in an encoding other than UTF-8, UTF-16 or Windows-1252; save it as UTF-8")

// decodeText returns data as UTF-8 with no byte-order mark, or errUnknown if it is not text.
func decodeText(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || bytes.ContainsFunc(data, isBinary) {
		return "", errUnknown
	}
	if utf8.Valid(data) {
		return string(data), nil
	}
	// Excel saves a CSV as Windows-1252, where accents stand among plain letters.
	// Another script read that way would hide from the detectors, and not from a model.
	const longestAccents = 3
	run := 0
	for _, c := range data {
		if run++; c < utf8.RuneSelf {
			run = 0
		} else if run > longestAccents {
			return "", errEncoding
		}
	}
	return charmap.Windows1252.NewDecoder().String(string(data))
}

// isBinary reports whether c is a control character that no text or terminal log has.
func isBinary(c rune) bool {
	return c < ' ' && !strings.ContainsRune("\a\b\t\n\v\f\r\x0e\x0f\x1a\x1b", c)
}
