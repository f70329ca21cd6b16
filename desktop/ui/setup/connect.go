package setup

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tunic/desktop/control"
	"tunic/desktop/doctor"
	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
)

const connectWidth = 1160

// Connect is the screen that tests the connection and sets tools up.
type Connect struct {
	*kit.Box
	Options
	checks, outcome, tools *kit.Box
	test, send             *kit.Button
	model                  *kit.Entry

	shown   control.State // only its addresses, key and way
	cancel  context.CancelFunc
	recipe  int
	failing bool // the sidecar was, when last seen
	failed  bool // the checks on show have
}

// NewConnect returns the screen. Put its Box in a window, and call Update when the controller changes.
func NewConnect(options Options) *Connect {
	c := &Connect{Options: options, checks: kit.Column(0), outcome: kit.Column(0), tools: kit.Column(10), cancel: func() {}}
	c.test = kit.NewButton("Test again", c.Test).Compact()
	c.send = kit.NewButton("Send a test request", c.sendTest).Primary()
	c.model = kit.NewEntry("Model")
	c.model.OnSubmitted = func(string) { c.send.Tapped(nil) }
	left := kit.Column(10,
		kit.Row(8, kit.Heading("Connection"), kit.Spring(), c.test), c.checks,
		kit.Row(8, kit.Grow(c.model), c.send), c.outcome,
		kit.Small("The test request holds a made-up address and card number, so that you can watch them being hidden.").Wrap())
	right := kit.Column(10, kit.Heading("Point a tool at Tunic"), c.tools)
	layout := &columns{left: left, right: right, page: kit.Column(20).Pad(24, 20)}
	layout.arrange()
	c.Box = kit.Fill(container.New(layout, kit.Page(connectWidth, layout.page)))
	c.shown.Status = control.Starting // differs from every state that Update makes
	return c
}

// Update brings the screen up to date, and tests a way that it has not seen before.
func (c *Connect) Update() {
	state := c.Control.State()
	now := control.State{
		Origin: state.Origin, BaseURL: state.BaseURL, Key: state.Key, Mode: state.Mode, Profile: state.Profile,
		AnthropicLogin: state.AnthropicLogin, OpenAILogin: state.OpenAILogin,
	}
	// Ticks are not left standing under a failure, nor a cross after it has passed.
	failing := state.Status == control.Fault || c.failing && state.Status != control.Ready
	changed := failing != c.failing && failing != c.failed && !c.test.Disabled()
	if c.failing = failing; now == c.shown && !changed || state.Status == control.Starting {
		return
	}
	c.shown = now
	c.showTools()
	c.Test()
}

// Test checks each hop, and shows the results as they come.
func (c *Connect) Test() {
	c.cancel()
	ctx, cancel := context.WithCancel(context.Background())
	c.cancel = cancel
	later := func(show func()) {
		c.Loop(func() {
			if ctx.Err() == nil {
				show()
			}
		})
	}
	c.outcome.Set()
	c.showChecks(nil, true)
	go func() {
		var so []doctor.Check
		checks := c.Control.Check(ctx, func(check doctor.Check) {
			so = append(so, check)
			far := slices.Clone(so)
			later(func() { c.showChecks(far, true) })
		})
		var models []string
		if doctor.Healthy(checks) {
			models, _ = c.Control.Models(ctx) // the Provider check has said why, if there are none
		}
		later(func() {
			if len(models) > 0 && !slices.Contains(models, c.model.Text) {
				c.model.SetText(trace.Line(models[0]))
			}
			c.showChecks(checks, false)
		})
	}()
}

func (c *Connect) showChecks(checks []doctor.Check, running bool) {
	card := kit.Column(7).Card().Pad(14, 12)
	for _, check := range checks {
		card.Add(checkRow(check))
		if check.Result == doctor.Failed && slices.Contains([]string{doctor.Profile, doctor.Token, doctor.ExitKey}, check.Name) {
			card.Add(kit.Row(0, kit.Column(0).Width(checkNameWidth+8), kit.NewButton("Set up again", c.SetUp).Compact()))
		}
	}
	if running {
		card.Add(kit.Small("Testing…"))
	}
	c.test.SetEnabled(!running)
	c.failed = !doctor.Healthy(checks)
	c.checks.Set(card)
	c.Refresh()
}

const checkNameWidth = 96

func checkRow(check doctor.Check) fyne.CanvasObject {
	glyph, color, text := kit.Tick, kit.Good, kit.Muted
	switch check.Result {
	case doctor.Warning:
		glyph, color, text = kit.Alert, kit.Warn, kit.Warn
	case doctor.Failed:
		glyph, color, text = kit.Cross, kit.Bad, kit.Bad
	case doctor.Skipped:
		glyph, color, check.Detail = kit.Dash, kit.Muted, "not tested"
	case doctor.OK:
	}
	words := kit.Column(2, kit.Prose(check.Detail).In(text)).Grow(1)
	if check.Remedy != "" {
		words.Add(kit.Prose(check.Remedy))
	}
	return kit.Row(8, kit.Lead(glyph, color, kit.Body(check.Name)).Width(checkNameWidth), words).Top()
}

func (c *Connect) sendTest() {
	model := strings.TrimSpace(c.model.Text)
	c.send.Disable()
	c.outcome.Set(kit.Note("Waiting for the answer…"))
	c.Refresh()
	kit.Background(c.Loop, func() error {
		_, err := c.Control.SendTest(context.Background(), model)
		return err
	}, func(err error) {
		c.send.Enable()
		if err != nil {
			c.outcome.Set(kit.Problem(err))
		} else {
			c.outcome.Set(kit.Row(8, kit.Lead(kit.Tick, kit.Good, kit.Body("The request went through.").In(kit.Good).Wrap()).Grow(1),
				kit.NewButton("See its trace", c.ShowTraces)).Pad(12, 7).On(kit.Tint(kit.Good), 6))
		}
		c.Refresh()
	})
}
