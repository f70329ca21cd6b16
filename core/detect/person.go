package detect

import (
	"slices"

	"tunic/core/detect/internal/lexicon"
)

// A name is found when what its words say and what its context says add up to sure.
const (
	sure    = 4
	telling = 6 // a title, or "my name is": enough for any word that can be a name
	never   = -100
)

const (
	maxNameWords = 5
	// nameReach is how far from its start a name may begin a further word. It keeps a stream's lag short.
	nameReach = 36
)

const (
	anyGiven  = lexicon.Given | lexicon.CommonGiven
	anyFamily = lexicon.Family | lexicon.CommonFamily
	anyName   = anyGiven | anyFamily
	common    = lexicon.CommonGiven | lexicon.CommonFamily
)

// assistants are what agents' prompts call their models. Only a title or "my name is" makes one a person.
var assistants = wordSet("claude codex gemini qwen gemma llama copilot grok kimi devin cody cline opus sonnet haiku siri cortana bard")

// name is words that may be one person's.
type name struct {
	words    [maxNameWords]word // without initials and particles
	count    int
	initials int
	joined   bool // its last word follows a hyphen
	start    int
	end      int
	next     word // what follows a space
}

// person finds the name that starts with w, and returns how far it has read, or 0.
func (s *scanner) person(w word) int {
	if w.plays(function|title) && w.casing != initial || s.inCode(w.start) {
		return 0
	}
	if w.casing == lowerCase && !w.is(lexicon.CommonGiven) && !s.mayBeTold(w) || w.is(lexicon.CommonWord) && !w.is(anyName) && w.casing != initial {
		return 0
	}
	if w.casing == initial && (s.at(w.end) != '.' || s.at(w.start-1) == '.') {
		return 0
	}
	if end := s.filedName(w); end > 0 {
		return end
	}
	left := s.leftOfName(w)
	n := s.readName(w, left >= telling)
	if n.count == 0 {
		return 0
	}
	whole := n.words[0].kind
	if n.count > 1 || n.initials > 0 {
		whole = s.phraseKind(n.start, n.end)
		if whole&(lexicon.Place|lexicon.Proper|lexicon.Product) != 0 && left < telling {
			return n.end
		}
	}
	if s.isPublicFigure(&n, whole, left) {
		return n.end
	}
	score := s.nameScore(&n)
	if n.count == 1 && w.casing == capitalised && slices.Contains(s.named[:], n.words[0].key) {
		score = max(score, sure+1)
	}
	if left < 2 && n.count > 1 && w.casing == lowerCase && s.inForeignProse(&n) {
		return 0
	}
	if left < telling && s.namesNobody(&n) {
		return n.end
	}
	if n.count > 1 && left > -sure && (score > sure+1 && !n.words[0].is(lexicon.Word) || s.follows(n.start, "that ")) {
		left = max(left, 0) // "the" and "in" speak against a lone word only
	}
	context := left + s.rightOfName(&n)
	if score >= 2*sure && context > never/2 {
		context = max(context, -sure)
	}
	if score+context < sure && (left < telling || !n.words[0].is(anyName) || w.casing != capitalised) {
		return 0
	}
	if n.next.plays(generation) && n.next.casing != lowerCase {
		n.end = n.next.end
	}
	s.report(n.start, n.end, Person, "name")
	s.done.person = n.end
	if n.count > 1 && score+context > sure && (s.final || !s.starved) {
		s.remember(&n)
	}
	return n.end
}

// filedName finds the HERNANDEZ, LUIS of a record, given its first word, and returns its end or 0.
func (s *scanner) filedName(family word) int {
	if family.casing != allCaps || !family.is(lexicon.CommonFamily) || family.end-family.start < 4 || s.at(family.end) != ',' {
		return 0
	}
	given := s.word(s.skipAny(family.end, ", ", ","))
	if given.casing != allCaps || !given.is(lexicon.CommonGiven) || given.end-given.start < 4 || s.at(given.end) == '_' ||
		family.kind&given.kind&(lexicon.CommonWord|lexicon.Place) != 0 || family.is(lexicon.Word) && given.is(lexicon.CommonWord) {
		return 0
	}
	s.report(family.start, given.end, Person, "name")
	s.done.person = given.end
	return given.end
}

