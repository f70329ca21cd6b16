// Package redact turns findings into labels such as [EMAIL_1], and labels back
// into their values, in whole requests and in streamed answers.
package redact

import (
	"strconv"
	"strings"

	"tunic/core/detect"
)

const (
	// maxWritten bounds a label as a model may write it, and so what a stream
	// holds back for one.
	maxWritten = 96
	// maxSlashes is how many backslashes may escape a bracket.
	maxSlashes = 4
	maxDigits  = 9
)

// label holds nothing that comes from the value or the install.
type label struct {
	category detect.Category
	number   int
}

func (l label) String() string { return "[" + string(l.category) + "_" + strconv.Itoa(l.number) + "]" }

// written is a label as it stands in some text.
type written struct {
	label
	start, end int
	percent    bool // percent-encoded, so it is part of a URL
}

// nextLabel returns the first label in text. It accepts the ways in which
// models alter one without changing its meaning: \[EMAIL\_1\], %5BEMAIL_1%5D
// and [ EMAIL_1 ]. If there is none, start is where one could still begin,
// given more text.
func nextLabel(text string) (w written, found bool) {
	for at := 0; ; at++ {
		at = nextOpener(text, at)
		if at == len(text) {
			return written{start: at - slashesBefore(text, at)}, false
		}
		r := labelReader{text: text[at:min(at+maxWritten, len(text))]}
		if l, slashes, ok := r.read(); ok {
			// Only a backslash with a twin at the closing bracket is an escape:
			// in C:\Users\[USER_1] it belongs to the path.
			start := at - min(slashes, slashesBefore(text, at))
			return written{l, start, at + r.at, text[at] == '%'}, true
		}
		if r.ranOut && len(r.text) < maxWritten {
			return written{start: at - slashesBefore(text, at)}, false
		}
	}
}

// nextOpener returns where the next [ or % is, or len(text). Searching a window
// at a time keeps text with only one of them linear.
func nextOpener(text string, from int) int {
	for ; from < len(text); from += 256 {
		window := text[from:min(from+256, len(text))]
		bracket := strings.IndexByte(window, '[')
		if bracket >= 0 {
			window = window[:bracket]
		}
		if percent := strings.IndexByte(window, '%'); percent >= 0 {
			return from + percent
		} else if bracket >= 0 {
			return from + bracket
		}
	}
	return len(text)
}

func slashesBefore(text string, at int) int {
	n := 0
	for n < maxSlashes && n < at && text[at-1-n] == '\\' {
		n++
	}
	return n
}

type labelReader struct {
	text   string
	at     int
	ranOut bool
}

func (r *labelReader) accept(options ...string) bool {
	rest := r.text[r.at:]
	for _, option := range options {
		if strings.HasPrefix(rest, option) {
			r.at += len(option)
			return true
		}
		r.ranOut = r.ranOut || strings.HasPrefix(option, rest)
	}
	return false
}

func (r *labelReader) slashes() (n int) {
	for n < maxSlashes && r.accept(`\`) {
		n++
	}
	return n
}

func (r *labelReader) read() (l label, closingSlashes int, ok bool) {
	if !r.accept("[", "%5B", "%5b") {
		return l, 0, false
	}
	r.accept(" ")
	name := make([]byte, 0, maxWritten)
	for {
		if r.at < len(r.text) && (isUpper(r.text[r.at]) || len(name) > 0 && isDigit(r.text[r.at])) {
			name = append(name, r.text[r.at])
			r.at++
			continue
		}
		if len(name) == 0 {
			r.ranOut = r.at == len(r.text)
			return l, 0, false
		}
		mark := r.at
		if r.slashes(); !r.accept("_", "%5F", "%5f") {
			r.at = mark
			break
		}
		name = append(name, '_')
	}
	r.accept(" ")
	closingSlashes = r.slashes()
	if !r.accept("]", "%5D", "%5d") {
		return l, 0, false
	}
	r.ranOut = false
	l, ok = parseName(string(name))
	return l, closingSlashes, ok
}

func parseName(name string) (label, bool) {
	cut := strings.LastIndexByte(name, '_')
	digits := name[cut+1:]
	number, err := strconv.Atoi(digits)
	if cut < 0 || err != nil || digits[0] == '0' || len(digits) > maxDigits {
		return label{}, false
	}
	return label{detect.Category(name[:cut]), number}, true
}

func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return isUpper(c &^ 0x20) }
func isDigit(c byte) bool  { return c-'0' < 10 }
