package settings

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"tunic/core/base/version"
	"tunic/desktop/profile"
	"tunic/desktop/ui/kit"
)

func (s *Screen) generalPage() *kit.Box {
	login := kit.NewSwitch(func(on bool) {
		s.act(func(context.Context) error { return s.SetStartAtLogin(on) }, nil)
	})
	s.bind(func(now snapshot) { login.Turn(now.atLogin) })
	newKey := kit.NewButton("Make a new key", func() {
		kit.Confirm(s.Window.Canvas(), "Make a new local key?", "Tools that have the present key are turned away until you give them the new one.",
			"Make it", func() { s.act(s.Control.NewKey, nil) })
	})
	keyEnd := kit.Code("").In(kit.Muted)
	s.bind(func(now snapshot) { keyEnd.SetText(kit.Abridge(now.state.Key)) })
	return kit.Column(14, kit.Rows(
		kit.Setting("Start at login", "Tunic opens in the tray, with no window.", login.Box),
		s.number("Port", "Tools reach Tunic at 127.0.0.1 on this port.", func(settings *profile.Settings) *int { return &settings.Port }),
		s.number("Traces to keep", "They hold your prompts, so they stay in memory and are gone when Tunic quits.",
			func(settings *profile.Settings) *int { return &settings.Traces }),
		kit.Setting("Local key", "The API key that you give to tools. It never leaves this computer.", keyEnd, newKey),
	), kit.Small("Tunic "+version.Number+". The tunic command shares these settings."))
}

// number is a setting that is typed, and so is applied by Enter or its button.
func (s *Screen) number(name, explanation string, value func(*profile.Settings) *int) fyne.CanvasObject {
	field, problem, saved := kit.NewEntry(name), kit.Column(0), ""
	apply := kit.NewButton("Apply", func() {
		n, err := strconv.Atoi(strings.TrimSpace(field.Text))
		if err != nil {
			problem.Set(kit.Problem(fmt.Errorf("%q is not a whole number", field.Text)))
			s.right.Refresh()
			return
		}
		s.edit(func(settings *profile.Settings) { *value(settings) = n }, reportIn(problem, func() {}))
	})
	field.OnSubmitted = func(string) { apply.Tapped(nil) }
	field.OnChanged = func(text string) { apply.SetEnabled(text != saved) }
	s.bind(func(now snapshot) {
		if text := strconv.Itoa(*value(&now.Settings)); text != saved {
			saved = text
			field.SetText(text)
			apply.Disable()
		}
	})
	return kit.Column(8, kit.Setting(name, explanation, kit.Column(0, field).Width(84), apply), problem)
}
