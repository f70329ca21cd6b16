// Package tagger decides which words are the name of a person, an organisation or a place.
//
// Cheap tests pick out runs of words that may be names. A linear-chain conditional random
// field, which test/train fits, labels each run from hashed features of its words and of two
// words on either side. It reads no further, so a stream need not wait for a sentence's end.
package tagger

import (
	"slices"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// What is added to the model's score for Person, since to miss a name costs more than to hide a word.
const (
	personBonus = Unit / 8
	wholeBonus  = Unit     // for going on with a name
	cueBonus    = 2 * Unit // for the word after a title or an introduction
	repeatBonus = 4 * Unit // for a word of an earlier name; half as much if it is also an English word
)

// codePenalty is taken off for a lone word in a line of code, where a label in its place would break the work.
const codePenalty = Unit

// thingBonus is added for Organisation and Place in a run that would else name nothing. It comes
// second so that it takes no word from Person.
const thingBonus = Unit

// maxRemembered bounds the words of earlier names that a Tagger keeps.
const maxRemembered = 4096

// Name is one finding.
type Name struct {
	Start, End int
	Label      Label
	Cue        Cue
}

// Tagger reads one text, from start to end.
type Tagger struct {
	Model  Model
	Things bool // organisations and places are wanted, even in lower case

	remembered map[lexicon.Key]bool
	run        run
	features   features
	scores     [maxRunWords]scores
	labels     [maxRunWords]Label
	names      []Name
}

// Reset forgets the text.
func (t *Tagger) Reset() { clear(t.remembered) }

// Step reads what stands at i, and returns the names that start there and where to go on.
// The names are valid until the next call.
func (t *Tagger) Step(s *scan.Scanner, i int) (names []Name, next int) {
	next, ok := t.readRun(s, i)
	if !ok || s.Waiting() {
		return nil, next
	}
	t.score(s)
	t.decode()
	if t.Things && slices.Max(t.labels[:t.run.count]) == Other {
		for i := range t.run.count {
			t.scores[i][Organisation] += thingBonus
			t.scores[i][Place] += thingBonus
		}
		t.decode()
	}
	return t.collect(s), next
}

// readRun reads the run at i, if there is one, and returns where to go on.
func (t *Tagger) readRun(s *scan.Scanner, i int) (next int, ok bool) {
	if s.Is(i-1, ascii.Alnum) || s.At(i-1) == '\\' {
		if s.AfterEscape(i + 1) {
			return i + 1, false
		}
	}
	w := readWord(s, i, false)
	if w.shape == noWord {
		_, size := s.Rune(i)
		return i + size, false
	}
	// Skip reads this far, and must get its turn again when more text has come.
	s.At(s.Run(w.end, ascii.WordByte, maxFileName) + 1)
	file := s.Is(w.end, ascii.URLSafe|ascii.Dot) && inFileName(s, i)
	if file && w.shape == mixedCase {
		w = readWord(s, i, true)
	}
	if !t.mayStart(s, &w, file) {
		return w.end, false
	}
	t.run.readWords(s, w, file)
	next = t.run.word(t.run.count - 1).end
	if !t.Things && t.holdsNoPerson(s) {
		return next, false
	}
	t.run.readContext(s)
	return next, true
}

// eachWord computes the features of each of the run's words in turn.
func (t *Tagger) eachWord(s *scan.Scanner, visit func(i int, features []Feature)) {
	g := segment{last: -1}
	for i := range t.run.count {
		if i > g.last {
			g = t.run.segmentFrom(s, i)
		}
		t.run.describe(s, i, g, &t.features)
		visit(i, t.features.list[:t.features.count])
	}
}

func (t *Tagger) score(s *scan.Scanner) {
	t.eachWord(s, func(i int, features []Feature) {
		w, sum := t.run.word(i), t.Model.sum(features)
		sum[Person] += personBonus
		if t.run.count == 1 && t.run.cue == NoCue && t.run.line&(comment|operators) != 0 {
			sum[Person] -= codePenalty
		}
		switch {
		case i > 0:
		case t.run.cue == Introduced && (w.shape == capitalised && !w.is(lexicon.CommonWord) || w.is(lexicon.CommonGiven)):
			sum[Person] += 4 * cueBonus
		case t.run.cue == Introduced, t.run.cue == Titled && w.shape == capitalised:
			sum[Person] += cueBonus
		}
		switch {
		case !t.remembered[w.key]:
		case !w.is(lexicon.Word):
			sum[Person] += repeatBonus
		case w.shape != lowerCase && w.is(lexicon.CommonWord):
			sum[Person] += repeatBonus / 2
		case w.shape != lowerCase:
			sum[Person] += repeatBonus
		}
		t.scores[i] = sum
	})
}

// decode finds the run's likeliest labels, by Viterbi's algorithm.
func (t *Tagger) decode() {
	var from [maxRunWords][Labels]Label
	best := t.scores[0]
	for i := 1; i < t.run.count; i++ {
		next := scores{best[Other], best[Other], best[Other], best[Other]}
		for previous := Person; previous < Labels; previous++ {
			edges := t.run.edges(i, previous)
			step := t.Model.sum(edges[:])
			if previous == Person && !separates(t.run.word(i)) {
				step[Person] += wholeBonus
			}
			for label := range Labels {
				if score := best[previous] + step[label]; score > next[label] {
					next[label], from[i][label] = score, previous
				}
			}
		}
		for label := range Labels {
			best[label] = next[label] + t.scores[i][label]
		}
	}
	label := Label(slices.Index(best[:], slices.Max(best[:])))
	for i := t.run.count - 1; i >= 0; i-- {
		t.labels[i], label = label, from[i][label]
	}
}

// collect joins neighbouring words of one label into names.
func (t *Tagger) collect(s *scan.Scanner) []Name {
	r := &t.run
	t.names = t.names[:0]
	var last int
	for first := 0; first < r.count; first = last + 1 {
		label := t.labels[first]
		for last = first; last+1 < r.count && t.labels[last+1] == label && t.goesOn(first, last+1); {
			last++
		}
		end := last
		for end >= first && r.word(end).shape == lowerCase && r.word(end).plays(particle|link) {
			end--
		}
		if label == Other || end < first {
			continue
		}
		name := Name{Start: r.word(first).start, End: r.word(end).end, Label: label}
		if first == 0 {
			name.Cue = r.cue
		}
		if r.word(end).shape == initial && byte(r.word(end+1).gap.symbols) == '.' && s.Text[name.End] == '.' {
			name.End++
		}
		if label == Person {
			if first == end && name.End-name.Start <= len("J.") && name.Cue <= Named && r.word(first).shape != capitalised {
				continue // a letter alone tells nobody anything
			}
			t.remember(first, end)
		}
		t.names = append(t.names, name)
	}
	return t.names
}

// goesOn reports whether the run's word i is part of the name that starts at first, given that they have one label.
func (t *Tagger) goesOn(first, i int) bool {
	w := t.run.word(i)
	switch {
	case !separates(w):
		return true
	case t.labels[i] == Organisation:
		return w.gap.mark == '&' || w.plays(organisation)
	}
	// A record has the family name first: HERNANDEZ, LUIS.
	return t.labels[i] == Person && w.gap.mark != '&' && i == first+1 && t.run.word(first).shape == allCaps
}

// remember keeps the words of a name that is beyond doubt, so that each is known when it comes again.
func (t *Tagger) remember(first, last int) {
	lead := int32(0)
	for _, score := range t.scores[first : last+1] {
		lead += score[Person] - max(0, score[Organisation], score[Place])
	}
	if first == last && (lead < 3*Unit || t.run.line != 0 && t.run.cue == NoCue) || lead < 0 {
		return
	}
	if t.remembered == nil || len(t.remembered) >= maxRemembered {
		t.remembered = map[lexicon.Key]bool{}
	}
	for i := first; i <= last; i++ {
		w := t.run.word(i)
		if w.end-w.start > 2 && !w.plays(function|particle|generation|calendar) && (!w.is(lexicon.CommonWord) || w.is(words.AnyName)) {
			t.remembered[w.key] = true
		}
	}
}

// Find returns the names in a whole text, organisations and places included.
func (m Model) Find(text string) (all []Name) {
	t, s := &Tagger{Model: m, Things: true}, &scan.Scanner{Text: text, Final: true}
	for i := t.Skip(s, 0); i < len(text); i = t.Skip(s, i) {
		var names []Name
		names, i = t.Step(s, i)
		all = append(all, names...)
	}
	return all
}

// Runs returns the runs of a whole text, to train on.
func Runs(text string) (runs [][]Token) {
	t, s := &Tagger{Things: true}, &scan.Scanner{Text: text, Final: true}
	for i := t.Skip(s, 0); i < len(text); i = t.Skip(s, i) {
		var ok bool
		if i, ok = t.readRun(s, i); !ok {
			continue
		}
		tokens := make([]Token, t.run.count)
		t.eachWord(s, func(i int, features []Feature) {
			tokens[i] = Token{Start: t.run.word(i).start, End: t.run.word(i).end, Features: slices.Clone(features)}
			for previous := Person; previous < Labels && i > 0; previous++ {
				tokens[i].Edges[previous] = t.run.edges(i, previous)
			}
		})
		runs = append(runs, tokens)
	}
	return runs
}
