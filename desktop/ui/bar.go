package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"tunic/assets"
	"tunic/desktop/anonymous"
	"tunic/desktop/control"
	"tunic/desktop/ui/kit"
)

// bar is the top of the window: the tabs, the state in words, and under them
// whatever is wrong.
type bar struct {
	*kit.Box
	window *window

	tabs           *kit.Choice
	status, banner *kit.Box
	pause, quit    *kit.Button

	shows  control.State
	showOn page
}

func newBar(w *window) *bar {
	a, b := w.app, &bar{window: w, status: kit.Row(0), banner: kit.Column(0)}
	logo := canvas.NewImageFromResource(fyne.NewStaticResource("logo.png", assets.Protected.PNG(false)))
	logo.SetMinSize(fyne.NewSquareSize(22))
	b.tabs = kit.NewTabs([]string{"Traces", "Connect", "Settings"}, 0, func(i int) { w.goTo(page(i)) })
	b.pause = kit.NewButton("", func() { a.Control.Pause(!a.Control.State().Paused) }).Quiet()
	b.quit = kit.NewButton("Quit", a.Fyne.Quit).Quiet()
	b.quit.Hide()
	b.Box = kit.Column(0,
		kit.Row(8, logo, kit.Heading("Tunic"), kit.Column(0).Width(12), b.tabs.Box, kit.Spring(), b.status, b.pause, b.quit).Pad(14, 7).On(kit.Surface, 0),
		kit.Line(), b.banner)
	return b
}

func (b *bar) offerQuit(offer bool) {
	b.quit.Hidden = !offer
	b.Refresh()
}

// update reports whether anything changed.
func (b *bar) update(state control.State, on page) bool {
	if state.Status == control.Busy {
		state.Status = control.Ready // the list shows what is running
	}
	if state == b.shows && on == b.showOn {
		return false
	}
	b.shows, b.showOn = state, on
	words, color := state.Words(), kit.Muted
	switch trayIcon(state) {
	case assets.Fault:
		words, color = "Not working", kit.Bad
	case assets.Protected, assets.Anonymous:
		color = kit.Good
	case assets.Exposed:
		color = kit.Warn
	}
	const widest = 440
	words = kit.FaceOf(kit.BodySize, fyne.TextStyle{}).Cut(words, widest)
	b.status.Set(kit.Row(7, kit.Column(0).Pad(4, 4).On(color, 4), kit.Body(words).In(color)).Pad(11, 4).On(kit.Tint(color), 13))
	if state.Paused {
		b.pause.Set("Resume", kit.Play)
	} else {
		b.pause.Set("Pause", kit.Pause)
	}
	b.banner.Set(append(b.trouble(state, on), passLine(state)...)...)
	return true
}

func (b *bar) trouble(state control.State, on page) []fyne.CanvasObject {
	retry := kit.NewButton("Try again", func() { b.window.app.act(b.window.app.Control.Reload) })
	switch {
	case state.Status == control.Starting:
		return banner(kit.Muted, control.Problem{Text: "starting", Remedy: "If your keychain asks for its password, Tunic is waiting for that."})
	case state.Status == control.NoProfile && on != setupPage:
		return banner(kit.Warn, control.Problem{Text: "requests are refused until you choose where they go"},
			kit.NewButton("Set up", func() { b.window.goTo(setupPage) }))
	case state.Status == control.Fault && state.Address == "":
		return banner(kit.Bad, state.Problem, kit.NewButton("Change the port", b.window.changePort), retry)
	case state.Status == control.Fault && state.Mode != "":
		return banner(kit.Bad, control.Problem{Text: state.Problem.Text}, kit.NewButton("Test the connection", b.window.testConnection))
	case state.Status == control.Fault:
		return banner(kit.Bad, state.Problem, retry)
	case state.Notice.Text != "":
		return banner(kit.Warn, state.Notice, retry)
	}
	return nil
}

// passLine is the wallet of an anonymous profile.
func passLine(state control.State) []fyne.CanvasObject {
	passes, crowd := state.PassLines()
	if passes == "" {
		return nil
	}
	note := func(text string, warn bool) fyne.CanvasObject {
		if warn {
			return kit.Lead(kit.Alert, kit.Warn, kit.Small(kit.Sentence(text)).In(kit.Warn))
		}
		return kit.Small(kit.Sentence(text))
	}
	line := kit.Row(16, note(passes, state.Passes.Left == 0), kit.Spring(), note(crowd, state.Passes.Crowd < anonymous.SmallCrowd))
	return []fyne.CanvasObject{line.Pad(16, 5), kit.Line()}
}

func banner(color kit.Color, problem control.Problem, actions ...fyne.CanvasObject) []fyne.CanvasObject {
	notice := kit.Notice(kit.Alert, color, kit.Sentence(problem.Text), problem.Remedy).On("", 0).Pad(0, 0).Grow(1)
	return []fyne.CanvasObject{kit.Row(8, notice).Add(actions...).Pad(16, 8).On(kit.Tint(color), 0), kit.Line()}
}
