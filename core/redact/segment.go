package redact

import "strings"

// maxKey bounds the member name that is kept as context for a value.
const maxKey = 64

const jsonSpace = " \t\r\n"

// segmenter cuts JSON text, valid or not, whole or in pieces, into the insides
// of its strings and the bare runs between its punctuation. Where it cuts does
// not depend on how the text was split.
type segmenter struct {
	quoted  bool   // the current segment is inside a string
	key     string // the member name that the current segment is a value of
	escaped bool   // the last byte was a backslash that escapes the next
	listed  bool   // in an array under key
	last    []byte // the start of the latest string
}

// scan returns how many bytes of text are in the current segment. If that is
// not all of them, the next byte ends the segment and must be given to cross.
func (s *segmenter) scan(text string) int {
	n := 0
	if !s.quoted {
		for ; n < len(text) && !strings.Contains(`"{}:,`, text[n:n+1]); n++ {
			s.listed = text[n] == '[' || s.listed && text[n] != ']'
		}
		return n
	}
	for ; n < len(text) && (s.escaped || text[n] != '"'); n++ {
		s.escaped = !s.escaped && text[n] == '\\'
	}
	s.last = append(s.last, text[:min(n, maxKey-len(s.last))]...)
	return n
}

// cross steps over the byte that ended a segment.
func (s *segmenter) cross(delimiter byte) {
	switch {
	case delimiter == '"':
		if s.quoted = !s.quoted; s.quoted {
			s.last = s.last[:0]
		}
	case delimiter == ':':
		s.key, s.listed = string(s.last), false
	case delimiter != ',' || !s.listed:
		s.key, s.listed = "", false
	}
}

// opensAsJSON reports whether text starts as an object or a list of objects or
// strings does, and not as "[INFO]" or a block of code.
func opensAsJSON(text string) bool {
	rest := strings.TrimLeft(text, jsonSpace+"[{")
	return strings.HasPrefix(rest, `"`) && strings.ContainsAny(text[:len(text)-len(rest)], "[{")
}

func isKeyword(token string) bool { return token == "true" || token == "false" || token == "null" }
