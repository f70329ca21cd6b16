package detect

import "tunic/core/detect/internal/lexicon"

// inCode reports whether the word at i is a member, a path's part or a variable.
func (s *scanner) inCode(i int) bool {
	switch c := s.at(i - 1); c {
	case '.':
		return !s.wordBefore(i - 1).plays(title)
	case '$', '&', '\\', '%', '#':
		return true
	case '/', '-':
		return s.is(i-2, wordByte|dot) && i-1 != s.done.person && (c == '/' || !s.is(i, upper))
	case '*':
		return s.at(i-2) != '*'
	}
	return false
}

// mayBeTold is a quick test for the few contexts in which any word in lower case is a name.
func (s *scanner) mayBeTold(w word) bool {
	if w.is(lexicon.Word) && !w.plays(particle) {
		return false
	}
	return w.is(anyGiven) && s.at(w.end) == ' ' || w.start == 0 || s.at(w.start-1) == ' ' &&
		(s.at(w.start-2) == '.' || s.follows(w.start-1, "name is", "name's", "name:", "name?", " me", "mr", "mrs", "dr", "зовут"))
}

// coordinated reports whether the word at i goes on a list of names.
func (s *scanner) coordinated(i int) bool {
	end := s.done.person
	return end > 0 && i-end <= len(", and ") && s.skipAny(end, ", and ", ", ", " and ", " & ", " or ", " to ") == i
}

// leftOfName is what the text before w says for its being a name.
func (s *scanner) leftOfName(w word) int {
	if s.coordinated(w.start) {
		return 3
	}
	// Step back over spaces, quotes, emphasis and one mark.
	i, mark, lines := w.start, byte(0), 0
	for i > 0 && i > w.start-2*maxWord {
		c := s.text[i-1]
		if c == '\n' || c == 'n' && s.at(i-2) == '\\' {
			if lines++; c == 'n' {
				i--
			}
		} else if mark == 0 && oneOf(c, ":=,.?>") {
			mark = c
		} else if classes[c]&(space|quote) == 0 && c != '*' && c != '\\' {
			break
		}
		i--
	}
	if i == 0 && mark == 0 {
		return s.labelScore(s.key[max(0, len(s.key)-maxName):], w)
	}
	before := s.wordBefore(i)
	switch {
	case before.casing == noWord:
		return 0
	case mark == ':' || mark == '=' || mark == '>':
		if lines > 1 {
			return 0
		}
		if mark == '=' && s.at(w.start-1) == ' ' { // a value in an INI file, or more likely a variable
			return min(s.labelScore(s.text[s.labelStart(i):i], w)-1, sure)
		}
		return s.labelScore(s.text[s.labelStart(i):i], w)
	case before.plays(greeting) && mark != '.' && lines <= 2 && (lines == 0 || mark == ','),
		mark == ',' && s.follows(i, "thank you", "best", "yours", "love"):
		return 3
	case mark == '?' && s.follows(i, "your name", "last name", "first name", "full name"):
		return telling
	case lines > 0:
		return 0
	case before.plays(title) && (mark == 0 || mark == '.' && before.end-before.start <= 4):
		if before.casing == capitalised || before.end-before.start <= 3 && !s.follows(i, "ms") {
			return telling
		}
		return 2
	case mark == ',' && before.plays(human):
		return 2
	case mark != 0:
		return 0
	}
	return s.phraseScore(before, w)
}

