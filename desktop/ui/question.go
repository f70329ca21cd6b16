package ui

import (
	"context"
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"tunic/desktop/ask"
	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
	"tunic/desktop/ui/traces"
)

const (
	questionWidth  = 640
	questionHeight = 480
	questionMargin = 18
	// settleTime keeps a click or key that was meant for something else from allowing.
	settleTime = 700 * time.Millisecond
)

// questionWindow shows the oldest open question. It is a window of its own,
// since the user is at work in another program and needs none of the rest.
type questionWindow struct {
	fyne.Window
	app    *App
	shown  *ask.Waiting // nil while hidden
	status *kit.Text
}

// attend keeps the question window in step with the queue until ctx ends.
func (a *App) attend(ctx context.Context, changed <-chan struct{}) {
	for {
		var clock <-chan time.Time
		if len(a.Control.Questions().Waiting()) > 0 {
			clock = time.After(tick)
		}
		select {
		case <-ctx.Done():
			return
		case _, open := <-changed:
			if !open {
				return
			}
		case <-clock:
		}
		a.Loop(a.updateQuestion)
	}
}

func (a *App) updateQuestion() {
	waiting := a.Control.Questions().Waiting()
	if len(waiting) == 0 {
		if a.question != nil && a.question.shown != nil {
			a.question.shown = nil
			a.question.SetContent(kit.Spring()) // keeps nothing of the call
			a.question.Hide()
		}
		return
	}
	if a.question == nil {
		a.question = newQuestionWindow(a)
	}
	w := a.question
	if w.shown != waiting[0] {
		if w.shown == nil && waiting[0].Passages == nil { // the user has just sent that message
			a.notify(needsAnswer)
		}
		w.show(waiting[0])
	}
	left := max(0, time.Until(w.shown.Deadline)).Round(time.Second)
	status := fmt.Sprintf("No answer in %d:%02d means “%s”.", left/time.Minute, left%time.Minute/time.Second, w.shown.Choices[ask.Refused])
	if len(waiting) > 1 {
		status += fmt.Sprintf(" %d more waiting.", len(waiting)-1)
	}
	w.status.SetText(status)
}

func newQuestionWindow(a *App) *questionWindow {
	w := &questionWindow{Window: a.Fyne.NewWindow("Tunic asks"), app: a}
	w.SetPadded(false)
	w.SetCloseIntercept(w.refuse)
	w.Canvas().SetOnTypedKey(func(event *fyne.KeyEvent) {
		if event.Name == fyne.KeyEscape {
			w.refuse()
		}
	})
	return w
}

func (w *questionWindow) refuse() {
	if w.shown != nil {
		w.shown.Answer(ask.Refused)
	}
}

func (w *questionWindow) show(q *ask.Waiting) {
	w.shown, w.status = q, kit.Small("").Cut()
	body := kit.Column(12, kit.Column(4, kit.Heading(trace.Line(q.Title)).Cut(), kit.Note(trace.Line(q.Explanation)))).Pad(questionMargin, 16)
	if q.Warning != "" {
		body.Add(kit.Notice(kit.Alert, kit.Warn, trace.Line(q.Warning), ""))
	}
	facts := kit.Column(4)
	for _, fact := range q.Facts {
		name := kit.Column(0, kit.Body(trace.Line(fact.Name)).In(kit.Muted).Cut()).Width(110)
		facts.Add(kit.Row(12, name, kit.Grow(kit.Body(trace.Line(fact.Value)).Cut())))
	}
	body.Add(facts)
	size := fyne.NewSize(questionWidth, questionHeight)
	switch {
	case q.Passages != nil:
		pane := traces.NewPane(traces.Options{Control: w.app.Control, Loop: w.app.Loop, Window: w.Window}, "What you wrote", "What would leave").WithoutCopy()
		pane.HideOnly, pane.OnCorrected = true, func() { q.Answer(ask.Revised) }
		pane.Show(q.Passages, true) // they came covered
		body.Add(pane.Box)
		size = size.AddWidthHeight(160, 60)
	case q.Text == "":
		body.Add(kit.Spring())
	default:
		body.Add(codeView(q.Text))
	}
	body.Add(w.status, w.buttons(q))

	w.SetContent(kit.AtLeast(size, body))
	// No button has the focus: the user may be typing when the window appears.
	w.Canvas().Unfocus()
	w.Resize(size)
	w.CenterOnScreen()
	w.Show()
	w.RequestFocus()
}

func (w *questionWindow) buttons(q *ask.Waiting) *kit.Box {
	row := kit.Row(8)
	for i, choice := range q.Choices {
		button := kit.NewButton(trace.Line(choice), func() { q.Answer(i) }).OnEscape(w.refuse)
		if i == ask.Refused {
			row.Add(button.Primary(), kit.Spring())
			continue
		}
		button.NotByEnter().Disable()
		time.AfterFunc(settleTime, func() { w.app.Loop(button.Enable) })
		row.Add(button)
	}
	return row
}

// codeView shows a text of any length, and says how long it is, so that no
// part can hide below the edge. Lines with a covered secret stand out.
func codeView(text string) *kit.Box {
	const room = questionWidth - 2*questionMargin - 44 // the card's padding and the scroll bar
	face := kit.FaceOf(kit.SmallSize, fyne.TextStyle{Monospace: true})
	var lines []string
	for line := range strings.SplitSeq(strings.ReplaceAll(trace.Printable(text), "\t", "    "), "\n") {
		for first := true; first || line != ""; first = false {
			n := face.Break(line, room)
			lines, line = append(lines, line[:n]), line[n:]
		}
	}
	list := widget.NewList(func() int { return len(lines) }, func() fyne.CanvasObject { return kit.Code(" ") },
		func(i widget.ListItemID, row fyne.CanvasObject) {
			color := kit.Ink
			if strings.Contains(lines[i], "••") {
				color = kit.Bad
			}
			row.(*kit.Text).Set(lines[i], color)
		})
	list.HideSeparators = true
	list.OnSelected = list.Unselect
	view := kit.Column(4, kit.Column(0, kit.Grow(list)).Card().Pad(10, 8).Grow(1)).Grow(1)
	if len(lines) > 3 {
		view.Add(kit.Small(fmt.Sprintf("%d lines in all", len(lines))))
	}
	return view
}
