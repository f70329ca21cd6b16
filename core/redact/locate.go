package redact

import (
	"slices"
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/detect"
)

// maxNesting is how many layers of JSON within a text are decoded.
const maxNesting = 3

// finder returns the hits in decoded text, in any order.
type finder func(key, text string) []Hit

func toHits(hits []Hit, findings []detect.Finding, from Source) []Hit {
	hits = slices.Grow(hits, len(findings))
	for _, f := range findings {
		hits = append(hits, Hit{Start: int32(f.Start), End: int32(f.End), Source: from, Category: f.Category, Rule: f.Rule})
	}
	return hits
}

// locate returns the hits in a leaf's raw text: a string's inside, or a number.
func (find finder) locate(t *Text) []Hit {
	key := t.Key
	if t.Form == Number {
		return find.inBare(key, t.Raw)
	}
	var hits []Hit
	switch {
	case t.Form == JSON && opensAsJSON(t.Decoded()):
		hits = find.inArguments(t.Decoded())
	case t.Form == Script:
		hits = inEscaped(t.Decoded(), false, func(text string) []Hit { return find.inText(key, text, 0) })
	default:
		hits = find.inText(key, t.Decoded(), 0)
	}
	if t.Form == Identifier {
		hits = widen(hits, len(t.Decoded()))
	}
	return mapBack(hits, t.Raw, false)
}

// widen makes the first value to hide take up the whole text, as a secret if any is
// one. A label with no brackets is known again only if it stands alone.
func widen(hits []Hit, length int) []Hit {
	at := slices.IndexFunc(hits, func(h Hit) bool { return h.Source < Lookalike && h.Category == detect.Secret })
	if at < 0 {
		at = slices.IndexFunc(hits, func(h Hit) bool { return h.Source < Lookalike })
	}
	if at < 0 {
		return hits
	}
	return []Hit{{End: int32(length), Source: hits[at].Source, Category: hits[at].Category, Rule: hits[at].Rule}}
}

// inEscaped searches the decoded inside of a string and maps the hits back.
func inEscaped(inside string, nested bool, search func(text string) []Hit) []Hit {
	return mapBack(search(jsontree.Unescape(inside)), inside, nested)
}

func mapBack(hits []Hit, inside string, nested bool) []Hit {
	sortHits(hits)
	starts := jsontree.NewCursor(inside)
	for i := range hits {
		h := &hits[i]
		h.Start = int32(starts.Raw(int(h.Start)))
		ends := starts
		h.End = int32(ends.Raw(int(h.End)))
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
func (find finder) inArguments(text string) (hits []Hit) {
	eachSegment(text, func(s *segmenter, start int, segment string) {
		if !s.quoted {
			hits = appendShifted(hits, find.inBare(s.key, segment), start)
			return
		}
		inside := inEscaped(segment, false, func(text string) []Hit { return find.inText(s.key, text, 0) })
		hits = appendShifted(hits, inside, start)
	})
	return hits
}

func (find finder) inBare(key, segment string) []Hit {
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
		hits[i].Start, hits[i].End, hits[i].number = int32(start), int32(start+len(token)), true
	}
	return hits
}

// inText searches text as it stands. If it is JSON, the strings with escapes
// are searched decoded instead.
func (find finder) inText(key, text string, depth int) (hits []Hit) {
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
		inside := inEscaped(segment, true, func(text string) []Hit { return find.inText(s.key, text, depth+1) })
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
func (find finder) inEscapedLines(text string, depth int) (hits []Hit) {
	if !strings.Contains(text, `\u`) {
		return nil
	}
	origin := 0
	for line := range strings.Lines(text) {
		eachSegment(line, func(s *segmenter, start int, segment string) {
			if !s.quoted || !strings.Contains(segment, `\u`) || !jsontree.ValidString(segment) {
				return
			}
			for _, h := range inEscaped(segment, true, func(text string) []Hit { return find.inText(s.key, text, depth+1) }) {
				if h.Source != Lookalike && strings.Contains(segment[h.Start:h.End], `\u`) {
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

func appendShifted(hits, more []Hit, by int) []Hit {
	for _, h := range more {
		hits = append(hits, h.shifted(by))
	}
	return hits
}
