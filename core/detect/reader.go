package detect

import (
	"slices"
	"sync"

	"tunic/core/detect/address"
	"tunic/core/detect/decode"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/number"
	"tunic/core/detect/person"
	"tunic/core/detect/secret"
	"tunic/core/detect/table"
)

// maxNesting is how many layers of base64 are read.
const maxNesting = 2

// reader is the way from one text to its findings: the decoder, the scanner and its passes.
type reader struct {
	decoder decode.Decoder
	scanner scan.Scanner
	passes  []scan.Pass
	end     int // of the latest finding, in the text as it was written
}

func (d *Detector) wants(c Category) bool { return !slices.Contains(d.settings.Off, c) }

// newCellReader returns a reader with the families of rules that read running text.
func (d *Detector) newCellReader() *reader {
	passes := []scan.Pass{scan.Func(scanStructured), number.NewPass()}
	if d.wants(Address) {
		passes = append(passes, scan.Func(address.Scan))
	}
	if d.wants(Person) || d.settings.Strict && (d.wants(Org) || d.wants(Place)) {
		passes = append(passes, person.NewPass())
	}
	return &reader{scanner: scan.Scanner{Settings: &d.settings}, passes: passes}
}

// newReader returns a reader with all the passes, for text within the given layers of base64.
func (d *Detector) newReader(layers int) *reader {
	r := d.newCellReader()
	r.passes = slices.Concat(r.passes, d.own, table.Passes(findWhenNeeded(d.newCellReader)), []scan.Pass{secret.NewBlobPass()})
	if layers < maxNesting {
		r.passes = append(r.passes, decode.NewBase64Pass(findWhenNeeded(func() *reader { return d.newReader(layers + 1) })))
	}
	return r
}

// findWhenNeeded puts off making a reader that most texts have no use for.
func findWhenNeeded(newReader func() *reader) func(key, text string) []Finding {
	r := sync.OnceValue(newReader)
	return func(key, text string) []Finding { return r().find(key, text) }
}

func (r *reader) find(key, text string) []Finding {
	s := &r.scanner
	s.Key, s.Text, s.Final = key, r.decoder.Whole(text), true
	for _, pass := range r.passes {
		pass.Scan(s, 0)
		pass.Reset()
	}
	found, _ := s.Settle(len(s.Text))
	found = r.asWritten(found, 0)
	s.Reset()
	r.decoder, r.end = decode.Decoder{}, 0
	return found
}

// asWritten maps findings, whose positions count from base in the decoded text, to the text as it was written.
func (r *reader) asWritten(found []Finding, base int) []Finding {
	mapped := found[:0]
	for _, f := range found {
		f.Start, _ = r.decoder.Source(base + f.Start)
		_, f.End = r.decoder.Source(base + f.End - 1)
		if f.Start = max(f.Start, r.end); f.Start < f.End { // two values may share one encoded word
			mapped, r.end = append(mapped, f), f.End
		}
	}
	return mapped
}
