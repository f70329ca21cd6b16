package settings

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"tunic/core/detect"
	"tunic/core/markup"
	"tunic/core/privacy"
	"tunic/desktop/profile"
	"tunic/desktop/ui/kit"
	"tunic/desktop/ui/textview"
	"tunic/desktop/ui/traces"
)

// maxTermsShown keeps a list of thousands, written into the file, from slowing the page.
const maxTermsShown = 100

func (s *Screen) termsPage() *kit.Box {
	always := s.termList("Always hide", "Whole words, in any letter case. A file to import has one on each line.", "A name or a code word",
		func(p *privacy.Policy) *[]string { return &p.Always }, func(ctx context.Context, term string) error { return s.Control.AlwaysHide(ctx, term) }, s.importButton)
	never := s.termList("Never hide", "Values that are found, but are harmless.", "A public address",
		func(p *privacy.Policy) *[]string { return &p.Never }, s.Control.NeverHide, nil)
	draft := newPatternDraft()
	return kit.Column(20, s.tryOut(draft), always, never, s.patterns(draft))
}

func removeButton(tapped func()) *kit.Button {
	return kit.NewButton("Remove", tapped).Quiet().Compact()
}

func (s *Screen) termList(heading, explanation, placeholder string, terms func(*privacy.Policy) *[]string,
	add func(context.Context, string) error, more func(outcome *kit.Box) *kit.Button,
) *kit.Box {
	field, problem, list := kit.NewEntry(placeholder), kit.Column(0), kit.Column(0)
	submit := func() {
		term := field.Text
		s.act(func(ctx context.Context) error { return add(ctx, term) }, reportIn(problem, func() { field.SetText("") }))
	}
	field.OnSubmitted = func(string) { submit() }
	s.bind(func(now snapshot) {
		all := *terms(&now.Policy)
		var rows []fyne.CanvasObject
		for _, term := range slices.Backward(all[max(0, len(all)-maxTermsShown):]) {
			rows = append(rows, kit.Row(8, kit.Column(0, kit.Body(term).Cut()).Grow(1), removeUnlessLocked(slices.Contains(*terms(&now.lowest), term), func() {
				s.edit(func(settings *profile.Settings) {
					list := terms(&settings.Policy)
					*list = slices.DeleteFunc(*list, func(other string) bool { return other == term })
				}, nil)
			})))
		}
		if more := len(all) - maxTermsShown; more > 0 {
			rows = append(rows, kit.Small(fmt.Sprintf("%d older ones are in the settings file.", more)))
		}
		list.Set(kit.Rows(rows...))
	})
	controls := kit.Row(8, kit.Grow(field), kit.NewButton("Add", submit))
	if more != nil {
		controls.Add(more(problem))
	}
	return kit.Section(heading, explanation, controls, problem, list)
}

// patternDraft is a pattern that is being typed.
type patternDraft struct{ name, regex *kit.Entry }

func newPatternDraft() patternDraft {
	draft := patternDraft{kit.NewEntry("Name, such as ticket"), kit.NewEntry(`Pattern, such as ACME-\d{4,6}`)}
	draft.regex.TextStyle.Monospace = true
	return draft
}

// pattern labels what it finds after its name: "order number" gives [ORDER_NUMBER_1].
func (d patternDraft) pattern() detect.Pattern {
	words := strings.FieldsFunc(strings.ToUpper(d.name.Text), func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') })
	pattern := detect.Pattern{Name: strings.TrimSpace(d.name.Text), Regex: d.regex.Text, Category: detect.Category(strings.Join(words, "_"))}
	if len(words) == 0 || words[0][0] <= '9' {
		pattern.Category = "CUSTOM"
	}
	if pattern.Name == "" {
		pattern.Name = "custom"
	}
	return pattern
}

func (s *Screen) patterns(draft patternDraft) *kit.Box {
	problem, list := kit.Column(0), kit.Column(0)
	submit := func() {
		pattern := draft.pattern()
		s.edit(func(settings *profile.Settings) { settings.Policy.Patterns = append(settings.Policy.Patterns, pattern) },
			reportIn(problem, func() { draft.name.SetText(""); draft.regex.SetText("") }))
	}
	draft.regex.OnSubmitted = func(string) { submit() }
	s.bind(func(now snapshot) {
		var rows []fyne.CanvasObject
		for _, pattern := range now.Policy.Patterns {
			rows = append(rows, kit.Row(12,
				kit.Column(0, kit.Body(pattern.Name).Cut()).Width(170),
				kit.Column(0, kit.Code(pattern.Regex).Cut()).Grow(1),
				kit.Chip(string(pattern.Category), traces.CategoryColor(pattern.Category)),
				removeUnlessLocked(slices.Contains(now.lowest.Patterns, pattern), func() {
					s.edit(func(settings *profile.Settings) { removePattern(&settings.Policy, pattern) }, nil)
				}),
			))
		}
		list.Set(kit.Rows(rows...))
	})
	return kit.Section("Patterns", "Regular expressions in RE2 syntax. The box above tries one as you type it.",
		kit.Row(8, kit.Column(0, draft.name).Width(190), kit.Grow(draft.regex), kit.NewButton("Add pattern", submit)), problem, list)
}

// removePattern also drops the rules of a category that went with the pattern.
func removePattern(policy *privacy.Policy, pattern detect.Pattern) {
	policy.Patterns = slices.DeleteFunc(policy.Patterns, func(other detect.Pattern) bool { return other == pattern })
	for _, rules := range []privacy.Rules{policy.Input, policy.Output} {
		maps.DeleteFunc(rules.Categories, func(category detect.Category, _ privacy.Action) bool {
			return !slices.Contains(policy.Categories(), category)
		})
	}
}

func (s *Screen) tryOut(draft patternDraft) *kit.Box {
	field, view, problem := kit.NewTextArea("Type or paste some text"), textview.New(), kit.Column(0)
	field.SetMinRowsVisible(2)
	field.Text = "Write to ada@example.org, or call 13800138000."
	previews := kit.Latest{Loop: s.Loop}
	preview := func() {
		policy, text := s.Control.Settings().Policy, field.Text
		if pattern := draft.pattern(); pattern.Regex != "" && !slices.Contains(policy.Patterns, pattern) {
			policy.Patterns = append(policy.Patterns, pattern)
		}
		previews.Run(func() func() {
			passage, err := s.Control.Preview(policy, text)
			return func() {
				reportIn(problem, func() { view.Open(traces.PromptBlocks([]markup.Passage{passage}, true), textview.Place{}) })(err)
				s.right.Refresh()
			}
		})
	}
	for _, entry := range []*kit.Entry{field, draft.name, draft.regex} {
		entry.OnChanged = func(string) { preview() }
	}
	s.bind(func(snapshot) { preview() })
	result := kit.Row(0, kit.Column(0).Pad(0, 36), kit.Grow(view)).Stretch().Card().Pad(1, 1)
	return kit.Section("Try it out", "See what would be hidden. This text goes nowhere.", field, result, problem)
}
