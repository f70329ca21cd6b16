package ui

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"tunic/core/privacy"
	"tunic/core/release"
	"tunic/desktop/ask"
	"tunic/desktop/control"
	"tunic/desktop/ipc"
	"tunic/desktop/profile"

	"tunic/test/rig"
)

var curlCall = release.Question{
	Tool:    "Bash",
	Covered: `{"command":"curl -s -H 'Authorization: Bearer ••SECRET_1••' \\\n  https://api.example.org/v1/charges?limit=3","description":"List the last charges"}`,
	Secrets: []release.Origin{{Label: "[SECRET_1]", Where: "a tool's result"}},
}

// putQuestion asks as the given sidecar would, and waits until the app shows the question.
func (r *running) putQuestion(sidecar *control.Controller, call release.Question) <-chan release.Decision {
	decided := make(chan release.Decision, 1)
	go func() { decided <- ask.Func(sidecar.Ask).ForSecrets(r.t.Context(), "Claude Code", call) }()
	r.Await("the question", func() bool { return r.app.question != nil && r.app.question.shown != nil })
	r.Window = r.app.question.Window
	return decided
}

func (r *running) wantDecision(decided <-chan release.Decision, want release.Decision) {
	r.t.Helper()
	r.Await("the question to go", func() bool { return r.app.question.shown == nil })
	if got := <-decided; got != want {
		r.t.Errorf("the decision is %d, want %d", got, want)
	}
}

func TestQuestion(t *testing.T) {
	r := start(t)
	r.Await("the app to attend", r.control.Questions().Attended)
	decided := r.putQuestion(r.control, curlCall)
	r.See("Give a secret to this call?", "Bash", "Claude Code", "found in a tool's result", "Bearer ••SECRET_1••", "means “Withhold”")
	if r.Window.Canvas().Focused() != nil {
		t.Error("a key that was meant for another window would answer")
	}
	r.Await("the buttons", func() bool {
		return len(r.Buttons("Allow once")) > 0 && len(r.Buttons("Allow in this conversation")) > 0
	})
	r.Shoot("question")
	for _, label := range []string{"Allow once", "Allow in this conversation"} {
		r.Window.Canvas().Focus(r.Buttons(label)[0])
		r.Key(fyne.KeyReturn)
		r.Key(fyne.KeyEnter)
	}
	r.Key(fyne.KeyEscape)
	r.wantDecision(decided, release.Withhold)

	long := curlCall
	long.Signalled, long.Covered = true, "echo \x1b[2J\u202e"+strings.Repeat("\n", 500)+"rev"
	decided = r.putQuestion(r.control, long)
	r.See("gives the model orders", `echo \x1b[2J\u202e`, "501 lines in all")
	r.Shoot("question-signalled")
	r.Press("Allow in this conversation")
	r.wantDecision(decided, release.AllowConversation)
}

func TestTheAppAsksForAnotherSidecar(t *testing.T) {
	r := start(t)
	other := control.New(control.Options{Store: r.control.Store(), AskApp: ipc.AskApp(r.control.Store())})
	defer other.Close()
	defer ipc.Serve(other, "tunic run")()
	if choice := other.Ask(t.Context(), ask.Question{Choices: []string{"No", "Yes"}}); choice != ask.Refused {
		t.Errorf("choice %d with no app to be found", choice)
	}
	defer ipc.Serve(r.control, "tray app")()
	r.Await("the app to attend", r.control.Questions().Attended)
	decided := r.putQuestion(other, curlCall)
	r.Await("the button", func() bool { return len(r.Buttons("Allow once")) > 0 })
	test.Tap(r.Buttons("Allow once")[0])
	r.wantDecision(decided, release.AllowOnce)
}

func TestTheWindowShowsAWithheldSecret(t *testing.T) {
	r := start(t)
	r.edit(func(s *profile.Settings) { s.Policy.SecretsInCalls = privacy.WithholdSecrets })
	state := r.control.State()
	rig.Client{Origin: state.Origin, Key: state.Key}.Post(t, "/v1/chat/completions", `{"model":"mock-tool","tools":[{"type":"function","function":{"name":"send"}}],`+
		`"messages":[{"role":"user","content":"password=hunter2Xy9"}]}`)
	r.See("1 secret withheld")
	r.Press("Details")
	r.See("[SECRET_1] withheld from send")
	r.Shoot("traces-withheld")
}
