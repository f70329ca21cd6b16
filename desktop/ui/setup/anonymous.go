package setup

import (
	"errors"
	"strings"

	"fyne.io/fyne/v2"

	"tunic/desktop/profile"
	"tunic/desktop/ui/kit"
)

func (w welcome) showAnonymous() {
	invite, exitKey := kit.NewSecretEntry("Paste the invite"), kit.NewEntry("Paste the exit key")
	card, socks := kit.NewEntry("Paste the fingerprint"), kit.NewEntry(profile.DefaultSocks)
	rest := kit.NewSegments([]string{"After one to six hours", "At once"}, 0, func(int) {})
	old := w.draft()
	invite.Text, exitKey.Text, card.Text, socks.Text = old.secret, old.ExitKey, old.Card, old.Socks
	if old.NoRest {
		rest.Choose(1)
	}
	w.showForm("Join a relay anonymously",
		"Tunic draws blind passes under your name once a day, and spends them through Tor with no name. Leave it running, and give each device its own invite.",
		func(name string) (profile.Connection, error) {
			if strings.TrimSpace(card.Text) == "" {
				return profile.Connection{}, errors.New("the card's fingerprint is missing")
			}
			return profile.Join(name, invite.Text, exitKey.Text, profile.Anonymous{Card: card.Text, Socks: socks.Text, NoRest: rest.Chosen == 1})
		},
		[]*kit.Entry{invite, exitKey, card, socks},
		field("Invite", "", invite),
		pair(field("Exit key", "As it is posted for everybody.", exitKey), field("Card", "The same. One sent to you alone could mark you.", card)),
		pair(field("Tor's address", "Get Tor from your package manager or torproject.org. Tor Browser's port is 9150.", socks),
			field("Use new passes", "Used at once, they let the relay guess that your first conversations are yours.", kit.Row(0, rest.Box))))
}

func pair(left, right fyne.CanvasObject) fyne.CanvasObject {
	return kit.Row(14, kit.Grow(left), kit.Grow(right)).Top()
}
