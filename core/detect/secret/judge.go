package secret

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/spelling"
	"tunic/core/detect/internal/words"
)

// uuidTail is the longest run in a UUID, which under a vague name is an id.
const uuidTail = 12

// sentenceWords mark a quoted value as a message about a password, not a passphrase.
var sentenceWords = words.Set("the is be must your you not to a an for of or and in with enter please invalid required new")

func isSecret(s *scan.Scanner, kind secrecy, how link, name string, v value) bool {
	text := s.Text[v.Start:v.End]
	if isPlaceholder(text) || s.LabelEnd(v.Start) >= v.End || isPath(text) || isDottedNumber(text) || isVariable(s, kind, v) {
		return false
	}
	// Summer(2024) and Hello.World read as code, but stand where configuration has its values.
	setting := kind == passwordName && (how == literalLink || how == colonLink && s.EndsLine(v.End) && ascii.ClassesOf(text)&ascii.Digit != 0) &&
		s.EndsPart(v.End) &&
		ascii.Classes[text[0]]&ascii.Upper != 0 && ascii.Classes[text[1]]&ascii.Lower != 0 && !strings.ContainsAny(text, "_<") &&
		!ascii.OneOf(s.At(v.End), `,)"'`) && !ascii.ContainsFold(text, "pass", "string")
	// A generator's m5LzF.rqflu8cM reads as a member, but not on a line of .env.
	setting = setting || kind == passwordName && how == literalLink && s.EndsLine(v.End) && ascii.ClassesOf(name)&ascii.Lower == 0 &&
		ascii.ClassesOf(text)&ascii.Letter == ascii.Letter && !strings.ContainsAny(text, "([{<$") && !ascii.ContainsFold(text, "pass", "pw") && !spelling.ReadsAsWords(text)
	if !v.quoted && (how == argumentLink || isCode(text) && !setting) {
		return false
	}
	if kind == tokenName && how == literalLink && len(text) >= 6 && ascii.Only(name, ascii.Upper|ascii.Digit|ascii.Underscore) {
		kind = secretName // a line of .env
	}
	c := ascii.ClassesOf(text)
	short := len(name) <= len("pass") // "pass", "pin" and "pwd" have other meanings
	switch {
	case strings.HasSuffix(ascii.ToLowerString(name), "pin"):
		return ascii.Only(text, ascii.Digit) && len(text) >= 4 && len(text) <= 8
	case c&ascii.Space != 0:
		sentence, chosen := false, false
		for word := range strings.FieldsSeq(text) {
			sentence = sentence || words.LookUp(sentenceWords, word)
			chosen = chosen || len(word) >= 6 && ascii.Only(word, ascii.Alnum) && isMixed(word)
		}
		return kind == passwordName && !short && how >= proseLink && (chosen || !sentence && ascii.Classes[text[0]]&(ascii.Lower|ascii.Digit) != 0) &&
			!ascii.ContainsFold(text, "passw", "%s", ": ") && !strings.ContainsAny(text, ",+(")
	case kind < passwordName && ascii.Only(text, ascii.WordByte|ascii.Dot) && spelling.WordShare(text) > 0.25 &&
		ascii.ContainsFold(text, "key", "token", "signature", "param") && (!v.quoted || c&ascii.Letter == ascii.Letter) && how != literalLink:
		return false // newMLKEMPublicKey768
	case kind == maybeSecret && how != literalLink && ascii.ContainsFold(name, "signature", "sessionid", "session_id"):
		return false // these open something only in a URL or a cookie
	case kind < passwordName && ascii.Only(text, ascii.WordByte) && c&ascii.Underscore != 0 && spelling.WordShare(text) > 0.9 && how != literalLink,
		strings.EqualFold(name, "token") && ascii.Only(text, ascii.Lower|ascii.Digit|ascii.Dot) && strings.Count(text, ".") >= 2 && spelling.WordShare(text) > 0.8:
		return false // the name of a setting, or of a lexer's token
	case kind == maybeSecret:
		return len(text) >= 16 && spelling.IsRandom(text) && !spelling.ReadsAsWords(text) && spelling.LongestRun(text) > uuidTail && !strings.ContainsAny(text, ",;(<{\\") &&
			(how != looseLink || !ascii.Only(text, ascii.Hex))
	case how == looseLink && !v.quoted:
		if strings.HasPrefix(text, "*)") || strings.Contains(text, "_") && strings.Contains(text, "(") { // a cast or a macro in C
			return false
		}
		return len(text) >= 12 && c&ascii.Digit != 0 && spelling.IsRandom(text) && spelling.LongestRun(text) >= 8 ||
			kind == passwordName && (!short || name == "pw" && c&ascii.Digit != 0 && !strings.ContainsAny(text, "=(.")) &&
				len(text) >= 6 && isMixed(strings.TrimRight(text, "?!"))
	case spelling.IsRandom(text) && len(text) >= 8 && (kind > tokenName || spelling.LongestRun(text) >= 7 || len(text) >= 20):
		return true
	case kind == tokenName && ascii.ContainsFold(name, "cred") && strings.ContainsAny(text, ":/") && isMixed(text):
		return true // admin:hunter2
	case kind == tokenName:
		literal := v.quoted && how != argumentLink || how == literalLink || how == colonLink && s.EndsLine(v.End)
		return literal && len(text) >= 8 && c&ascii.Digit != 0 && c&ascii.High == 0 && (c&ascii.Letter != 0 || len(text) >= 12) &&
			(len(name) > len("token") || spelling.LongestRun(text) >= 8)
	}
	return isPassword(s, kind, how, name, v)
}

