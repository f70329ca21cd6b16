package redact

import (
	"slices"
	"strings"

	"tunic/core/detect"
)

// maxUnrestored bounds the labels that an Answer lists as not restored.
const maxUnrestored = 1000

// Answer rewrites the texts of one answer. It is not safe for concurrent use.
type Answer struct {
	Found      Tally
	Unrestored []string // labels that the model invented or mangled

	redactor   *Redactor
	table      *table
	categories []detect.Category
	restored   map[*entry]struct{}
	// own has the labels made for values in the answer, which never come back.
	own map[*entry]struct{}
}

// Answer starts on the answer to the redacted request. A label of one of the
// categories that stands for nothing counts as invented.
func (r *Result) Answer(categories []detect.Category) *Answer {
	return &Answer{
		Found: Tally{}, redactor: r.redactor, table: r.table, categories: categories,
		restored: map[*entry]struct{}{}, own: map[*entry]struct{}{},
	}
}

// Restored returns how many different labels came back as their values.
func (a *Answer) Restored() int { return len(a.restored) }

// Keep remembers the labels under a handle that a later request may give in
// place of this conversation.
func (a *Answer) Keep(handle string) {
	if memory := a.redactor.Memory; memory != nil {
		memory.keep(handle, a.table)
	}
}

// hide returns the stand-in for a value in the answer. Labels go on from the
// request's numbering.
func (a *Answer) hide(value string, category detect.Category) string {
	a.Found.add(category, value)
	if a.redactor.Mask {
		return mask(category, value)
	}
	e, fresh := a.table.assign(value, category)
	if fresh {
		a.own[e] = struct{}{}
	}
	return e.text
}

// restore returns the entry for a label that is to come back, or nil.
func (a *Answer) restore(l label) *entry {
	e, held := a.table.byLabel[l]
	if !held && slices.Contains(a.categories, l.category) {
		a.table.reserve(l)
		a.unrestored(l.String())
	}
	if _, own := a.own[e]; e == nil || own || !a.redactor.Restore && !e.lookalike {
		return nil
	}
	if _, again := a.restored[e]; !again {
		a.restored[e] = struct{}{}
		if memory := a.redactor.Memory; memory != nil && !e.lookalike {
			memory.remember(e)
		}
	}
	return e
}

func (a *Answer) unrestored(text string) {
	if len(a.Unrestored) < maxUnrestored && !slices.Contains(a.Unrestored, text) {
		a.Unrestored = append(a.Unrestored, text)
	}
}

// noteMangled lists assigned labels that stand in text too altered to restore:
// EMAIL_1, <EMAIL 1>, [email_1] or [EMAIL].
func (a *Answer) noteMangled(text string) {
	for category := range a.table.last {
		for _, stem := range []string{string(category), "[" + strings.ToLower(string(category))} {
			for at := 0; ; {
				skip := strings.Index(text[at:], stem)
				if skip < 0 {
					break
				}
				before, after := text[:at+skip], text[at+skip+len(stem):]
				a.noteStem(category, before, after)
				at += skip + len(stem)
			}
		}
	}
}

func (a *Answer) noteStem(category detect.Category, before, after string) {
	if strings.HasSuffix(before, "[") && strings.HasPrefix(after, "]") {
		a.unrestored("[" + string(category) + "]")
		return
	}
	after = after[:min(len(after), maxDigits+1)]
	digits := strings.TrimLeft(after, "_- ")
	digits = digits[:len(digits)-len(strings.TrimLeft(digits, "0123456789"))]
	inWord := before != "" && (isUpper(before[len(before)-1]) || before[len(before)-1] == '_')
	if l, ok := parseName(string(category) + "_" + digits); ok && !inWord && a.table.byLabel[l] != nil {
		a.unrestored(l.String())
	}
}

// percentEncode makes a value safe in a URL, unless it was found in one.
func percentEncode(value string) string {
	var out strings.Builder
	out.Grow(len(value) + 8)
	for i, c := range []byte(value) {
		encoded := c == '%' && i+2 < len(value) && strings.Trim(value[i+1:i+3], "0123456789ABCDEFabcdef") == ""
		if encoded || isLetter(c) || isDigit(c) || strings.IndexByte("-._~@", c) >= 0 {
			out.WriteByte(c)
		} else {
			const hex = "0123456789ABCDEF"
			out.Write([]byte{'%', hex[c>>4], hex[c&15]})
		}
	}
	return out.String()
}
