package detect

import (
	"slices"
	"unsafe"

	"tunic/core/detect/internal/scan"
)

// rereadBudget is how many held bytes each written byte pays to read again. It
// keeps a long value that arrives byte by byte linear in time.
const rereadBudget = 256

// Stream finds values in text that arrives in pieces. It is not safe for concurrent use.
type Stream struct {
	*reader
	buffer  []byte // decoded text
	resume  []int  // per pass, in buffer
	base    int    // the stream offset of buffer[0]
	settled int    // in the decoded stream
	budget  int
}

// Stream starts a stream. key is as for Find.
func (d *Detector) Stream(key string) *Stream {
	r := d.newReader(0)
	r.scanner.Key = key
	return &Stream{reader: r, resume: make([]int, len(r.passes))}
}

// Write adds text and returns the findings that are now certain, which all end at
// or before settled. No later finding starts before settled, which lies on a rune
// boundary. Offsets count from the start of the stream.
func (s *Stream) Write(text string) (settled int, found []Finding) {
	s.buffer = s.decoder.Append(s.buffer, text, false)
	s.budget += len(text) * rereadBudget
	if s.budget >= s.base+len(s.buffer)-s.settled {
		s.budget = 0
		found = s.scan()
		s.forget()
	}
	settled, _ = s.decoder.Source(s.settled)
	return max(settled, s.end), found
}

// Close ends the text and returns the remaining findings. Together with those
// from Write they equal what Find returns for the whole text.
func (s *Stream) Close() []Finding {
	s.buffer, s.scanner.Final = s.decoder.Append(s.buffer, "", true), true
	return s.scan()
}

func (s *Stream) scan() []Finding {
	sc := &s.scanner
	// Rules keep offsets and never text, so nothing sees the buffer change.
	sc.Text = unsafe.String(unsafe.SliceData(s.buffer), len(s.buffer))
	if !sc.Final {
		sc.Text = scan.WholeRunes(sc.Text)
	}
	limit := len(sc.Text)
	for i, pass := range s.passes {
		var hold int
		s.resume[i], hold = pass.Scan(sc, s.resume[i])
		if !sc.Final {
			limit = min(limit, hold)
		}
	}
	found, limit := sc.Settle(scan.RuneStart(sc.Text, limit))
	s.settled = max(s.settled, s.base+limit)
	return s.asWritten(found, s.base)
}

// forget drops the text that no rule can look back to.
func (s *Stream) forget() {
	s.decoder.Forget(s.settled)
	n := min(s.settled-s.base, slices.Min(s.resume)) - scan.LookBehind
	if n < scan.LookBehind || n < len(s.buffer)/2 {
		return
	}
	s.buffer = append(make([]byte, 0, len(s.buffer)-n+2*scan.LookBehind), s.buffer[n:]...)
	s.base += n
	for i, pass := range s.passes {
		pass.Shift(n)
		s.resume[i] -= n
	}
	s.scanner.Shift(n)
}
