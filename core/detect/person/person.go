package person

import (
	"slices"

	"tunic/core/detect/internal/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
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

// assistants are what agents' prompts call their models. Only a title or "my name is" makes one a person.
var assistants = words.Set("claude codex gemini qwen gemma llama copilot grok kimi devin cody cline opus sonnet haiku siri cortana bard")

// name is words that may be one person's.
type name struct {
	words    [maxNameWords]words.Word // without initials and particles
	count    int
	initials int
	joined   bool // its last word follows a hyphen
	start    int
	end      int
	next     words.Word // what follows a space
}

// person finds the name that starts with w, and returns how far it has read, or 0.
func (s *pass) person(w words.Word) int {
	if w.Plays(words.Function|words.Title) && w.Casing != words.Initial || s.inCode(w.Start) {
		return 0
	}
	if w.Casing == words.LowerCase && !w.Is(lexicon.CommonGiven) && !s.mayBeTold(w) || w.Is(lexicon.CommonWord) && !w.Is(words.AnyName) && w.Casing != words.Initial {
		return 0
	}
	if w.Casing == words.Initial && (s.At(w.End) != '.' || s.At(w.Start-1) == '.') {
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
	whole := n.words[0].Kind
	if n.count > 1 || n.initials > 0 {
		whole = words.PhraseKind(s.Scanner, n.start, n.end)
		if whole&(lexicon.Place|lexicon.Proper|lexicon.Product) != 0 && left < telling {
			return n.end
		}
	}
	if s.isPublicFigure(&n, whole, left) {
		return n.end
	}
	score := s.nameScore(&n)
	if n.count == 1 && w.Casing == words.Capitalised && slices.Contains(s.named[:], n.words[0].Key) {
		score = max(score, sure+1)
	}
	if left < 2 && n.count > 1 && w.Casing == words.LowerCase && s.inForeignProse(&n) {
		return 0
	}
	if left < telling && s.namesNobody(&n) {
		return n.end
	}
	if n.count > 1 && left > -sure && (score > sure+1 && !n.words[0].Is(lexicon.Word) || s.Follows(n.start, "that ")) {
		left = max(left, 0) // "the" and "in" speak against a lone word only
	}
	context := left + s.rightOfName(&n)
	if score >= 2*sure && context > never/2 {
		context = max(context, -sure)
	}
	if score+context < sure && (left < telling || !n.words[0].Is(words.AnyName) || w.Casing != words.Capitalised) {
		return 0
	}
	if n.next.Plays(words.Generation) && n.next.Casing != words.LowerCase {
		n.end = n.next.End
	}
	s.Report(n.start, n.end, scan.Person, "name")
	s.lastEnd = n.end
	if n.count > 1 && score+context > sure && (s.Final || !s.Starved) {
		s.remember(&n)
	}
	return n.end
}

// filedName finds the HERNANDEZ, LUIS of a record, given its first word, and returns its end or 0.
func (s *pass) filedName(family words.Word) int {
	if family.Casing != words.AllCaps || !family.Is(lexicon.CommonFamily) || family.End-family.Start < 4 || s.At(family.End) != ',' {
		return 0
	}
	given := words.At(s.Scanner, s.SkipAny(family.End, ", ", ","))
	if given.Casing != words.AllCaps || !given.Is(lexicon.CommonGiven) || given.End-given.Start < 4 || s.At(given.End) == '_' ||
		family.Kind&given.Kind&(lexicon.CommonWord|lexicon.Place) != 0 || family.Is(lexicon.Word) && given.Is(lexicon.CommonWord) {
		return 0
	}
	s.Report(family.Start, given.End, scan.Person, "name")
	s.lastEnd = given.End
	return given.End
}

// eponymous are things that are named for a person who is not meant.
var eponymous = []string{" catheter", " syndrome", " disease", " optimizer", " optimiser", " algorithm", " theorem", " equation", " lymphoma", " palsy"}

// namesNobody reports whether n is an assistant, its product (Claude Tag), or the Foley of a catheter.
func (s *pass) namesNobody(n *name) bool {
	first, last := n.words[0], n.words[n.count-1]
	if n.count == 1 {
		return words.LookUp(assistants, s.Text[n.start:n.end]) || s.SkipAny(n.end, eponymous...) > n.end
	}
	// Other assistants' names, such as Cody and Gemma, more often start a person's.
	return n.count == 2 && n.initials == 0 && s.Text[first.Start:first.End] == "Claude" && last.Is(lexicon.Word) && !last.Is(lexicon.CommonFamily)
}

// remember keeps the words of a full name, so that each is known when it comes alone.
func (s *pass) remember(n *name) {
	for _, w := range n.words[:n.count] {
		if !w.Is(lexicon.CommonWord|lexicon.Product) && !slices.Contains(s.named[:], w.Key) {
			copy(s.named[1:], s.named[:])
			s.named[0] = w.Key
		}
	}
}

// underscoredName finds the John_Smith of a file's name, given its first word, and returns its end or 0.
func (s *pass) underscoredName(first words.Word) int {
	if s.At(first.End) != '_' || !s.Is(first.Start, ascii.Upper) || !s.Is(first.End-1, ascii.Lower) || !s.Is(first.End+1, ascii.Upper) {
		return 0
	}
	end := s.Run(first.End+2, ascii.Lower, words.MaxLength)
	given, family := first.Key.Kind(), lexicon.KeyOf(s.Text[first.End+1:end]).Kind()
	if given&lexicon.CommonGiven == 0 || family&words.AnyFamily == 0 || (given|family)&(lexicon.Word|lexicon.Product) != 0 ||
		first.Key.AddText(" "+s.Text[first.End+1:end]).Kind()&lexicon.Place != 0 {
		return 0
	}
	s.Report(first.Start, end, scan.Person, "name")
	return end
}

// isPublicFigure exempts a well-known name, unless it is given as somebody's own.
func (s *pass) isPublicFigure(n *name, whole lexicon.Kind, left int) bool {
	if n.next.Capital() && words.PhraseKind(s.Scanner, n.start, n.next.End)&lexicon.Famous != 0 { // Elon Musk, Henry VIII
		n.end, whole = n.next.End, lexicon.Famous
	} else if n.count == 1 && n.initials == 0 {
		return whole&lexicon.Famous != 0 && (left < 3 || whole&words.AnyName == 0 && left < telling)
	}
	if n.initials > 0 && n.count == 2 && !n.words[1].Is(lexicon.CommonFamily) { // Franklin D. Roosevelt
		whole |= n.words[0].Key.AddText(" " + s.Text[n.words[1].Start:n.end]).Kind()
	}
	if before := words.Before(s.Scanner, n.start-1); before.Casing == words.Capitalised && words.PhraseKind(s.Scanner, before.Start, n.end)&lexicon.Famous != 0 {
		return true
	}
	// Many people share a name with somebody famous: "Patient: Jennifer Lopez".
	shared := n.count == 2 && n.words[1].Is(lexicon.CommonFamily) && n.words[0].Is(lexicon.CommonGiven)
	return whole&lexicon.Famous != 0 && left <= telling && (!shared || left < sure)
}

// readName reads as many words from w on as can belong to one name.
func (s *pass) readName(w words.Word, told bool) name {
	n := name{start: w.Start}
	lowered, particles := w.Casing == words.LowerCase && (!told || !w.Plays(words.Particle)), 0
	for n.count < maxNameWords && w.Casing != words.NoWord {
		end := w.End
		switch {
		case w.Casing == words.Initial || lowered && w.End-w.Start == 1 && n.count > 0 && (s.At(end) == '.' || !w.Plays(words.Function)):
			if s.At(end) == '.' {
				end++
			}
			if particles++; particles > 3 {
				return n
			}
			// "I" and "A" are initials only with a full stop or between two names.
			if s.Is(end, ascii.Upper) {
				w = words.At(s.Scanner, end)
			} else {
				w = words.Next(s.Scanner, end)
			}
			if w.Casing == words.Initial || s.canName(w, &n, lowered, told) {
				n.initials++
				continue
			}
			if n.count == 1 && s.At(end-1) == '.' && n.words[0].Is(lexicon.CommonGiven) && !lowered { // Anna K.
				n.end, n.next = end, w
			}
			return n
		case w.Plays(words.Particle) && (n.count > 0 || w.Casing == words.Capitalised || told) && particles < 3 && s.leadsName(w, lowered):
			particles++
			if w = words.Next(s.Scanner, end); w.Casing == words.NoWord {
				w = words.At(s.Scanner, end+1)
			}
			continue
		case n.count > 0 && w.Casing == words.Capitalised && (w.Plays(words.Particle) || s.Follows(w.Start, "van ", "thi ", "al-", "el-") && !w.Plays(words.Thing)):
		case !s.canName(w, &n, lowered, told):
			return n
		}
		n.words[n.count] = w
		n.count++
		n.end, n.joined = end, s.At(w.Start-1) == '-'
		if end-n.start > nameReach {
			n.next = words.Word{}
			return n
		}
		if s.At(end) == '-' && s.Is(end+1, ascii.Letter|ascii.High) {
			if w = words.At(s.Scanner, end+1); w.Casing == words.LowerCase && !lowered && (!w.Is(lexicon.Word) || n.count == 2 && end-n.words[1].Start <= 3) &&
				w.End-w.Start <= 5 {
				w.Casing, w.Kind, w.Role = words.Capitalised, lexicon.CommonGiven|lexicon.CommonFamily, 0 // Min-jun
			}
			n.next = words.Word{}
		} else {
			w = words.Next(s.Scanner, end)
			n.next = w
		}
	}
	return n
}

// leadsName reports whether more of a name follows a particle.
func (s *pass) leadsName(w words.Word, lowered bool) bool {
	next := words.Next(s.Scanner, w.End)
	if s.At(w.End) == '-' {
		next = words.At(s.Scanner, w.End+1)
	}
	return next.Plays(words.Particle) || next.Capital() && (!next.Is(lexicon.Word) || next.Is(words.AnyFamily)) ||
		lowered && next.Is(words.AnyFamily) && !next.Is(lexicon.Word)
}

// canName reports whether w can be the next word of n.
func (s *pass) canName(w words.Word, n *name, lowered, told bool) bool {
	afterGiven := n.count > 0 && n.words[n.count-1].Is(lexicon.CommonGiven) && !n.words[n.count-1].Is(lexicon.Word)
	switch {
	case w.Plays(words.Function|words.Title|words.Generation) || w.End-w.Start < 2 || w.Plays(words.Thing|words.Human) && !w.Is(words.CommonName):
		return false
	case n.count > 0 && (s.At(w.End) == '@' || s.At(w.End) == ':' && !w.Is(words.AnyName) || s.At(w.End) == '=' || s.At(w.End) == '('):
		return false
	case lowered:
		return w.Casing == words.LowerCase && (!w.Is(lexicon.Word) ||
			w.Is(words.CommonName) && (n.count == 0 || !w.Is(lexicon.CommonWord) || told || afterGiven && coloursAndTrades[s.Text[w.Start:w.End]]))
	case !w.Capital():
		return false
	case w.Casing == words.AllCaps && (n.count == 0 || n.words[0].Casing != words.AllCaps) && (!w.Is(words.AnyName) || w.End-w.Start <= 3) &&
		(!told || n.count > 0 || w.End-w.Start <= 3):
		return false // an abbreviation
	case w.Is(lexicon.Word):
		return w.Is(words.CommonName) || (told && n.count < 2 || afterGiven && n.count == 1 || n.initials > 0 && n.count == 1 ||
			n.count == 0 && !w.Is(lexicon.CommonWord)) && w.Is(words.AnyName)
	}
	return n.count < 2 || w.Is(words.AnyName) || !w.Is(lexicon.Place|lexicon.Proper|lexicon.Product)
}

// coloursAndTrades are the everyday words that are taken for a family name even in lower case.
var coloursAndTrades = words.Set("brown white green gray grey black king hill hall cook bell wood ward fox stone")
