package spell

import (
	"encoding/json"
	"regexp"
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/base/jsontree"
)

// A language is as much of a syntax as tells strings and comments from the rest.
type language struct {
	regions []region // the first whose opening matches wins
	bare    place    // outside them
	// prefixed, if set, changes a string's rules by the name before it, as in r"".
	prefixed func(r region, prefix string) region
}

// A region is a string or a comment.
type region struct {
	open, close string
	backslash   bool // a backslash keeps the next character from closing it
	multiline   bool
	comment     bool
	spelt       bool // a value's spelling in JSON is good here
	place       place
}

// end returns where the inside of the region ends in the text after its
// opening, and whether it is closed there.
func (r region) end(text string) (int, bool) {
	for i := 0; i < len(text); i++ {
		switch {
		case r.backslash && text[i] == '\\':
			i++
		case strings.HasPrefix(text[i:], r.close):
			return i, true
		case text[i] == '\n' && !r.multiline:
			return i, false
		}
	}
	return len(text), r.close == "\n"
}

// fill spells each hole in source code for the region that it stands in.
func (l language) fill(d *Draft, text string) {
	if !d.Marked(text) {
		return
	}
	bare := 0
	for at := 0; at < len(text); {
		r, ok := l.regionAt(text, at)
		if !ok {
			at++
			continue
		}
		l.fillBare(d, text[bare:at])
		at += len(r.open)
		length, closed := r.end(text[at:])
		if inside := text[at : at+length]; closed {
			r.fill(d, inside)
			at += len(r.close)
		} else {
			// An apostrophe, or an edit that starts or ends within a string.
			language{bare: unsure}.fillBare(d, inside)
		}
		at = min(at+length, len(text)) // the last comment has no line break
		bare = at
	}
	l.fillBare(d, text[bare:])
}

var unsure = place{name: "code whose quotes do not pair up", escape: allowing(MildMarks)}

func (l language) regionAt(text string, at int) (region, bool) {
	for _, r := range l.regions {
		if text[at] != r.open[0] || !strings.HasPrefix(text[at:], r.open) {
			continue
		}
		if r.open == "//" && at > 0 && text[at-1] == ':' {
			continue // a URL, in an edit that starts within a string
		}
		if l.prefixed != nil && !r.comment {
			start := at
			for start > 0 && (ascii.Is(text[start-1], ascii.WordByte) || strings.IndexByte("@$#", text[start-1]) >= 0) {
				start--
			}
			r = l.prefixed(r, strings.ToLower(text[start:at]))
		}
		return r, true
	}
	return region{}, false
}

func (l language) fillBare(d *Draft, text string) {
	d.urls(text)
	for h := range d.In(text) {
		if !h.encoded {
			h.put(l.bare)
		}
		if h.pattern { // as in /^\[EMAIL_1\]$/
			h.pattern = false
			h.put(place{name: "a regular expression", escape: quoteRegexp.then(backslashing("/"))})
		}
	}
}

func (r region) fill(d *Draft, inside string) {
	if !d.Marked(inside) {
		return
	}
	if r.comment {
		d.Plain(inside)
		d.put(inside, r.place)
		return
	}
	if r.backslash {
		d.Data(jsontree.Unescape(inside))
	} else {
		d.Data(inside)
	}
	d.Patterns(inside)
	for h, at := range d.In(inside) {
		if r.backslash && afterBackslash(inside[:at.start]) {
			h.fail("a string, right after a backslash")
		}
		if h.Spelling != "" && h.untouched() && (r.spelt || (h.matching && r.open == `"`)) {
			h.text = h.Spelling
		} else {
			h.put(r.place)
		}
	}
}

// statement matches the start of SQL. In lower case it takes more than in
// capitals, since a sentence can begin with "select".
var statement = regexp.MustCompile(`(?s)^\s*(?:(?:BEGIN|begin)[\w ]*;\s*)?(?:` +
	`SELECT\s|(?:INSERT|REPLACE)\s[A-Z ]*INTO\s|UPDATE\s+\S+\s+SET\s|DELETE\s+FROM\s|VALUES\s*\(|WITH\s+\w+\s+AS\s*\(|` +
	`(?:CREATE|ALTER)\s+(?:TABLE|USER|ROLE)\s|select\s.*\sfrom\s.*\swhere\s.*(?:=|like|in \()|insert\s+into\s.*\svalues|` +
	`update\s+\S+\s+set\s.*=|delete\s+from\s+\S+\s+where\s|(?:create|alter)\s+(?:user|role)\s.*\s(?:password|by)\s+')`)

// Data spells the holes in a text of no stated syntax. It reports whether the
// text turned out to be JSON or SQL.
func (d *Draft) Data(text string) bool {
	switch trimmed := strings.TrimSpace(text); {
	case !d.Marked(text):
	case (trimmed[0] == '{' || trimmed[0] == '[') && json.Valid([]byte(d.replace(text, func(*Hole) string { return "0" }))) &&
		strings.Contains(text, `"`):
		jsonLanguage.fill(d, text)
		return true
	case statement.MatchString(text):
		anySQL.fill(d, text)
		return true
	default:
		d.urls(text)
	}
	return false
}

// Plain spells the holes in text that no program parses, such as notes.
func (d *Draft) Plain(text string) {
	d.urls(text)
	for h, at := range d.In(text) {
		h.pattern = false // Markdown escapes brackets too
		if h.Source == DoubleQuoted && h.untouched() && SourceOf(text[:at.start]) == DoubleQuoted {
			h.text = h.Value // code that the text quotes
		}
	}
}

// Loose spells a text that may end up in any syntax.
func (d *Draft) Loose(text string) {
	d.urls(text)
	for h, at := range d.In(text) {
		marks := WordMarks
		if at.start > 0 && at.end < len(text) && text[at.start-1] == text[at.end] && strings.ContainsRune(`"'`, rune(text[at.end])) {
			marks = MildMarks
		}
		if !h.encoded {
			h.put(place{name: "a script", escape: allowing(marks)})
		}
	}
	d.Patterns(text)
}

// SQL spells a statement for a server that is not known.
func (d *Draft) SQL(text string) { anySQL.fill(d, text) }

// Glob spells a pattern for the names of files.
func (d *Draft) Glob(text string) { d.put(text, place{escape: quoteGlob}) }

// Require stops the values in text that have other characters than letters,
// digits and the given marks. where names the place.
func (d *Draft) Require(text, marks, where string) {
	d.put(text, place{name: where, escape: allowing(marks)})
}
