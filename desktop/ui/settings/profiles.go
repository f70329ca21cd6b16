package settings

import (
	"context"
	"fmt"

	"fyne.io/fyne/v2"

	"tunic/desktop/profile"
	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
)

func (s *Screen) profilesPage() *kit.Box {
	list := kit.Column(0)
	s.bind(func(now snapshot) {
		var rows []fyne.CanvasObject
		for _, p := range now.Profiles {
			use := s.useControl(now.state.Profile == p.Name, func(ctx context.Context) error { return s.Control.Use(ctx, p.Name) })
			if now.floor.Permit(p) != nil {
				use = kit.Chip("Not allowed", kit.Muted)
			}
			edit := kit.NewButton("Edit", func() { s.editProfile(p) }).Quiet().Compact()
			rows = append(rows, kit.Setting(p.Name, describe(p), use, edit, removeButton(func() { s.remove(p.Name) })))
		}
		demo := s.useControl(now.state.Mode == trace.Demo, s.Control.UseDemo)
		list.Set(kit.Rows(append(rows, kit.Setting("Demo", "A stand-in model on this computer. It gives no privacy.", demo))...))
	})
	return kit.Column(14, kit.Note("A profile says where requests go. Its token or key is in your keychain."),
		list, kit.Row(0, kit.NewButton("Add a profile", s.AddProfile).With(kit.Plus)))
}

func (s *Screen) editProfile(p profile.Profile) {
	if len(p.Providers) == 0 {
		s.EditProfile(p)
		return
	}
	kit.Dialog(s.Window.Canvas(), "Edit this one in the settings file",
		kit.Note("It has several providers, headers or a tool's own login, which the form would lose. The file is "+s.Control.Store().Path()), kit.NewButton("Close", nil))
}

func describe(p profile.Profile) string {
	if p.IsDirect() {
		return "Direct to " + p.Peer() + ", which knows who you are"
	}
	if p.IsAnonymous() {
		return "Anonymous, through Tor and the relay " + p.Peer()
	}
	return "Private, through the relay " + p.Peer()
}

func (s *Screen) useControl(inUse bool, use func(context.Context) error) fyne.CanvasObject {
	if inUse {
		return kit.Chip("In use", kit.Good)
	}
	return kit.NewButton("Use", func() { s.act(use, nil) }).Compact()
}

func (s *Screen) remove(name string) {
	kit.Confirm(s.Window.Canvas(), "Remove this profile?",
		fmt.Sprintf("“%s” and its secret in the keychain are deleted. To use it again you will need its invite or key.", name), "Remove it",
		func() { s.act(func(ctx context.Context) error { return s.Control.Remove(ctx, name) }, nil) })
}
