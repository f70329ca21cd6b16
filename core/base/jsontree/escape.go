package jsontree

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

// A lone surrogate decodes to the three bytes that UTF-8 would give it, and
// Escape turns those back. So an emoji split between two events survives.

const (
	escapeLetters = `"\/bfnrt`
	escapedBytes  = "\"\\/\b\f\n\r\t"
	hexDigits     = "0123456789abcdef"
)

// byLetter is the byte that a backslash and a letter stand for.
var byLetter = func() (table [256]byte) {
	for i, letter := range []byte(escapeLetters) {
		table[letter] = escapedBytes[i]
	}
	return table
}()

// plain reports whether the inside of a string is valid and its own decoding.
func plain(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] == '\\' {
			return false
		}
	}
	return true
}

// ValidString reports whether s may stand between the quotes of a JSON string.
func ValidString(s string) bool {
	for i := 0; i < len(s); i++ {
		if c := s[i]; c == '\\' {
			_, length := escapeAt(s[i:])
			if length == 1 {
				return false
			}
			i += length - 1
		} else if c < ' ' {
			return false
		}
	}
	return true
}

// escapeAt decodes the escape that s starts with. A backslash that starts none
// stands for itself, with length 1.
func escapeAt(s string) (r rune, length int) {
	if len(s) > 1 && byLetter[s[1]] != 0 {
		return rune(byLetter[s[1]]), 2
	}
	first, ok := codeUnit(s)
	if !ok {
		return '\\', 1
	}
	if second, ok := codeUnit(s[6:]); ok {
		if pair := utf16.DecodeRune(first, second); pair != utf8.RuneError {
			return pair, 12
		}
	}
	return first, 6
}

func codeUnit(s string) (rune, bool) {
	if len(s) < 6 || s[:2] != `\u` {
		return 0, false
	}
	unit, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(unit), err == nil
}

func decodedLength(r rune) int {
	if utf16.IsSurrogate(r) {
		return 3
	}
	return utf8.RuneLen(r)
}

// Unescape decodes the inside of a string.
func Unescape(s string) string {
	slash := strings.IndexByte(s, '\\')
	if slash < 0 {
		return s
	}
	out := make([]byte, 0, len(s))
	for ; slash >= 0; slash = strings.IndexByte(s, '\\') {
		out, s = append(out, s[:slash]...), s[slash:]
		// Code has several of these in a row on every line.
		for len(s) > 1 && s[0] == '\\' && byLetter[s[1]] != 0 {
			out, s = append(out, byLetter[s[1]]), s[2:]
		}
		if !strings.HasPrefix(s, `\`) {
			continue
		}
		r, length := escapeAt(s)
		if s = s[length:]; utf16.IsSurrogate(r) {
			out = append(out, 0xed, 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	out = append(out, s...)
	return unsafe.String(unsafe.SliceData(out), len(out))
}

// Decodable returns how much of the start of a string's inside will decode the
// same whatever follows it.
func Decodable(s string) int {
	for at := 0; ; {
		skip := strings.IndexByte(s[at:], '\\')
		if skip < 0 {
			return len(s)
		}
		at += skip
		rest := s[at:]
		r, length := escapeAt(rest)
		cutShort := len(rest) == 1 || rest[1] == 'u' && len(rest) < 6
		awaitsPair := 0xd800 <= r && r < 0xdc00 && len(rest) < 12
		if cutShort || awaitsPair {
			return at
		}
		at += length
	}
}

// Escape encodes text for the inside of a string, changing as little as it can.
func Escape(text string) string {
	var out []byte
	copied := 0
	for i := 0; i < len(text); i++ {
		c := text[i]
		surrogate := c == 0xed && i+2 < len(text) && text[i+1] >= 0xa0
		if c >= ' ' && c != '"' && c != '\\' && !surrogate {
			continue
		}
		out = append(append(out, text[copied:i]...), '\\')
		if at := strings.IndexByte(escapedBytes, c); at >= 0 {
			out = append(out, escapeLetters[at])
		} else {
			unit := uint16(c)
			if surrogate {
				unit = 0xd000 | uint16(text[i+1]&0x3f)<<6 | uint16(text[i+2]&0x3f)
				i += 2
			}
			out = append(out, 'u', hexDigits[unit>>12], hexDigits[unit>>8&15], hexDigits[unit>>4&15], hexDigits[unit&15])
		}
		copied = i + 1
	}
	if out == nil {
		return text
	}
	return string(append(out, text[copied:]...))
}

// Quote encodes text as a string.
func Quote(text string) string { return `"` + Escape(text) + `"` }

// Cursor maps offsets in decoded text back to the inside of its string.
type Cursor struct {
	inside       string
	raw, decoded int
}

// NewCursor returns a Cursor at the start of inside.
func NewCursor(inside string) Cursor { return Cursor{inside: inside} }

// Raw returns where a decoded offset lies, which is never within an escape.
// Offsets must not fall from one call to the next.
func (c *Cursor) Raw(decoded int) int {
	for c.decoded < decoded {
		run := c.inside[c.raw:min(c.raw+decoded-c.decoded, len(c.inside))]
		slash := strings.IndexByte(run, '\\')
		if slash < 0 {
			c.raw, c.decoded = c.raw+len(run), decoded
			break
		}
		r, length := escapeAt(c.inside[c.raw+slash:])
		c.raw += slash + length
		c.decoded += slash + decodedLength(r)
	}
	return c.raw
}
