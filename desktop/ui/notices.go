package ui

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"tunic/core/base/fault"
	"tunic/desktop/profile"
	"tunic/desktop/trace"
)

// notice is a fixed text. On Windows, Fyne passes a notification through
// PowerShell, so nothing from a peer or a prompt may ever be in one.
type notice int

const (
	notWorking notice = iota
	stillRunning
	needsAnswer
	blocked
	leftOut
)

func (a *App) notify(n notice) {
	text := [...]*fyne.Notification{
		notWorking:   {Title: "Tunic is not working", Content: "Requests are not getting through. Open Tunic to see why."},
		stillRunning: {Title: "Tunic is still running", Content: "Open or quit it from its icon in the tray."},
		needsAnswer:  {Title: "Tunic needs your answer", Content: "A request is waiting for you, for two minutes at most."},
		blocked:      {Title: "Tunic blocked a request", Content: "Your settings stopped it or its answer. Open Tunic to see why."},
		leftOut:      {Title: "Tunic left a file out", Content: "It could not be read, so the model did not get all of it. Open Tunic to see why."},
	}[n]
	go a.Fyne.SendNotification(text) // it waits for the desktop's answer
}

// noticePause keeps a tool that tries again from raising one notice after another.
const noticePause = 30 * time.Second

// noticer picks the requests that the user is told of, since tools often hide the reason.
type noticer struct {
	toldAt  map[notice]time.Time
	blocked trace.ID         // the last request that was
	leftOut map[trace.ID]int // by conversation, whose history brings its files again on each turn
}

func newNoticer() *noticer {
	return &noticer{toldAt: map[notice]time.Time{}, leftOut: map[trace.ID]int{}}
}

func (n *noticer) about(s trace.Summary, now time.Time) (what notice, due bool) {
	switch {
	case s.Fault != nil && s.Fault.Hop == fault.Sidecar && strings.HasSuffix(s.Fault.Code, "_blocked") && s.ID > n.blocked:
		what, n.blocked = blocked, s.ID
	case s.Status != 0 && s.State != trace.Refused && s.LeftOut > n.leftOut[s.Conversation]:
		if len(n.leftOut) > profile.MaxTraces {
			clear(n.leftOut)
		}
		what, n.leftOut[s.Conversation] = leftOut, s.LeftOut
	default:
		return 0, false
	}
	if now.Sub(n.toldAt[what]) < noticePause {
		return 0, false
	}
	n.toldAt[what] = now
	return what, true
}
