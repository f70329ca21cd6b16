package settings

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"tunic/core/detect"
	"tunic/core/privacy"
	"tunic/desktop/profile"
	"tunic/desktop/ui/kit"
	"tunic/desktop/ui/traces"
)

const actionsWidth = 112

var actionNames = map[privacy.Action]string{privacy.Redact: "Redact", privacy.Block: "Block", privacy.Alert: "Alert", privacy.Off: "Off"}

var groups = []struct {
	detect.Group
	name string
}{
	{detect.PersonalGroup, "People"}, {detect.ContactGroup, "Contact details"}, {detect.DocumentGroup, "Documents and accounts"},
	{detect.CredentialGroup, "Secrets"}, {detect.MachineGroup, "Computers"}, {detect.OwnGroup, "Your own"},
}

func categoryLabel(category detect.Category) *kit.Box {
	name := detect.Describe(category).Title
	return kit.Row(9, kit.Column(0).Pad(4, 4).On(traces.CategoryColor(category), 4), kit.Grow(kit.Body(name).Cut()))
}

func (s *Screen) categoriesPage() *kit.Box {
	tables := kit.Column(14)
	var categories []detect.Category
	var binders []func(snapshot)
	s.bind(func(now snapshot) {
		if sought := now.Policy.Findable(); !slices.Equal(categories, sought) {
			categories, binders = sought, nil
			tables.Set(s.categoryTables(categories, &binders)...)
		}
		for _, bind := range binders {
			bind(now)
		}
	})
	return kit.Column(14,
		kit.Note("Redact replaces a value. Block stops the request or the answer. Alert lets the value pass, and marks it. Off does not look."), tables)
}

// categoryTables gives each group its own headings, so that some are always in sight.
func (s *Screen) categoryTables(categories []detect.Category, binders *[]func(snapshot)) []fyne.CanvasObject {
	row := func(name fyne.CanvasObject, category detect.Category) fyne.CanvasObject {
		return kit.Row(12, kit.Column(0, name).Grow(1),
			s.actionMenu(category, func(p *privacy.Policy) *privacy.Rules { return &p.Input }, binders),
			s.actionMenu(category, func(p *privacy.Policy) *privacy.Rules { return &p.Output }, binders))
	}
	head := func(name string) fyne.CanvasObject {
		column := func(text string) *kit.Box { return kit.Column(0, kit.Small(text).Bold()).Width(actionsWidth) }
		return kit.Row(12, kit.Grow(kit.Body(name).Bold().Cut()), column("In prompts"), column("In answers"))
	}
	tables := []fyne.CanvasObject{kit.Rows(head("All categories"), row(kit.Body("Default"), ""))}
	for _, group := range groups {
		rows := []fyne.CanvasObject{head(group.name)}
		for _, category := range categories {
			if detect.Describe(category).Group == group.Group {
				rows = append(rows, row(categoryLabel(category), category))
			}
		}
		tables = append(tables, kit.Rows(rows...))
	}
	return tables
}

// actionMenu sets one category's action in one direction. The empty category stands for the default.
func (s *Screen) actionMenu(category detect.Category, rules func(*privacy.Policy) *privacy.Rules, binders *[]func(snapshot)) *kit.Box {
	var open []privacy.Action
	menu := &pageSelect{}
	menu.ExtendBaseWidget(menu)
	menu.OnChanged = func(string) {
		action := open[menu.SelectedIndex()]
		s.edit(func(settings *profile.Settings) { setAction(rules(&settings.Policy), category, action) }, nil)
	}
	*binders = append(*binders, func(now snapshot) {
		chosen := rules(&now.Policy).For(category)
		// The user's file cannot name a category that only the floor has.
		own := category == "" || slices.Contains(now.ownCategories, category)
		open, menu.Options, menu.Selected = nil, nil, actionNames[chosen]
		for _, action := range privacy.Actions() {
			if action == chosen || own && profile.Allows(rules(&now.lowest).For(category), action) {
				open, menu.Options = append(open, action), append(menu.Options, actionNames[action])
			}
		}
	})
	return kit.Column(0, menu).Width(actionsWidth)
}

// pageSelect scrolls into sight when the keyboard reaches it.
type pageSelect struct{ widget.Select }

func (s *pageSelect) FocusGained() {
	s.Select.FocusGained()
	kit.Reveal(s)
}

// setAction keeps only real exceptions, so that the rest follow the default.
func setAction(rules *privacy.Rules, category detect.Category, action privacy.Action) {
	switch {
	case category == "":
		rules.Default = action
	case action == rules.Default:
		delete(rules.Categories, category)
	case rules.Categories == nil:
		rules.Categories = map[detect.Category]privacy.Action{category: action}
	default:
		rules.Categories[category] = action
	}
}