// phraseScore is leftOfName for a word that runs straight on to w.
func (s *scanner) phraseScore(before, w word) int {
	i := before.end
	switch {
	case s.follows(i, "name is", "name's", "name’s", "name was", "name ist"):
		start := s.wordBefore(before.start - 1).start
		if s.follows(before.start, "name'", "name’") {
			start = s.runBack(s.runBack(before.start, quote|high, 3), letter, maxWord)
		}
		if owner := s.wordBefore(start - 1); owner.plays(nameOwner|human) || s.follows(start, "'s ", "mein ", "sur") || s.follows(i, "surname is") {
			return telling + 1
		}
		return 2
	case s.follows(i, "зовут", "nome é"), s.follows(i, " named", " called") && s.namesSomeone(s.wordBefore(before.start-1)):
		return telling
	case w.casing == lowerCase && w.is(anyGiven) && (before.plays(human) || s.follows(i, " ex", " bf", " gf")) &&
		s.follows(before.start, "my ", "our ", "his ", "her "):
		return sure
	case s.follows(i, "call me", "calls me", "called me", "appelle", "me llamo", "ich heiße", "mi chiamo", "known as", "goes by", "named him", "named her"):
		if w.casing == lowerCase {
			return 3
		}
		return telling
	case s.follows(i, "i'm", "i’m", "i am", " im"), before.plays(human) && (w.casing != lowerCase || !w.is(lexicon.CommonFamily)):
		return 3
	case before.plays(toPerson), s.follows(i, "me and", "this is", "it's", "talk to", "talked to", "speak to", "spoke to", "belongs to", "assigned to", "according to",
		"mail to", "send to", "sent to", "this to", "it to", "write to", "wrote to", "letter to", "message to", "reply to", "out to", "note to"):
		return 2
	case before.plays(placePrefix) && before.casing == capitalised:
		return -2 * sure
	case before.plays(toThing), s.follows(i, "university of", "city of", "state of", "moved to", "travelling to", "traveling to", "flight to", "trip to"):
		return -3
	case before.casing == capitalised && !before.plays(function) && before.end != s.done.person && s.is(before.start-2, letter):
		return -1 // the middle of a title
	}
	return 0
}

// namesSomeone reports whether w is a word for a person, as in "a guy named".
func (s *scanner) namesSomeone(w word) bool {
	return w.plays(human) && !s.follows(w.end, "client", "driver", "child", "writer", "manager", "sender", "producer") ||
		s.follows(w.end, " guy", " girl", " boy", " man", " woman", " lady", "someone", "somebody", " person")
}

// labelStart returns the start of the last two words of the label that ends at i.
func (s *scanner) labelStart(i int) int {
	start := s.runBack(i, urlSafe|high, maxName)
	if s.at(start-1) == ' ' && s.is(start-2, letter) {
		return s.runBack(start-1, letter, maxWord)
	}
	return start
}

// labelScore is what a form's label or a JSON key says for its value w being a name.
func (s *scanner) labelScore(label string, w word) int {
	rest, last := popWord(label)
	if last == "" {
		return 0
	}
	_, owner := popWord(rest)
	role, ownerRole := roles().of(lexicon.KeyOf(last)), roles().of(lexicon.KeyOf(owner))
	lowered := w.casing == lowerCase
	switch last = lowerASCII(last); {
	case last == "name" && ownerRole&(nameOwner|human) != 0, role&human != 0 && containsFold(last, "name"):
		if containsFold(owner, "user", "display", "client", "driver") {
			return 2
		}
		return telling + 1
	case last == "name" && owner == "" && !lowered:
		if label[len(rest)] == 'N' { // a form's label, not a key in code
			return 3
		}
		return 2
	case lowered && !w.is(lexicon.CommonGiven):
		return 0
	case last == "by" || last == "author":
		return 3
	case role&human != 0 && !containsFold(last, "assistant", "client", "driver"):
		if w.is(lexicon.Word | lexicon.Product) {
			return 3
		}
		return sure
	case last == "from" || last == "to" || last == "cc" || last == "owner" || last == "user":
		return 1
	case containsFold(last, "city", "state", "country", "town", "company", "organi", "location", "brand", "product", "font", "model"),
		last == "name" && ownerRole&thing != 0:
		return -2 * sure
	}
	return 0
}

