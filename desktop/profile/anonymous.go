package profile

import (
	"cmp"
	"context"
	"errors"
	"net"
	"path/filepath"
	"strconv"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/pass"
	"tunic/desktop/wallet"
)

// DefaultSocks is where Tor listens.
const DefaultSocks = "127.0.0.1:9050"

// The variables that make the environment's profile an anonymous one.
const (
	EnvCard   = "TUNIC_CARD"
	EnvSocks  = "TUNIC_SOCKS"
	EnvNoRest = "TUNIC_NO_REST"
)

// Anonymous is what a profile with a relay needs for anonymous mode.
type Anonymous struct {
	Card   string `yaml:"card,omitempty"`  // its fingerprint
	Socks  string `yaml:"socks,omitempty"` // empty for DefaultSocks
	NoRest bool   `yaml:"no_rest,omitempty"`
}

// IsAnonymous reports whether requests are paid for with passes, through a proxy.
func (a Anonymous) IsAnonymous() bool { return a.Card != "" }

// SocksAddress returns the proxy's host and port.
func (a Anonymous) SocksAddress() string { return cmp.Or(a.Socks, DefaultSocks) }

const cardRemedy = "Take the card's fingerprint from where the relay posts it for everybody, never from whoever sent the invite."

func (a Anonymous) checkAnonymous() error {
	if a == (Anonymous{}) {
		return nil
	}
	// Going on without passes would send the token of somebody who meant to hide it.
	if !a.IsAnonymous() {
		return fault.WithRemedy(errors.New("a SOCKS proxy and no rest are for anonymous mode, which needs a card"), cardRemedy)
	}
	if _, err := pass.ParseFingerprint(a.Card); err != nil {
		return fault.WithRemedy(err, cardRemedy)
	}
	host, port, err := net.SplitHostPort(a.SocksAddress())
	if number, _ := strconv.ParseUint(port, 10, 16); err != nil || number == 0 || !invite.FitsHeader(host) || strings.ContainsAny(host, "@/") {
		return errors.New("the SOCKS5 proxy must be a host and a port, such as " + DefaultSocks)
	}
	return nil
}

// Join checks an invite and an exit key, and with a card makes the profile an anonymous one.
func Join(name, inviteText, exitKey string, a Anonymous) (Connection, error) {
	c, err := Private(name, inviteText, exitKey)
	if err != nil {
		return c, err
	}
	if card, err := pass.ParseFingerprint(a.Card); err == nil {
		a.Card = card.String()
	}
	a.Socks = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(a.Socks), "socks5h://"), "socks5://")
	c.Anonymous = a
	return c, c.check()
}

func anonymousFromEnvironment() (Anonymous, error) {
	noRest, err := strconv.ParseBool(cmp.Or(strings.ToLower(env(EnvNoRest)), "0"))
	if err != nil {
		return Anonymous{}, errors.New(EnvNoRest + " is not 1 or 0")
	}
	a := Anonymous{Card: env(EnvCard), Socks: env(EnvSocks), NoRest: noRest}
	if a != (Anonymous{}) && env(EnvInvite) == "" {
		return a, fault.WithRemedy(errors.New(EnvCard+", "+EnvSocks+" and "+EnvNoRest+" need "+EnvInvite+" and "+EnvExitKey),
			"For a stored profile, unset them and use `tunic join --card`.")
	}
	return a, nil
}

// OpenWallet gives an anonymous profile its passes.
func (s *Store) OpenWallet(ctx context.Context, c Connection) (Connection, error) {
	if !c.IsAnonymous() {
		return c, nil
	}
	card, err := pass.ParseFingerprint(c.Card)
	if err != nil {
		return c, err
	}
	key, err := s.DataKey(ctx, "wallet")
	if err != nil {
		return c, err
	}
	c.Wallet, err = wallet.Open(filepath.Join(s.Dir, "wallets"), key, card)
	return c, err
}
