package decode

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
)

const (
	// minBase64 is the length of the shortest base64 that is read: twelve bytes of text.
	minBase64 = ascii.LongRun
	// maxWhole is the longest base64 that is hidden as one value. Of longer text only what holds a value is.
	maxWhole = 2 << 10
	// Long base64 is read a chunk at a time. Chunks overlap, so that no value falls between two.
	chunk, overlap = 32 << 10, 2 << 10
	// minLine is the length of the shortest full line of wrapped base64.
	minLine = 60

	alphabet = ascii.Base64Std | ascii.URLSafe
)

// base64Pass reads text that is wrapped in base64. Unlike the other encodings, base64 is also
// what many secrets look like, so the rules see it as written and this pass sees it decoded.
type base64Pass struct {
	find   func(key, text string) []scan.Finding
	inside bool // the next step goes on with a further chunk
	text   []byte
	lines  []scan.Span
}

// NewBase64Pass returns the pass that hides base64 in whose text find finds a value.
func NewBase64Pass(find func(key, text string) []scan.Finding) scan.Pass {
	return &base64Pass{find: find}
}

func (p *base64Pass) Reset()    { p.inside = false }
func (p *base64Pass) Shift(int) {}

func (p *base64Pass) Scan(s *scan.Scanner, i int) (resume, hold int) {
	for {
		if !p.inside {
			i = s.NextRun(i, alphabet)
		}
		if i >= len(s.Text) {
			return i, i
		}
		before := s.Checkpoint()
		next, inside := p.step(s, i)
		if s.Rollback(before) {
			return i, i
		}
		i, p.inside = next, inside
	}
}

// step reads the base64 that may start at i, and returns where to go on.
func (p *base64Pass) step(s *scan.Scanner, i int) (next int, inside bool) {
	if !p.inside && (!s.Is(i, ascii.Alnum) || !s.StartsWord(i) || s.At(i-1) == '\\' && ascii.OneOf(s.Text[i], "nrt")) {
		if !s.Is(i, ascii.Alnum) || s.AfterEscape(i+1) || s.AfterEscape(i+2) {
			return i + 1, false
		}
		return s.Run(i, ascii.Alnum, scan.MaxToken), false
	}
	size := p.read(s, i)
	if s.Waiting() {
		return i, false
	}
	if size < minBase64 || !isText(p.text) {
		if s.AfterEscape(i+1) || s.AfterEscape(i+2) {
			return i + 1, false
		}
		return max(i+1, p.position(max(size, 1)-1), s.Run(i, ascii.Alnum, scan.MaxToken)), false
	}
	end := s.SkipAny(p.position(size-1)+1, "==", "=", "%3d%3d", "%3d")
	found := p.find("", string(p.text))
	if len(found) == 0 && isLogin(p.text) {
		found = []scan.Finding{{End: len(p.text), Category: scan.Secret}}
	}
	clear(p.text)
	if size <= maxWhole && !p.inside && len(found) > 0 {
		worst := slices.MinFunc(found, func(a, b scan.Finding) int { return cmp.Compare(s.Rank(a.Category), s.Rank(b.Category)) })
		s.Report(i, end, worst.Category, "base64")
		return end, false
	}
	for _, f := range found {
		s.Report(p.position(f.Start/3*4), p.position(min((f.End+2)/3*4, size)-1)+1, f.Category, "base64")
	}
	if size == chunk {
		return p.position(chunk - overlap), true
	}
	return end, false
}

// sextets holds one more than the value of each digit of the standard and the URL alphabet.
var sextets = func() (table [256]byte) {
	for i, c := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/") {
		table[c] = byte(i + 1)
	}
	table['-'], table['_'] = table['+'], table['/']
	return table
}()

// read decodes from i on while the result may be text, and returns how many digits it took.
// encoding/base64 would read on to the end, and nearly every candidate fails in its first bytes.
func (p *base64Pass) read(s *scan.Scanner, i int) (size int) {
	p.text, p.lines = p.text[:0], append(p.lines[:0], scan.Span{Start: i, End: i})
	var bits uint
	for whole := 0; size < chunk; {
		line := &p.lines[len(p.lines)-1]
		c := s.At(line.End)
		if sextets[c] == 0 {
			next := nextLine(s, *line, p.inside && len(p.lines) == 1)
			if next == 0 {
				break
			}
			p.lines = append(p.lines, scan.Span{Start: next, End: next})
			continue
		}
		if ascii.Classes[c]&ascii.Alnum == 0 || line.End == line.Start {
			whole = size // base64 in a path or a name ends at a sign of its own alphabet
		}
		bits = bits<<6 | uint(sextets[c]-1)
		line.End++
		if size++; size%4 == 1 {
			continue
		}
		b := byte(bits >> (2 * (-size & 3)))
		if b < ' ' && b != 0 && ascii.Classes[b]&ascii.Space == 0 || b > 0xfc && size > 3 {
			if size > maxWhole {
				whole = size - 1
			}
			p.text = p.text[:whole*3/4]
			return whole
		}
		p.text = append(p.text, b)
	}
	return size
}

// nextLine returns where base64 goes on after a full line, or 0.
func nextLine(s *scan.Scanner, line scan.Span, partial bool) int {
	if width := line.End - line.Start; width == 0 || !partial && (width < minLine || width > 2*minLine || width%4 != 0) {
		return 0
	}
	next := s.LineEnd(line.End)
	if next == line.End {
		return 0
	}
	next = s.Run(s.AfterLineNumber(next), ascii.Blank, 32)
	if end := s.Run(next, alphabet, 2*minLine); end == next || !s.EndsLine(end) && !s.Is(end, ascii.Quote) {
		return 0
	}
	return next
}

// position returns where in the text the digit with the given number stands.
func (p *base64Pass) position(digit int) int {
	for _, line := range p.lines {
		if digit < line.End-line.Start {
			return line.Start + digit
		}
		digit -= line.End - line.Start
	}
	return p.lines[0].Start
}

// isLogin knows the user:password that HTTP's basic authentication and Docker's settings encode.
func isLogin(data []byte) bool {
	if len(data) > scan.MaxToken {
		return false
	}
	user, password, _ := strings.Cut(strings.TrimSpace(string(data)), ":")
	c := ascii.ClassesOf(password)
	return len(user) > 1 && ascii.Only(user, ascii.URLSafe|ascii.Dot) && len(password) >= 6 && c&ascii.Letter != 0 && c&ascii.Digit != 0 &&
		c&(ascii.Space|ascii.Quote) == 0 && !strings.ContainsAny(password, ":/")
}

// isText reports whether data is UTF-8, or nearly all ASCII. A chunk may cut a character at either end.
func isText(data []byte) bool {
	invalid := 0
	for rest := data; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if rest = rest[size:]; r == utf8.RuneError {
			invalid++
		}
	}
	return invalid*16 <= len(data)
}
