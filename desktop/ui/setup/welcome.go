// Package setup has the screens that take a new user from nothing to a
// working tool: choosing where requests go, testing it, and copying the set-up.
package setup

import (
	"context"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"tunic/assets"
	"tunic/core/dialect"
	"tunic/desktop/control"
	"tunic/desktop/profile"
	"tunic/desktop/ui/kit"
)

const welcomeWidth = 640

// Options is what the screens work on, and where they lead.
type Options struct {
	Control *control.Controller
	Loop    kit.Loop
	Window  fyne.Window

	Chosen         func() // the user has said where requests go
	SetUp          func()
	ShowTraces     func()
	ShowScratchpad func()
	ShowSettings   func()
}

type welcome struct {
	Options
	*kit.Box
	editing *draft // nil for a new profile
}

// Welcome fills a box of the window with the choice between a relay, a
// provider and the demo.
func Welcome(options Options, in *kit.Box) {
	w := welcome{Options: options, Box: kit.Fill(kit.Spring())}
	in.Set(w.Box)
	w.showChoices()
}

func (w welcome) show(content *kit.Box) { w.Set(kit.Page(welcomeWidth, content.Pad(20, 20))) }

func (w welcome) showChoices() {
	logo := canvas.NewImageFromResource(fyne.NewStaticResource("tunic.png", assets.AppIcon))
	logo.SetMinSize(fyne.NewSquareSize(72))
	problem := kit.Column(0)
	choice := func(glyph kit.Glyph, color kit.Color, name, verdict, explanation string, chosen func()) *kit.Button {
		return kit.NewCardButton(name, kit.Row(14,
			kit.Column(0, kit.NewIcon(glyph, color)).Pad(12, 12).On(kit.Tint(color), 20),
			kit.Column(3, kit.Row(10, kit.Heading(name), kit.Chip(verdict, color)), kit.Note(explanation)).Grow(1),
			kit.NewIcon(kit.Next, kit.Muted),
		).Pad(16, 12), chosen)
	}
	join := choice(kit.Lock, kit.Good, "Join a relay", "Private",
		"The relay knows who you are but cannot read your prompts. The exit reads them but is not told who you are.", w.showJoin)
	w.show(kit.Column(12,
		kit.Row(16, logo, kit.Column(4, kit.Title("Where should your requests go?"),
			kit.Note("Tunic hides personal data and secrets in your prompts before they leave this computer, and puts them back in the answer.")).Grow(1),
		).Pad(0, 4),
		kit.Row(8, kit.Grow(kit.Note("No API tool or account? The scratchpad works with any chatbot.")), kit.NewButton("Hide values in a text", w.ShowScratchpad)),
		join,
		choice(kit.EyeShut, kit.Good, "Join a relay anonymously", "Most private",
			"Your name stays hidden even if relay and exit compare notes. It needs Tor and a relay that issues passes, and is slower.", w.showAnonymous),
		choice(kit.Key, kit.Warn, "Use my own provider key", "Redaction only",
			"Tunic hides the values that it finds, but requests go straight to your provider, so the provider knows who you are.", w.showDirect),
		choice(kit.Play, kit.Muted, "Try the demo", "No privacy",
			"See how it works before you have an invite or a key. A stand-in model answers, and everything runs on this computer.",
			func() { w.choose(w.Control.UseDemo, problem, func() {}) }),
		problem,
	))
	w.Window.Canvas().Focus(join)
}

// choose applies a choice, and goes on or shows why not.
func (w welcome) choose(apply func(context.Context) error, problem *kit.Box, failed func()) {
	kit.Background(w.Loop, func() error { return apply(context.Background()) }, func(err error) {
		// A problem of the sidecar's own, such as a taken port, is in the window's banner.
		if err == nil || err.Error() == w.Control.State().Problem.Text {
			w.Chosen()
			return
		}
		failed()
		problem.Set(kit.Problem(err))
		w.Refresh()
	})
}

func field(name, explanation string, entry fyne.CanvasObject) fyne.CanvasObject {
	column := kit.Column(4, kit.Body(name).Bold(), entry)
	if explanation != "" {
		column.Add(kit.Small(explanation).Wrap())
	}
	return column
}

func (w welcome) showJoin() {
	invite, exitKey := kit.NewSecretEntry("Paste the invite"), kit.NewEntry("Paste the exit key")
	invite.Text, exitKey.Text = w.draft().secret, w.draft().ExitKey
	w.showForm("Join a relay",
		"You need two strings, from two people. If the relay's operator gave you both, they could name a key of their own and read your prompts.",
		func(name string) (profile.Connection, error) { return profile.Private(name, invite.Text, exitKey.Text) },
		[]*kit.Entry{invite, exitKey},
		field("Invite", "From the relay's operator. It is kept in your keychain.", invite),
		field("Exit key", "From the exit's operator. It is no secret.", exitKey))
}

