package tagger

import (
	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/wordclass"
	"tunic/core/detect/internal/words"
)

// maxFileName is how far after a word the extension of its file's name is looked for.
const maxFileName = 64

// Skip passes over ASCII that plainly starts no name: most words in lower case, and most
// of code. It stops at any other character, and at a word too near the end of the text to judge.
func (t *Tagger) Skip(s *scan.Scanner, i int) int {
	text := s.Text
	for i < len(text) {
		c := ascii.Classes[text[i]]
		if c&(ascii.Letter|ascii.High) == 0 {
			i++
			continue
		}
		if c&ascii.High != 0 || i == 0 {
			return i
		}
		end, key := i+1, lexicon.Empty.AddASCII(text[i])
		for stop := min(len(text), i+words.MaxLength); end < stop && text[end]-'a' < 26; end++ {
			key = key.AddASCII(text[end])
		}
		if end+1 >= len(text) {
			return i
		}
		before, after := text[i-1], text[end]
		if ascii.Classes[after]&ascii.High != 0 {
			return i
		}
		if (ascii.Classes[before]|ascii.Classes[after])&ascii.WordByte != 0 || before == '\\' {
			next := t.skipIdentifier(s, i, end)
			if next == i {
				return i
			}
			i = next
			continue
		}
		if c&ascii.Upper != 0 {
			if after != '(' && !t.isPlain(s, i, end, key) {
				return i
			}
		} else if after != '(' && end-i > 1 && t.mayStartLowerCase(s, i, end, wordclass.Of(key)) {
			return i
		}
		i = end
	}
	return i
}

// skipIdentifier returns the end of the identifier at i, whose first word ends at first, or i if it may hold a name.
func (t *Tagger) skipIdentifier(s *scan.Scanner, i, first int) int {
	text := s.Text
	if text[i-1] == '\\' || ascii.Classes[text[i-1]]&ascii.Alnum != 0 {
		if s.AfterEscape(i + 1) {
			return i + 1
		} else if s.AfterEscape(i) {
			return i
		}
	}
	end, all := first, ascii.Class(0)
	for stop := min(len(text), i+maxFileName); end < stop && ascii.Classes[text[end]]&ascii.WordByte != 0; end++ {
		all |= ascii.Classes[text[end]]
	}
	if end == len(text) || ascii.Classes[text[end]]&ascii.High != 0 {
		return i
	}
	if text[end] == '.' || text[end] == '-' {
		ahead := scan.Scanner{Text: text}
		if inFileName(&ahead, i) || ahead.Starved {
			return i
		}
	}
	if ascii.Classes[text[i]]&ascii.Upper == 0 || text[end] == '(' || text[i-1] == '.' && !s.Is(i-2, ascii.Digit) || s.Is(i-1, ascii.Alnum) || text[i-1] == '_' && s.Is(i-2, ascii.Alnum) {
		return end
	}
	switch {
	case first == end, text[first] == '_' && first-i > 1: // _Anna_, John_Smith
		return i
	case all&^ascii.HexLetter == ascii.Upper && first == i+1: // ANNA
		if end+1 == len(text) || !t.isPlain(s, i, end, lexicon.KeyOf(text[i:end])) {
			return i
		}
	case all&^ascii.HexLetter == ascii.Letter && (familyPrefixes[text[i:first]] || t.Things && end-i <= 12): // McKenzie, LinkedIn
		return i
	}
	return end
}

// isPlain reports whether a word with a capital is no person's name, and starts none. A byte must follow the one at end.
func (t *Tagger) isPlain(s *scan.Scanner, start, end int, key lexicon.Key) bool {
	after, next := s.Text[end], ascii.Classes[s.Text[end+1]]
	if t.Things || ascii.OneOf(after, " /,-^") && next&(ascii.Upper|ascii.High) != 0 {
		return false
	}
	if end-start == 1 {
		return after != '.' && after != '\'' && !mayFollowCue(s, start)
	}
	class := wordclass.Of(key)
	if after == ',' && class.Rarity() > 1 || class == 0 && (after == ',' || s.Is(start+1, ascii.Lower)) {
		return false
	}
	return !t.mayBePersonal(key, class) && !mayFollowCue(s, start)
}

