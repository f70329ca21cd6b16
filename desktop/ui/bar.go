package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"tunic/assets"
	"tunic/desktop/anonymous"
	"tunic/desktop/control"
	"tunic/desktop/ui/kit"
)

// bar is the top of the window: the tabs, the state in words. Its banner
// says what is wrong, at the foot of the window, where it moves no tabs.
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
	b.tabs = kit.NewTabs([]string{"Traces", "Connect", "Settings", "Scratchpad"}, 0, func(i int) { w.goTo(page(i)) })
	b.pause = kit.NewButton("", func() { a.Control.Pause(!a.Control.State().Paused) }).Quiet()
	b.quit = kit.NewButton("Quit", a.quit).Quiet()
	b.quit.Hide()
	b.Box = kit.Column(0,
		kit.Row(8, logo, kit.Heading("Tunic"), b.tabs.Box, b.status.Grow(1), b.pause, b.quit).Pad(14, 7).On(kit.Surface, 0),
		kit.Line())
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
	b.status.Set(kit.Grow(container.New(atRight(kit.FaceOf(kit.BodySize, fyne.TextStyle{}).Width(words)+pillRoom),
		kit.Row(7, kit.Column(0).Pad(4, 4).On(color, 4), kit.Grow(kit.Body(words).In(color).Cut())).Pad(11, 4).On(kit.Tint(color), 13))))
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
	case state.Status == control.NoProfile && on != setupPage && on != scratchpadPage:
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
	return []fyne.CanvasObject{kit.Line(), line.Pad(16, 5)}
}

func banner(color kit.Color, problem control.Problem, actions ...fyne.CanvasObject) []fyne.CanvasObject {
	notice := kit.Notice(kit.Alert, color, kit.Sentence(problem.Text), problem.Remedy).On("", 0).Pad(0, 0).Grow(1)
	return []fyne.CanvasObject{kit.Line(), kit.Row(8, notice).Add(actions...).Pad(16, 8).On(kit.Tint(color), 0)}
}

// pillRoom is what the state's pill needs beside its words.
const pillRoom = 39

// atRight lays out one object at the right, at most this wide.
type atRight float32

func (widest atRight) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	width := kit.Round(min(float32(widest), size.Width))
	objects[0].Move(fyne.NewPos(size.Width-width, 0))
	objects[0].Resize(fyne.NewSize(width, size.Height))
}

func (atRight) MinSize(objects []fyne.CanvasObject) fyne.Size { return objects[0].MinSize() }