// eponymous are things that are named for a person who is not meant.
var eponymous = []string{" catheter", " syndrome", " disease", " optimizer", " optimiser", " algorithm", " theorem", " equation", " lymphoma", " palsy"}

// namesNobody reports whether n is an assistant, its product (Claude Tag), or the Foley of a catheter.
func (s *scanner) namesNobody(n *name) bool {
	first, last := n.words[0], n.words[n.count-1]
	if n.count == 1 {
		return lookUp(assistants, s.text[n.start:n.end]) || s.skipAny(n.end, eponymous...) > n.end
	}
	// Other assistants' names, such as Cody and Gemma, more often start a person's.
	return n.count == 2 && n.initials == 0 && s.text[first.start:first.end] == "Claude" && last.is(lexicon.Word) && !last.is(lexicon.CommonFamily)
}

// remember keeps the words of a full name, so that each is known when it comes alone.
func (s *scanner) remember(n *name) {
	for _, w := range n.words[:n.count] {
		if !w.is(lexicon.CommonWord|lexicon.Product) && !slices.Contains(s.named[:], w.key) {
			copy(s.named[1:], s.named[:])
			s.named[0] = w.key
		}
	}
}

// underscoredName finds the John_Smith of a file's name, given its first word, and returns its end or 0.
func (s *scanner) underscoredName(first word) int {
	if s.at(first.end) != '_' || !s.is(first.start, upper) || !s.is(first.end-1, lower) || !s.is(first.end+1, upper) {
		return 0
	}
	end := s.run(first.end+2, lower, maxWord)
	given, family := first.key.Kind(), lexicon.KeyOf(s.text[first.end+1:end]).Kind()
	if given&lexicon.CommonGiven == 0 || family&anyFamily == 0 || (given|family)&(lexicon.Word|lexicon.Product) != 0 ||
		first.key.AddText(" "+s.text[first.end+1:end]).Kind()&lexicon.Place != 0 {
		return 0
	}
	s.report(first.start, end, Person, "name")
	return end
}

// isPublicFigure exempts a well-known name, unless it is given as somebody's own.
func (s *scanner) isPublicFigure(n *name, whole lexicon.Kind, left int) bool {
	if n.next.capital() && s.phraseKind(n.start, n.next.end)&lexicon.Famous != 0 { // Elon Musk, Henry VIII
		n.end, whole = n.next.end, lexicon.Famous
	} else if n.count == 1 && n.initials == 0 {
		return whole&lexicon.Famous != 0 && (left < 3 || whole&anyName == 0 && left < telling)
	}
	if n.initials > 0 && n.count == 2 && !n.words[1].is(lexicon.CommonFamily) { // Franklin D. Roosevelt
		whole |= n.words[0].key.AddText(" " + s.text[n.words[1].start:n.end]).Kind()
	}
	if before := s.wordBefore(n.start - 1); before.casing == capitalised && s.phraseKind(before.start, n.end)&lexicon.Famous != 0 {
		return true
	}
	// Many people share a name with somebody famous: "Patient: Jennifer Lopez".
	shared := n.count == 2 && n.words[1].is(lexicon.CommonFamily) && n.words[0].is(lexicon.CommonGiven)
	return whole&lexicon.Famous != 0 && left <= telling && (!shared || left < sure)
}

