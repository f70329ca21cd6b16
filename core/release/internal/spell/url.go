package spell

import (
	"net/netip"
	"strings"

	"tunic/core/base/ascii"
)

type urlPart uint8

const (
	outsideURL urlPart = iota
	inAuthority
	inPath
	inQuery   // or the fragment
	inAddress // of a mailto: or tel: link
)

// What each part leaves unencoded, beside the unreserved characters.
const (
	keepInPath    = "/@:+="
	keepInQuery   = "/@:"
	keepInAddress = "@+"
)

// URLState follows which part of a URL a text has reached.
type URLState struct {
	part urlPart
	Web  bool // a client makes a link of it
	Last byte
	Tail Tail
}

// Tail holds the last bytes of a text, in lower case.
type Tail [16]byte

func (t *Tail) Push(c byte) {
	copy(t[:], t[1:])
	t[len(t)-1] = ascii.ToLower(c)
}

func (t *Tail) EndsIn(endings ...string) bool {
	for _, ending := range endings {
		if string(t[len(t)-len(ending):]) == ending {
			return true
		}
	}
	return false
}

func (u *URLState) pass(text string) {
	for i := range len(text) {
		u.Step(text[i])
	}
}

// Step takes the next byte.
func (u *URLState) Step(c byte) {
	u.Tail.Push(c)
	u.Last = c
	switch {
	case u.part == outsideURL:
		u.begin(c)
	// 0xe3 and 0xef start the punctuation of Chinese and Japanese, which have no spaces.
	case c <= ' ', strings.IndexByte("\"'`<>\\|;)\xe3\xef", c) >= 0, c == ',' && u.part != inQuery:
		u.part = outsideURL
	case c == '?', c == '#':
		u.part = inQuery
	case c == '/' && u.part == inAuthority:
		u.part = inPath
	}
	if c <= ' ' {
		u.Web = false // a link runs on over punctuation at which a URL in code ends
	}
}

func (u *URLState) begin(c byte) {
	switch {
	case c == '/' && u.Tail.EndsIn("://"):
		// These only look like URLs: nothing decodes them.
		if !u.Tail.EndsIn("s3://", "gs://", "sqlite://", "hdfs://") {
			u.part = inAuthority
		}
		u.Web = u.Web || u.Tail.EndsIn("http://", "https://", "ftp://")
	case c == ':' && u.Tail.EndsIn("mailto:", "\"tel:", "(tel:"):
		u.part, u.Web = inAddress, true
	case c == '.' && u.Tail.EndsIn("www."):
		u.Web = true
	}
}

// place returns how a value is written at the point reached.
func (u *URLState) place() place {
	keep, ends := keepInAddress, " #?"
	switch u.part {
	case inAuthority:
		return place{escape: u.authority, source: InURL, fits: func(text string) bool { return !strings.ContainsAny(text, " \n") }}
	case inPath:
		keep = keepInPath
	case inQuery:
		keep, ends = keepInQuery, " #&"
	}
	return place{
		escape: func(text string) (string, bool) { return PercentEncode(text, keep), true },
		fits:   func(text string) bool { return !strings.ContainsAny(text, ends+"\n") },
		source: InURL,
	}
}

// Spell returns a value as it is written at the point reached. relative says
// that a path is being read, even if no URL has begun.
func (u *URLState) Spell(s Slot, relative bool) string {
	switch {
	case s.Percent:
		return PercentEncode(s.meaning(), "")
	case u.part != outsideURL:
		h := Hole{Slot: s, text: s.meaning()}
		h.put(u.place())
		return h.text
	case relative && s.Source != InURL:
		return PercentEncode(s.Value, keepInPath)
	}
	return s.Value
}

// authority spells a host, a user or a password.
func (u *URLState) authority(text string) (string, bool) {
	if address, err := netip.ParseAddr(text); err == nil && address.Is6() && u.Last != ':' {
		if u.Last == '[' {
			return text, true
		}
		return "[" + text + "]", true
	}
	return PercentEncode(text, ""), true
}

// urls encodes the holes that stand in URLs.
func (d *Draft) urls(text string) {
	var u URLState
	done := 0
	for h, at := range d.In(text) {
		u.pass(text[done:at.start])
		if u.part != outsideURL && !h.encoded {
			h.put(u.place())
			h.encoded = true
		}
		u.Step('x')
		done = at.end
	}
}

// PercentEncode encodes all but the unreserved characters and those in keep.
func PercentEncode(text, keep string) string {
	const hex = "0123456789ABCDEF"
	var out strings.Builder
	out.Grow(len(text) + 8)
	for _, c := range []byte(text) {
		if ascii.Is(c, ascii.WordByte) || c == '-' || c == '.' || c == '~' || strings.IndexByte(keep, c) >= 0 {
			out.WriteByte(c)
		} else {
			out.Write([]byte{'%', hex[c>>4], hex[c&15]})
		}
	}
	return out.String()
}
