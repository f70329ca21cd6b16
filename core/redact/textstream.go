package redact

import (
	"strings"

	"tunic/core/detect"
	"tunic/core/release"
)

// textStream rewrites plain text that arrives in pieces.
type textStream struct {
	answer   *Answer
	detector *detect.Detector
	watching bool // the detector's findings are reported, not hidden
	restores Restores
	key      string

	search          *detect.Stream
	held            queue
	settled         int    // no finding is still to come before this
	before          string // the end of the text that has been passed on
	prose           release.Prose
	quoted, escaped bool // the line so far is in a string, and after a backslash
}

// write adds text and appends the changes up to done, the offset before which
// nothing will change any more. Offsets count from the stream's start.
func (s *textStream) write(changes []Change, text string, last bool) (_ []Change, done int) {
	s.held.push(text)
	for _, f := range s.find(text, last) {
		value := s.held.slice(f.Start, f.End)
		if _, isLabel := s.answer.labels.next("", value, true); isLabel || s.watching && strings.Contains(value, "[") {
			continue // a finding must not keep a label from coming back
		}
		changes = s.restoreUpTo(changes, f.Start, true)
		change := Change{Start: f.Start, End: f.End, Effect: Watched, Category: f.Category, Rule: f.Rule}
		if s.watching {
			s.answer.Found.Add(f.Category, value)
		} else {
			change.Effect, change.Label = Hidden, s.answer.hide(value, f.Category)
			change.Text = change.Label
		}
		changes = append(changes, change)
		s.pass(s.take(f.End))
	}
	return s.restoreUpTo(changes, s.settled, last), s.held.start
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
	if s.restores == None {
		s.take(end)
	}
	for s.held.start < end {
		origin := s.held.start
		w, found := s.answer.labels.next(s.before, s.held.slice(origin, end), closed)
		s.pass(s.take(origin + w.start))
		if !found {
			break
		}
		label := s.take(origin + w.end)
		entry := s.answer.lookUp(w)
		if entry == nil {
			s.pass(label)
			continue
		}
		text, allowed := s.spell(entry, w)
		if !allowed {
			s.answer.unrestored(entry.Label)
			continue
		}
		s.answer.restored[entry.Label] = entry
		changes = append(changes, Change{
			Start: origin + w.start, End: origin + w.end, Text: text,
			Effect: Restored, Label: entry.Label.String(), Category: entry.Label.Category,
		})
	}
	return changes
}

// spell returns what stands for a label where it was written, if anything may.
func (s *textStream) spell(entry *Entry, w written) (text string, allowed bool) {
	if entry.Kind == Renaming {
		s.pass(entry.Value)
		return entry.Value, true
	}
	slot := entry.slot(w)
	if text, allowed = s.prose.Spell(slot); s.quoted && entry.Spelling != "" && text == entry.Value {
		text = entry.Spelling // as it was read, so that a JSON file that is shown still parses
	}
	return text, allowed && (!slot.Secret || s.restores != AllButSecrets)
}

func (s *textStream) take(to int) string {
	text := s.held.take(to)
	if len(text) < lookBehind {
		s.before += text
	} else {
		s.before = text
	}
	s.before = s.before[max(len(s.before)-lookBehind, 0):]
	return text
}

// pass notes text that goes through unchanged.
func (s *textStream) pass(text string) {
	if !s.answer.Restores() {
		return
	}
	s.prose.Pass(text)
	if line := strings.LastIndexByte(text, '\n'); line >= 0 {
		s.quoted, s.escaped, text = false, false, text[line+1:]
	}
	for i := range len(text) {
		s.quoted = s.quoted != (text[i] == '"' && !s.escaped)
		s.escaped = text[i] == '\\' && !s.escaped
	}
}
