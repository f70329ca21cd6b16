package decode

import (
	"io"
	"mime"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
)

// mailEscape decodes the MIME word or quoted-printable escape at i.
//
// Other text is full of equals signs, so most escapes count only after a header or an
// unmistakable escape, and until an equals sign that quoted-printable cannot hold.
func (d *Decoder) mailEscape(s *scan.Scanner, i int) (plain string, end int) {
	if s.At(i+1) == '?' {
		return encodedWord(s, i)
	}
	inside := d.quotedPrintable
	plain, end = escapedRune(s, i)
	b, escaped := escapedByte(s, i, '=')
	switch next := s.LineEnd(i + 1); {
	case end > i:
		inside = true
	case next > i+1 && (inside || isWrapped(s, i, next)):
		if end = s.AfterLineNumber(next); s.Follows(end, ": ", "| ") {
			end = next
		}
	case b == '=' && (inside || s.Is(i+escapeSize, ascii.Quote)):
		plain, end, inside = "=", i+escapeSize, true
	case inside && escaped && !s.Is(i+1, ascii.Lower) && !s.Is(i+2, ascii.Lower) && ascii.Classes[b]&ascii.Alnum == 0:
		plain, end = visible(charmap.Windows1252.DecodeByte(b)), i+escapeSize
	case inside && !s.Follows(i, "charset", "name", "format", "delsp"): // these are in the part's headers
		inside = false
	}
	if !s.Waiting() {
		d.quotedPrintable = inside
	}
	return plain, end
}

// wrapWidth is the length of a full line of quoted-printable (RFC 2045), less its equals sign.
const wrapWidth = 75

// isWrapped reports whether the equals sign at i breaks a word at the end of a full line of prose.
func isWrapped(s *scan.Scanner, i, next int) bool {
	before := s.Text[max(0, i-wrapWidth-1):i]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	const paddedBase64 = 19 // the shortest that is worth a finding
	return len(line) <= wrapWidth && len(line) > wrapWidth-escapeSize && strings.Count(line, " ") > 3 &&
		s.Is(i-1, ascii.Alnum|ascii.Dot) && s.RunBack(i, ascii.Base64Std, paddedBase64) > i-paddedBase64 && !s.Is(next, ascii.Space)
}

// maxEncodedWord bounds a MIME word. RFC 2047 allows 75 bytes, and mailers write more.
const maxEncodedWord = 1000

var wordDecoder = mime.WordDecoder{CharsetReader: func(_ string, r io.Reader) (io.Reader, error) {
	// Any legacy set is read as this one. That keeps ASCII, and most letters stay letters.
	return charmap.Windows1252.NewDecoder().Reader(r), nil
}}

// encodedWord decodes the MIME word at i, such as =?UTF-8?Q?S=C3=B8ren?=.
func encodedWord(s *scan.Scanner, i int) (plain string, end int) {
	charset := s.Run(i+len("=?"), ascii.URLSafe, scan.MaxName)
	if end = s.SkipAny(charset, "?q?", "?b?"); end == charset {
		return "", i
	}
	for end < i+maxEncodedWord && s.At(end) >= ' ' && s.At(end) != '?' {
		end++
	}
	if !s.Has(end, "?=") {
		return "", i
	}
	end += len("?=")
	plain, err := wordDecoder.Decode(s.Text[i:end])
	if err != nil || !utf8.ValidString(plain) {
		return "", i
	}
	if next := s.Run(end, ascii.Space, 8); s.Has(next, "=?") { // space between two words is no part of the text
		end = next
	}
	return plain, end
}
