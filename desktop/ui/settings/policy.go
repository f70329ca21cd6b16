package settings

import (
	"slices"

	"fyne.io/fyne/v2"

	"tunic/core/detect"
	"tunic/core/guard"
	"tunic/desktop/profile"
	"tunic/desktop/ui/kit"
	"tunic/desktop/ui/traces"
)

func categoryLabel(category detect.Category) *kit.Box {
	name := detect.Describe(category).Title
	return kit.Row(9, kit.Column(0).Pad(4, 4).On(traces.CategoryColor(category), 4), kit.Grow(kit.Body(name).Cut()))
}

const actionsWidth = 228

func (s *Screen) policyPage() *kit.Box {
	table := kit.Column(0)
	var categories []detect.Category
	var binders []func(snapshot)
	s.bind(func(now snapshot) {
		if sought := soughtCategories(now.Policy); !slices.Equal(categories, sought) {
			categories, binders = sought, nil
			table.Set(s.policyTable(categories, &binders))
		}
		for _, bind := range binders {
			bind(now)
		}
	})

	modes := []guard.Mode{guard.Label, guard.Mask}
	mode := kit.NewSegments([]string{"Label", "Mask"}, 0, func(i int) {
		s.edit(func(settings *profile.Settings) { settings.Policy.Mode = modes[i] }, nil)
	})
	restore := kit.NewSwitch(func(on bool) {
		s.edit(func(settings *profile.Settings) { settings.Policy.Restore = on }, nil)
	})
	strict := kit.NewSwitch(func(on bool) {
		s.edit(func(settings *profile.Settings) { settings.Policy.Strict = on }, nil)
	})
	secrets := kit.NewSegments([]string{"Allow", "Ask", "Withhold"}, 1, func(i int) {
		s.edit(func(settings *profile.Settings) { settings.Policy.SecretsInCalls = guard.SecretsChoices()[i] }, nil)
	})
	onSignal := []guard.Action{guard.Block, guard.Alert, guard.Off}
	injection := kit.NewSegments([]string{"Block", "Alert", "Off"}, 1, func(i int) {
		s.edit(func(settings *profile.Settings) { settings.Policy.Injection = onSignal[i] }, nil)
	})
	s.bind(func(now snapshot) {
		secrets.Choose(slices.Index(guard.SecretsChoices(), now.Policy.SecretsFor("")))
		injection.Choose(slices.Index(onSignal, now.Policy.OnInjection()))
		for i := range 3 {
			secrets.Buttons[i].SetEnabled(i >= slices.Index(guard.SecretsChoices(), now.floor.Policy.SecretsInCalls))
			injection.Buttons[i].SetEnabled(profile.Allows(now.floor.Policy.Injection, onSignal[i]))
		}
	})
	s.bind(func(now snapshot) {
		strict.Turn(now.Policy.Strict)
		mode.Choose(slices.Index(modes, now.Policy.Mode))
		restore.Turn(now.Policy.Restore)
		lock(strict, now.floor.Policy.Strict)
		lock(mode, now.floor.Policy.Mode != "")
		lock(restore, now.floor.Policy.Restore != nil)
	})
	return kit.Column(14,
		kit.Rows(
			kit.Setting("Replace values with", "A label such as [EMAIL_1] can be restored. A mask such as 138****5678 cannot.", mode.Box),
			kit.Setting("Restore values in answers", "Your tool gets the real value wherever the model wrote its label.", restore.Box),
			kit.Setting("Secrets in tool calls", "When the model puts a secret into a command, or a tool that may send it on.", secrets.Box),
			kit.Setting("Injection signals", "Text in a tool's result or a file that gives the model orders.", injection.Box),
			kit.Setting("Strict", "For documents about people: also hides organisations, places, dates and public figures.", strict.Box),
		),
		kit.Note("Redact replaces a value. Block stops the request or the answer. Alert lets the value pass, and marks it. Off does not look."),
		table,
	)
}

// soughtCategories leaves out the strict categories while nothing can be found in them.
func soughtCategories(policy guard.Policy) []detect.Category {
	return slices.DeleteFunc(policy.Categories(), func(c detect.Category) bool {
		own := slices.ContainsFunc(policy.Patterns, func(p detect.Pattern) bool { return p.Category == c })
		return detect.Describe(c).Strict && !policy.Strict && !own
	})
}

func (s *Screen) policyTable(categories []detect.Category, binders *[]func(snapshot)) fyne.CanvasObject {
	directions := []func(*guard.Policy) *guard.Rules{
		func(p *guard.Policy) *guard.Rules { return &p.Input },
		func(p *guard.Policy) *guard.Rules { return &p.Output },
	}
	// The empty category stands for the default.
	row := func(name fyne.CanvasObject, category detect.Category) fyne.CanvasObject {
		row := kit.Row(12, kit.Column(0, name).Grow(1))
		for _, rules := range directions {
			choice := kit.NewSegments([]string{"Redact", "Block", "Alert", "Off"}, 0, func(i int) {
				s.edit(func(settings *profile.Settings) { setAction(rules(&settings.Policy), category, guard.Actions()[i]) }, nil)
			})
			*binders = append(*binders, func(now snapshot) {
				choice.Choose(slices.Index(guard.Actions(), rules(&now.Policy).For(category)))
				for i, action := range guard.Actions() {
					choice.Buttons[i].SetEnabled(profile.Allows(rules(&now.lowest).For(category), action))
				}
				// The user's file cannot name a category that only the floor has.
				if !slices.Contains(now.ownCategories, category) && category != "" {
					lock(choice, true)
				}
			})
			row.Add(kit.Row(0, choice.Box).Width(actionsWidth))
		}
		return row
	}
	heading := func(text string) *kit.Box { return kit.Column(0, kit.Small(text).Bold()).Width(actionsWidth) }
	rows := []fyne.CanvasObject{
		kit.Row(12, kit.Spring(), heading("In prompts"), heading("In answers")),
		row(kit.Body("Default").Bold(), ""),
	}
	for _, category := range categories {
		rows = append(rows, row(categoryLabel(category), category))
	}
	return kit.Rows(rows...)
}

// setAction keeps only real exceptions, so that the rest follow the default.
func setAction(rules *guard.Rules, category detect.Category, action guard.Action) {
	switch {
	case category == "":
		rules.Default = action
	case action == rules.Default:
		delete(rules.Categories, category)
	case rules.Categories == nil:
		rules.Categories = map[detect.Category]guard.Action{category: action}
	default:
		rules.Categories[category] = action
	}
}
