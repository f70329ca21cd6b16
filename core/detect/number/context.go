package number

import (
	"strings"
	"unicode/utf8"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// labelWindow is how many bytes before a value are searched for its label.
const labelWindow = 96

// context is the words before a value, the last first.
type context struct {
	words  [10]string
	gaps   [10]string // what follows each
	count  int
	spoken string // the text that ends in a script without spaces, if one comes last
}

// readContext reads back over text as far as the start of a sentence or another number.
func readContext(text string) (c context) {
	for end := len(text); end > 0 && c.count < len(c.words); c.count++ {
		var last rune
		var size int
		gapEnd := end
		for ; end > 0; end -= size {
			if last, size = utf8.DecodeLastRuneInString(text[:end]); scan.IsLetter(last) || last == '〒' {
				break
			}
			// A digit may end a name, as in IMEI1, or number it.
			if '0' <= last && last <= '9' && (end < 2 || ascii.Classes[text[end-2]]&ascii.Letter == 0 || c.count > 0) {
				return c
			}
		}
		gap := text[end:gapEnd]
		if end == 0 || !isGap(gap, c.count == 0) {
			return c
		}
		if isUnspaced(last) {
			if c.count == 0 {
				c.spoken = text[:end]
			}
			return c
		}
		start := wordStart(text[:end])
		c.words[c.count], c.gaps[c.count], end = text[start:end], gap, start
	}
	return c
}

// isGap reports whether punctuation may stand within a label, or if last between one and its value.
func isGap(gap string, last bool) bool {
	switch {
	case gap == " " || gap == "":
		return true
	case len(gap) == 1:
		return !ascii.OneOf(gap[0], ",;+*[{%$&\\/") || !last && ascii.OneOf(gap[0], ",/")
	case strings.ContainsAny(gap, ";!?{}$€£¥%+&") || strings.Contains(gap, "\n\n"):
		return false
	case !last: // what ties another name to its value parts the two
		return !strings.ContainsAny(gap, "\n\":=|") || strings.HasPrefix(gap, ": ") || gap == " = "
	case strings.Contains(gap, ","):
		return gap == ", "
	}
	return !strings.Contains(gap, "\n") || strings.ContainsAny(gap, ":#")
}

func isUnspaced(r rune) bool { return r >= 0x3000 && r < 0xd7a4 || 0x0e00 <= r && r < 0x0e80 }

// wordStart returns where the last word of text, which ends in a letter, starts.
func wordStart(text string) int {
	start, beyondASCII := len(text), false
	for start > 0 {
		r, size := utf8.DecodeLastRuneInString(text[:start])
		if !scan.IsLetter(r) || isUnspaced(r) {
			break
		}
		start, beyondASCII = start-size, beyondASCII || size > 1
	}
	if beyondASCII {
		return start
	}
	return words.Last(text)
}

// phrase returns the label whose last word is the k-th, and how many words it has.
func (c *context) phrase(k int) (found label, size int) {
	key, table := lexicon.Empty, labels()
	for n, i := 1, k; n <= maxPhrase && i < c.count; i++ {
		word := c.words[i]
		if word == "s" && strings.HasSuffix(c.gaps[min(i+1, c.count-1)], "'") || word == "s" && n > 1 { // driver's
			continue
		}
		key = key.AddText(word).AddASCII(' ')
		if l, ok := table[key]; ok {
			found, size = l, i-k+1
		}
		n++
	}
	return found, size
}

// reading is a label as it stands before a value.
type reading struct {
	label
	seen   filler
	spaced bool // a space follows the noun
	apart  bool // other words stand between it and the value
	key    bool // it names a member or a column
	noun   string
}

// maxApart is how many other words may stand between a label and its value: "passport issued to me is".
const maxApart = 5

// reading returns the nearest label.
func (c *context) reading() (r reading) {
	if c.spoken != "" {
		return reading{label: label{category: unspacedLabel(c.spoken)}, seen: numberWord | linkWord}
	}
	for k := range c.count {
		word, gap := c.words[k], c.gaps[k]
		if mark := strings.Trim(gap, " :.*"); mark == "#" || mark == "№" || mark == "°" {
			r.seen |= numberWord
		}
		if k == 0 && strings.ContainsAny(gap, ":=>|\t") {
			r.seen |= linkWord
		}
		if k == 0 && gap == ", " && words.LookUp(fillers, word) != numberWord && !c.endsIn("of", "birth") { // only "her passport number, X4471920,"
			break
		}
		if word == "b" && gap == ". " && k == 0 {
			return reading{label: label{category: scan.BirthDate}}
		}
		l, size := c.phrase(k)
		if stem := compoundStem(word); size == 0 && stem != "" {
			l, size, r.seen = labels()[lexicon.KeyOf(stem).AddASCII(' ')], 1, r.seen|numberWord
		}
		if l.category != "" {
			if size > 1 {
				r.seen |= words.LookUp(fillers, word) & (numberWord | idWord)
			}
			for i := k + size; i < min(c.count, k+size+2) && c.gaps[i] == " " && words.LookUp(fillers, c.words[i])&^(numberWord|otherFiller) == 0; i++ {
				r.seen |= words.LookUp(fillers, c.words[i]) & numberWord // número de cuenta
			}
			r.label, r.spaced, r.key, r.noun = l, strings.HasPrefix(gap, " "), strings.HasPrefix(gap, `":`), word
			return r
		}
		f := words.LookUp(fillers, word)
		if f == thingWord || f == 0 && (k > maxApart || r.seen&(linkWord|numberWord) == 0 && (k > 0 || gap != " ")) || k > 0 && endsSentence(word, gap) {
			break
		}
		if r.seen |= f; f == otherFiller && strings.Contains(gap, "#") { // the case in #5224
			break
		} else if f == 0 {
			if r.apart = true; r.seen&numberWord != 0 { // "passport has the number"
				r.seen = linkWord
			}
			r.seen &= linkWord
		}
	}
	return reading{}
}

func (c *context) endsIn(before, last string) bool {
	return strings.EqualFold(c.words[0], last) && strings.EqualFold(c.words[1], before)
}

func endsSentence(word, gap string) bool { return len(word) > 3 && strings.HasPrefix(gap, ". ") }

// compoundStem returns the "Kunden" of Kundennummer, or "".
func compoundStem(word string) string {
	for _, ending := range []string{"nummer", "number", "nr", "no", "num"} {
		if stem := len(word) - len(ending); stem >= 3 && strings.EqualFold(word[stem:], ending) {
			return word[:stem]
		}
	}
	return ""
}

// unspacedLabel returns the category of the label that ends text, give or take a few characters.
func unspacedLabel(text string) (category scan.Category) {
	const slack = 8 * words.HanSize
	nearest := max(0, len(text)-slack-1)
	for c, list := range unspacedLabels {
		for _, word := range list {
			if i := strings.LastIndex(text, word); i >= 0 && i+len(word) > nearest && !strings.ContainsAny(text[i:], "，。、,；0123456789") {
				category, nearest = c, i+len(word)
			}
		}
	}
	return category
}

// labelBefore returns the label of the value at i, in the text or else in its key.
func labelBefore(s *scan.Scanner, i int) reading {
	from := max(0, i-labelWindow)
	if from == 0 && s.Key != "" && ascii.ClassesOf(s.Text[:i])&(ascii.Alnum|ascii.High) == 0 {
		return labelOfName(s.Key)
	}
	if from > 0 { // the end of a word is none
		from = min(i, s.Run(from, ascii.Letter|ascii.High, i-from))
		if from == i {
			from = scan.RuneStart(s.Text, i-labelWindow)
		}
	}
	c := readContext(s.Text[from:max(from, s.SkipBack(i, "datetime.datetime(", "datetime.date(", "localdate.of("))])
	return c.reading()
}

// labelOfName reads a JSON key or a column's name as a label.
func labelOfName(name string) reading {
	c := readContext(strings.TrimRight(name[max(0, len(name)-labelWindow):], " 0123456789_*:."))
	r := c.reading()
	if r.apart {
		return reading{}
	}
	r.seen, r.key = r.seen|linkWord, true
	return r
}

// names reports whether the label has what it needs, whatever the value.
func (r reading) names() bool {
	switch r.need {
	case needsLink:
		return r.seen&linkWord != 0
	case needsKey:
		return r.key || r.seen&linkWord != 0 || r.noun == "ZIP"
	case needsID:
		return r.seen&(numberWord|idWord) != 0
	case needsSpacedID:
		return r.seen&numberWord != 0 || r.seen&idWord != 0 && r.spaced
	case needsNumber:
		return r.seen&numberWord != 0
	}
	return r.category != ""
}
