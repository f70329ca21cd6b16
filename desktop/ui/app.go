// Package ui is the tray app: an icon with a menu, and one window. It only
// shows a control.Controller and passes the user's wishes to it.
package ui

import (
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"tunic/desktop/control"
	"tunic/desktop/trace"
	"tunic/desktop/ui/host"
	"tunic/desktop/ui/kit"
)

const (
	// The window is redrawn at most this often, which is enough to watch an answer stream.
	shortestPause = 150 * time.Millisecond
	// In a flood of requests, which nobody can read, it slows to this and
	// leaves the processor to the sidecar.
	longestPause  = 4 * time.Second
	floodRequests = 5 // a second
	// tick moves the clock of a request that is waiting.
	tick = time.Second
)

// Options are the parts that an App is made of.
type Options struct {
	Fyne    fyne.App
	Control *control.Controller
	Loop    kit.Loop
	Tray    Tray // nil if there can be none
	// TrayShown reports whether the user can see the tray. It may block.
	TrayShown func() bool
}

// App is the tray icon and the window. Except for Watch, its methods are for
// the UI goroutine.
type App struct {
	Options
	window   *window         // built when first shown, since it costs some 40 MB
	question *questionWindow // likewise

	menuShows     menuState
	iconShows     string
	startsAtLogin bool
	welcomed      bool // the set-up has been offered
	faultTold     bool
}

// New puts the icon in the tray.
func New(options Options) *App {
	a := &App{Options: options, startsAtLogin: host.StartsAtLogin()}
	a.updateTray(a.Control.State())
	a.Fyne.Settings().AddListener(func(fyne.Settings) { a.updateTray(a.Control.State()) })
	return a
}

// Show brings the window to the front.
func (a *App) Show() {
	if a.window == nil {
		a.window = newWindow(a)
	}
	a.window.show()
}

// quit asks first while an answer is under way.
func (a *App) quit() {
	if !slices.ContainsFunc(a.Control.Traces().List(), func(s trace.Summary) bool { return s.State == trace.Running }) {
		a.Fyne.Quit()
		return
	}
	a.Show()
	kit.Confirm(a.window.Canvas(), "Quit during a request?", "An answer is under way. Your tool will get an error in place of the rest.", "Quit anyway", a.Fyne.Quit)
}

func (a *App) open(to page) {
	a.Show()
	a.window.goTo(to)
}

// Watch keeps the tray and the window up to date until ctx ends.
func (a *App) Watch(ctx context.Context) {
	states, stopStates := a.Control.Watch()
	defer stopStates()
	traces, stopTraces := a.Control.Traces().Watch()
	defer stopTraces()
	questions, leave := a.Control.Questions().Attend()
	defer leave()
	go a.attend(ctx, questions)
	go a.Control.Recheck(ctx)

	var revision uint64
	notices := newNoticer()
	for pause, looked := shortestPause, time.Now(); ; {
		changed := a.Control.Traces().Since(revision)
		for _, summary := range changed {
			revision = max(revision, summary.Revision)
			if n, due := notices.about(summary, time.Now()); due {
				a.Loop(func() { a.notify(n) })
			}
		}
		pause, looked = nextPause(pause, len(changed), time.Since(looked)), time.Now()
		updated := make(chan struct{})
		a.Loop(func() { a.update(); close(updated) })
		if !await(ctx, updated) || !await(ctx, time.After(pause)) {
			return
		}
		var clock <-chan time.Time
		if a.Control.State().Status == control.Busy {
			clock = time.After(tick)
		}
		select {
		case <-ctx.Done():
			return
		case <-states:
		case <-traces:
		case <-clock:
		}
	}
}

func nextPause(pause time.Duration, requests int, within time.Duration) time.Duration {
	if requests > floodRequests && float64(requests) > floodRequests*within.Seconds() {
		return min(8*pause, longestPause)
	}
	return shortestPause
}

func await[T any](ctx context.Context, event <-chan T) bool {
	select {
	case <-ctx.Done():
		return false
	case <-event:
		return true
	}
}

func (a *App) update() {
	state := a.Control.State()
	a.updateTray(state)
	switch state.Status {
	case control.NoProfile:
		if !a.welcomed {
			a.welcomed = true
			a.open(setupPage)
		}
	case control.Fault:
		if !a.faultTold && (a.window == nil || !a.window.visible) {
			a.notify(notWorking)
		}
		a.faultTold = true
	case control.Ready:
		a.faultTold = false
	default:
	}
	if a.window != nil && a.window.visible {
		a.window.update(state)
	}
}

// act does something slow off the UI goroutine, and shows the window if it fails.
func (a *App) act(do func(context.Context) error) {
	kit.Background(a.Loop, func() error { return do(context.Background()) }, func(err error) {
		a.update()
		if err == nil {
			return
		}
		a.Show()
		if err.Error() != a.Control.State().Problem.Text { // the banner has that
			kit.Report(a.window.Canvas(), "That did not work", err)
		}
	})
}

// setStartAtLogin may be called on any goroutine.
func (a *App) setStartAtLogin(on bool) error {
	err := host.SetStartAtLogin(on)
	a.Loop(func() {
		a.startsAtLogin = host.StartsAtLogin()
		a.update()
	})
	return err
}
