package trace

import (
	"slices"
	"strings"

	"tunic/core/detect"
	"tunic/core/dialect"
	"tunic/core/markup"
	"tunic/core/privacy"
)

// Covered stands in for a secret. Its length says nothing of the secret's.
const Covered = "••••••••"

// InClear stands in for a secret that went on as it was. Dots would look like a mask.
const InClear = "‹secret in clear›"

// Cover returns the passage with each secret replaced, on both
// sides, and its marks moved to match. Labels stay.
func Cover(p markup.Passage) markup.Passage {
	if !slices.ContainsFunc(p.Marks, isSecret) {
		return p
	}
	marks := slices.Clone(p.Marks)
	p.Before = rewrite(p.Before, marks, beforeSpan, func(m markup.Mark) (string, bool) {
		return Covered, isSecret(m) && !m.Restored
	})
	p.After = rewrite(p.After, marks, afterSpan, func(m markup.Mark) (string, bool) {
		if m.Action == privacy.Alert {
			return InClear, isSecret(m)
		}
		return Covered, isSecret(m) && (m.Restored || m.Label == "")
	})
	p.Marks = marks
	return p
}

func isSecret(m markup.Mark) bool { return m.Category == detect.Secret }

func beforeSpan(m *markup.Mark) *markup.Span { return &m.Before }
func afterSpan(m *markup.Mark) *markup.Span  { return &m.After }

// rewrite replaces some of the marked ranges on one side, and moves the marks.
func rewrite(text string, marks []markup.Mark, side func(*markup.Mark) *markup.Span, with func(markup.Mark) (string, bool)) string {
	var out strings.Builder
	from := 0
	for i := range marks {
		span := side(&marks[i])
		out.WriteString(text[from:span.Start])
		replacement, replace := with(marks[i])
		if !replace {
			replacement = text[span.Start:span.End]
		}
		from = span.End
		*span = markup.Span{Start: out.Len(), End: out.Len() + len(replacement)}
		out.WriteString(replacement)
	}
	out.WriteString(text[from:])
	return out.String()
}

// NewestTurn returns the index of the first passage after the model's last turn,
// or else of the conversation's last turn, which is where a reader wants to begin.
func NewestTurn(passages []markup.Passage) int {
	const model = string(dialect.Assistant)
	newest, answered := -1, false
	for i, p := range passages {
		if p.Role == "" || newest >= 0 && p.Turn == passages[newest].Turn {
			continue
		}
		if !answered || p.Role == model || passages[newest].Role == model {
			newest = i
		}
		answered = answered || p.Role == model
	}
	return max(newest, 0)
}

// Finding is one value, with the first place where it stands.
type Finding struct {
	Value    string
	Label    string // or the mask; empty if the value stayed
	Category detect.Category
	Rule     string
	Action   privacy.Action // empty if Restored
	Restored bool
	Where    string
	Passage  int // an index into the passages
	Count    int // how often it stands in them
}

// Shown is the value, or Covered for a secret.
func (f Finding) Shown() string {
	if f.Category == detect.Secret {
		return Covered
	}
	return f.Value
}

// Findings lists the different values marked in passages, by first appearance.
func Findings(passages []markup.Passage) []Finding {
	type key struct {
		value, label string
		category     detect.Category
	}
	var list []Finding
	seen := map[key]int{}
	for i, p := range passages {
		for _, m := range p.Marks {
			value := p.Before[m.Before.Start:m.Before.End]
			if m.Restored {
				value = p.After[m.After.Start:m.After.End]
			}
			k := key{value, m.Label, m.Category}
			if _, ok := seen[k]; !ok {
				seen[k] = len(list)
				list = append(list, Finding{
					Value: value, Label: m.Label, Category: m.Category, Rule: m.Rule,
					Action: m.Action, Restored: m.Restored, Where: p.Where, Passage: i,
				})
			}
			list[seen[k]].Count++
		}
	}
	return list
}
