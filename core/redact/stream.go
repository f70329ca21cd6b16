package redact

import (
	"tunic/core/detect"
)

// Stream rewrites one text of an answer: it restores labels and hides or
// reports findings. However the text is split, the result is that of the whole.
type Stream struct {
	rewriter interface {
		write(changes []Change, text string, last bool) ([]Change, int)
	}
	held queue
}

// Reading says how a Stream is to read its text.
type Reading struct {
	Key      string // the member name that holds it, as context for Detector
	Form     Form
	Detector *detect.Detector // nil to restore only
	Watch    bool             // report the Detector's findings and leave them
	Restores Restores
}

// Restores says which labels come back in a text.
type Restores uint8

// The choices.
const (
	All Restores = iota
	AllButSecrets
	None
)

// Stream starts on a text.
func (a *Answer) Stream(reading Reading) *Stream {
	text := textStream{answer: a, detector: reading.Detector, watching: reading.Watch, key: reading.Key, restores: reading.Restores}
	if reading.Form == JSON {
		text.prose.Data = true
		return &Stream{rewriter: &jsonStream{template: text}}
	}
	return &Stream{rewriter: &text}
}

// Write adds a piece, and returns the text that is now final, as it was, with
// the changes to make to it. After the last piece nothing is held.
func (s *Stream) Write(text string, last bool) (before string, changes []Change) {
	s.held.push(text)
	changes, done := s.rewriter.write(nil, text, last)
	for i := range changes {
		changes[i].Start -= s.held.start
		changes[i].End -= s.held.start
	}
	return s.held.take(done), changes
}

// Held returns how many bytes are held back.
func (s *Stream) Held() int { return len(s.held.text) }

// Apply returns text with the changes made.
func Apply(text string, changes []Change) string {
	var out []byte
	copied := 0
	for _, change := range changes {
		if change.Effect != Watched {
			out = append(append(out, text[copied:change.Start]...), change.Text...)
			copied = change.End
		}
	}
	if copied == 0 {
		return text
	}
	return string(append(out, text[copied:]...))
}
