package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tunic/desktop/control"
	"tunic/desktop/profile"
	"tunic/desktop/ui/kit"
	"tunic/desktop/ui/scratchpad"
	"tunic/desktop/ui/settings"
	"tunic/desktop/ui/setup"
	"tunic/desktop/ui/traces"
)

// openingSize fits a screen of 1280×720 with a title bar and a panel.
var openingSize = fyne.NewSize(1200, 648)

// leastSize is half of a screen that is 1366 wide, so that the window can be tiled.
var leastSize = fyne.NewSize(680, 600)

type page int

// The first four have tabs.
const (
	tracesPage page = iota
	connectPage
	settingsPage
	scratchpadPage
	setupPage
)

// window is the bar at the top and the page under it. It is hidden, never closed.
type window struct {
	fyne.Window
	app        *App
	bar        *bar
	root, body *kit.Box
	traces     *traces.Screen
	connect    *setup.Connect
	settings   *settings.Screen
	scratchpad *scratchpad.Screen

	page               page
	visible, closeTold bool
}

func newWindow(a *App) *window {
	w := &window{Window: a.Fyne.NewWindow("Tunic"), app: a, body: kit.Grow(kit.Spring())}
	w.bar = newBar(w)
	w.traces = traces.New(traces.Options{
		Control: a.Control, Loop: a.Loop, Window: w.Window,
		Empty: kit.Empty("No requests yet",
			"Point a tool at Tunic. Each request then appears here, with what was hidden and who learnt what.",
			kit.NewButton("Connect a tool", func() { w.goTo(connectPage) }).Primary()),
	})
	w.root = kit.Column(0, w.bar.Box, w.body, w.bar.banner)
	w.SetPadded(false)
	w.SetContent(kit.AtLeast(leastSize, w.root))
	w.Resize(openingSize)
	w.CenterOnScreen()
	w.SetCloseIntercept(w.close)
	w.SetOnDropped(func(_ fyne.Position, files []fyne.URI) {
		if len(files) > 0 {
			w.goTo(scratchpadPage)
			w.scratchpad.Open(files[0].Path())
		}
	})
	w.addShortcuts()
	w.goTo(tracesPage)
	return w
}

func (w *window) addShortcuts() {
	for key, action := range map[fyne.KeyName]func(){
		fyne.Key1:     func() { w.goTo(tracesPage) },
		fyne.Key2:     func() { w.goTo(connectPage) },
		fyne.Key3:     func() { w.goTo(settingsPage) },
		fyne.Key4:     func() { w.goTo(scratchpadPage) },
		fyne.KeyComma: func() { w.goTo(settingsPage) },
		fyne.KeyF:     func() { w.goTo(tracesPage); w.traces.FocusSearch() },
		fyne.KeyW:     w.close,
		fyne.KeyQ:     w.app.quit,
	} {
		shortcut := &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
		w.Canvas().AddShortcut(shortcut, func(fyne.Shortcut) { action() })
	}
	w.Canvas().SetOnTypedKey(func(event *fyne.KeyEvent) {
		if w.page == tracesPage && w.Canvas().Overlays().Top() == nil {
			w.traces.TypedKey(event)
		}
	})
}

func (w *window) show() {
	w.visible = true
	w.update(w.app.Control.State())
	w.Show()
	w.RequestFocus()
	kit.Background(w.app.Loop, w.app.TrayShown, func(shown bool) { w.bar.offerQuit(!shown) })
}

func (w *window) hide() {
	w.visible = false
	w.traces.Rest()
	if _, typing := w.Canvas().Focused().(fyne.Tabbable); typing {
		w.Canvas().Unfocus() // stops the cursor's animation
	}
	w.Hide()
}

// close keeps the sidecar running, and makes sure that the user knows.
func (w *window) close() {
	kit.Background(w.app.Loop, w.app.TrayShown, func(shown bool) {
		switch {
		case w.closeTold:
			w.hide()
		case shown:
			w.closeTold = true
			w.hide()
			w.app.notify(stillRunning)
		case w.Canvas().Overlays().Top() == nil:
			kit.Dialog(w.Canvas(), "Keep Tunic running?",
				kit.Note("Your tools work only while it runs. This desktop shows no tray icons, so start Tunic again to bring this window back."),
				kit.NewButton("Keep running", func() { w.closeTold = true; w.hide() }).Primary(),
				kit.NewButton("Quit Tunic", w.app.quit))
		}
	})
}

func (w *window) goTo(to page) {
	a := w.app
	w.page = to
	w.bar.tabs.Choose(int(to))
	w.Canvas().Unfocus()
	if to != tracesPage {
		w.traces.Rest()
	}
	switch to {
	case tracesPage:
		w.body.Set(w.traces.Box)
		w.traces.FocusList()
	case connectPage:
		if w.connect == nil {
			w.connect = setup.NewConnect(w.setupOptions())
		}
		w.body.Set(w.connect.Box)
	case settingsPage:
		if w.settings == nil {
			w.settings = settings.New(settings.Options{
				Control: a.Control, Loop: a.Loop, Window: w.Window,
				AddProfile:    func() { w.goTo(setupPage) },
				EditProfile:   func(p profile.Profile) { w.goTo(setupPage); setup.Edit(w.setupOptions(), w.body, p) },
				StartsAtLogin: func() bool { return a.startsAtLogin }, SetStartAtLogin: a.setStartAtLogin,
			})
		}
		w.body.Set(w.settings.Box)
	case scratchpadPage:
		if w.scratchpad == nil {
			w.scratchpad = scratchpad.New(traces.Options{Control: a.Control, Loop: a.Loop, Window: w.Window})
		}
		w.body.Set(w.scratchpad.Box)
	case setupPage:
		setup.Welcome(w.setupOptions(), w.body)
	}
	w.update(a.Control.State())
}

func (w *window) setupOptions() setup.Options {
	return setup.Options{
		Control: w.app.Control, Loop: w.app.Loop, Window: w.Window,
		Chosen:         w.testConnection,
		SetUp:          func() { w.goTo(setupPage) },
		ShowSettings:   func() { w.goTo(settingsPage) },
		ShowScratchpad: func() { w.goTo(scratchpadPage) },
		ShowTraces:     func() { w.goTo(tracesPage); w.traces.FollowNewest() },
	}
}

func (w *window) changePort() {
	w.goTo(settingsPage)
	w.settings.ShowGeneral()
}

func (w *window) testConnection() {
	w.goTo(connectPage)
	w.connect.Test()
}

func (w *window) update(state control.State) {
	if w.bar.update(state, w.page) {
		w.root.Refresh()
	}
	switch w.page {
	case tracesPage:
		w.traces.Update()
	case connectPage:
		w.connect.Update()
	case settingsPage:
		w.settings.Update()
	case scratchpadPage:
		w.scratchpad.Update()
	case setupPage:
	}
}
