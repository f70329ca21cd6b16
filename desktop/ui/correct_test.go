package ui

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"tunic/desktop/profile"
	"tunic/desktop/ui/textview"
	"tunic/test/testenv"
	"tunic/test/uitest"
)

// selectText selects a phrase on the left of the first text in sight.
func (r *running) selectText(phrase string) {
	r.t.Helper()
	r.See(phrase)
	view := uitest.All[*textview.View](r.Desk)[0]
	for b, block := range view.Blocks() {
		if at := strings.Index(block.Sides[0].Text, phrase); at >= 0 {
			view.Select(textview.Place{Block: b, Offset: at}, len(phrase))
			return
		}
	}
	r.t.Fatalf("there is no %q to select", phrase)
}

// click presses and lets go of the mouse on a highlight of the first text in sight.
func (r *running) click(value string) {
	type clickable interface {
		fyne.CanvasObject
		desktop.Mouseable
		desktop.Cursorable
		fyne.Draggable
	}
	for _, sheet := range uitest.All[clickable](r.Desk) {
		for _, o := range test.WidgetRenderer(sheet.(fyne.Widget)).Objects() {
			if text, ok := o.(*canvas.Text); ok && text.Text == value {
				event := &desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: text.Position().AddXY(12, 6)}, Button: desktop.MouseButtonPrimary}
				sheet.MouseDown(event)
				sheet.MouseUp(event)
				return
			}
		}
	}
	r.t.Fatalf("there is no %q to click", value)
}

// fill types into the first text area.
func (r *running) fill(text string) {
	type area interface {
		fyne.CanvasObject
		SetText(string)
		SelectedText() string
	}
	uitest.All[area](r.Desk)[0].SetText(text)
}

func TestCorrectingInPlace(t *testing.T) {
	r := start(t)
	r.say("ask help@example.org about the heron deal")
	r.selectText("heron deal")
	r.Shoot("traces-correct")
	r.Press("Always hide")
	r.See("Hidden from now on")
	r.click("help@example.org")
	r.See("EMAIL, found by")
	r.Press("Never hide this")
	r.See("No longer hidden")
	if r.say("help@example.org: heron deal"); !strings.Contains(r.lastSent(), "help@example.org: [TERM_1]") {
		t.Errorf("sent %s", r.lastSent())
	}
}

func TestReviewHoldsWhatIsNewUntilItIsSent(t *testing.T) {
	r := start(t)
	r.edit(func(s *profile.Settings) { s.Review = true })
	const message = "tell ada@example.org of the heron deal, with " + secret
	statuses := make(chan int)
	review := func(turns ...string) {
		go func() { status, _ := r.say(turns...); statuses <- status }()
		r.Await("the question", func() bool { return r.app.question != nil && r.app.question.shown != nil })
		r.Window = r.app.question.Window
	}
	answer := func(button string, want int) {
		t.Helper()
		r.Press(button)
		if status := <-statuses; status != want {
			t.Errorf("%s gave status %d", button, status)
		}
		r.Await("the question to go", func() bool { return r.app.question.shown == nil })
	}
	review(message)
	r.See("tell [EMAIL_1] of the heron deal")
	if r.Shows(secret[4:14]) {
		t.Error("the secret is on the screen")
	}
	answer("Cancel", http.StatusBadRequest)
	if sent := r.lastSent(); sent != "" {
		t.Errorf("sent %s", sent)
	}

	review(message)
	r.selectText("heron")
	r.Shoot("review")
	r.Press("Hide this")
	r.See("the [TERM_1] deal")
	answer("Send", http.StatusOK)
	if sent := r.lastSent(); strings.Contains(sent, "heron") || !strings.Contains(sent, "[TERM_1] deal") {
		t.Errorf("sent %s", sent)
	}
	if status, _ := r.say(message); status != http.StatusOK {
		t.Errorf("a second try gave status %d", status)
	}

	review(message, "noted", "and one more thing")
	r.See("one more thing")
	r.wantHidden("heron")
	answer("Send", http.StatusOK)
}

func TestScratchpadWorksOnFirstRun(t *testing.T) {
	r := start(t, notInDemo)
	r.Press("Hide values in a text")
	r.fill("Dear Sir,\nwrite to ada@example.org about the heron deal.")
	r.Shoot("scratchpad-text")
	r.Press("Hide values")
	r.selectText("heron")
	r.Press("Always hide")
	r.See("the [TERM_1] deal")
	r.Shoot("scratchpad-check")
	r.Press("Copy for a chatbot")
	if got := r.App.Clipboard().Content(); !strings.HasPrefix(got, "Dear Sir,\nwrite to [EMAIL_1] about the [TERM_1] deal.") || len(r.Buttons("Send")) > 0 {
		t.Errorf("copied %q", got)
	}

	path := filepath.Join(t.TempDir(), "letter.txt")
	testenv.Must(t, os.WriteFile(path, []byte("\ufeffcopy bob@example.org\r\n"+strings.Repeat("and more\r\n", 5000)), 0o600))
	r.app.window.scratchpad.Open(path)
	r.See("copy [EMAIL_2]")
	r.Press("Paste the answer")
	r.fill("I wrote to [EMAIL_1] and [EMAIL_2] on [TERM_1], not [EMAIL_7].")
	r.See("ada@example.org and bob@example.org on heron", "1 label could not be restored")
	r.Shoot("scratchpad-answer")
}

func TestScratchpadSendsWithAProfile(t *testing.T) {
	r := start(t)
	r.Press("Scratchpad")
	r.fill("greet ada@example.org")
	r.Press("Hide values")
	r.Press("Send")
	r.See("With your values", "greet ada@example.org", "greet [EMAIL_1]")
	if strings.Contains(r.lastSent(), "ada@") {
		t.Errorf("sent %s", r.lastSent())
	}
}
