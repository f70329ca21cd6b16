package setup

import (
	"context"
	"errors"

	"tunic/desktop/keychain"
	"tunic/desktop/profile"
	"tunic/desktop/ui/kit"
)

// Edit fills a box of the window with a profile's form, as it was filled in.
func Edit(options Options, in *kit.Box, p profile.Profile) {
	w := welcome{Options: options, Box: kit.Fill(kit.Spring()), editing: &draft{Profile: p}}
	in.Set(w.Box)
	w.show(kit.Column(0, kit.Note("If your keychain asks for its password, Tunic is waiting for that.")))
	var secret string
	kit.Background(w.Loop, func() (err error) {
		secret, err = w.secretOf(p)
		return err
	}, func(err error) {
		switch w.editing.secret = secret; {
		case errors.Is(err, keychain.ErrLocked): // saving an empty field would delete the secret
			w.show(kit.Column(12, kit.Problem(err), kit.Row(0, kit.NewButton("Try again", func() { Edit(options, in, p) }))))
		case p.IsDirect(): // here and below, a lost secret leaves its field empty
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

func (w welcome) secretOf(p profile.Profile) (string, error) {
	connection, err := w.Control.Store().Open(context.Background(), p)
	if err != nil {
		return "", err
	}
	if p.IsDirect() {
		secrets, err := connection.Secrets(p.Direct()[0])
		return secrets.Key, err
	}
	link, err := connection.Link()
	if err != nil {
		return "", err
	}
	return link.Encode(), nil
}
