package settings

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"tunic/core/base/version"
	"tunic/desktop/profile"
	"tunic/desktop/trace"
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
	), kit.Section("Vault", "It remembers which label stands for which value in each conversation, and holds no prompts.", kit.Rows(s.vaultRows()...)),
		kit.Small("Tunic "+version.Number+". The tunic command shares these settings."))
}

func (s *Screen) vaultRows() []fyne.CanvasObject {
	keep := s.onOff(setting[bool]{
		get: func(now snapshot) bool { return now.KeepsVault() },
		set: func(to *profile.Settings, on bool) { to.Vault = unlessTrue(on) },
	})
	size := kit.Body("").In(kit.Muted)
	s.bind(func(now snapshot) { size.SetText(trace.Size(int(now.vaultSize)) + " on disk") })
	forget := kit.NewButton("Forget everything", func() {
		kit.Confirm(s.Window.Canvas(), "Forget everything?",
			"The vault and the traces are emptied. A conversation that you resume has only the detectors to protect it, and its old labels are not restored.",
			"Forget it all", func() { s.act(func(context.Context) error { return s.Control.Forget() }, nil) })
	})
	return []fyne.CanvasObject{
		kit.Setting("Keep it across restarts", "It is encrypted under a key in your keychain. Entries go after 30 unused days.", keep),
		kit.Setting("Size", "", size, forget),
	}
}

func (s *Screen) number(name, explanation string, value func(*profile.Settings) *int) fyne.CanvasObject {
	return s.typed(name, explanation, 84, func(now snapshot) string { return strconv.Itoa(*value(&now.Settings)) },
		func(text string) (func(*profile.Settings), error) {
			n, err := strconv.Atoi(text)
			if err != nil {
				return nil, fmt.Errorf("%q is not a whole number", text)
			}
			return func(settings *profile.Settings) { *value(settings) = n }, nil
		})
}

// typed is a setting that is typed, and so is applied by Enter or its button.
func (s *Screen) typed(name, explanation string, width float32, show func(snapshot) string,
	parse func(text string) (edit func(*profile.Settings), err error),
) fyne.CanvasObject {
	field, problem, saved := kit.NewEntry(name), kit.Column(0), ""
	apply := kit.NewButton("Apply", func() {
		edit, err := parse(strings.TrimSpace(field.Text))
		if err != nil {
			problem.Set(kit.Problem(err))
			s.right.Refresh()
			return
		}
		s.edit(edit, reportIn(problem, func() {}))
	})
	apply.Disable()
	field.OnSubmitted = func(string) { apply.Tapped(nil) }
	field.OnChanged = func(text string) { apply.SetEnabled(text != saved) }
	s.bind(func(now snapshot) {
		if text := show(now); text != saved {
			saved = text
			field.SetText(text)
			apply.Disable()
		}
	})
	return kit.Column(8, kit.Setting(name, explanation, kit.Column(0, field).Width(width), apply), problem)
}
