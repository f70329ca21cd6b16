// Package scratchpad is the screen for someone with no API tool: it hides the
// values in a text, to be pasted into any chatbot, and puts them back in the answer.
package scratchpad

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"tunic/core/detect"
	"tunic/core/markup"
	"tunic/core/privacy"
	"tunic/desktop/control"
	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
	"tunic/desktop/ui/traces"
)

const (
	writeStep = iota
	checkStep
	answerStep
)

// reminder goes with a text that has labels, which a chatbot would else fill in or reword.
const reminder = "\n\n(The tags in square brackets stand for real values. Copy them exactly, brackets included.)"

// Screen is the three steps. Put its Box in a window, and call Update when the controller changes.
type Screen struct {
	*kit.Box
	traces.Options
	pad *control.Scratchpad

	steps                *kit.Choice
	body, notice, sender *kit.Box
	text, answer         *input
	outgoing, incoming   *traces.Pane
	copy, send           *kit.Button
	model                *kit.Entry
	hides, restores      kit.Latest

	policy  privacy.Policy // that hidden was made under
	hidden  markup.Passage // empty while it is being made
	asked   int            // counts the calls of hide, so that only the last one's result is shown
	leaving context.CancelFunc
}

// New returns the screen.
func New(options traces.Options) *Screen {
	s := &Screen{Options: options, Box: kit.Column(10).Pad(16, 12)}
	s.startOver()
	return s
}

func (s *Screen) startOver() {
	if s.leaving != nil {
		s.leaving()
	}
	s.asked++
	s.pad, s.hidden = s.Control.NewScratchpad(), markup.Passage{}
	s.hides.Loop, s.restores.Loop = s.Loop, s.Loop
	s.body, s.notice = kit.Column(10).Grow(1), kit.Column(0)
	s.text = newInput("Type or paste a text here, or drop a file on the window", func() {})
	s.answer = newInput("Paste the chatbot's answer here", s.restore)
	s.outgoing = traces.NewPane(s.Options, "What you wrote", "What the chatbot gets").WithoutCopy()
	s.outgoing.OnCorrected = s.Update
	s.incoming = traces.NewPane(s.Options, "With your values", "What the chatbot wrote")
	s.copy = kit.NewCopyButton(s.Loop, "Copy for a chatbot", s.forChatbot).Primary()
	s.model, s.send = kit.NewEntry("Model"), kit.NewButton("Send", s.sendItself)
	s.sender = kit.Row(8, kit.Column(0, s.model).Width(170), s.send)
	s.steps = kit.NewTabs([]string{"1  Your text", "2  What leaves", "3  The answer"}, writeStep, s.goTo)
	again := kit.NewButton("Start over", func() {
		kit.Confirm(s.Window.Canvas(), "Start over?", "The texts are cleared, and labels that you have copied can no longer be restored.", "Clear it", s.startOver)
	}).Quiet()
	s.Set(kit.Row(8, s.steps.Box, kit.Spring(), again), s.notice, s.body)
	s.goTo(writeStep)
}

func (s *Screen) goTo(step int) {
	s.steps.Choose(step)
	s.Window.Canvas().Unfocus()
	s.notice.Set()
	switch step {
	case writeStep:
		s.body.Set(s.text.Grow(1), kit.Row(8, kit.NewButton("Open a file…", s.pickFile),
			kit.Grow(kit.Small("Text, PDF, Word, Excel or PowerPoint. It stays on this computer, in memory.").Cut()),
			kit.NewButton("Hide values", func() { s.goTo(checkStep) }).Primary()))
	case checkStep:
		s.body.Set(kit.Note("Read the right side before you copy it. Select anything that Tunic missed, or click a value that need not be hidden."),
			s.outgoing.Box, kit.Row(8, s.sender, kit.Spring(), s.copy, kit.NewButton("Paste the answer", func() { s.goTo(answerStep) })))
		s.outgoing.Show(nil, false)
		s.hide()
		s.offerModel()
	case answerStep:
		s.body.Set(s.answer.Grow(1), s.incoming.Grow(2.5))
	}
	s.Refresh()
}

// Update hides the text again if the policy has changed.
func (s *Screen) Update() {
	if s.steps.Chosen != checkStep {
		return
	}
	if alone := s.Control.State().Mode == ""; alone != s.sender.Hidden {
		s.sender.Hidden = alone
		s.Refresh()
	}
	if !reflect.DeepEqual(s.policy, s.Control.Policy()) {
		s.hide()
	}
}

