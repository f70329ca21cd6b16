package ui

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"tunic/assets"
	"tunic/desktop/control"
	"tunic/desktop/trace"
)

// Tray is the part of desktop.App that shows an icon with a menu.
type Tray interface {
	SetSystemTrayMenu(*fyne.Menu)
	SetSystemTrayIcon(fyne.Resource)
}

// maxMenuRunes keeps a long error from making the menu as wide as the screen.
const maxMenuRunes = 60

// menuState is all that the menu depends on. Setting a menu closes it under
// the user's pointer, so that is done only when this changes.
type menuState struct {
	words, profile, profiles     string // profiles has a name on each line
	demo, paused, ready, atLogin bool
}

func trayIcon(state control.State) assets.TrayIcon {
	switch {
	case state.Status == control.Fault:
		return assets.Fault
	case state.Status != control.Ready && state.Status != control.Busy:
		return assets.Paused
	case state.Mode == trace.Anonymous && state.Hiding && state.Status == control.Busy:
		return assets.AnonymousBusy
	case state.Mode == trace.Anonymous && state.Hiding:
		return assets.Anonymous
	case state.Mode != trace.Private || !state.Hiding:
		return assets.Exposed // busy or not, it must not look protected
	case state.Status == control.Busy:
		return assets.Busy
	}
	return assets.Protected
}

func (a *App) updateTray(state control.State) {
	if a.Tray == nil {
		return
	}
	now := menuState{
		words: state.Words(), profile: state.Profile, demo: state.Mode == trace.Demo,
		paused: state.Paused, ready: state.BaseURL != "" && state.Key != "", atLogin: a.startsAtLogin,
	}
	for _, p := range a.Control.Settings().Profiles {
		now.profiles += p.Name + "\n"
	}
	if now != a.menuShows {
		a.menuShows = now
		a.Tray.SetSystemTrayMenu(a.menu(now))
	}
	icon, dark := trayIcon(state), a.Fyne.Settings().ThemeVariant() == theme.VariantDark
	if name := fmt.Sprintf("%s-%t.png", icon, dark); name != a.iconShows {
		a.iconShows = name
		a.Tray.SetSystemTrayIcon(fyne.NewStaticResource(name, icon.PNG(dark)))
	}
}

func (a *App) menu(now menuState) *fyne.Menu {
	copyItem := func(label string, text func(control.State) string) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Disabled: !now.ready, Action: func() { a.Fyne.Clipboard().SetContent(text(a.Control.State())) }}
	}
	var profiles []*fyne.MenuItem
	for line := range strings.Lines(now.profiles) {
		name := strings.TrimSuffix(line, "\n")
		profiles = append(profiles, &fyne.MenuItem{Label: menuText(name), Checked: name == now.profile, Action: func() {
			a.act(func(ctx context.Context) error { return a.Control.Use(ctx, name) })
		}})
	}
	profiles = append(profiles,
		&fyne.MenuItem{Label: "Demo", Checked: now.demo, Action: func() { a.act(a.Control.UseDemo) }},
		fyne.NewMenuItem("Add a profile…", func() { a.open(setupPage) }))
	// The profiles are no submenu, which Xfce leaves blank once the menu has changed.
	return fyne.NewMenu("Tunic", slices.Concat([]*fyne.MenuItem{
		{Label: menuText(now.words), Disabled: true},
		fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem("Open traces", func() { a.open(tracesPage) }),
		fyne.NewMenuItem("Open scratchpad", func() { a.open(scratchpadPage) }),
		copyItem("Copy base URL", func(s control.State) string { return s.BaseURL }),
		copyItem("Copy API key", func(s control.State) string { return s.Key }),
		fyne.NewMenuItemSeparator(),
	}, profiles, []*fyne.MenuItem{
		fyne.NewMenuItemSeparator(),
		{Label: "Pause", Checked: now.paused, Action: func() { a.Control.Pause(!now.paused) }},
		fyne.NewMenuItem("Settings", func() { a.open(settingsPage) }),
		{Label: "Start at login", Checked: now.atLogin, Action: func() {
			a.act(func(context.Context) error { return a.setStartAtLogin(!now.atLogin) })
		}},
		fyne.NewMenuItemSeparator(),
		{Label: "Quit", IsQuit: true, Action: a.quit},
	})...)
}

// menuText keeps a name or an error plain text on one short line: menus take
// _ or & to mark a letter as a shortcut.
func menuText(text string) string {
	if runes := []rune(trace.Line(text)); len(runes) > maxMenuRunes {
		text = string(runes[:maxMenuRunes-1]) + "…"
	} else {
		text = string(runes)
	}
	switch runtime.GOOS {
	case "darwin":
		return text
	case "windows":
		return strings.ReplaceAll(text, "&", "&&")
	}
	return strings.ReplaceAll(text, "_", "__")
}
