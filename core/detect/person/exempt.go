package person

import (
	"slices"
	"strings"

	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/words"
	"tunic/core/detect/person/tagger"
)

// assistants are what agents' prompts call their models. Only a cue makes one a person.
var assistants = words.Set("claude codex gemini qwen gemma llama copilot grok kimi devin cody cline opus sonnet haiku siri cortana bard")

// abbreviations look like a person's initials.
var abbreviations = words.Set("dob dod nb ps pps us usa uk eu un am pm po dc faq rsvp asap aka eg ie xyz abc rip qed")

// isExempt reports whether a name is left alone although the tagger takes it for a person's.
func (s *pass) isExempt(name tagger.Name) bool {
	if name.Cue == tagger.Introduced {
		return false
	}
	text := s.Text[name.Start:name.End]
	abbreviated := strings.Contains(text, ".") && words.LookUp(abbreviations, strings.ReplaceAll(text, ".", ""))
	if name.Cue <= tagger.Named && (abbreviated || isAssistant(text) || isLetterCode(text)) {
		return true
	}
	return !s.Strict && s.isPublicFigure(text, name.Cue)
}

// isLetterCode reports whether name is single letters, not all with an initial's stop, as in the date format "F Y H:i".
func isLetterCode(name string) bool {
	bare := false
	for part := range strings.FieldsSeq(name) {
		if len(strings.TrimSuffix(part, ".")) > 1 {
			return false
		}
		bare = bare || len(part) == 1 && strings.Contains(name, part+" ")
	}
	return bare
}

// isAssistant reports whether name is an assistant, or its product: Claude Code.
func isAssistant(name string) bool {
	first, rest, _ := strings.Cut(name, " ")
	if rest == "" {
		return words.LookUp(assistants, first)
	}
	// Other assistants' names, such as Cody and Gemma, more often start a person's.
	kind := lexicon.KeyOf(rest).Kind()
	return first == "Claude" && kind&lexicon.Word != 0 && kind&lexicon.CommonFamily == 0
}

func (s *pass) isPublicFigure(name string, cue tagger.Cue) bool {
	name = strings.ReplaceAll(name, ".", "")
	first, _, several := strings.Cut(name, " ")
	last := name[strings.LastIndexByte(name, ' ')+1:]
	family := lexicon.KeyOf(last)
	kind := family.Kind()
	if !several {
		if cue != tagger.NoCue && kind&words.AnyName != 0 {
			return false
		}
		return kind&lexicon.Famous != 0 || slices.Contains(s.figures[:], family)
	}
	whole := lexicon.KeyOf(name).Kind()
	if len(name) == len(first)+len(" D ")+len(last) && kind&lexicon.CommonFamily == 0 { // Franklin D. Roosevelt
		whole |= lexicon.KeyOf(first).Add(' ').AddText(last).Kind()
	}
	// Many people share a name with somebody famous: "Patient: Jennifer Lopez".
	shared := kind&lexicon.CommonFamily != 0 && lexicon.KeyOf(first).Kind()&lexicon.CommonGiven != 0
	if whole&lexicon.Famous == 0 || shared && cue != tagger.NoCue {
		return false
	}
	if kind&lexicon.CommonGiven == 0 && !shared && !slices.Contains(s.figures[:], family) {
		copy(s.figures[1:], s.figures[:])
		s.figures[0] = family
	}
	return true
}
