package tagger

import (
	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
)

// Cue is how plainly the text before a name says that it is a person's.
type Cue uint8

// The cues, weakest first.
const (
	NoCue      Cue = iota
	Named          // Name: Ward, which may be a thing's
	Titled         // Dr Okonjo
	Labelled       // Patient: Jennifer Lopez
	Introduced     // my name is Hope; last_name: Brown
)

var introductions = []string{
	"my name is", "my name's", "my name’s", "my names", "his name is", "her name is", "'s name is", "’s name is",
	"first name is", "last name is", "full name is", "maiden name is", "surname is",
	"mein name ist", "ich heiße", "ich heisse", "m'appelle", "m’appelle", "mon nom est", "me llamo", "mi nombre es",
	"mi chiamo", "meu nome é", "mijn naam is", "зовут",
}

// CueBefore returns the cue for a name in another script that starts at i.
func (t *Tagger) CueBefore(s *scan.Scanner, i int) Cue {
	*t.run.word(0) = word{start: i}
	t.run.readBefore(s)
	return t.run.readCue(s)
}

func (r *run) readCue(s *scan.Scanner) Cue {
	first, before, owner := r.word(0), r.word(-1), r.word(-2)
	switch mark := first.gap.mark; {
	case mark == ':' || mark == '=' || mark == '>':
		switch {
		case before.plays(personalName), before.plays(nameWord) && owner.plays(nameOwner|human) && !before.gap.newLine && !owner.plays(technical):
			return Introduced
		case before.plays(human) && !before.plays(technical) && mark == ':':
			return Labelled
		case before.plays(nameWord) && (owner.shape == noWord || before.gap.newLine || before.gap.mark != 0 && !ascii.OneOf(before.gap.mark, "_-.")):
			return Named
		}
	case first.gap.newLine:
	case before.plays(title) && (mark == 0 || mark == '.' && before.end-before.start <= 4):
		return Titled
	case mark == 0 && before.shape != noWord && s.Follows(before.end, introductions...):
		return Introduced
	}
	return NoCue
}

// mayFollowCue is a quick test for the places where any word may be a name.
func mayFollowCue(s *scan.Scanner, i int) bool {
	if i == 0 {
		return s.Key != ""
	}
	if s.Is(i-1, ascii.Quote) {
		i--
	}
	if s.At(i-1) != ' ' {
		return false
	}
	if s.Follows(i, "** ") {
		return true
	}
	if i--; ascii.OneOf(s.At(i-1), ".:?") {
		i = s.RunBack(i-1, ascii.Quote, 1)
		return s.Follows(i, "name", "patient", "customer", "contact", "signed", "attn", "mr", "mrs", "ms", "dr", "prof", "mme", " m")
	}
	switch ascii.ToLower(s.At(i - 1)) {
	case 's':
		return s.Follows(i, "name is", "name's", "name’s", "my names", "mrs", "ms", "miss", "naam is", "nombre es")
	case 'r':
		return s.Follows(i, "mr", "dr", "herr", "monsieur")
	case 'e':
		return s.Follows(i, "name", "call me", "appelle", "heiße", "heisse", "mme", "madame")
	case 'd':
		return s.Follows(i, " named")
	case 'm':
		return s.Follows(i, "i'm", "i’m", "i am")
	case 't', 'u', 'o', 'n':
		return s.Follows(i, "name ist", "nom est", "frau", "herrn", "llamo", "chiamo")
	}
	return s.Is(i-1, ascii.High) && s.Follows(i, "зовут", "nome é")
}
