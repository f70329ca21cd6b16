package tagger

import (
	"unicode/utf8"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/wordclass"
	"tunic/core/detect/internal/words"
)

// Feature is the hash of one fact about a word in its place. Any change to what is
// hashed, or to which words are candidates, calls for "make train".
type Feature uint32

// features collects the facts of one word. Each call of add is a template of its own.
type features struct {
	list  [80]Feature
	count int
}

func (f *features) add(a, b uint64) {
	f.list[f.count] = hash(uint64(f.count), a, b)
	f.count++
}

func hash(template, a, b uint64) Feature {
	x := (a+template<<56)*0x9e3779b97f4a7c15 + b*0xc2b2ae3d27d4eb4f
	return Feature((x ^ x>>32) * 0xd6e8feb86659fd93 >> 32)
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// usage returns how w is used in the run's language.
func (r *run) usage(w *word) wordclass.Usage {
	english, foreign := w.class.English(), w.class.Foreign()
	if english == 0 || foreign != 0 && r.language >= wordclass.German {
		return foreign
	}
	return english
}

// outline sorts a word into one of a few dozen kinds, few enough to be paired with other facts. It fits in a byte.
func (r *run) outline(w *word) uint64 {
	usage, meaning := r.usage(w), uint64(0)
	switch person := usage.Person(); {
	case w.shape == noWord || w.shape == initial:
	case usage == 0:
		meaning = 1 + bit(w.is(words.AnyName))
	case person >= 5:
		meaning = 3 + bit(w.class.Given())
	case w.is(lexicon.CommonGiven):
		meaning = 5
	case person >= 3:
		meaning = 6
	default:
		meaning = 7 + uint64(usage.Sense())
	}
	return meaning<<3 | uint64(w.shape)
}

// segment is the part of a run between two commas or the like.
type segment struct {
	first, last int
	kind        lexicon.Kind // of all its words as one phrase
}

func separates(w *word) bool { return ascii.OneOf(w.gap.mark, ",/&^") }

func (r *run) segmentFrom(s *scan.Scanner, first int) segment {
	g := segment{first: first, last: first}
	for g.last+1 < r.count && !separates(r.word(g.last+1)) {
		g.last++
	}
	if g.last > first {
		g.kind = r.phraseKind(s, first, g.last)
	}
	return g
}

// phraseKind looks up the words from first to last as one phrase.
func (r *run) phraseKind(s *scan.Scanner, first, last int) lexicon.Kind {
	key := r.word(first).key
	for i := first + 1; i <= last; i++ {
		w, between := r.word(i), ' '
		if w.gap.mark == '-' {
			between = '-'
		}
		key = key.Add(between).AddText(s.Text[w.start:w.end])
	}
	return key.Kind()
}

// describe lists the features of the run's word i, which lies in g.
func (r *run) describe(s *scan.Scanner, i int, g segment, f *features) {
	f.count = 0
	w := r.word(i)
	r.describeWord(s, w, f)
	r.describeSide(w, w.gap, r.word(i-1), r.word(i-1).gap, r.word(i-2), f)
	r.describeSide(w, r.word(i+1).gap, r.word(i+1), r.word(i+2).gap, r.word(i+2), f)

	before, after := r.word(i-1), r.word(i+1)
	outline, gaps := r.outline(w), w.gap.kind()<<9|after.gap.kind()
	f.add(uint64(w.gap.symbols&0xffff)<<16|uint64(after.gap.symbols&0xffff), uint64(w.shape))
	f.add(gaps, uint64(before.shape)<<8|uint64(w.shape)<<4|uint64(after.shape))
	f.add(r.outline(before)<<16|outline<<8|r.outline(after), bit(w.gap.mark == 0)<<1|bit(after.gap.mark == 0))
	f.add(uint64(before.role)<<32|uint64(after.role), gaps)

	// The ends of the segment tell on its middle: "Miller Brewing Company".
	first, last, lead, trail := r.word(g.first), r.word(g.last), r.word(g.first-1), r.word(g.last+1)
	position := uint64(min(i-g.first, 2)<<2 | min(g.last-i, 2))
	f.add(position, outline)
	f.add(uint64(min(g.last-g.first, 5))<<2|uint64(r.language), uint64(w.shape))
	f.add(uint64(w.key), uint64(before.role&article)<<32|uint64(after.role&(article|function)))
	f.add(uint64(g.kind), position)
	f.add(uint64(first.kind&(lexicon.Word|lexicon.CommonGiven))<<16|uint64(last.kind&^words.AnyGiven), bit(g.first == g.last))
	f.add(uint64(last.role), position)
	f.add(uint64(last.class.Cluster()), bit(i == g.last))
	f.add(r.outline(first)<<8|r.outline(last), position)
	f.add(uint64(lead.role)<<9|first.gap.kind(), position)
	f.add(uint64(trail.role)<<9|trail.gap.kind(), bit(i == g.last))
	cue := uint64(r.cue) * bit(g.first == 0)
	f.add(cue, uint64(min(i, 3)))
	f.add(cue<<1|bit(i == 0), outline)
	f.add(uint64(r.line)<<1|bit(r.file), bit(g.first == g.last))
	f.add(uint64(r.line)<<1|bit(r.file), outline)
}

func (r *run) describeWord(s *scan.Scanner, w *word, f *features) {
	shape, language, usage := uint64(w.shape), uint64(r.language), r.usage(w)
	person, capitals, rarity := uint64(usage.Person()), uint64(usage.Capitals()), uint64(w.class.Rarity())
	opens, known := bit(w.gap.startsSentence()), bit(w.class != 0)
	f.add(shape, language)
	f.add(uint64(w.key), 0)
	f.add(uint64(w.key), shape<<1|bit(r.language >= wordclass.German))
	f.add(uint64(w.kind), shape)
	f.add(uint64(w.kind&(words.AnyName|lexicon.Word|lexicon.RareWord)), shape<<2|language)
	f.add(uint64(w.kind&^words.AnyName), person)
	f.add(uint64(w.kind&words.AnyName), person<<1|bit(w.shape == lowerCase))
	f.add(uint64(usage), shape)
	f.add(person<<2|uint64(usage.Sense()), language)
	f.add(person<<2|rarity, shape)
	f.add(capitals<<2|rarity, shape<<2|language)
	f.add(uint64(w.class.English().Person()<<3|w.class.Foreign().Person()), language)
	f.add(uint64(w.class.English().Sense()<<2|w.class.Foreign().Sense()), person)
	f.add(uint64(w.class.Language())<<2|rarity, shape<<2|language)
	f.add(uint64(w.class.Cluster()), bit(w.shape == lowerCase))
	f.add(uint64(w.role), shape)
	f.add(r.outline(w), opens<<2|language)
	f.add(capitals, shape<<1|opens)
	f.add(uint64(min(w.end-w.start, 14)), shape<<2|known<<1|bit(w.accented))
	f.add(uint64(w.ending&0xffff), bit(w.shape == lowerCase))
	f.add(uint64(w.ending&0xffffff), 0)
	f.add(uint64(w.ending), 0)
	f.add(uint64(lexicon.KeyOf(s.Text[w.start:min(w.end, w.start+3)])), 0)
	head, tail := r.parts(s, w)
	f.add(head, person)
	f.add(tail, bit(r.language == wordclass.German)<<1|known)
	f.add(head<<16|tail, bit(w.shape == lowerCase))
}

// parts describes the longest known words with which a rare word starts and ends:
// Luther in Luthers, schaft in Herausgeberschaft, and get and attr in getattr.
func (r *run) parts(s *scan.Scanner, w *word) (head, tail uint64) {
	const shortest = 3
	text := s.Text[w.start:w.end]
	if w.class != 0 && w.class.Rarity() < 3 || len(text) < 2*shortest {
		return 0, 0
	}
	describe := func(part string) uint64 {
		class := wordclass.Of(lexicon.KeyOf(part))
		if class == 0 || class.Rarity() == 3 {
			return 0
		}
		return r.outline(&word{class: class, shape: lowerCase})<<3 | uint64(min(len(part)-shortest, 3))<<1 | bit(len(text)-len(part) <= 2)
	}
	for cut := 1; cut <= len(text)-shortest && (head == 0 || tail == 0); cut++ {
		if head == 0 && utf8.RuneStart(text[len(text)-cut]) {
			head = describe(text[:len(text)-cut])
		}
		if tail == 0 && cut > 1 && utf8.RuneStart(text[cut]) {
			tail = describe(text[cut:])
		}
	}
	return head + 1, tail + 1
}

// describeSide lists what the two words on one side of w say of it.
func (r *run) describeSide(w *word, inner gap, near *word, outer gap, far *word, f *features) {
	outline, lower, between := r.outline(w), bit(w.shape == lowerCase), inner.kind()
	f.add(uint64(inner.symbols), uint64(w.shape))
	f.add(between, outline)
	f.add(uint64(near.key), between)
	f.add(uint64(near.key), outline)
	f.add(uint64(near.class.Cluster())<<3|uint64(near.shape), between)
	f.add(uint64(near.role), between<<1|lower)
	f.add(uint64(near.role)<<1|bit(between == 0), outline)
	f.add(r.outline(near)<<8|outline, between)
	f.add(uint64(near.kind)<<3|uint64(near.shape), between)
	f.add(uint64(near.ending&0xffff)<<3|uint64(near.shape), bit(between == 0))
	f.add(uint64(far.key), 0)
	f.add(uint64(far.key), uint64(near.key))
	f.add(uint64(far.role)<<32|uint64(near.role), between<<1|bit(outer.newLine))
	f.add(r.outline(far)<<9|outer.kind(), uint64(near.role&conjunction)|uint64(near.shape))
}

// edges returns the features of the step from a word labelled previous to the run's word i.
func (r *run) edges(i int, previous Label) [2]Feature {
	const template = 100
	w := r.word(i)
	step := uint64(previous)<<32 | uint64(w.gap.symbols)
	return [2]Feature{hash(template, step, 0), hash(template+1, step, r.outline(w)<<3|uint64(r.word(i-1).shape))}
}
