// Package embedded finds files that stand in a text as base64, as pictures do in a
// style sheet, a notebook or a mail. No rule can read such a file and neither can
// a model, but a provider could. Hidden whole, it comes back byte for byte.
package embedded

import (
	"bytes"
	"encoding/base64"
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
)

const (
	// minFile is the length of the shortest base64 that counts. A single pixel takes less.
	minFile = 128
	// minLine and maxLine bound the full lines of wrapped base64.
	minLine, maxLine = 60, 256
	// maxGap bounds what stands between two lines, such as `\n",` and an indentation.
	maxGap = 64

	alphabet = ascii.Base64Std | ascii.URLSafe
)

// signatures are how files begin in base64: PNG, JPEG, GIF, WebP and WAV, TIFF in
// both orders, HEIC and MP4, MP3, Ogg, PDF, RTF, ZIP, old Office, gzip and SQLite.
var signatures = strings.Fields(`iVBORw0KGgo /9j/ \/9j\/ R0lGOD UklGR SUkqA TU0AK AAAAGGZ0eX AAAAHGZ0eX AAAAIGZ0eX SUQzA SUQzB T2dnUw
	JVBERi0 e1xydGY UEsDB 0M8R4KGx H4sI U1FMaXRlIGZvcm1hdCAz`)

// AddTriggers adds the words at which a file may start.
func AddTriggers(x *scan.Triggers) {
	x.Add(inDataURL, ";base64,")
	for _, signature := range signatures {
		x.Add(func(s *scan.Scanner, start, _ int) {
			if s.Files && s.Has(start, signature) && startsRun(s, start) {
				report(s, start)
			}
		}, ascii.ToLowerString(signature))
	}
}

// startsRun reports whether i is outside other base64. The + of a diff is none.
func startsRun(s *scan.Scanner, i int) bool {
	return !s.Is(i-1, ascii.Base64Std) || s.AfterEscape(i) || s.At(i-1) == '+' && s.StartsLine(i-1)
}

// inDataURL leaves a file of text to the rules, which read through base64.
func inDataURL(s *scan.Scanner, _, start int) {
	const sample = 48
	if !s.Files {
		return
	}
	head, _ := base64.RawStdEncoding.DecodeString(s.Text[start:s.Run(start, ascii.Base64Std, sample)])
	if bytes.ContainsFunc(head, func(r rune) bool { return r < '\t' || r > '\r' && r < ' ' }) {
		report(s, start)
	}
}

// report reports the file at start. Lines with more between them than a line
// number are findings of their own, so that quotes and commas stay in sight.
func report(s *scan.Scanner, start int) {
	if start < s.Done.File {
		return
	}
	line := scan.Span{Start: start, End: runEnd(s, start)}
	pieces, size := []scan.Span{line}, line.End-start
	for {
		next, plain := nextLine(s, line, line.Start == start)
		if next.End == 0 {
			break
		}
		if line, size = next, size+next.End-next.Start; plain {
			pieces[len(pieces)-1].End = line.End
		} else {
			pieces = append(pieces, line)
		}
	}
	if s.Done.File = line.End; size >= minFile {
		for _, piece := range pieces {
			s.Report(piece.Start, piece.End, scan.Base64, "embedded file")
		}
	}
}

// runEnd returns the end of the base64 at i, whose signs may be escaped for JSON or a URL.
func runEnd(s *scan.Scanner, i int) int {
	for {
		end := s.SkipAny(s.Run(i, alphabet, scan.MaxValue), `\/`, "%2b", "%2f", `\u002b`)
		if end == i {
			return s.SkipAny(i, "==", "=", "%3d%3d", "%3d", `\u003d\u003d`, `\u003d`)
		}
		i = end
	}
}

// nextLine returns the base64 that goes on after a line, if any does, and whether
// only a line break and a line number stand between them.
func nextLine(s *scan.Scanner, line scan.Span, first bool) (next scan.Span, plain bool) {
	width := line.End - line.Start
	full := minLine <= width && width <= maxLine
	if s.At(line.End-1) == '=' || width < minLine && !first {
		return scan.Span{}, false
	}
	i, broken, plain := line.End, false, true
	for ; i < line.End+maxGap && !s.Ended(i); i++ {
		if end := s.LineEnd(i); end > i {
			if broken && s.Is(i-1, ascii.LineBreak) { // a blank line
				return scan.Span{}, false
			}
			plain, broken = plain && s.Text[i] != '\\', true
			i = s.AfterLineNumber(end) - 1
		} else if ascii.OneOf(s.Text[i], `"',\>`) && !s.Has(i, `\/`) || s.Has(i, "+ ") || s.Text[i] == '+' && !broken {
			plain = false
		} else if !s.Is(i, ascii.Blank) {
			break
		}
	}
	if !broken {
		return scan.Span{}, false
	}
	next = scan.Span{Start: i, End: runEnd(s, i)}
	size := next.End - i
	isLast := full && size > 0 && size <= width && (s.At(next.End-1) == '=' || size%4 == 0) &&
		(s.EndsLine(next.End) || ascii.OneOf(s.At(next.End), `"')<`) && s.At(next.End+1) != ':')
	if size < minLine && !isLast {
		return scan.Span{}, false
	}
	return next, plain
}
