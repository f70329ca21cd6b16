// Package decode undoes the encodings that would hide a value from the rules, and
// maps positions in its result back to the text as it was written.
package decode

import (
	"unicode/utf8"
	"unsafe"

	"tunic/core/detect/internal/scan"
)

// lookBehind is more than any encoding's rule looks back.
const lookBehind = 128

// Decoder decodes one text, whole or in pieces. The zero value is ready to use.
type Decoder struct {
	Offsets
	quotedPrintable bool // the text is in a part of a mail that has this encoding

	held []byte // of a stream: the text that is not decoded yet, after some that is
	from int    // where in held the first of those begins
}

// marks are the bytes at which an encoding may start.
var marks = [256]byte{0: 1, recordSeparator: 1, unitSeparator: 1, '&': 1, '=': 1, '%': 1, 'q': 1, 'Q': 1, 0xc2: 1, 0xe2: 1, 0xef: 1}

// Whole decodes a whole text. It returns the text itself if nothing in it is encoded.
func (d *Decoder) Whole(text string) string {
	decoded, copied, _ := d.decode(nil, &scan.Scanner{Text: text, Final: true}, 0)
	if copied == 0 {
		return text
	}
	return string(append(decoded, text[copied:]...))
}

// Append takes the next piece of a stream, and appends to dst as much as can be decoded so far.
func (d *Decoder) Append(dst []byte, piece string, final bool) []byte {
	d.held = append(d.held, piece...)
	// Nothing keeps the text, so nothing sees the buffer change.
	s := scan.Scanner{Text: unsafe.String(unsafe.SliceData(d.held), len(d.held)), Final: final}
	if !final {
		s.Text = scan.WholeRunes(s.Text)
	}
	dst, copied, end := d.decode(dst, &s, d.from)
	dst = append(dst, s.Text[copied:end]...)
	d.keep(end - copied)
	if d.from = end; end > 2*lookBehind {
		d.held, d.from = append(d.held[:0], d.held[end-lookBehind:]...), lookBehind
	}
	return dst
}

// decode appends the decoded text up to copied. What lies between that and end needs no decoding.
func (d *Decoder) decode(dst []byte, s *scan.Scanner, from int) (_ []byte, copied, end int) {
	copied = from
	i := nextMark(s.Text, from)
	for i < len(s.Text) {
		s.Starved = false
		plain, next := d.read(s, i)
		if s.Waiting() {
			break
		}
		if next > i {
			if dst == nil {
				dst = make([]byte, 0, len(s.Text))
			}
			if s.Text[i] == 0 && plain == "" && i > copied && isHalfCharacter(s, i) {
				i--
				plain = s.Text[i : i+1]
			}
			dst = append(append(dst, s.Text[copied:i]...), plain...)
			d.keep(i - copied)
			d.replace(next-i, len(plain))
			copied = next
		}
		i = nextMark(s.Text, max(next, i+1))
	}
	if !s.Final && i > copied && isHalfCharacter(s, i) {
		i--
	}
	return dst, copied, i
}

// isHalfCharacter reports whether the byte before i is the first of a character in UTF-16, whose NUL belongs to it.
func isHalfCharacter(s *scan.Scanner, i int) bool {
	return s.Text[i-1] < utf8.RuneSelf && i >= 2 && s.Text[i-2] == 0
}

func nextMark(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		if b := text[i : i+8]; marks[b[0]]|marks[b[1]]|marks[b[2]]|marks[b[3]]|marks[b[4]]|marks[b[5]]|marks[b[6]]|marks[b[7]] != 0 {
			break
		}
	}
	for i < len(text) && marks[text[i]] == 0 {
		i++
	}
	return i
}

// read returns what the text from i to end stands for. If nothing is encoded there, end is i.
func (d *Decoder) read(s *scan.Scanner, i int) (plain string, end int) {
	switch s.Text[i] {
	case 0:
		return nul(s, i)
	case '&':
		return entity(s, i)
	case '%':
		return escapedRune(s, i)
	case '=':
		return d.mailEscape(s, i)
	case 'q', 'Q':
		if s.Follows(i, "encoding: ", "encoding:") && s.HasFold(i, "quoted-printable") {
			d.quotedPrintable = true
		}
		return "", i
	}
	r, size := s.Rune(i)
	if plain, ok := plainForm(r); ok {
		return plain, i + size
	}
	return "", i
}
