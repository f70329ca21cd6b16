package redact

import (
	"strings"

	"tunic/core/detect"
)

// mangledBatch is how much passed text is gathered before it is searched for
// mangled labels.
const mangledBatch = 4 << 10

// textStream rewrites plain text that arrives in pieces.
type textStream struct {
	answer   *Answer
	detector *detect.Detector
	watching bool // the detector's findings are reported, not hidden
	script   bool // every label stands in a string literal
	key      string

	search   *detect.Stream
	held     queue
	settled  int // no finding is still to come before this
	literal  scriptLiteral
	quoted   bool
	escaped  bool
	unproved []byte // passed text, not yet searched for mangled labels
}

// write adds text and appends the changes up to done, the offset before which
// nothing will change any more. Offsets count from the stream's start.
func (s *textStream) write(changes []Change, text string, last bool) (_ []Change, done int) {
	s.held.push(text)
	for _, f := range s.find(text, last) {
		value := s.held.slice(f.Start, f.End)
		if s.watching && strings.Contains(value, "[") {
			continue // a watched finding must not keep a label from coming back
		}
		changes = s.restoreUpTo(changes, f.Start, true)
		change := Change{Start: f.Start, End: f.End, Effect: Watched, Category: f.Category, Rule: f.Rule}
		if s.watching {
			s.answer.Found.add(f.Category, value)
		} else {
			change.Effect, change.Label = Hidden, s.answer.hide(value, f.Category)
			change.Text = change.Label
		}
		changes = append(changes, change)
		s.held.take(f.End)
	}
	changes = s.restoreUpTo(changes, s.settled, last)
	if last || len(s.unproved) > mangledBatch && s.unproved[len(s.unproved)-1] <= ' ' || len(s.unproved) > 16*mangledBatch {
		s.answer.noteMangled(string(s.unproved))
		s.unproved = s.unproved[:0]
	}
	return changes, s.held.start
}

func (s *textStream) find(text string, last bool) (found []detect.Finding) {
	switch {
	case s.detector == nil:
	case s.search == nil && last:
		found = s.detector.Find(s.key, text)
	default:
		if s.search == nil {
			s.search = s.detector.Stream(s.key)
		}
		if s.settled, found = s.search.Write(text); !last {
			return found
		}
		found = append(found[:len(found):len(found)], s.search.Close()...)
	}
	s.settled = s.held.end()
	return found
}

// restoreUpTo restores the labels before end. Unless closed, it leaves held
// what could be the start of one.
func (s *textStream) restoreUpTo(changes []Change, end int, closed bool) []Change {
	for s.held.start < end {
		origin := s.held.start
		w, found := nextLabel(s.held.slice(origin, end))
		if !found && closed {
			w.start = end - origin
		}
		s.pass(s.held.take(origin + w.start))
		if !found {
			break
		}
		s.held.take(origin + w.end)
		if e := s.answer.restore(w.label); e != nil {
			changes = append(changes, Change{
				Start: origin + w.start, End: origin + w.end, Text: s.spell(e, w.percent),
				Effect: Restored, Label: e.text, Category: e.category,
			})
		}
	}
	return changes
}

// pass notes text that goes through unchanged.
func (s *textStream) pass(text string) {
	if len(s.answer.table.byValue) == 0 || !s.answer.redactor.Restore {
		return
	}
	s.unproved = append(s.unproved, text...)
	if s.script {
		s.literal.pass(text)
		return
	}
	if line := strings.LastIndexByte(text, '\n'); line >= 0 {
		s.quoted, s.escaped, text = false, false, text[line+1:]
	}
	for i := range len(text) {
		s.quoted = s.quoted != (text[i] == '"' && !s.escaped)
		s.escaped = text[i] == '\\' && !s.escaped
	}
}

// spell returns a value as it must be written where its label stood. One that
// was read from between the quotes of a JSON file goes back between quotes
// with its escapes, so that an edit of that file still matches and parses.
func (s *textStream) spell(e *entry, percent bool) string {
	switch {
	case percent && !e.lookalike:
		return percentEncode(e.value)
	case s.script:
		return s.literal.escape(e.value)
	case s.quoted && e.spelling != "":
		return e.spelling
	}
	return e.value
}

// queue is the part of a text that has arrived and not been passed on.
type queue struct {
	start int // of text, in the whole
	text  string
	grown strings.Builder // ends with text, while much is held
}

func (q *queue) end() int { return q.start + len(q.text) }

func (q *queue) slice(from, to int) string { return q.text[from-q.start : to-q.start] }

// push takes time in proportion to text, however much is held.
func (q *queue) push(text string) {
	switch {
	case q.text == "":
		q.text = text
		q.grown.Reset()
	case q.grown.Len() == 0 || q.grown.Len() > 2*len(q.text)+256:
		q.grown.Reset()
		q.grown.WriteString(q.text)
		fallthrough
	default:
		q.grown.WriteString(text)
		q.text = q.grown.String()[q.grown.Len()-len(q.text)-len(text):]
	}
}

// take removes and returns the text before an offset.
func (q *queue) take(to int) string {
	taken := q.text[:to-q.start]
	q.start, q.text = to, q.text[len(taken):]
	return taken
}
