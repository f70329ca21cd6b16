package table

import (
	"hash/maphash"
	"strings"
	"sync"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/words"
)

// glance is what one quick reading of a line shows. It spares most code and prose any closer look.
type glance struct {
	tight  bool // it has a delimiter that neither code nor prose would have
	header bool // it may be a header
}

// sign is what a byte tells of a line.
type sign uint8

const (
	noSign        sign = iota
	commaSign          // a delimiter if no space follows
	delimiterSign      // one wherever it stands
	codeSign           // in a header only before its first name
	proseSign          // in no header that only spaces, or commas and spaces, divide
)

var signs = [256]sign{
	',': commaSign, ';': commaSign, '|': delimiterSign, '\t': delimiterSign, '^': commaSign, '~': commaSign, 0xe2: delimiterSign,
	'{': codeSign, '}': codeSign, '=': codeSign, '@': codeSign, ':': proseSign, '*': proseSign, '<': proseSign, '>': proseSign, '[': proseSign,
	'(': proseSign, '.': proseSign, '\'': proseSign,
}

func glanceAt(line string) (g glance) {
	text := line
	for text != "" && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	if len(text) < len("ssn") || text[0] == '/' && (text[1] == '/' || text[1] == '*') || ascii.OneOf(text[0], "*-") && text[1] == ' ' {
		return g
	}
	loose := true // spaces alone could divide it
	for i := 0; i < len(text); i++ {
		sign := signs[text[i]]
		if sign == noSign {
			continue
		}
		next := byte(' ')
		if i+1 < len(text) {
			next = text[i+1]
		}
		switch sign {
		case commaSign:
			g.tight = g.tight || next != ' ' && (text[i] == ',' || text[i] == ';' || ascii.Classes[next]&ascii.Letter != 0)
		case delimiterSign:
			if text[i] == '|' && next == '|' && text[max(0, i-1)] == ' ' { // "or"
				return g
			}
			if text[i] != 0xe2 || next == 0x94 || next == 0x95 { // a line of a box
				g.tight = true
			}
		case codeSign:
			if g.tight || text[i] != '=' || !strings.Contains(text[i:], `"`) {
				return g
			}
			loose = false
		case proseSign:
			abbreviates := text[i] == '.' && (next == ' ' || next == ',')
			explains := text[i] == '(' && i > 0 && text[i-1] == ' '
			loose = loose && (abbreviates || explains)
		}
	}
	g.header = !ascii.OneOf(text[len(text)-1], "(:") && (g.tight || loose && line[0] != '\t' && mayBeLoose(line, text) && !hasGrammar(text))
	return g
}

// mayBeLoose reports whether a line with no tight delimiter is laid out like a header. Code is indented, and its words are not padded.
func mayBeLoose(line, text string) bool {
	indented := strings.HasPrefix(line, "    ")
	return !indented || strings.Count(text, " ") >= 2 || ascii.Only(text, ascii.WordByte)
}

// inColumnNames are the words of grammar that names do have: "Date of Birth", "Created At".
var inColumnNames = words.Set("of no at by on to up")

// hasGrammar reports whether text has a word such as "the" or "if" before a space.
func hasGrammar(text string) bool {
	roles := words.Roles()
	start, key := 0, lexicon.Empty
	for i := range len(text) {
		if text[i] != ' ' {
			key = key.AddASCII(text[i])
			continue
		}
		if i-start > 1 && roles.Of(key)&words.Function != 0 && !words.LookUp(inColumnNames, text[start:i]) {
			return true
		}
		start, key = i+1, lexicon.Empty
	}
	return false
}

// kindCache remembers what names have turned out to be, by their hashes. Code repeats its words,
// and to judge one anew takes a dozen lookups.
type kindCache [1 << 12]struct {
	hash  uint64
	tells bool
}

var (
	cacheSeed = maphash.MakeSeed()
	caches    = sync.Pool{New: func() any { return new(kindCache) }}
)

// anyTells reports whether one of the names says what its cells hold.
func anyTells(names []string) bool {
	cache := caches.Get().(*kindCache)
	defer caches.Put(cache)
	for _, name := range names {
		if len(name) < 2 || ascii.ClassesOf(name)&(ascii.Letter|ascii.High) == 0 {
			continue
		}
		hash := maphash.String(cacheSeed, name)
		entry := &cache[hash%uint64(len(cache))]
		if entry.hash != hash {
			entry.hash, entry.tells = hash, newColumn(name).tells()
		}
		if entry.tells {
			return true
		}
	}
	return false
}
