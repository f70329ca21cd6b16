package profile

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"tunic/core/base/fault"
	"tunic/core/dialect"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/keyset"
)

// MaxName bounds a profile's name, in characters.
const MaxName = 64

// Profile is one way to a model: a relay and an exit, or else a provider. It
// holds no secret, and can be compared with ==.
type Profile struct {
	Name string `yaml:"name"`

	Relay   string `yaml:"relay,omitempty"` // its URL
	ExitKey string `yaml:"exit_key,omitempty"`

	Provider string       `yaml:"provider,omitempty"` // the base URL, in direct mode
	Kind     dialect.Kind `yaml:"kind,omitempty"`     // empty if it serves both kinds of API

	// Entry names the keychain entry with the invite or the provider's key.
	Entry string `yaml:"keychain_entry,omitempty"`
}

// IsDirect reports whether requests go straight to a provider.
func (p Profile) IsDirect() bool { return p.Provider != "" }

// Peer returns the host that this computer connects to.
func (p Profile) Peer() string {
	address, err := url.Parse(p.Relay + p.Provider)
	if err != nil {
		return ""
	}
	return address.Host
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
		return invite.CheckURL(p.Relay)
	}
	if p.Kind != "" && p.Kind != dialect.OpenAI && p.Kind != dialect.Anthropic {
		return fmt.Errorf("kind %q is not %s or %s", p.Kind, dialect.OpenAI, dialect.Anthropic)
	}
	address, err := url.Parse(p.Provider)
	if err != nil || address.Scheme != "https" && address.Scheme != "http" || address.Host == "" ||
		address.User != nil || address.RawQuery != "" || address.Fragment != "" {
		return errors.New("the provider's URL must look like https://api.openai.com/v1, with no password or query")
	}
	return nil
}

func unprintable(r rune) bool { return !unicode.IsPrint(r) }

// Connection is a profile with its secret. Printing it shows the name only.
type Connection struct {
	Profile
	secret string
}

// Format hides the secret from every verb.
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
	return named(name, Connection{Profile{Relay: link.URL, ExitKey: key.String()}, link.Encode()})
}

// Direct checks a provider's base URL, which usually ends in /v1, and its key,
// which a local model server may not need. An empty name becomes the host.
func Direct(name, baseURL, key string, kind dialect.Kind) (Connection, error) {
	baseURL, key = strings.TrimRight(strings.TrimSpace(baseURL), "/"), strings.TrimSpace(key)
	if baseURL == "" {
		return Connection{}, errors.New("the provider's URL is missing")
	}
	if key != "" && !invite.FitsHeader(key) {
		return Connection{}, errors.New("the provider's key has a space or another character that no key has")
	}
	if address, err := url.Parse(baseURL); err == nil && address.Path == "" && address.RawQuery == "" {
		baseURL += "/v1"
	}
	c, err := named(name, Connection{Profile{Provider: baseURL, Kind: kind}, key})
	if err != nil {
		return Connection{}, err
	}
	_, err = c.ProviderKey()
	return c, err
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
	link, err := invite.Parse(invite.ToRelay, c.secret)
	if err != nil || link.URL != c.Relay {
		return invite.Link{}, fault.WithRemedy(fmt.Errorf("profile %q does not match the invite in the keychain", c.Name),
			"A relay's address is part of its invite. Join again with a new invite.")
	}
	return link, nil
}

// ProviderKey returns the key for direct mode, if the way to the provider can keep it secret.
func (c Connection) ProviderKey() (string, error) {
	if c.secret != "" && invite.CheckURL(c.Provider) != nil {
		return "", fault.WithRemedy(errors.New("the provider's key would cross the network unencrypted"), "Use an https URL.")
	}
	return c.secret, nil
}
