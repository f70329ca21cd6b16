package person

import (
	"tunic/core/detect/internal/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// mayBeTold is a quick test for the few contexts in which any word in lower case is a name.
func (s *pass) mayBeTold(w words.Word) bool {
	if w.Is(lexicon.Word) && !w.Plays(words.Particle) {
		return false
	}
	return w.Is(words.AnyGiven) && s.At(w.End) == ' ' || w.Start == 0 || s.At(w.Start-1) == ' ' &&
		(s.At(w.Start-2) == '.' || s.Follows(w.Start-1, "name is", "name's", "name:", "name?", " me", "mr", "mrs", "dr", "зовут"))
}

// coordinated reports whether the word at i goes on a list of names.
func (s *pass) coordinated(i int) bool {
	end := s.lastEnd
	return end > 0 && i-end <= len(", and ") && s.SkipAny(end, ", and ", ", ", " and ", " & ", " or ", " to ") == i
}

// leftOfName is what the text before w says for its being a name.
func (s *pass) leftOfName(w words.Word) int {
	if s.coordinated(w.Start) {
		return 3
	}
	// Step back over spaces, quotes, emphasis and one mark.
	i, mark, lines := w.Start, byte(0), 0
	for i > 0 && i > w.Start-2*words.MaxLength {
		c := s.Text[i-1]
		if c == '\n' || c == 'n' && s.At(i-2) == '\\' {
			if lines++; c == 'n' {
				i--
			}
		} else if mark == 0 && ascii.OneOf(c, ":=,.?>") {
			mark = c
		} else if ascii.Classes[c]&(ascii.Space|ascii.Quote) == 0 && c != '*' && c != '\\' {
			break
		}
		i--
	}
	if i == 0 && mark == 0 {
		return s.labelScore(s.Key[max(0, len(s.Key)-scan.MaxName):], w)
	}
	before := words.Before(s.Scanner, i)
	switch {
	case before.Casing == words.NoWord:
		return 0
	case mark == ':' || mark == '=' || mark == '>':
		if lines > 1 {
			return 0
		}
		if mark == '=' && s.At(w.Start-1) == ' ' { // a value in an INI file, or more likely a variable
			return min(s.labelScore(s.Text[s.labelStart(i):i], w)-1, sure)
		}
		return s.labelScore(s.Text[s.labelStart(i):i], w)
	case before.Plays(words.Greeting) && mark != '.' && lines <= 2 && (lines == 0 || mark == ','),
		mark == ',' && s.Follows(i, "thank you", "best", "yours", "love"):
		return 3
	case mark == '?' && s.Follows(i, "your name", "last name", "first name", "full name"):
		return telling
	case lines > 0:
		return 0
	case before.Plays(words.Title) && (mark == 0 || mark == '.' && before.End-before.Start <= 4):
		if before.Casing == words.Capitalised || before.End-before.Start <= 3 && !s.Follows(i, "ms") {
			return telling
		}
		return 2
	case mark == ',' && before.Plays(words.Human):
		return 2
	case mark != 0:
		return 0
	}
	return s.phraseScore(before, w)
}

// phraseScore is leftOfName for a word that runs straight on to w.
func (s *pass) phraseScore(before, w words.Word) int {
	i := before.End
	switch {
	case s.Follows(i, "name is", "name's", "name’s", "name was", "name ist"):
		start := words.Before(s.Scanner, before.Start-1).Start
		if s.Follows(before.Start, "name'", "name’") {
			start = s.RunBack(s.RunBack(before.Start, ascii.Quote|ascii.High, 3), ascii.Letter, words.MaxLength)
		}
		if owner := words.Before(s.Scanner, start-1); owner.Plays(words.NameOwner|words.Human) || s.Follows(start, "'s ", "mein ", "sur") || s.Follows(i, "surname is") {
			return telling + 1
		}
		return 2
	case s.Follows(i, "зовут", "nome é"), s.Follows(i, " named", " called") && s.namesSomeone(words.Before(s.Scanner, before.Start-1)):
		return telling
	case w.Casing == words.LowerCase && w.Is(words.AnyGiven) && (before.Plays(words.Human) || s.Follows(i, " ex", " bf", " gf")) &&
		s.Follows(before.Start, "my ", "our ", "his ", "her "):
		return sure
	case s.Follows(i, "call me", "calls me", "called me", "appelle", "me llamo", "ich heiße", "mi chiamo", "known as", "goes by", "named him", "named her"):
		if w.Casing == words.LowerCase {
			return 3
		}
		return telling
	case s.Follows(i, "i'm", "i’m", "i am", " im"), before.Plays(words.Human) && (w.Casing != words.LowerCase || !w.Is(lexicon.CommonFamily)):
		return 3
	case before.Plays(words.ToPerson), s.Follows(i, "me and", "this is", "it's", "talk to", "talked to", "speak to", "spoke to", "belongs to", "assigned to", "according to",
		"mail to", "send to", "sent to", "this to", "it to", "write to", "wrote to", "letter to", "message to", "reply to", "out to", "note to"):
		return 2
	case before.Plays(words.PlacePrefix) && before.Casing == words.Capitalised:
		return -2 * sure
	case before.Plays(words.ToThing), s.Follows(i, "university of", "city of", "state of", "moved to", "travelling to", "traveling to", "flight to", "trip to"):
		return -3
	case before.Casing == words.Capitalised && !before.Plays(words.Function) && before.End != s.lastEnd && s.Is(before.Start-2, ascii.Letter):
		return -1 // the middle of a title
	}
	return 0
}

// namesSomeone reports whether w is a word for a person, as in "a guy named".
func (s *pass) namesSomeone(w words.Word) bool {
	return w.Plays(words.Human) && !s.Follows(w.End, "client", "driver", "child", "writer", "manager", "sender", "producer") ||
		s.Follows(w.End, " guy", " girl", " boy", " man", " woman", " lady", "someone", "somebody", " person")
}

// labelStart returns the start of the last two words of the label that ends at i.
func (s *pass) labelStart(i int) int {
	start := s.RunBack(i, ascii.URLSafe|ascii.High, scan.MaxName)
	if s.At(start-1) == ' ' && s.Is(start-2, ascii.Letter) {
		return s.RunBack(start-1, ascii.Letter, words.MaxLength)
	}
	return start
}

// labelScore is what a form's label or a JSON key says for its value w being a name.
func (s *pass) labelScore(label string, w words.Word) int {
	rest, last := words.Pop(label)
	if last == "" {
		return 0
	}
	_, owner := words.Pop(rest)
	role, ownerRole := words.Roles().Of(lexicon.KeyOf(last)), words.Roles().Of(lexicon.KeyOf(owner))
	lowered := w.Casing == words.LowerCase
	switch last = ascii.ToLowerString(last); {
	case last == "name" && ownerRole&(words.NameOwner|words.Human) != 0, role&words.Human != 0 && ascii.ContainsFold(last, "name"):
		if ascii.ContainsFold(owner, "user", "display", "client", "driver") {
			return 2
		}
		return telling + 1
	case last == "name" && owner == "" && !lowered:
		if label[len(rest)] == 'N' { // a form's label, not a key in code
			return 3
		}
		return 2
	case lowered && !w.Is(lexicon.CommonGiven):
		return 0
	case last == "by" || last == "author":
		return 3
	case role&words.Human != 0 && !ascii.ContainsFold(last, "assistant", "client", "driver"):
		if w.Is(lexicon.Word | lexicon.Product) {
			return 3
		}
		return sure
	case last == "from" || last == "to" || last == "cc" || last == "owner" || last == "user":
		return 1
	case ascii.ContainsFold(last, "city", "state", "country", "town", "company", "organi", "location", "brand", "product", "font", "model"),
		last == "name" && ownerRole&words.Thing != 0:
		return -2 * sure
	}
	return 0
}

// rightOfName is what the text after n says for its being a name.
func (s *pass) rightOfName(n *name) int {
	end, lone := n.end, n.count == 1 && n.initials == 0
	switch c := s.At(end); {
	case c == '@' || c == '(' && lone || ascii.OneOf(c, "[{=_") || c == '.' && s.Is(end+1, ascii.Letter) && (lone || s.Is(end+1, ascii.Lower)) ||
		c == '/' && lone && !s.Is(end+1, ascii.Upper):
		return never
	case lone && s.isMonth(n.words[0]):
		return never
	case lone && s.readsAsCode(n):
		return -sure
	case s.SkipAny(end, "'s ", "’s ") > end:
		if words.At(s.Scanner, s.SkipAny(end, "'s ", "’s ")).Plays(words.Thing) {
			return -2
		}
		return 1
	case s.Has(end, " <") && s.At(s.Run(end+2, ascii.URLSafe|ascii.Dot, nameReach)) == '@':
		return 3
	case c == ',' && s.SkipAny(end, ", inc", ", llc", ", ltd") > end:
		return never
	case c == ',':
		next := words.Next(s.Scanner, end+1)
		if next.Casing == words.AllCaps && words.LookUp(words.Regions, s.Text[next.Start:next.End]) && !s.HasFold(next.Start, "md") {
			return -sure // Austin, TX
		}
		if age := s.Run(next.Start, ascii.Digit, 3); next.Plays(words.PersonVerb) || age-next.Start == 2 && s.Has(age, ", ") && s.Is(age+2, ascii.Letter) ||
			s.SkipAny(next.Start, "md", "phd", "rn", "esq") == next.End && next.End > next.Start {
			return 2
		}
	case c == ':' && lone && s.StartsLine(n.start) && !n.words[0].Is(lexicon.Word) && s.Is(end+2, ascii.Upper|ascii.Quote):
		return 1 // a speaker
	case n.next.Plays(words.Thing) && (n.next.Casing != words.LowerCase || lone):
		return never
	case n.next.Plays(words.PersonVerb) && n.next.Casing == words.LowerCase:
		return 2
	case lone && n.words[0].Is(lexicon.CommonGiven) && s.Has(end, " and ") && s.pairsWith(n.words[0], words.At(s.Scanner, end+len(" and "))):
		return 2
	case n.next.Plays(words.Auxiliary) && n.next.Casing == words.LowerCase &&
		(!lone || n.words[0].Is(words.AnyName) && (!n.words[0].Is(lexicon.Word) || n.words[0].Is(lexicon.CommonGiven) && !s.Has(end, " and"))):
		return 1
	case n.next.Casing == words.Capitalised && !n.next.Plays(words.Function|words.Generation) && n.next.Is(lexicon.Word) && !n.next.Is(words.CommonName):
		return -2 // the start of a title, or of a firm's name
	}
	return 0
}

// pairsWith reports whether other is a second person, as in "Bill and Sue" or "sarah and i".
func (s *pass) pairsWith(w, other words.Word) bool {
	return other.Is(lexicon.CommonGiven) && other.Casing == w.Casing && !words.LookUp(months, s.Text[other.Start:other.End]) ||
		s.SkipAny(other.Start, "i ", "me ") > other.Start
}

// readsAsCode reports whether a lone word is part of a compound, or is declared or assigned to.
func (s *pass) readsAsCode(n *name) bool {
	indented := s.At(n.start-1) == '\t' && s.Is(n.start-2, ascii.Space)
	return s.At(n.end) == '-' && s.Is(n.end+1, ascii.Alnum) || s.SkipAny(n.end, "::", " = ", " := ", " {") > n.end ||
		indented && ascii.OneOf(s.At(n.end), " :") && !n.next.Plays(words.PersonVerb|words.Auxiliary)
}

var months = words.Set("jan jun june april may august")

// isMonth reports whether a name that is also a month's stands next to a number.
func (s *pass) isMonth(w words.Word) bool {
	return words.LookUp(months, s.Text[w.Start:w.End]) && (s.Is(s.Run(w.End, ascii.Blank|ascii.Punctuation, 3), ascii.Digit) || s.Is(w.Start-2, ascii.Digit) ||
		s.Has(w.End, "\u00a0") && s.Is(w.End+2, ascii.Digit) || s.Follows(s.RunBack(w.Start, ascii.Space|ascii.Quote|ascii.Punctuation, 8), "may", "march") ||
		s.Follows(w.Start, "th ", "st ", "nd ", "rd ", " of ", " in ") ||
		s.SkipAny(s.Run(w.End, ascii.Blank|ascii.Quote|ascii.Punctuation|ascii.LineBreak, 8), "feb", "jul") > s.Run(w.End, ascii.Blank|ascii.Quote|ascii.Punctuation|ascii.LineBreak, 8))
}
