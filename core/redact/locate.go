package redact

import (
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/detect"
	"tunic/core/dialect"
)

// maxNesting is how many layers of JSON within a text are decoded.
const maxNesting = 3

// source is why a hit was made. Where hits coincide, the lowest names the result.
type source uint8

const (
	detected  source = iota
	recurring        // found earlier in the request, or restored in an earlier answer
	lookalike        // shaped like a label
	watched          // to be reported only
)

// hit is a finding as a range of a request's raw bytes. It holds no content,
// so it can be cached.
type hit struct {
	start, end int32
	source     source
	// escapes is how often the bytes are unescaped to give what the model reads,
	// and nested how often again, where that is JSON text, to give the value.
	escapes, nested uint8
	number          bool // a JSON number, so its label needs quotes
	bare            bool // in a name, so its label goes without brackets
	category        detect.Category
	rule            string
}

func (h hit) read(raw string) (value, spelling string) {
	spelling = raw[h.start:h.end]
	for range h.escapes {
		spelling = jsontree.Unescape(spelling)
	}
	value = spelling
	for range h.nested {
		value = jsontree.Unescape(value)
	}
	return value, spelling
}

func (h hit) shifted(by int) hit {
	h.start, h.end = h.start+int32(by), h.end+int32(by)
	return h
}

// finder returns the hits in decoded text, in any order.
type finder func(key, text string) []hit

func toHits(hits []hit, findings []detect.Finding, from source) []hit {
	for _, f := range findings {
		hits = append(hits, hit{start: int32(f.Start), end: int32(f.End), source: from, category: f.Category, rule: f.Rule})
	}
	return hits
}

// locate returns the hits in a leaf's raw text: a string's inside, or a number.
func (find finder) locate(key string, t *text) []hit {
	if t.form == dialect.Number {
		return find.inBare(key, t.raw)
	}
	if t.decoded == "" {
		t.decoded = jsontree.Unescape(t.raw)
	}
	var hits []hit
	switch {
	case t.form == dialect.JSON && opensAsJSON(t.decoded):
		hits = find.inArguments(t.decoded)
	case t.form == dialect.Script:
		hits = inEscaped(t.decoded, false, func(text string) []hit { return find.inText(key, text, 0) })
	default:
		hits = find.inText(key, t.decoded, 0)
	}
	return mapBack(hits, t.raw, false)
}

// inEscaped searches the decoded inside of a string and maps the hits back.
func inEscaped(inside string, nested bool, search func(text string) []hit) []hit {
	return mapBack(search(jsontree.Unescape(inside)), inside, nested)
}

func mapBack(hits []hit, inside string, nested bool) []hit {
	sortHits(hits)
	starts := jsontree.NewCursor(inside)
	for i := range hits {
		h := &hits[i]
		h.start = int32(starts.Raw(int(h.start)))
		ends := starts
		h.end = int32(ends.Raw(int(h.end)))
		if nested {
			h.nested++
		} else {
			h.escapes++
		}
	}
	return hits
}

// inArguments searches each value by itself, so that no hit takes in the
// punctuation and the result still parses.
func (find finder) inArguments(text string) (hits []hit) {
	eachSegment(text, func(s *segmenter, start int, segment string) {
		if !s.quoted {
			hits = appendShifted(hits, find.inBare(s.key, segment), start)
			return
		}
		inside := inEscaped(segment, false, func(text string) []hit { return find.inText(s.key, text, 0) })
		hits = appendShifted(hits, inside, start)
	})
	return hits
}

func (find finder) inBare(key, segment string) []hit {
	token := strings.Trim(segment, jsonSpace+"[]")
	if token == "" || isKeyword(token) {
		return nil
	}
	if jsontree.NumberLength(token) != len(token) {
		return find(key, segment)
	}
	hits := find(key, token)
	for i := range hits {
		start := strings.Index(segment, token)
		hits[i].start, hits[i].end, hits[i].number = int32(start), int32(start+len(token)), true
	}
	return hits
}

// inText searches text as it stands. If it is JSON, the strings with escapes
// are searched decoded instead.
func (find finder) inText(key, text string, depth int) (hits []hit) {
	if depth == maxNesting || !strings.Contains(text, `\`) {
		return find(key, text)
	}
	if !opensAsJSON(text) {
		return append(find(key, text), find.inEscapedLines(text, depth)...)
	}
	rest := []byte(text)
	eachSegment(text, func(s *segmenter, start int, segment string) {
		if !s.quoted || !strings.Contains(segment, `\`) || !jsontree.ValidString(segment) {
			return
		}
		inside := inEscaped(segment, true, func(text string) []hit { return find.inText(s.key, text, depth+1) })
		hits = appendShifted(hits, inside, start)
		// Blanked, so that the search of the rest does not misread it.
		for i := range len(segment) {
			rest[start+i] = '\n'
		}
	})
	return append(hits, find(key, string(rest))...)
}

// inEscapedLines finds values written with \u escapes in the quoted strings of
// other text, such as a log or a JSON file shown with line numbers.
func (find finder) inEscapedLines(text string, depth int) (hits []hit) {
	if !strings.Contains(text, `\u`) {
		return nil
	}
	origin := 0
	for line := range strings.Lines(text) {
		eachSegment(line, func(s *segmenter, start int, segment string) {
			if !s.quoted || !strings.Contains(segment, `\u`) || !jsontree.ValidString(segment) {
				return
			}
			for _, h := range inEscaped(segment, true, func(text string) []hit { return find.inText(s.key, text, depth+1) }) {
				if h.source != lookalike && strings.Contains(segment[h.start:h.end], `\u`) {
					hits = append(hits, h.shifted(origin+start))
				}
			}
		})
		origin += len(line)
	}
	return hits
}

func eachSegment(text string, visit func(s *segmenter, start int, segment string)) {
	var s segmenter
	for at := 0; at < len(text); at++ {
		n := s.scan(text[at:])
		if n > 0 {
			visit(&s, at, text[at:at+n])
		}
		if at += n; at < len(text) {
			s.cross(text[at])
		}
	}
}

func appendShifted(hits, more []hit, by int) []hit {
	for _, h := range more {
		hits = append(hits, h.shifted(by))
	}
	return hits
}
