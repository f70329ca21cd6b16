package tagger

import (
	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/wordclass"
)

const (
	maxRunWords = 10
	// runReach is how far from its start a run may begin a further word. It keeps a stream's lag short.
	runReach = 36
	margin   = 2 // words of context on either side
)

// run is neighbouring words that may be names, which the model labels together.
type run struct {
	all      [margin + maxRunWords + margin]word
	count    int
	file     bool // it is part of a file's name
	language wordclass.Language
	line     lineKind
	cue      Cue
}

func (r *run) word(i int) *word { return &r.all[margin+i] }

// readWords reads the run that starts with first, and the word after it.
func (r *run) readWords(s *scan.Scanner, first word, file bool) {
	r.count, r.file = 1, file
	*r.word(0) = first
	for {
		last, next := r.word(r.count-1), r.word(r.count)
		*next = readNext(s, last, r.file)
		if !joins(last, next, r.file) {
			break
		}
		inFile := r.file || ascii.OneOf(s.At(next.end), "._-") && inFileName(s, next.end)
		if !mayContinue(s, last, next, inFile) {
			break
		}
		if r.count == maxRunWords || next.start-first.start > runReach {
			r.cutAtComma()
			break
		}
		r.count, r.file = r.count+1, inFile
	}
	for r.count > 1 && r.word(r.count-1).shape == lowerCase && r.word(r.count-1).plays(particle|link) {
		r.count--
	}
}

// readContext reads the rest of what the model is told of the run.
func (r *run) readContext(s *scan.Scanner) {
	first := r.word(0)
	if *r.word(r.count + 1) = (word{}); r.word(r.count).end-first.start <= runReach+gapAhead {
		*r.word(r.count + 1) = readNext(s, r.word(r.count), r.file)
	}
	r.readBefore(s)
	r.language, r.line, r.cue = r.guessLanguage(), readLine(s.Text, first.start), r.readCue(s)
}

// cutAtComma shortens a long list, so that it does not end in the middle of a name.
func (r *run) cutAtComma() {
	for i := r.count; i > 0; i-- {
		if r.word(i).gap.mark == ',' {
			r.count = i
			return
		}
	}
}

func readNext(s *scan.Scanner, last *word, file bool) (w word) {
	if last.shape == noWord {
		return w
	}
	g, start := readGap(s, last.end)
	if start >= 0 {
		w = readWord(s, start, file)
	}
	w.gap = g
	return w
}

// readBefore reads the words before the run. At the start of a value, they are those of its key.
func (r *run) readBefore(s *scan.Scanner) {
	*r.word(-1), *r.word(-2) = word{}, word{}
	g, end := readGapBefore(s, r.word(0).start)
	r.word(0).gap = g
	if end == startOfText && g.mark == 0 && s.Key != "" {
		key := &scan.Scanner{Text: s.Key}
		_, end = readGapBefore(key, len(s.Key))
		if label := readWordBefore(key, max(end, 0)); !label.plays(human | nameWord | personalName | thingLabel) {
			return
		}
		s, r.word(0).gap = key, colon
	}
	if end < 0 {
		return
	}
	*r.word(-1) = readWordBefore(s, end)
	if r.word(-1).gap, end = readGapBefore(s, r.word(-1).start); end >= 0 {
		*r.word(-2) = readWordBefore(s, end)
	}
}

// guessLanguage lets the words around the run vote. It matters most for German, whose nouns have capitals.
func (r *run) guessLanguage() wordclass.Language {
	var votes [4]int
	for _, i := range [...]int{-2, -1, r.count, r.count + 1} {
		switch w := r.word(i); {
		case w.shape == noWord || w.end-w.start < 2:
		case w.class.Language() != wordclass.Shared && (w.shape == lowerCase || w.class.Rarity() <= 1):
			votes[w.class.Language()] += 5 - int(w.class.Rarity())
		case w.shape == lowerCase && !w.is(lexicon.Word):
			votes[wordclass.OtherLanguage]++
		}
	}
	best := wordclass.Shared
	for language := wordclass.English; language <= wordclass.OtherLanguage; language++ {
		if votes[language] > votes[best] {
			best = language
		}
	}
	return best
}

// lineKind is a set of signs that a line is code.
type lineKind uint8

const (
	indented lineKind = 1 << iota
	comment
	operators
)

// readLine judges the line by what stands before i.
func readLine(text string, i int) (kind lineKind) {
	const reach = 96
	start := i
	for stop := max(0, i-reach); start > stop && text[start-1] != '\n'; start-- {
		if isOperator[text[start-1]] {
			kind |= operators
		}
	}
	if start > 0 && text[start-1] != '\n' {
		return kind
	}
	for ; start < i && ascii.Classes[text[start]]&ascii.Blank != 0; start++ {
		kind |= indented
	}
	if c := text[start]; c == '/' || (c == '*' || c == '#') && kind&indented != 0 {
		kind |= comment
	}
	return kind
}

var isOperator = [256]bool{'{': true, '}': true, '=': true, '_': true, '<': true, '`': true}
