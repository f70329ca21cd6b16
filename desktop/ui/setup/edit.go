package setup

import (
	"context"

	"tunic/desktop/profile"
	"tunic/desktop/ui/kit"
)

// Edit fills a box of the window with a profile's form, as it was filled in.
func Edit(options Options, in *kit.Box, p profile.Profile) {
	w := welcome{Options: options, Box: kit.Fill(kit.Spring()), editing: &draft{Profile: p}}
	in.Set(w.Box)
	w.show(kit.Column(0, kit.Note("If your keychain asks for its password, Tunic is waiting for that.")))
	kit.Background(w.Loop, func() string { return w.secretOf(p) }, func(secret string) {
		switch w.editing.secret = secret; {
		case p.IsDirect():
			w.showDirect()
		case p.IsAnonymous():
			w.showAnonymous()
		default:
			w.showJoin()
		}
	})
}

// draft is what a form begins with.
type draft struct {
	profile.Profile
	secret string // the invite, or the provider's key
}

func (w welcome) draft() draft {
	if w.editing == nil {
		return draft{}
	}
	return *w.editing
}

// secretOf leaves the field empty if the secret is lost, which is one reason to edit.
func (w welcome) secretOf(p profile.Profile) string {
	connection, err := w.Control.Store().Open(context.Background(), p)
	if err != nil {
		return ""
	}
	if p.IsDirect() {
		secrets, _ := connection.Secrets(p.Direct()[0])
		return secrets.Key
	}
	link, err := connection.Link()
	if err != nil {
		return ""
	}
	return link.Encode()
}