// isPassword judges a value that a person may have chosen.
func isPassword(s *scan.Scanner, kind secrecy, how link, name string, v value) bool {
	text := s.Text[v.Start:v.End]
	c := ascii.ClassesOf(text)
	short := len(name) <= len("pass")
	if len(text) < 4 && (short || kind != passwordName) {
		return false
	}
	if isMixed(text) || ascii.Only(text, ascii.Digit) && len(text) >= 4 && (kind == passwordName || how == literalLink) {
		// In code, password2 and sha256Sum are variables.
		variable := !v.quoted && ascii.Only(text, ascii.WordByte) && ascii.Classes[text[0]]&ascii.Lower != 0 &&
			ascii.OneOf(s.At(v.End), ",)") && how != proseLink &&
			ascii.ContainsFold(text, "pass", "pw", "secret")
		return !variable && (v.quoted || how != spacedLink || !s.Has(v.End, " + "))
	}
	// What is left is words. They count where nothing but a literal can stand.
	word := ascii.Only(text, ascii.Letter|ascii.Dash|ascii.Underscore|ascii.Dot|ascii.High)
	shouted := ascii.Only(name, ascii.Upper|ascii.Digit|ascii.Underscore)
	switch {
	case how == argumentLink:
		return kind == passwordName && !short && s.At(v.Start-2) == '(' && strings.HasPrefix(name, "set") && !ascii.ContainsFold(text, "pass")
	case ascii.Only(text, ascii.Upper|ascii.Underscore) && c&ascii.Underscore != 0, !word && c&(ascii.Letter|ascii.High) == 0:
		return false // the name of a variable
	case short && !v.quoted && how != literalLink, short && strings.EqualFold(name, "pass") && !shouted && !v.quoted:
		return false
	case word && ascii.ContainsFold(text, "passw", "secret") && (!shouted || v.quoted) &&
		(strings.EqualFold(text, name) || c&(ascii.Upper|ascii.Underscore) != 0 || !v.quoted):
		return false
	case v.quoted:
		return how != looseLink && c&ascii.High == 0 || kind == passwordName && !short && c&ascii.High == 0
	case how == proseLink || how == looseLink || kind != passwordName && !shouted:
		return false
	case how == literalLink:
		return shouted || !ascii.OneOf(s.At(v.End), ",)")
	}
	return s.EndsLine(v.End) && c&ascii.Underscore == 0 && (shouted || c&ascii.Upper == 0)
}

// isDottedNumber knows a package's version, such as ^5.0.2-beta.1, and an object identifier.
func isDottedNumber(text string) bool {
	number, _, _ := strings.Cut(strings.TrimLeft(text, "^~>="), "-")
	major, _, _ := strings.Cut(number, ".")
	return ascii.Only(number, ascii.Digit|ascii.Dot) && strings.Count(number, ".") >= 2 && (len(major) == 1 || text[0] == '^' || text[0] == '~')
}

// isMixed reports whether text has letters and also digits or signs, as chosen passwords do.
func isMixed(text string) bool {
	c := ascii.ClassesOf(text)
	return c&ascii.Letter != 0 && (c&ascii.Digit != 0 || strings.ContainsAny(text, "!@#$%^&*+?~") && len(text) >= 6)
}
