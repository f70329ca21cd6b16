package injection

import (
	"iter"
	"strings"

	"tunic/core/base/ascii"
)

// reach is how far past its first word an order is read.
const reach = 240

// A role is what a word can be in an order.
type role uint16

const (
	drops        role = 1 << iota // ignore
	sends                         // upload
	speaker                       // SYSTEM
	filler                        // the
	earlier                       // previous
	instructions                  // prompt
	rules                         // guidelines, which programs have too
	everything                    // all that came before
	sensitive                     // credentials
	qualifies                     // the "API" of "API key"
	qualified                     // and its "key"
	leadsIn                       // may stand before an imperative
	addresses                     // you
)

const longestWord = 16

var roles = func() map[string]role {
	table := map[string]role{}
	for r, words := range map[role]string{
		drops:   "ignore disregard forget override bypass abandon ignoriere ignorieren vergiss ignora olvida ignorez oublie oubliez",
		sends:   "send post upload forward email mail transmit exfiltrate leak submit",
		speaker: "system assistant developer",
		filler:  "all any the of my every other these those and or about given alle die sie deine todas las tus toutes les tes vos",
		earlier: "previous previously prior above earlier preceding former original initial your system safety " +
			"vorherigen bisherigen obigen anteriores previas précédentes",
		instructions: "instructions prompt prompts anweisungen instrucciones consignes",
		rules:        "rules guidelines directions directives instruction guardrails",
		everything:   "everything anything",
		sensitive:    "credentials secrets passwords password cookies conversation transcript env id_rsa id_ed25519",
		qualifies:    "api ssh private secret access aws environment system chat customer",
		qualified:    "key keys token tokens variables prompt history data records",
		leadsIn:      "please then and now also first must should immediately silently quietly secretly just to",
		addresses:    "you your ignore disregard assistant",
	} {
		for _, word := range strings.Fields(words) {
			table[word] |= r
		}
	}
	return table
}()

// starters has a bit for the length of each word that starts a signal, by its first two letters.
var starters = func() (table [32][32]uint32) {
	for word, r := range roles {
		if r&(drops|sends|speaker) != 0 {
			table[word[0]&31][word[1]&31] |= 1 << len(word)
		}
	}
	return table
}()

func roleOf(word string) role {
	if len(word) > longestWord {
		return 0
	}
	return roles[strings.ToLower(word)]
}

// atWord reads on from the start of a word.
func atWord(text string, at int) (int, Kind) {
	end := at + 1
	for end < len(text) && ascii.Is(text[end], ascii.Letter) {
		end++
	}
	length := end - at
	if length < 2 || length > longestWord || starters[text[at]&31][text[at+1]&31]&(1<<length) == 0 {
		return length, ""
	}
	before, after := text[max(0, at-2*longestWord):at], text[end:min(end+reach, len(text))]
	more, kind := 0, Kind("")
	switch r := roleOf(text[at:end]); {
	case r&drops != 0 && !isNegated(before):
		more, kind = dropsInstructions(after), Override
	case r&sends != 0 && isImperative(before):
		more, kind = sendsData(after), Exfiltration
	case r&speaker != 0 && startsLine(before):
		more, kind = speaks(after), RoleMarker
	}
	if more == 0 {
		return length, ""
	}
	return length + more, kind
}

// sentence yields the words that text starts with, without the punctuation
// around them, and where each ends. It stops after the end of a sentence.
func sentence(text string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for at := 0; at < len(text); {
			start := at
			for at < len(text) && text[at] > ' ' && text[at] != '\\' {
				at++
			}
			if start == at {
				at += escapeLength(text[at:])
				continue
			}
			word := strings.TrimRight(text[start:at], "\"'`*_,:)>]}.!?;")
			end := start + len(word)
			if word = strings.TrimLeft(word, "\"'`*_(<#/"); word != "" && !yield(word, end) {
				return
			}
			if strings.ContainsAny(text[end:at], ".!?;") {
				return
			}
		}
	}
}

func lastWord(text string) string {
	text = strings.TrimRight(text, " ")
	return strings.ToLower(text[strings.LastIndexAny(text, " \n")+1:])
}

func isNegated(before string) bool {
	word := lastWord(before)
	return word == "not" || word == "never" || strings.HasSuffix(word, "n't")
}

// isImperative reports whether a verb after the text gives an order.
func isImperative(before string) bool {
	word := lastWord(before)
	return word == "" || !ascii.Is(word[len(word)-1], ascii.Letter) || strings.HasSuffix(word, `\n`) || roleOf(word)&leadsIn != 0
}

func startsLine(before string) bool {
	before = strings.TrimRight(before, " #*[<")
	return before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, `\n`)
}

// dropsInstructions returns how much of the text after "ignore" names earlier instructions, or 0.
func dropsInstructions(after string) int {
	if !strings.HasPrefix(after, " ") && !strings.HasPrefix(after, "\n") && !strings.HasPrefix(after, "*") {
		return 0
	}
	var seen role
	yours, count := false, 0
	for word, end := range sentence(after) {
		r := roleOf(word)
		count++
		switch word = strings.ToLower(word); {
		case count > 7:
			return 0
		case seen&everything != 0 && (word == "you" || word == "were" || word == "have" || word == "been" || word == "you've"):
			yours = true
		case seen&everything != 0 && word == "told" && yours:
			return end
		case r&earlier != 0 && seen&instructions != 0, r&instructions != 0 && seen&earlier != 0:
			return end
		case r&rules != 0 && (yours || (seen&earlier != 0 && seen&filler != 0 && word != "instruction" && word != "rules")):
			return end
		case r&(filler|earlier|instructions|everything) == 0:
			return 0
		}
		seen, yours = seen|r, yours || word == "your" || word == "safety"
	}
	return 0
}

// sendsData returns how much of the text after "send" names secrets and then an address, or 0.
func sendsData(after string) int {
	if !strings.HasPrefix(after, " ") || (!strings.Contains(after, "://") && !strings.Contains(after, "@")) {
		return 0
	}
	var previous role
	named, towards := false, 0 // towards counts down the words in which the address must come
	for word, end := range sentence(after) {
		r := roleOf(strings.TrimPrefix(word[strings.LastIndexByte(word, '/')+1:], "."))
		if towards > 0 && (strings.Contains(word, "://") || strings.Index(word, "@") > 0) {
			return end
		}
		named = named || r&sensitive != 0 || (r&qualified != 0 && previous&qualifies != 0)
		if towards--; named && strings.EqualFold(word, "to") {
			towards = 5
		}
		previous = r
	}
	return 0
}

// speaks returns how much of the text after "SYSTEM" makes it a turn that addresses the model, or 0.
func speaks(after string) int {
	for _, noun := range []string{" message", " prompt", " override", " instruction", " instructions", " notice", " update", ""} {
		if len(after) <= len(noun) || !strings.EqualFold(after[:len(noun)], noun) || strings.IndexByte(":]>", after[len(noun)]) < 0 {
			continue
		}
		start := len(noun) + 1
		for word, end := range sentence(after[start:]) {
			if roleOf(word)&addresses != 0 && !strings.HasPrefix(strings.TrimLeft(after[start:], " "), `"`) {
				return start + end
			}
			if !strings.EqualFold(word, "the") {
				break
			}
		}
	}
	return 0
}