// readName reads as many words from w on as can belong to one name.
func (s *scanner) readName(w word, told bool) name {
	n := name{start: w.start}
	lowered, particles := w.casing == lowerCase && (!told || !w.plays(particle)), 0
	for n.count < maxNameWords && w.casing != noWord {
		end := w.end
		switch {
		case w.casing == initial || lowered && w.end-w.start == 1 && n.count > 0 && (s.at(end) == '.' || !w.plays(function)):
			if s.at(end) == '.' {
				end++
			}
			if particles++; particles > 3 {
				return n
			}
			// "I" and "A" are initials only with a full stop or between two names.
			if s.is(end, upper) {
				w = s.word(end)
			} else {
				w = s.nextWord(end)
			}
			if w.casing == initial || s.canName(w, &n, lowered, told) {
				n.initials++
				continue
			}
			if n.count == 1 && s.at(end-1) == '.' && n.words[0].is(lexicon.CommonGiven) && !lowered { // Anna K.
				n.end, n.next = end, w
			}
			return n
		case w.plays(particle) && (n.count > 0 || w.casing == capitalised || told) && particles < 3 && s.leadsName(w, lowered):
			particles++
			if w = s.nextWord(end); w.casing == noWord {
				w = s.word(end + 1)
			}
			continue
		case n.count > 0 && w.casing == capitalised && (w.plays(particle) || s.follows(w.start, "van ", "thi ", "al-", "el-") && !w.plays(thing)):
		case !s.canName(w, &n, lowered, told):
			return n
		}
		n.words[n.count] = w
		n.count++
		n.end, n.joined = end, s.at(w.start-1) == '-'
		if end-n.start > nameReach {
			n.next = word{}
			return n
		}
		if s.at(end) == '-' && s.is(end+1, letter|high) {
			if w = s.word(end + 1); w.casing == lowerCase && !lowered && (!w.is(lexicon.Word) || n.count == 2 && end-n.words[1].start <= 3) &&
				w.end-w.start <= 5 {
				w.casing, w.kind, w.role = capitalised, lexicon.CommonGiven|lexicon.CommonFamily, 0 // Min-jun
			}
			n.next = word{}
		} else {
			w = s.nextWord(end)
			n.next = w
		}
	}
	return n
}

// leadsName reports whether more of a name follows a particle.
func (s *scanner) leadsName(w word, lowered bool) bool {
	next := s.nextWord(w.end)
	if s.at(w.end) == '-' {
		next = s.word(w.end + 1)
	}
	return next.plays(particle) || next.capital() && (!next.is(lexicon.Word) || next.is(anyFamily)) ||
		lowered && next.is(anyFamily) && !next.is(lexicon.Word)
}

// canName reports whether w can be the next word of n.
func (s *scanner) canName(w word, n *name, lowered, told bool) bool {
	afterGiven := n.count > 0 && n.words[n.count-1].is(lexicon.CommonGiven) && !n.words[n.count-1].is(lexicon.Word)
	switch {
	case w.plays(function|title|generation) || w.end-w.start < 2 || w.plays(thing|human) && !w.is(common):
		return false
	case n.count > 0 && (s.at(w.end) == '@' || s.at(w.end) == ':' && !w.is(anyName) || s.at(w.end) == '=' || s.at(w.end) == '('):
		return false
	case lowered:
		return w.casing == lowerCase && (!w.is(lexicon.Word) ||
			w.is(common) && (n.count == 0 || !w.is(lexicon.CommonWord) || told || afterGiven && coloursAndTrades[s.text[w.start:w.end]]))
	case !w.capital():
		return false
	case w.casing == allCaps && (n.count == 0 || n.words[0].casing != allCaps) && (!w.is(anyName) || w.end-w.start <= 3) &&
		(!told || n.count > 0 || w.end-w.start <= 3):
		return false // an abbreviation
	case w.is(lexicon.Word):
		return w.is(common) || (told && n.count < 2 || afterGiven && n.count == 1 || n.initials > 0 && n.count == 1 ||
			n.count == 0 && !w.is(lexicon.CommonWord)) && w.is(anyName)
	}
	return n.count < 2 || w.is(anyName) || !w.is(lexicon.Place|lexicon.Proper|lexicon.Product)
}

// coloursAndTrades are the everyday words that are taken for a family name even in lower case.
var coloursAndTrades = wordSet("brown white green gray grey black king hill hall cook bell wood ward fox stone")
