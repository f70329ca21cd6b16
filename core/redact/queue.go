package redact

import "strings"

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