// mayBePersonal reports whether anything speaks for a word being a person's name.
func (t *Tagger) mayBePersonal(key lexicon.Key, class wordclass.Class) bool {
	if class.CommonGiven() || class.English().Person() > 2 || class.Foreign().Person() > 3 {
		return true
	}
	if class != 0 && class.Rarity() == 0 {
		return false
	}
	kind := key.Kind()
	return kind&lexicon.CommonFamily != 0 || class == 0 && kind&words.AnyName != 0 || t.remembered[key]
}

// holdsNoPerson reports whether the run's words are not worth scoring when only people are wanted.
func (t *Tagger) holdsNoPerson(s *scan.Scanner) bool {
	for i := range t.run.count {
		w := t.run.word(i)
		if w.class == 0 && (w.shape != allCaps || t.run.count > 1) || w.shape == initial ||
			!w.plays(function) && t.mayBePersonal(w.key, w.class) {
			return false
		}
	}
	return !mayFollowCue(s, t.run.word(0).start)
}

// documentExtensions end the names of files that are often named for a person.
var documentExtensions = words.Set(`pdf doc docx odt rtf txt pages xls xlsx ods csv ppt pptx eml vcf ics zip
	jpg jpeg png gif heic tif tiff webp mp3 mp4 m4a mov wav dcm`)

// inFileName reports whether the text at i runs on, without a space, to a document's extension.
func inFileName(s *scan.Scanner, i int) bool {
	for stop := i + maxFileName; i < stop; i++ {
		if i = s.Run(i, ascii.URLSafe|ascii.High, stop-i); s.At(i) != '.' {
			return false
		}
		end := s.Run(i+1, ascii.WordByte, 6)
		if end-i > 3 && words.LookUp(documentExtensions, s.Text[i+1:end]) && s.At(end) != '(' {
			return true
		}
	}
	return false
}

// mayStartLowerCase reports whether the word from start to end is worth the model's time, though it has no capital.
func (t *Tagger) mayStartLowerCase(s *scan.Scanner, start, end int, class wordclass.Class) bool {
	switch {
	case class == 0:
		return end-start > 2 && (!s.Is(start-1, ascii.Punctuation) || s.At(start-1) == '/' || s.At(end) == '-')
	case looksLikeName(class), t.Things && looksLikeThing(class):
		return true
	case class.Rarity() >= 2 || class.English().Person() >= 3 || class.CommonGiven():
		return mayFollowCue(s, start)
	}
	switch s.Text[start:end] {
	case "van", "von", "de", "da", "di", "du", "le", "al", "el":
		return mayFollowCue(s, start)
	}
	return false
}

// looksLikeName reports whether a word may well be a person's name even in lower case.
func looksLikeName(c wordclass.Class) bool {
	english, foreign := c.English(), c.Foreign()
	if c.CommonGiven() {
		return english.Capitals() >= 3 || c.Rarity() > 0 && (english.Capitals() >= 1 || english == 0)
	}
	if english != 0 && english.Capitals() < 3 {
		return false
	}
	return english.Person() >= 4 && c.Rarity() > 0 || foreign.Person() >= 5 && foreign.Capitals() >= 4
}

func looksLikeThing(c wordclass.Class) bool {
	usage := c.English()
	if usage == 0 {
		usage = c.Foreign()
	}
	return (usage.Sense() == wordclass.Place || usage.Sense() == wordclass.Brand) && usage.Capitals() >= 3 && c.Rarity() > 0
}

// mayStart reports whether a name may start with w.
func (t *Tagger) mayStart(s *scan.Scanner, w *word, file bool) bool {
	if w.shape != initial && w.role.startsNothing(w.key) {
		return false
	}
	if w.plays(function) && w.shape != initial && (w.shape == lowerCase || s.Is(w.end+1, ascii.Lower)) && !mayFollowCue(s, w.start) {
		return false
	}
	if !file && (startsInCode(s, w) || endsInCode(s, w) || s.At(w.end) == '(') {
		return false
	}
	switch w.shape {
	case lowerCase:
		if w.class == 0 {
			return w.is(words.AnyGiven|lexicon.CommonFamily) && !w.is(lexicon.Word|lexicon.RareWord) || mayFollowCue(s, w.start)
		}
		if w.is(lexicon.CommonWord) && !w.is(words.CommonName) { // also the jargon of code, such as nil
			return mayFollowCue(s, w.start)
		}
		return t.mayStartLowerCase(s, w.start, w.end, w.class)
	case initial:
		return s.At(w.end) == '.' || s.At(w.end) == ' ' && s.Is(w.end+1, ascii.Upper) || mayFollowCue(s, w.start)
	case mixedCase:
		return w.class != 0
	}
	// An everyday word that only starts a sentence.
	usage := w.class.English()
	everyday := w.is(lexicon.CommonWord) && !w.is(words.CommonName) && usage.Person() <= 1 && usage.Capitals() <= 1
	return !everyday || s.At(w.end) != ' ' || !s.Is(w.end+1, ascii.Lower) || s.Has(w.end, " of ") || mayFollowCue(s, w.start)
}

