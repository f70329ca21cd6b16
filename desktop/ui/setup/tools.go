package setup

import (
	"strings"

	"fyne.io/fyne/v2"

	"tunic/desktop/launch"
	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
)

// showTools lists the addresses, the key and each tool's set-up. The key is
// covered on the screen, which may be shared, and whole in what is copied.
func (c *Connect) showTools() {
	state := c.shown
	if state.BaseURL == "" || state.Key == "" {
		c.tools.Set(kit.Note("The address and the key appear here once Tunic has its port."))
		return
	}
	cover := strings.NewReplacer(state.Key, kit.Abridge(state.Key)).Replace
	if state.Mode == trace.Demo {
		cover = strings.Clone
	}
	copyButton := func(text string) *kit.Button {
		return kit.NewCopyButton(c.Loop, "Copy", func() string { return text }).Quiet().Compact()
	}
	value := func(name, text string) fyne.CanvasObject {
		return kit.Row(12, kit.Column(0, kit.Body(name).In(kit.Muted)).Width(164), kit.Column(0, kit.Code(cover(text)).Cut()).Grow(1), copyButton(text))
	}
	snippet := func(explanation, text string) fyne.CanvasObject {
		return kit.Column(4, kit.Row(8, kit.Grow(kit.Small(explanation).Wrap()), copyButton(text)),
			kit.Column(0, kit.Code(cover(text)).Wrap()).Pad(10, 8).On(kit.Paper, 6))
	}

	recipes, steps := launch.Recipes(state.ForTools(), launch.UsualShell()), kit.Column(12).Pad(14, 10).Grow(1)
	showRecipe := func(i int) {
		c.recipe = i
		parts := []fyne.CanvasObject{snippet(recipes[i].Where, recipes[i].Text)}
		if run := recipes[i].Run; run != "" {
			parts = append(parts, snippet("Or let Tunic start it, with nothing to set up.", run))
		}
		steps.Set(parts...)
		c.Refresh()
	}
	var names []string
	for _, recipe := range recipes {
		names = append(names, recipe.Tool)
	}
	c.tools.Set(
		kit.Rows(value("Base URL for OpenAI", state.BaseURL), value("Base URL for Anthropic", state.Origin), value("API key", state.Key)),
		kit.Row(0, kit.NewMenu(names, c.recipe, showRecipe).Pad(8, 8), kit.Line(), steps).Stretch().Card())
	showRecipe(c.recipe)
}
