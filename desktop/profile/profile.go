package profile

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tunic/core/base/fault"
	"tunic/core/dialect"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/keyset"
	"tunic/desktop/wallet"
)

// MaxName bounds a profile's name, in characters.
const MaxName = 64

// Profile is one way to a model: a relay and an exit, or else providers. It
// holds no secret.
type Profile struct {
	Name string `yaml:"name"`

	Relay     string `yaml:"relay,omitempty"` // its URL
	ExitKey   string `yaml:"exit_key,omitempty"`
	Anonymous `yaml:",inline"`

	// Provider and Kind are the short form of Providers. Direct reads both forms.
	Provider  string       `yaml:"provider,omitempty"`
	Kind      dialect.Kind `yaml:"kind,omitempty"`
	Providers []Provider   `yaml:"providers,omitempty"`

	// Entry names the keychain entry with the invite, or with Provider's key.
	Entry string `yaml:"keychain_entry,omitempty"`
}

// IsDirect reports whether requests go straight to a provider.
func (p Profile) IsDirect() bool { return p.Provider != "" || len(p.Providers) > 0 }

// Addresses returns the URL of the relay, or those of the providers.
func (p Profile) Addresses() []string {
	if !p.IsDirect() {
		return []string{p.Relay}
	}
	var addresses []string
	for _, provider := range p.providers() {
		addresses = append(addresses, provider.BaseURL)
	}
	return addresses
}

// Peer returns the hosts that this computer connects to.
func (p Profile) Peer() string {
	var hosts []string
	for _, address := range p.Addresses() {
		if host := hostOf(address); !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	return strings.Join(hosts, " or ")
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Host
}

// Digest is equal for equal profiles, and shows none of their headers.
func (p Profile) Digest() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", p))
	return hex.EncodeToString(sum[:16])
}

func (p Profile) clone() Profile {
	p.Providers = slices.Clone(p.Providers)
	for i, provider := range p.Providers {
		p.Providers[i] = provider.clone()
	}
	return p
}

// entries returns the names of the profile's secrets.
func (p Profile) entries() []string {
	entries := []string{p.Entry}
	for _, provider := range p.Providers {
		entries = slices.AppendSeq(append(entries, provider.Entry), maps.Values(provider.SecretHeaders))
	}
	return slices.DeleteFunc(entries, func(entry string) bool { return entry == "" })
}

// NeedsKeychain reports whether the profile has a secret there.
func (p Profile) NeedsKeychain() bool {
	return slices.ContainsFunc(p.entries(), func(entry string) bool { return entry != environmentEntry })
}

func (p Profile) check() error {
	if p.Name == "" || utf8.RuneCountInString(p.Name) > MaxName || strings.IndexFunc(p.Name, unprintable) >= 0 {
		return fmt.Errorf("a name has 1 to %d printable characters", MaxName)
	}
	if p.IsDirect() == (p.Relay != "") {
		return errors.New("it needs either a relay or a provider")
	}
	if !p.IsDirect() {
		if _, err := keyset.ParseExitKey(p.ExitKey); err != nil {
			return err
		}
		return cmp.Or(invite.CheckURL(p.Relay), p.checkAnonymous())
	}
	if p.Anonymous != (Anonymous{}) {
		return errors.New("card, socks and no_rest go with a relay, not with a provider")
	}
	if len(p.Providers) > 0 && (p.Provider != "" || p.Kind != "" || p.Entry != "") {
		return errors.New("with providers, there is no provider, kind or keychain_entry beside them")
	}
	for _, provider := range p.providers() {
		if err := provider.check(); err != nil {
			return err
		}
	}
	return p.checkLogins()
}

func unprintable(r rune) bool { return !unicode.IsPrint(r) }

// Connection is a profile with its secrets. Printing it shows the name only.
type Connection struct {
	Profile
	secrets map[string]string // by keychain entry
	// Wallet is set by Store.Open, for an anonymous profile.
	Wallet *wallet.Wallet
}

// Format hides the secrets from every verb.
func (c Connection) Format(f fmt.State, _ rune) { fmt.Fprintf(f, "connection %q", c.Name) }

// Private checks an invite and an exit key. An empty name becomes the relay's host.
func Private(name, inviteText, exitKey string) (Connection, error) {
	if _, err := keyset.ParseExitKey(invite.Unwrap(inviteText)); err == nil {
		return Connection{}, fault.WithRemedy(errors.New("an exit key stands in the invite's place"), "The invite begins with "+string(invite.ToRelay)+".")
	}
	link, err := invite.Parse(invite.ToRelay, inviteText)
	if err != nil {
		return Connection{}, fault.WithRemedy(err, "Paste the whole invite from the relay's operator. It begins with "+string(invite.ToRelay)+".")
	}
	key, err := keyset.ParseExitKey(invite.Unwrap(exitKey))
	if err != nil {
		return Connection{}, fault.WithRemedy(err, "Get the exit key from the exit's operator, not from whoever sent the invite.")
	}
	c := Connection{Profile: Profile{Relay: link.URL, ExitKey: key.String()}}
	c.Entry = c.keep(link.Encode())
	return named(name, c)
}

// keep takes a secret, and returns the name of its keychain entry. Each gets a
// new name. So a failure between the writes to keychain and file cannot pair an
// old address with a new secret, and a running sidecar sees from the file alone
// that the secret changed.
func (c *Connection) keep(secret string) (entry string) {
	if c.secrets == nil {
		c.secrets = map[string]string{}
	}
	entry = "profile " + strings.ToLower(rand.Text()[:10])
	c.secrets[entry] = secret
	return entry
}

func named(name string, c Connection) (Connection, error) {
	if c.Name = strings.TrimSpace(name); c.Name == "" {
		c.Name = cmp.Or(c.Peer(), "default")
		c.Name = c.Name[:min(len(c.Name), MaxName)]
	}
	return c, c.check()
}

// Link returns the way to the relay.
func (c Connection) Link() (invite.Link, error) {
	link, err := invite.Parse(invite.ToRelay, c.secrets[c.Entry])
	if err != nil || link.URL != c.Relay {
		return invite.Link{}, fault.WithRemedy(fmt.Errorf("profile %q does not match the invite in the keychain", c.Name),
			"A relay's address is part of its invite. Join again with a new invite.")
	}
	return link, nil
}