var providers = []struct {
	name, url string
	kind      dialect.Kind
}{
	{"OpenAI", "https://api.openai.com/v1", dialect.OpenAI},
	{"Anthropic", "https://api.anthropic.com/v1", dialect.Anthropic},
	{"Gemini", "https://generativelanguage.googleapis.com/v1beta", dialect.Gemini},
	{"Another", "", ""},
}

func (w welcome) showDirect() {
	address, key := kit.NewEntry("Such as http://127.0.0.1:11434/v1"), kit.NewSecretEntry("Paste the key")
	var names []string
	for _, provider := range providers {
		names = append(names, provider.name)
	}
	kind := providers[0].kind
	choice := kit.NewSegments(names, 0, func(i int) {
		kind = providers[i].kind
		address.SetText(providers[i].url)
		if w.editing != nil && key.Text == w.editing.secret {
			key.SetText("") // it is another provider's
		}
	})
	address.Text = providers[0].url
	if old := w.editing; old != nil {
		address.Text, key.Text, kind = old.Provider, old.secret, old.Kind
		choice.Choose(len(providers) - 1)
		for i, provider := range providers {
			if provider.url == old.Provider {
				choice.Choose(i)
			}
		}
	}
	w.showForm("Use my own provider key",
		"Tunic hides the values that it finds, and calls the provider itself. The provider knows your account and your IP address.",
		func(name string) (profile.Connection, error) {
			return profile.Direct(name, address.Text, key.Text, kind)
		},
		[]*kit.Entry{key, address},
		field("Provider", "", kit.Row(8, choice.Box, kit.Grow(address))),
		field("Provider's API key", "It is kept in your keychain, and your tools never see it. A local model server may need none.", key))
}

func (w welcome) showForm(title, explanation string, read func(name string) (profile.Connection, error), entries []*kit.Entry, fields ...fyne.CanvasObject) {
	name, problem := kit.NewEntry("Optional, such as Work"), kit.Column(0)
	save := kit.NewButton("Test and save", nil).Primary()
	store := func(connection profile.Connection) {
		save.Disable()
		problem.Set(kit.Note("Saving. If your keychain asks for its password, Tunic is waiting for that."))
		w.Refresh()
		w.choose(func(ctx context.Context) error { return w.Control.Add(ctx, connection) }, problem, save.Enable)
	}
	// A profile that does not work must not take the place of one that does, unasked.
	try := func(connection profile.Connection) {
		save.Disable()
		problem.Set(kit.Note("Testing…"))
		w.Refresh()
		kit.Background(w.Loop, func() error { return w.Control.Try(context.Background(), connection) }, func(err error) {
			if err == nil {
				store(connection)
				return
			}
			save.Enable()
			problem.Set(kit.Problem(err), kit.Row(8, kit.Grow(kit.Note("Nothing was changed.")),
				kit.NewButton("Save it anyway", func() { store(connection) }).Compact()).Pad(0, 6))
			w.Refresh()
		})
	}
	save.OnTapped = func() {
		connection, err := read(name.Text)
		if err != nil {
			problem.Set(kit.Problem(err))
			w.Refresh()
		} else if _, exists := w.Control.Settings().Find(connection.Name); exists && w.editing == nil {
			kit.Confirm(w.Window.Canvas(), "Replace this profile?",
				fmt.Sprintf("There is a profile named “%s” already. To keep it, give the new one another name.", connection.Name),
				"Replace it", func() { try(connection) })
		} else {
			try(connection)
		}
	}
	for _, entry := range append(entries, name) {
		entry.OnSubmitted = func(string) { save.Tapped(nil) }
	}
	back := w.showChoices
	if w.editing == nil {
		fields = append(fields, field("Name", "", name))
	} else {
		name.Text, back = w.editing.Name, w.ShowSettings
		title, explanation = "Edit “"+w.editing.Name+"”", explanation+" Saving also switches to this profile."
	}
	w.show(kit.Column(16, kit.Column(4, kit.Title(title).Cut(), kit.Note(explanation)),
		kit.Column(14, fields...).Card().Pad(18, 16),
		problem,
		kit.Row(8, kit.NewButton("Back", back).With(kit.Back).Quiet(), kit.Spring(), save)))
	w.Window.Canvas().Focus(entries[0])
}