func (s *Screen) tell(parts ...fyne.CanvasObject) {
	s.notice.Set(parts...)
	s.Refresh()
}

func (s *Screen) hide() {
	s.asked++
	s.policy, s.hidden = s.Control.Policy(), markup.Passage{}
	s.copy.Disable()
	s.send.Disable()
	asked, pad, text := s.asked, s.pad, s.text.Text()
	s.hides.Run(func() func() {
		passage, err := pad.Hide(text)
		return func() {
			switch {
			case asked != s.asked || s.steps.Chosen != checkStep:
			case err != nil:
				s.outgoing.Show(nil, false)
				s.tell(kit.Problem(err))
			default:
				s.showHidden(passage)
			}
		}
	})
}

func (s *Screen) showHidden(passage markup.Passage) {
	s.outgoing.Revise([]markup.Passage{passage}, false)
	found := map[privacy.Action][]detect.Category{}
	for _, mark := range passage.Marks {
		if !slices.Contains(found[mark.Action], mark.Category) {
			found[mark.Action] = append(found[mark.Action], mark.Category)
		}
	}
	if blocked := found[privacy.Block]; len(blocked) > 0 {
		s.tell(kit.Notice(kit.Alert, kit.Bad, "The text holds "+trace.Name(blocked)+", which your settings block.", ""))
		return
	}
	s.hidden = passage
	s.copy.SetEnabled(passage.After != "")
	s.send.SetEnabled(passage.After != "" && s.leaving == nil)
	var doubts []string
	if open := slices.Concat(found[privacy.Alert], trace.WithAction(s.policy, privacy.Off)); len(open) > 0 {
		doubts = append(doubts, "your settings do not hide "+trace.Name(open))
	}
	if s.text.problem != nil {
		doubts = append(doubts, "part of the file is missing: "+s.text.problem.Error())
	}
	if s.tell(); len(doubts) > 0 {
		s.tell(kit.Notice(kit.Alert, kit.Warn, kit.Sentence(strings.Join(doubts, "; ")), ""))
	}
}

func (s *Screen) forChatbot() string {
	if s.hidden.After != s.hidden.Before && s.policy.AddsNote() {
		return s.hidden.After + reminder
	}
	return s.hidden.After
}

func (s *Screen) restore() {
	pad, text := s.pad, s.answer.Text()
	s.restores.Run(func() func() {
		passage, unknown := pad.Restore(text)
		return func() {
			if pad == s.pad {
				s.showAnswer([]markup.Passage{passage}, unknown)
			}
		}
	})
}

func (s *Screen) showAnswer(passages []markup.Passage, unknown []string) {
	const most = 8
	s.incoming.ShowAnswer(passages)
	if s.tell(); len(unknown) > 0 {
		s.tell(kit.Notice(kit.Alert, kit.Warn, fmt.Sprintf("%s could not be restored: %s.",
			trace.Plural(len(unknown), "label"), trace.Line(strings.Join(unknown[:min(len(unknown), most)], ", "))), ""))
	}
}

// offerModel fills in a model that the profile has, unless that would spend an anonymous one's passes.
func (s *Screen) offerModel() {
	mode := s.Control.State().Mode
	if s.sender.Hidden = mode == ""; mode == "" || mode == trace.Anonymous || s.model.Text != "" {
		return
	}
	kit.Background(s.Loop, func() []string {
		models, _ := s.Control.Models(context.Background()) // Send says why there are none
		return models
	}, func(models []string) {
		if len(models) > 0 && s.model.Text == "" {
			s.model.SetText(trace.Line(models[0]))
		}
	})
}

func (s *Screen) sendItself() {
	ctx, cancel := context.WithCancel(context.Background())
	s.leaving = cancel
	s.send.Disable()
	s.tell(kit.Row(8, kit.Grow(kit.Note("Waiting for the answer…")), kit.NewButton("Stop", cancel).Compact()))
	pad, model, text := s.pad, strings.TrimSpace(s.model.Text), s.hidden.Before
	var sent trace.Trace
	kit.Background(s.Loop, func() (err error) {
		sent, err = pad.Send(ctx, model, text)
		return err
	}, func(err error) {
		stopped := ctx.Err() != nil
		cancel()
		s.leaving = nil
		s.send.SetEnabled(s.hidden.After != "")
		switch {
		case stopped || pad != s.pad:
			s.tell()
		case err != nil:
			s.tell(kit.Problem(err))
		default:
			s.goTo(answerStep)
			s.showAnswer(sent.Answer, sent.Unrestored)
		}
	})
}
