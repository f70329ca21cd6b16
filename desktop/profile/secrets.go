package profile

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"tunic/core/base/fault"
	"tunic/desktop/keychain"
)

// localKeyEntry is the keychain entry of the key that tools present.
const localKeyEntry = "local key"

// ErrNoProfile reports that nothing says where requests should go.
var ErrNoProfile = errors.New("no relay or provider is set up")

// Add stores a profile, in place of any with its name, and makes it the active one.
func (s *Store) Add(ctx context.Context, c Connection) error {
	return s.store(ctx, c, func(Profile) (Profile, error) { return c.Profile, nil })
}

// AddProvider adds the provider of c to the direct profile with c's name, and
// makes that the active one.
func (s *Store) AddProvider(ctx context.Context, c Connection) error {
	return s.store(ctx, c, func(old Profile) (Profile, error) {
		if !old.IsDirect() {
			return old, fault.WithRemedy(fmt.Errorf("there is no direct profile %q to add to", c.Name), "`tunic profile` lists the profiles.")
		}
		return old.withProvider(c.providers()[0])
	})
}

// store saves c's secrets, and what merge makes of the stored profile with c's name.
func (s *Store) store(ctx context.Context, c Connection, merge func(old Profile) (Profile, error)) error {
	if _, err := s.Load(); err != nil {
		return err
	}
	if err := Permit(c.Profile); err != nil {
		return err
	}
	var written []string
	for entry, secret := range c.secrets {
		if err := s.Keychain.Set(ctx, entry, secret); err != nil {
			return errors.Join(err, s.forget(ctx, c.Name, written))
		}
		written = append(written, entry)
	}
	var unused []string
	_, err := s.Update(func(settings *Settings) error {
		old, _ := settings.Find(c.Name)
		merged, err := merge(old)
		if i := slices.IndexFunc(settings.Profiles, func(p Profile) bool { return p.Name == c.Name }); i >= 0 {
			settings.Profiles[i] = merged
		} else {
			settings.Profiles = append(settings.Profiles, merged)
		}
		settings.Active = c.Name
		unused = slices.DeleteFunc(old.entries(), func(entry string) bool { return slices.Contains(merged.entries(), entry) })
		return err
	})
	if err != nil {
		unused = written
	}
	return errors.Join(err, s.forget(ctx, c.Name, unused))
}

// Use makes a profile the active one.
func (s *Store) Use(name string) error {
	_, err := s.Update(func(settings *Settings) error {
		p, err := settings.Named(name)
		settings.Active = name
		return cmp.Or(err, Permit(p))
	})
	return err
}

// Remove deletes a profile and its secret. If it was the active one, none is
// active afterwards: the next in the list might be a direct one.
func (s *Store) Remove(ctx context.Context, name string) error {
	var removed Profile
	_, err := s.Update(func(settings *Settings) (err error) {
		removed, err = settings.Named(name)
		settings.Profiles = slices.DeleteFunc(settings.Profiles, func(p Profile) bool { return p.Name == name })
		if settings.Active == name {
			settings.Active = ""
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.forget(ctx, name, removed.entries())
}

func (s *Store) forget(ctx context.Context, name string, entries []string) error {
	for i, entry := range entries {
		if err := s.Keychain.Delete(ctx, entry); err != nil {
			return fault.WithRemedy(fmt.Errorf("the old secret of %q is still in the keychain: %w", name, err),
				fmt.Sprintf("Delete the entries %q of %q in your keychain's own app.", entries[i:], s.Keychain.Service))
		}
	}
	return nil
}

// Named is Find with an error for the user.
func (s Settings) Named(name string) (Profile, error) {
	p, ok := s.Find(name)
	if !ok {
		return p, fault.WithRemedy(fmt.Errorf("there is no profile %q", name), "`tunic profile` lists them.")
	}
	return p, nil
}

// Chosen returns the profile that requests should take, without asking the
// keychain: the one in the environment, or else the active one.
func (s Settings) Chosen() (Profile, error) {
	if c, set, err := fromEnvironment(); set {
		return c.Profile, err
	}
	p, ok := s.Find(s.Active)
	switch {
	case ok:
		return p, nil
	case len(s.Profiles) > 0:
		return p, fault.WithRemedy(ErrNoProfile, "Choose a profile: in the app, or with `tunic profile use NAME`.")
	}
	return p, fault.WithRemedy(ErrNoProfile,
		"Join a relay (`tunic join`), use your own provider key (`tunic direct`), or try the demo (`tunic demo`).")
}

// Open returns a profile with its secrets.
func (s *Store) Open(ctx context.Context, p Profile) (Connection, error) {
	if c, set, err := fromEnvironment(); set && err == nil && c.Digest() == p.Digest() {
		return s.OpenWallet(ctx, c)
	}
	c := Connection{Profile: p, secrets: map[string]string{}}
	for _, entry := range p.entries() {
		secret, err := s.Keychain.Get(ctx, entry)
		if errors.Is(err, keychain.ErrNotFound) {
			err = fault.WithRemedy(fmt.Errorf("the keychain has no secret for profile %q", p.Name),
				"Add the profile again: in the app, or with `tunic join` or `tunic direct`.")
		}
		if err != nil {
			return c, err
		}
		c.secrets[entry] = secret
	}
	return s.OpenWallet(ctx, c)
}

// DemoKey is the local key while the demo runs.
const DemoKey = "tenant-local"

// RandomKey returns a new local key.
func RandomKey() string { return "tunic-local-" + strings.ToLower(rand.Text()) }

// LocalKey returns the key that tools present: TUNIC_API_KEY, or else the one
// in the keychain, which is made on first use.
func (s *Store) LocalKey(ctx context.Context) (string, error) {
	if key := env(EnvLocalKey); key != "" {
		return key, nil
	}
	return s.lastingKey(ctx, localKeyEntry, RandomKey)
}

// NewLocalKey replaces the key in the keychain.
func (s *Store) NewLocalKey(ctx context.Context) (string, error) {
	if env(EnvLocalKey) != "" {
		return "", fault.WithRemedy(errors.New("the local key comes from "+EnvLocalKey), "Change or unset that variable.")
	}
	key := RandomKey()
	if err := s.Keychain.Set(ctx, localKeyEntry, key); err != nil {
		return "", err
	}
	return key, nil
}

// CheckKeychain reports whether the keychain answers, and changes nothing in it.
func (s *Store) CheckKeychain(ctx context.Context) error {
	if _, err := s.Keychain.Get(ctx, localKeyEntry); !errors.Is(err, keychain.ErrNotFound) {
		return err
	}
	return nil
}

func env(name string) string { return strings.TrimSpace(os.Getenv(name)) }
