package redact

import (
	"strings"

	"tunic/core/base/jsontree"
)

// jsonStream rewrites JSON text that arrives in pieces. Each segment is decoded
// into a textStream of its own, and what is put in is escaped.
type jsonStream struct {
	template textStream

	started, plain bool // plain: the text turned out not to be JSON
	segments       segmenter
	inner          *textStream
	raw            queue // of the current segment
	fed            int   // offset up to which raw has gone to inner
	decoded        int   // inner's offset at raw.start
}

func (s *jsonStream) write(changes []Change, text string, last bool) (_ []Change, done int) {
	if !s.started {
		rest := strings.TrimLeft(text, jsonSpace)
		s.skip(len(text) - len(rest))
		if text = rest; text == "" {
			return changes, s.raw.start
		}
		// A backtick opens the fence that some models put around JSON.
		s.started, s.plain = true, !strings.Contains("{[\"`", text[:1])
	}
	for {
		n := len(text)
		if !s.plain {
			n = s.segments.scan(text)
		}
		s.raw.push(text[:n])
		changes = s.feed(changes, last || n < len(text))
		if n == len(text) {
			return changes, s.raw.start
		}
		s.segments.cross(text[n])
		s.skip(1)
		text = text[n+1:]
	}
}

// skip passes bytes that belong to no segment.
func (s *jsonStream) skip(n int) {
	s.raw.start += n
	s.inner, s.fed, s.decoded = nil, s.raw.start, 0
}

// feed hands inner what can be decoded, and maps its changes back.
func (s *jsonStream) feed(changes []Change, ended bool) []Change {
	if s.inner == nil {
		if s.raw.text == "" {
			return changes
		}
		inner := s.template
		inner.key = s.segments.key
		s.inner = &inner
	}
	quoted := s.segments.quoted
	fresh := s.raw.slice(s.fed, s.raw.end())
	if quoted && !ended {
		fresh = fresh[:jsontree.Decodable(fresh)]
	}
	s.fed += len(fresh)
	if quoted {
		fresh = jsontree.Unescape(fresh)
	}
	made, done := s.inner.write(nil, fresh, ended)

	cursor := jsontree.NewCursor(s.raw.text)
	place := func(decoded int) int {
		if quoted {
			return s.raw.start + cursor.Raw(decoded-s.decoded)
		}
		return s.raw.start + decoded - s.decoded
	}
	for _, change := range made {
		change.Start = place(change.Start)
		change.End = place(change.End)
		switch replaced := s.raw.slice(change.Start, change.End); {
		case quoted:
			change.Text = jsontree.Escape(change.Text)
		case s.plain || change.Effect != Hidden:
		case isKeyword(replaced):
			continue
		case jsontree.NumberLength(replaced) == len(replaced):
			change.Text = `"` + change.Text + `"`
		}
		changes = append(changes, change)
	}
	s.raw.take(place(done))
	s.decoded = done
	return changes
}