// startsInCode reports whether w is a member, a variable, a tag or a part of an identifier.
func startsInCode(s *scan.Scanner, w *word) bool {
	switch s.At(w.start - 1) {
	case '.':
		if s.At(w.start-2) == '.' || s.Is(w.start-2, ascii.Digit) && w.shape != lowerCase || s.Is(w.start-2, ascii.Space) && w.shape != lowerCase && !s.Is(w.start-3, ascii.Space) {
			return false
		}
		before := readWordBefore(s, w.start-1)
		return !before.plays(title)
	case '$', '&', '%', '#':
		return true
	case '_', '!':
		return s.Is(w.start-2, ascii.WordByte)
	case ':':
		return s.At(w.start-2) == ':'
	case '/', '\\', '-', '@':
		return w.shape == lowerCase
	}
	return !s.StartsWord(w.start)
}

// endsInCode is startsInCode for what follows w.
func endsInCode(s *scan.Scanner, w *word) bool {
	switch c := s.At(w.end); c {
	case '@', '{', '=':
		return true
	case '/':
		return w.shape == lowerCase && !s.Is(w.end+1, ascii.Space) && s.Is(w.start-1, ascii.Punctuation)
	case '*':
		return w.shape == initial && s.Has(w.end, "***") // a mask
	case '[':
		return !s.Is(w.end+1, ascii.Digit) // a footnote
	case '.':
		return s.Is(w.end+1, ascii.Lower) && w.shape != initial
	case '_':
		return s.Is(w.end+1, ascii.WordByte) && (w.shape != capitalised || !s.Is(w.end+1, ascii.Upper) || !s.Is(w.end+2, ascii.Lower))
	case ':':
		return s.At(w.end+1) == ':' || s.At(w.end+1) == '/'
	case '\'':
		return s.At(w.end-1) == 'n' && s.At(w.end+1) == 't'
	default:
		return ascii.Classes[c]&ascii.Alnum != 0
	}
}

// mayContinue reports whether w may go on a name whose latest word is last.
func mayContinue(s *scan.Scanner, last, w *word, file bool) bool {
	if w.shape == noWord || w.plays(title) || w.gap.mark == '.' && words.LookUp(documentExtensions, s.Text[w.start:w.end]) {
		return false
	}
	// After a space, a word and a dot are more often a file of any kind than a member.
	anyFile := w.gap == space && w.shape == capitalised && last.shape == capitalised && s.At(w.end) == '.'
	if !file && !anyFile && endsInCode(s, w) {
		return false
	}
	switch w.shape {
	case lowerCase:
		switch {
		case separates(w):
			return false
		case w.plays(particle), w.plays(link) && last.shape != lowerCase:
			return true
		case w.plays(function):
			return false
		case w.class == 0, w.class.Rarity() == 3, looksLikeName(w.class):
			return true
		case w.gap.mark == '-' && w.end-w.start <= 5:
			return true
		}
		return last.shape == lowerCase && (w.is(lexicon.CommonFamily) || w.end-w.start == 1 || w.class.Rarity() == 2 || looksLikeThing(w.class))
	case mixedCase:
		return w.class != 0 || last.class.CommonGiven()
	case initial:
		return s.At(w.end) != '\''
	}
	return !w.plays(function) || w.gap == space || last.shape == initial && w.is(words.AnyName)
}

// joins reports whether the gap between last and w can stand inside a name, or in a list of names.
func joins(last, w *word, file bool) bool {
	switch w.gap.symbols {
	case ' ':
		return w.start-last.end <= 2
	case '-':
		return w.start-last.end <= 3
	case '_', 0:
		return true
	case '\'':
		return last.plays(particle)
	case '.':
		return file || last.shape == initial
	case '.' | ' '<<8:
		return last.shape == initial || last.plays(placePrefix) && last.end-last.start == 2
	case ',', ',' | ' '<<8, '/', '^', ' ' | '&'<<8 | ' '<<16, '.' | '-'<<8:
		return last.shape != lowerCase
	}
	return false
}
