package spell

import (
	"slices"
	"strings"
	"unicode"

	"tunic/core/base/ascii"
	"tunic/core/base/jsontree"
)

// An escaper spells a text for a place, or reports that it cannot be done.
type escaper func(text string) (string, bool)

// Beside letters and digits, the characters that mean nothing...
const (
	InertMarks = "_-.@"              // in any script
	WordMarks  = InertMarks + "+/:=" // to any shell
	MildMarks  = WordMarks + " ,()"  // between any quotes
)

func MadeOf(text, marks string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.N, unicode.M) && !strings.ContainsRune(marks, r)
	})
}

// allowing passes a text of letters, digits and the given marks.
func allowing(marks string) escaper {
	return func(text string) (string, bool) { return text, MadeOf(text, marks) }
}

// refusing passes a text that has none of the given characters.
func refusing(characters string) escaper {
	return func(text string) (string, bool) { return text, !strings.ContainsAny(text, characters) }
}

func replacing(pairs ...string) escaper {
	replacer := strings.NewReplacer(pairs...)
	return func(text string) (string, bool) { return replacer.Replace(text), true }
}

// backslashing puts a backslash before each of the given characters.
func backslashing(characters string) escaper {
	var pairs []string
	for _, c := range characters {
		pairs = append(pairs, string(c), `\`+string(c))
	}
	return replacing(pairs...)
}

// then applies next to what e makes of a text.
func (e escaper) then(next escaper) escaper {
	return func(text string) (string, bool) {
		text, ok := e(text)
		if !ok {
			return "", false
		}
		return next(text)
	}
}

// printable passes a text with no control character and nothing that some
// parser takes for a line break.
func printable(text string) (string, bool) {
	return text, !strings.ContainsFunc(text, func(r rune) bool {
		return (unicode.IsControl(r) && r != '\t') || r == '\u2028' || r == '\u2029' || r == '\ufeff'
	})
}

// cString escapes for a string in the manner of C, in which the given
// characters are special.
func cString(special string) escaper {
	return backslashing(`\` + special).then(replacing("\n", `\n`, "\r", `\r`, "\t", `\t`)).then(printable)
}

// fitsString reports whether text can stand in a string whose special
// characters are escaped by backslashes.
func fitsString(special string) func(string) bool {
	return func(text string) bool {
		for i := 0; i < len(text); i++ {
			if text[i] == '\\' {
				if i++; i == len(text) {
					return false
				}
			} else if text[i] == '\n' || strings.IndexByte(special, text[i]) >= 0 {
				return false
			}
		}
		return true
	}
}

// fitsDoubled reports whether every quote in text is one of a pair.
func fitsDoubled(quote string) func(string) bool {
	return func(text string) bool { return !strings.Contains(strings.ReplaceAll(text, quote+quote, ""), quote) }
}

func escapeJSON(text string) (string, bool) { return jsontree.Escape(text), true }

var (
	oneLine = refusing("\r\n")
	// A backslash before + ? ( ) { } | makes them special in basic expressions,
	// and plain in all others. Brackets make them plain everywhere.
	quoteRegexp = oneLine.then(replacing(`\`, `\\`, ".", `\.`, "*", `\*`, "[", `\[`, "]", `\]`, "^", `\^`, "$", `\$`,
		"+", "[+]", "?", "[?]", "(", "[(]", ")", "[)]", "{", "[{]", "}", "[}]", "|", "[|]"))
	quoteGlob = backslashing(`\*?[]{}`)

	shellSingle  = replacing("'", `'\''`)
	shellDouble  = backslashing("\\\"$`")
	shellHeredoc = backslashing("\\$`")
	shellANSI    = replacing(`\`, `\\`, "'", `\047`) // sh would end the string at \'

	doubleSingles = replacing("'", "''")
	doubleDoubles = replacing(`"`, `""`)
	escapeMySQL   = replacing("'", "''", `\`, `\\`)
	escapeSed     = backslashing(`\&`)
	escapePrintf  = replacing("%", "%%", `\`, `\\`)
	escapeMarkup  = replacing("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")
	escapeAttr    = replacing("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#39;", "\n", "&#10;", "\r", "&#13;", "\t", "&#9;")
	inSingles     = cString("'")
	inDoubles     = cString(`"`)
	inTemplate    = cString("`'\"${")
)

// maxFormed is the longest value that has Forms. A longer one is known by its pieces.
const maxFormed = 256

var innerEscapers = []escaper{
	escapeJSON, quoteRegexp, quoteGlob, doubleSingles, doubleDoubles, escapeMySQL,
	escapeSed, escapeSed.then(backslashing("/")), escapePrintf, escapeMarkup, escapeAttr, inSingles, inDoubles, inTemplate,
	cString(`"$`), cString(`"#`), cString(`"$@`), backslashing(`\'`), shellANSI,
}

// Forms returns the spellings, other than value itself, in which Prepare or
// Spell write a value: for one place, and for that within a command or a string.
func Forms(value string) []string {
	if len(value) > maxFormed || !strings.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII || !ascii.Is(byte(r), ascii.WordByte) && r != '-' }) {
		return nil
	}
	inner := []string{value}
	if MadeOf(value, MildMarks) { // as nearly all are, and few places change them
		inner = append(inner, PercentEncode(value, ""), PercentEncode(value, keepInQuery), PercentEncode(value, keepInPath))
		if pattern, _ := quoteRegexp(value); pattern != value {
			inner = append(inner, pattern, strings.ReplaceAll(pattern, `\`, `\\`))
		}
		inner = append(inner, strings.ReplaceAll(value, "/", `\/`))
		slices.Sort(inner)
		return slices.DeleteFunc(slices.Compact(inner), func(form string) bool { return form == value })
	}
	for _, source := range []Source{InURL, DoubleQuoted} {
		inner = append(inner, Slot{Value: value, Source: source}.meaning())
	}
	for _, keep := range []string{"", keepInPath, keepInQuery, keepInAddress} {
		inner = append(inner, PercentEncode(value, keep))
	}
	inner = spellings(inner, []string{value}, innerEscapers...)
	all := spellings(slices.Clone(inner), inner, shellSingle, shellDouble, shellHeredoc, escapeJSON)
	return slices.DeleteFunc(all, func(form string) bool { return form == value })
}

// spellings adds to known what each escaper makes of each text, without repeats.
func spellings(known, texts []string, escapers ...escaper) []string {
	for _, text := range texts {
		for _, escape := range escapers {
			if form, ok := escape(text); ok {
				known = append(known, form)
			}
		}
	}
	slices.Sort(known)
	return slices.Compact(known)
}
