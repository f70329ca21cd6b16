package profile

import (
	"strings"
	"testing"

	"tunic/core/base/conf"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/pass"
)

func TestJoinNeverTurnsAWishForAnonymityIntoAPrivateProfile(t *testing.T) {
	link := invite.Link{Kind: invite.ToRelay, URL: "https://relay.example", Token: invite.NewToken()}.Encode()
	exitKey, card := keyset.NewIdentity().ExitKey().String(), pass.Fingerprint{1}.String()
	for a, want := range map[Anonymous]string{
		{Socks: DefaultSocks}:               "needs a card",
		{NoRest: true}:                      "needs a card",
		{Card: " "}:                         "not a card's fingerprint",
		{Card: card[:len(card)-2]}:          "cut short",
		{Card: card, Socks: "9050"}:         "a host and a port",
		{Card: card, Socks: "me@host:9050"}: "a host and a port",
	} {
		if _, err := Join("", link, exitKey, a); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", a, err)
		}
	}
	c, err := Join("", link, exitKey, Anonymous{Card: "“" + card + "”\r\n", Socks: " socks5h://[::1]:9150", NoRest: true})
	if err != nil {
		t.Fatal(err)
	}
	text, _ := conf.Marshal(c.Profile)
	var stored Profile
	if err := conf.Parse("settings.yaml", text, &stored, nil); err != nil || stored.Anonymous != (Anonymous{card, "[::1]:9150", true}) {
		t.Errorf("%v, from\n%s", err, text)
	}
}
