package traces

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"tunic/core/markup"
	"tunic/core/privacy"
	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
)

type finding struct {
	trace.Finding
	inAnswer bool
}

// findings is the table of what was found in one request.
type findings struct {
	*kit.Box
	options  Options
	list     *widget.List
	result   *kit.Text // of Always hide
	none     fyne.CanvasObject
	rows     []finding
	revealed bool
}

func newFindings(options Options, goTo func(finding), passages func() []markup.Passage) *findings {
	f := &findings{options: options, result: kit.Small("").In(kit.Good).Cut(), none: kit.Column(0, kit.Note("No detector found anything in this request.")).Pad(12, 10)}
	f.list = widget.NewList(func() int { return len(f.rows) }, newFindingRow, func(i int, o fyne.CanvasObject) { f.fill(o.(*findingRow), f.rows[i]) })
	f.list.OnSelected = func(i int) {
		f.list.UnselectAll()
		goTo(f.rows[i])
	}
	heading := func(text string) fyne.CanvasObject { return kit.Small(text).Bold().Cut() }
	table := kit.Column(0,
		findingColumns(heading("Sent as"), heading("Value"), heading("Category"), heading("Rule"), heading("Where"), heading("")).Pad(12, 8),
		kit.Line(), f.none, kit.Grow(f.list),
	).Card().Pad(1, 1).Grow(1)
	f.Box = kit.Column(10, table, f.alwaysField(passages)).Grow(1)
	return f
}

func findingColumns(label, value, category, rule, where, action fyne.CanvasObject) *kit.Box {
	return kit.Row(10,
		kit.Column(0, label).Grow(1.1), kit.Column(0, value).Grow(1.8), kit.Column(0, category).Grow(0.9),
		kit.Column(0, rule).Grow(1), kit.Column(0, where).Grow(1.5), kit.Row(0, kit.Spring(), action).Width(118),
	).Pad(12, 4)
}

func (f *findings) set(inPrompt, inAnswer []trace.Finding, revealed bool) {
	rows := make([]finding, 0, len(inPrompt)+len(inAnswer))
	for i, found := range slices.Concat(inPrompt, inAnswer) {
		rows = append(rows, finding{found, i >= len(inPrompt)})
	}
	if revealed == f.revealed && slices.Equal(rows, f.rows) {
		return
	}
	f.rows, f.revealed = rows, revealed
	if len(rows) > 0 {
		f.none.Hide()
	} else {
		f.none.Show()
	}
	f.list.Refresh()
	f.Refresh()
}

type findingRow struct {
	widget.BaseWidget
	label, value, category, rule, where *kit.Text
	never                               *kit.Button
}

func newFindingRow() fyne.CanvasObject {
	r := &findingRow{
		label: kit.Code("").Cut(), value: kit.Code("").Cut(), category: kit.Small("").Cut(), rule: kit.Small("").Cut(), where: kit.Small("").Cut(),
		never: kit.NewButton("Never hide this", nil).Compact(),
	}
	r.ExtendBaseWidget(r)
	return r
}

func (r *findingRow) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(findingColumns(r.label, r.value, r.category, r.rule, r.where, r.never))
}

func (f *findings) fill(row *findingRow, found finding) {
	switch {
	case found.Action == privacy.Block:
		row.label.Set("blocked", kit.Bad)
	case found.Label == "" && found.inAnswer:
		row.label.Set("the model's own", kit.Muted)
	case found.Label == "":
		row.label.Set("not hidden", kit.Bad)
	default:
		row.label.Set(found.Label, CategoryColor(found.Category))
	}
	value, where := found.Shown(), found.Where
	if f.revealed {
		value = found.Value
	}
	if found.inAnswer {
		where = "answer: " + where
	}
	if found.Count > 1 {
		where += fmt.Sprintf(", %d more", found.Count-1)
	}
	row.value.SetText(strings.ReplaceAll(value, "\n", " "))
	row.category.SetText(string(found.Category))
	row.rule.SetText(cmp.Or(found.Rule, "seen before"))
	row.where.SetText(where)
	label, act := f.options.choiceFor(found.Finding, func(string) { f.list.Refresh() })
	row.never.Set(label, "")
	row.never.OnTapped = act
}

func (f *findings) alwaysField(passages func() []markup.Passage) fyne.CanvasObject {
	field := kit.NewEntry("Something Tunic missed, such as a project's name")
	add := func() {
		f.options.alwaysHide(field.Text, passages(), func(outcome string) {
			field.SetText("")
			f.result.SetText(outcome)
		})
	}
	field.OnChanged = func(string) { f.result.SetText("") }
	field.OnSubmitted = func(string) { add() }
	return kit.Row(8, kit.Grow(field), kit.NewButton("Always hide", add), kit.Grow(f.result))
}