// rightOfName is what the text after n says for its being a name.
func (s *scanner) rightOfName(n *name) int {
	end, lone := n.end, n.count == 1 && n.initials == 0
	switch c := s.at(end); {
	case c == '@' || c == '(' && lone || oneOf(c, "[{=_") || c == '.' && s.is(end+1, letter) && (lone || s.is(end+1, lower)) ||
		c == '/' && lone && !s.is(end+1, upper):
		return never
	case lone && s.isMonth(n.words[0]):
		return never
	case lone && s.readsAsCode(n):
		return -sure
	case s.skipAny(end, "'s ", "’s ") > end:
		if s.word(s.skipAny(end, "'s ", "’s ")).plays(thing) {
			return -2
		}
		return 1
	case s.has(end, " <") && s.at(s.run(end+2, urlSafe|dot, nameReach)) == '@':
		return 3
	case c == ',' && s.skipAny(end, ", inc", ", llc", ", ltd") > end:
		return never
	case c == ',':
		next := s.nextWord(end + 1)
		if next.casing == allCaps && lookUp(regions, s.text[next.start:next.end]) && !s.hasFold(next.start, "md") {
			return -sure // Austin, TX
		}
		if age := s.run(next.start, digit, 3); next.plays(personVerb) || age-next.start == 2 && s.has(age, ", ") && s.is(age+2, letter) ||
			s.skipAny(next.start, "md", "phd", "rn", "esq") == next.end && next.end > next.start {
			return 2
		}
	case c == ':' && lone && s.startsLine(n.start) && !n.words[0].is(lexicon.Word) && s.is(end+2, upper|quote):
		return 1 // a speaker
	case n.next.plays(thing) && (n.next.casing != lowerCase || lone):
		return never
	case n.next.plays(personVerb) && n.next.casing == lowerCase:
		return 2
	case lone && n.words[0].is(lexicon.CommonGiven) && s.has(end, " and ") && s.pairsWith(n.words[0], s.word(end+len(" and "))):
		return 2
	case n.next.plays(auxiliary) && n.next.casing == lowerCase &&
		(!lone || n.words[0].is(anyName) && (!n.words[0].is(lexicon.Word) || n.words[0].is(lexicon.CommonGiven) && !s.has(end, " and"))):
		return 1
	case n.next.casing == capitalised && !n.next.plays(function|generation) && n.next.is(lexicon.Word) && !n.next.is(common):
		return -2 // the start of a title, or of a firm's name
	}
	return 0
}

// pairsWith reports whether other is a second person, as in "Bill and Sue" or "sarah and i".
func (s *scanner) pairsWith(w, other word) bool {
	return other.is(lexicon.CommonGiven) && other.casing == w.casing && !lookUp(months, s.text[other.start:other.end]) ||
		s.skipAny(other.start, "i ", "me ") > other.start
}

// readsAsCode reports whether a lone word is part of a compound, or is declared or assigned to.
func (s *scanner) readsAsCode(n *name) bool {
	indented := s.at(n.start-1) == '\t' && s.is(n.start-2, space)
	return s.at(n.end) == '-' && s.is(n.end+1, alnum) || s.skipAny(n.end, "::", " = ", " := ", " {") > n.end ||
		indented && oneOf(s.at(n.end), " :") && !n.next.plays(personVerb|auxiliary)
}

var months = wordSet("jan jun june april may august")

// isMonth reports whether a name that is also a month's stands next to a number.
func (s *scanner) isMonth(w word) bool {
	return lookUp(months, s.text[w.start:w.end]) && (s.is(s.run(w.end, blank|punctuation, 3), digit) || s.is(w.start-2, digit) ||
		s.has(w.end, "\u00a0") && s.is(w.end+2, digit) || s.follows(s.runBack(w.start, space|quote|punctuation, 8), "may", "march") ||
		s.follows(w.start, "th ", "st ", "nd ", "rd ", " of ", " in ") ||
		s.skipAny(s.run(w.end, blank|quote|punctuation|lineBreak, 8), "feb", "jul") > s.run(w.end, blank|quote|punctuation|lineBreak, 8))
}

func (s *scanner) startsLine(i int) bool { return i == 0 || s.is(i-1, lineBreak) || s.follows(i, `\n`) }
