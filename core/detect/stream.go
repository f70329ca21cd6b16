package detect

import (
	"unicode/utf8"
	"unsafe"
)

// rereadBudget is how many held bytes each written byte pays to read again. It
// keeps a long value that arrives byte by byte linear in time.
const rereadBudget = 256

// Stream finds values in text that arrives in pieces. It is not safe for concurrent use.
type Stream struct {
	passes  []pass
	scanner scanner
	buffer  []byte
	resume  []int // per pass, in buffer
	base    int   // the stream offset of buffer[0]
	settled int
	budget  int
}

// Stream starts a stream. key is as for Find.
func (d *Detector) Stream(key string) *Stream {
	return &Stream{passes: d.passes, scanner: scanner{off: d.off, key: key}, resume: make([]int, len(d.passes))}
}

// Write adds text and returns the findings that are now certain, which all end at
// or before settled. No later finding starts before settled, which lies on a rune
// boundary. Offsets count from the start of the stream.
func (s *Stream) Write(text string) (settled int, found []Finding) {
	s.buffer = append(s.buffer, text...)
	s.budget += len(text) * rereadBudget
	if s.budget >= s.base+len(s.buffer)-s.settled {
		s.budget = 0
		found = s.scan()
		s.forget()
	}
	return s.settled, found
}

// Close ends the text and returns the remaining findings. Together with those
// from Write they equal what Find returns for the whole text.
func (s *Stream) Close() []Finding {
	s.scanner.final = true
	return s.scan()
}

func (s *Stream) scan() []Finding {
	sc := &s.scanner
	// Rules keep offsets and never text, so nothing sees the buffer change.
	sc.text = unsafe.String(unsafe.SliceData(s.buffer), len(s.buffer))
	if !sc.final {
		sc.text = wholeRunes(sc.text)
	}
	limit := len(sc.text)
	for i, scan := range s.passes {
		var hold int
		s.resume[i], hold = scan(sc, s.resume[i])
		if !sc.final {
			limit = min(limit, hold)
		}
	}
	found, limit := sc.settle(runeStart(sc.text, limit))
	for i := range found {
		found[i].Start += s.base
		found[i].End += s.base
	}
	s.settled = max(s.settled, s.base+limit)
	return found
}

// forget drops the text that no rule can look back to.
func (s *Stream) forget() {
	n := s.settled - s.base - lookBehind
	if n < lookBehind || n < len(s.buffer)/2 {
		return
	}
	s.buffer = append(make([]byte, 0, len(s.buffer)-n+2*lookBehind), s.buffer[n:]...)
	s.base += n
	for i := range s.resume {
		s.resume[i] -= n
	}
	s.scanner.shift(n)
}

// wholeRunes cuts off a last character whose bytes have not all arrived.
func wholeRunes(text string) string {
	if text == "" {
		return text
	}
	if i := runeStart(text, len(text)-1); !utf8.FullRuneInString(text[i:]) {
		return text[:i]
	}
	return text
}

// runeStart moves i back to the first byte of the character that holds it.
func runeStart(text string, i int) int {
	for j := i; j >= 0 && j > i-utf8.UTFMax && j < len(text); j-- {
		if utf8.RuneStart(text[j]) {
			if _, size := utf8.DecodeRuneInString(text[j:]); j+size > i || !utf8.FullRuneInString(text[j:]) {
				return j
			}
			break
		}
	}
	return i
}
