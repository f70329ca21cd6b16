package sidecar

import (
	"errors"

	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/pass"
	"tunic/desktop/anonymous"
	"tunic/desktop/profile"
	"tunic/desktop/trace"
)

// newAnonymousRoute has no tunnel under the tenant's token, and takes no notice
// of the settings' proxy: the profile names its own.
func newAnonymousRoute(c profile.Connection, link invite.Link, exitKey keyset.ExitKey) (*Route, error) {
	card, err := pass.ParseFingerprint(c.Card)
	if err != nil {
		return nil, err
	}
	if c.Wallet == nil {
		return nil, errors.New("an anonymous profile needs a wallet")
	}
	client := anonymous.New(anonymous.Config{
		Invite: link, Card: card, ExitKey: exitKey, Socks: c.SocksAddress(), NoRest: c.NoRest, Wallet: c.Wallet,
	})
	return &Route{Mode: trace.Anonymous, Peer: c.Peer(), Tunnel: client, Anonymous: client, next: client, closeIdle: client.CloseIdleConnections}, nil
}
