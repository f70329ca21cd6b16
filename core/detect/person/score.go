package person

import (
	"slices"
	"strings"

	"tunic/core/detect/internal/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/words"
)

// nameEndings are how family names end in languages whose names the lexicon holds few of.
var nameEndings = strings.Fields(`ov ova ová ev eva ina sky ski ska skaya cki cka wicz czyk enko chuk vich ić ič escu eanu
	sson ssen sen dóttir dottir nen poulos akis idis dze shvili yan oğlu berg ström qvist gaard stein mann ez ini elli etti ucci
	moto mura kawa yama shima guchi`)

// looksLikeName reports whether a word's spelling is a name's.
func (s *pass) looksLikeName(w words.Word) bool {
	text := ascii.ToLowerString(s.Text[w.Start:w.End])
	if w.Is(lexicon.Word|lexicon.RareWord|lexicon.Place|lexicon.Proper|lexicon.Product) || len(text) < 5 {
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
func (s *pass) wordScore(w words.Word) (given, family int) {
	rank := func(known, widespread lexicon.Kind) int {
		switch {
		case w.Is(lexicon.Word) && w.Is(widespread):
			return 2
		case w.Is(lexicon.Word):
			return 0
		case w.Is(widespread):
			return 4
		case w.Is(known) && w.Is(lexicon.RareWord):
			return 2
		case w.Is(known):
			return 3
		case w.Is(words.AnyName) && !w.Is(lexicon.RareWord):
			return 2
		case w.Is(lexicon.Place | lexicon.Proper | lexicon.Product | lexicon.RareWord):
			return 0
		}
		return 1
	}
	given, family = rank(words.AnyGiven, lexicon.CommonGiven), rank(words.AnyFamily, lexicon.CommonFamily)
	if family < 4 && s.looksLikeName(w) {
		family = max(3, family+1)
		if w.End-w.Start >= 8 && w.Kind&^words.AnyName == 0 {
			family = 4
		}
	} else if w.Accented && w.Kind == 0 {
		given, family = 2, 3
	}
	return given, family
}

// nameScore is how much the words of n look like a name, whatever stands around them.
func (s *pass) nameScore(n *name) int {
	first, last := n.words[0], n.words[n.count-1]
	given, firstFamily := s.wordScore(first)
	if n.count == 1 || n.count == 2 && n.joined && !first.Is(lexicon.CommonGiven) {
		return s.loneScore(n, given, firstFamily)
	}
	lastGiven, family := s.wordScore(last)
	for _, middle := range n.words[1 : n.count-1] {
		_, f := s.wordScore(middle)
		family = max(family, f)
	}
	score := max(given+family, firstFamily+lastGiven-2) + 2*min(n.initials, 1)
	switch {
	case first.Casing == words.LowerCase:
		return score - 3 + min(n.initials, 1)
	case first.Is(lexicon.Product) && !last.Is(words.AnyFamily), last.Is(lexicon.Product) && !first.Is(lexicon.CommonGiven):
		return score - 4
	case first.Is(lexicon.RareWord) && last.Is(lexicon.RareWord) && (first.Kind|last.Kind)&words.CommonName == 0:
		return score - 3 // German writes its nouns with capitals
	case s.areStrangers(first, last) && !n.joined:
		return max(score, sure)
	case first.Is(lexicon.CommonGiven) && !first.Is(lexicon.CommonWord) && last.Kind&^words.AnyName == 0 && last.Casing == words.Capitalised && last.End-last.Start > 3:
		return max(score, sure) // Lance Ellinghouse
	case first.Casing == words.AllCaps:
		return score - 2
	case first.Is(lexicon.Word) && last.Is(lexicon.Word) && !first.Is(lexicon.CommonGiven), given < 4 && family < 3 && last.Is(lexicon.Word):
		return score - 1
	}
	return score
}

// areStrangers reports whether two words in running text are in no dictionary, as most of the world's names are.
func (s *pass) areStrangers(a, b words.Word) bool {
	const firstGreek = 0xce // the first byte of the first script after Latin
	return (a.Kind|b.Kind)&^words.AnyName == 0 && a.Casing == words.Capitalised && b.Casing == words.Capitalised && a.Key != b.Key &&
		min(a.End-a.Start, b.End-b.Start) > 3 && s.At(a.Start-1) != '\t' && s.Text[a.Start] < firstGreek && s.Text[b.Start] < firstGreek
}

// loneScore is nameScore for a name of one word.
func (s *pass) loneScore(n *name, given, family int) int {
	w := n.words[0]
	score := max(given, family)
	if score == 3 && !s.looksLikeName(w) && !w.Is(words.AnyGiven) {
		score-- // long lists of family names hold a little of everything
	}
	if score == 3 && w.Kind&^words.AnyName == 0 && w.Is(words.AnyGiven) && w.End-w.Start >= 6 {
		score++
	}
	if w.Is(lexicon.Word) && !w.Is(lexicon.CommonGiven) {
		if score -= 2; w.Is(words.AnyName) && (n.initials > 0 || !w.Is(lexicon.CommonWord)) {
			score++
		}
	}
	if n.initials == 1 && s.At(w.Start-1) == '.' && !w.Is(lexicon.CommonFamily) && !s.looksLikeName(w) {
		return 0 // a member: T.Kind
	}
	if n.initials > 0 && w.Casing != words.LowerCase {
		if score += min(n.initials, 2); w.Is(lexicon.Word) {
			return score - 1
		}
		return score + 1
	}
	switch {
	case w.Is(lexicon.Product):
		score = min(score, 4) - 3
	case w.Is(lexicon.Place | lexicon.Proper):
		score -= 2
	case w.End-w.Start == 2:
		score -= 2
	}
	if w.Casing != words.Capitalised {
		score -= 3
	}
	if w.Casing == words.LowerCase && w.Kind&^(words.AnyName|lexicon.RareWord) == 0 && s.inSentence(n) {
		switch size := w.End - w.Start; {
		case w.Is(lexicon.CommonGiven) && size >= 4 && !w.Is(lexicon.RareWord):
			score += 3
		case w.Is(lexicon.CommonGiven) && size >= 3, w.Is(lexicon.Given) && n.next.Plays(words.PersonVerb):
			score++
		}
	}
	return score
}

// inSentence reports whether n stands among everyday English words.
func (s *pass) inSentence(n *name) bool {
	if s.StartsLine(n.start) {
		return n.next.Plays(words.PersonVerb | words.Auxiliary)
	}
	before := words.Before(s.Scanner, s.SkipBack(n.start, ", ", " "))
	return (before.Plays(words.Human|words.Greeting|words.ToPerson) || s.At(before.End) == ' ' && !before.Accented && (before.Is(lexicon.CommonWord) || before.Plays(words.Function))) &&
		!isForeign(n.next) && (ascii.OneOf(s.At(n.end), ",.?!'") || s.At(n.end) == ' ' && s.Is(n.end+1, ascii.Alnum) || s.EndsLine(n.end))
}

func isForeign(w words.Word) bool {
	return w.Casing == words.LowerCase && !w.Is(lexicon.Word) && !w.Plays(words.Function)
}

// inForeignProse reports whether n, in lower case, is more likely some words of another
// language, many of whose short words are names somewhere.
func (s *pass) inForeignProse(n *name) bool {
	unlisted := func(w words.Word) bool { return !w.Is(words.AnyName) }
	return isForeign(words.Before(s.Scanner, s.SkipBack(n.start, ", ", " "))) || n.count > 2 && slices.ContainsFunc(n.words[:n.count], unlisted)
}
