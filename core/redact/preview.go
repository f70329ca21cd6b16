package redact

import (
	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

// Preview returns the changes that text would get as a request's only message,
// as ranges of text, which need not be valid UTF-8.
func (r *Redactor) Preview(content string) ([]Change, error) {
	options := r.Options
	options.Memory = nil // and with a new Redactor, no trace in the caches either
	p := pass{Redactor: New(options), Result: *r.Untouched()}
	raw := jsontree.Escape(content)
	made, err := p.planTexts([]text{{raw: raw, form: dialect.Text}})
	if err != nil {
		return nil, err
	}
	p.apply(made, raw, 0)
	read, decoded := 0, 0
	advance := func(to int) int {
		decoded += len(jsontree.Unescape(raw[read:to]))
		read = to
		return decoded
	}
	for i, change := range p.Changes {
		p.Changes[i].Start = advance(change.Start)
		p.Changes[i].End = advance(change.End)
	}
	return p.Changes, nil
}
