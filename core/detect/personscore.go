package detect

import (
	"slices"
	"strings"

	"tunic/core/detect/internal/lexicon"
)

// nameEndings are how family names end in languages whose names the lexicon holds few of.
var nameEndings = strings.Fields(`ov ova ová ev eva ina sky ski ska skaya cki cka wicz czyk enko chuk vich ić ič escu eanu
	sson ssen sen dóttir dottir nen poulos akis idis dze shvili yan oğlu berg ström qvist gaard stein mann ez ini elli etti ucci
	moto mura kawa yama shima guchi`)

// looksLikeName reports whether a word's spelling is a name's.
func (s *scanner) looksLikeName(w word) bool {
	text := lowerASCII(s.text[w.start:w.end])
	if w.is(lexicon.Word|lexicon.RareWord|lexicon.Place|lexicon.Proper|lexicon.Product) || len(text) < 5 {
		return false
	}
	for _, ending := range nameEndings {
		if strings.HasSuffix(text, ending) {
			return true
		}
	}
	return strings.HasPrefix(text, "mc") || strings.HasPrefix(text, "o'")
}

// wordScore is how much one word looks like a given name and like a family name.
func (s *scanner) wordScore(w word) (given, family int) {
	rank := func(known, widespread lexicon.Kind) int {
		switch {
		case w.is(lexicon.Word) && w.is(widespread):
			return 2
		case w.is(lexicon.Word):
			return 0
		case w.is(widespread):
			return 4
		case w.is(known) && w.is(lexicon.RareWord):
			return 2
		case w.is(known):
			return 3
		case w.is(anyName) && !w.is(lexicon.RareWord):
			return 2
		case w.is(lexicon.Place | lexicon.Proper | lexicon.Product | lexicon.RareWord):
			return 0
		}
		return 1
	}
	given, family = rank(anyGiven, lexicon.CommonGiven), rank(anyFamily, lexicon.CommonFamily)
	if family < 4 && s.looksLikeName(w) {
		family = max(3, family+1)
		if w.end-w.start >= 8 && w.kind&^anyName == 0 {
			family = 4
		}
	} else if w.accented && w.kind == 0 {
		given, family = 2, 3
	}
	return given, family
}

// nameScore is how much the words of n look like a name, whatever stands around them.
func (s *scanner) nameScore(n *name) int {
	first, last := n.words[0], n.words[n.count-1]
	given, firstFamily := s.wordScore(first)
	if n.count == 1 || n.count == 2 && n.joined && !first.is(lexicon.CommonGiven) {
		return s.loneScore(n, given, firstFamily)
	}
	lastGiven, family := s.wordScore(last)
	for _, middle := range n.words[1 : n.count-1] {
		_, f := s.wordScore(middle)
		family = max(family, f)
	}
	score := max(given+family, firstFamily+lastGiven-2) + 2*min(n.initials, 1)
	switch {
	case first.casing == lowerCase:
		return score - 3 + min(n.initials, 1)
	case first.is(lexicon.Product) && !last.is(anyFamily), last.is(lexicon.Product) && !first.is(lexicon.CommonGiven):
		return score - 4
	case first.is(lexicon.RareWord) && last.is(lexicon.RareWord) && (first.kind|last.kind)&common == 0:
		return score - 3 // German writes its nouns with capitals
	case s.areStrangers(first, last) && !n.joined:
		return max(score, sure)
	case first.is(lexicon.CommonGiven) && !first.is(lexicon.CommonWord) && last.kind&^anyName == 0 && last.casing == capitalised && last.end-last.start > 3:
		return max(score, sure) // Lance Ellinghouse
	case first.casing == allCaps:
		return score - 2
	case first.is(lexicon.Word) && last.is(lexicon.Word) && !first.is(lexicon.CommonGiven), given < 4 && family < 3 && last.is(lexicon.Word):
		return score - 1
	}
	return score
}

// areStrangers reports whether two words in running text are in no dictionary, as most of the world's names are.
func (s *scanner) areStrangers(a, b word) bool {
	const firstGreek = 0xce // the first byte of the first script after Latin
	return (a.kind|b.kind)&^anyName == 0 && a.casing == capitalised && b.casing == capitalised && a.key != b.key &&
		min(a.end-a.start, b.end-b.start) > 3 && s.at(a.start-1) != '\t' && s.text[a.start] < firstGreek && s.text[b.start] < firstGreek
}

// loneScore is nameScore for a name of one word.
func (s *scanner) loneScore(n *name, given, family int) int {
	w := n.words[0]
	score := max(given, family)
	if score == 3 && !s.looksLikeName(w) && !w.is(anyGiven) {
		score-- // long lists of family names hold a little of everything
	}
	if score == 3 && w.kind&^anyName == 0 && w.is(anyGiven) && w.end-w.start >= 6 {
		score++
	}
	if w.is(lexicon.Word) && !w.is(lexicon.CommonGiven) {
		if score -= 2; w.is(anyName) && (n.initials > 0 || !w.is(lexicon.CommonWord)) {
			score++
		}
	}
	if n.initials == 1 && s.at(w.start-1) == '.' && !w.is(lexicon.CommonFamily) && !s.looksLikeName(w) {
		return 0 // a member: T.Kind
	}
	if n.initials > 0 && w.casing != lowerCase {
		if score += min(n.initials, 2); w.is(lexicon.Word) {
			return score - 1
		}
		return score + 1
	}
	switch {
	case w.is(lexicon.Product):
		score = min(score, 4) - 3
	case w.is(lexicon.Place | lexicon.Proper):
		score -= 2
	case w.end-w.start == 2:
		score -= 2
	}
	if w.casing != capitalised {
		score -= 3
	}
	if w.casing == lowerCase && w.kind&^(anyName|lexicon.RareWord) == 0 && s.inSentence(n) {
		switch size := w.end - w.start; {
		case w.is(lexicon.CommonGiven) && size >= 4 && !w.is(lexicon.RareWord):
			score += 3
		case w.is(lexicon.CommonGiven) && size >= 3, w.is(lexicon.Given) && n.next.plays(personVerb):
			score++
		}
	}
	return score
}

// inSentence reports whether n stands among everyday English words.
func (s *scanner) inSentence(n *name) bool {
	if s.startsLine(n.start) {
		return n.next.plays(personVerb | auxiliary)
	}
	before := s.wordBefore(s.skipBack(n.start, ", ", " "))
	return (before.plays(human|greeting|toPerson) || s.at(before.end) == ' ' && !before.accented && (before.is(lexicon.CommonWord) || before.plays(function))) &&
		!isForeign(n.next) && (oneOf(s.at(n.end), ",.?!'") || s.at(n.end) == ' ' && s.is(n.end+1, alnum) || s.endsLine(n.end))
}

func isForeign(w word) bool {
	return w.casing == lowerCase && !w.is(lexicon.Word) && !w.plays(function)
}

// inForeignProse reports whether n, in lower case, is more likely some words of another
// language, many of whose short words are names somewhere.
func (s *scanner) inForeignProse(n *name) bool {
	unlisted := func(w word) bool { return !w.is(anyName) }
	return isForeign(s.wordBefore(s.skipBack(n.start, ", ", " "))) || n.count > 2 && slices.ContainsFunc(n.words[:n.count], unlisted)
}
