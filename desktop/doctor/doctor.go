// Package doctor checks each thing that a request depends on, in the order of
// the path, and says how to mend what is wrong.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"tunic/core/base/fault"
	"tunic/desktop/keychain"
	"tunic/desktop/profile"
	"tunic/desktop/sidecar"
	"tunic/desktop/trace"
)

// Result is how a check went.
type Result string

// The results.
const (
	OK      Result = "ok"
	Warning Result = "warning" // requests still work
	Failed  Result = "failed"
	Skipped Result = "skipped" // an earlier check failed
)

// The names of the checks, in order. Direct mode has none from Relay to Clock.
const (
	Settings = "Settings"
	Keychain = "Keychain"
	Pictures = "Pictures"
	Port     = "Port"
	Profile  = "Profile"
	Relay    = "Relay"
	Token    = "Invite"
	Exit     = "Exit"
	ExitKey  = "Exit key"
	Clock    = "Clock"
	Provider = "Provider"
)

// Check is one finding. Its words are safe to print.
type Check struct {
	Name   string
	Result Result
	Detail string
	Remedy string // empty if OK or Skipped
}

// Healthy reports whether no check failed.
func Healthy(checks []Check) bool {
	return !slices.ContainsFunc(checks, func(c Check) bool { return c.Result == Failed })
}

// Subject is what to examine.
type Subject struct {
	Store     *profile.Store // nil skips settings and keychain
	Route     *sidecar.Route // if nil, the chosen profile's
	Listen    string         // if empty, the settings' address
	Listening []string       // the addresses that this user's sidecars hold
}

type checker struct {
	checks []Check
	each   func(Check)
}

func (e *checker) add(check Check) {
	check.Detail = trace.Line(check.Detail)
	e.checks = append(e.checks, check)
	if e.each != nil {
		e.each(check)
	}
}

// note adds a check that passed, unless err is set.
func (e *checker) note(name, detail string, err error) bool {
	if err != nil {
		e.add(Check{name, Failed, err.Error(), fault.Remedy(err)})
		return false
	}
	e.add(Check{Name: name, Result: OK, Detail: detail})
	return true
}

// Run makes the checks, and calls each, if set, as every one ends. It sends no prompt.
func Run(ctx context.Context, subject Subject, each func(Check)) []Check {
	e := &checker{each: each}
	settings, route := profile.Defaults(), subject.Route
	var settingsErr, keychainErr error
	if subject.Store != nil {
		settings, settingsErr = subject.Store.Load()
		if settingsErr == nil {
			_, settingsErr = profile.LoadFloor()
		}
		e.note(Settings, subject.Store.Path(), settingsErr)
		keychainErr = e.keychain(ctx, subject, settings)
		e.pictures(ctx, settings.Policy)
	}
	e.port(cmp.Or(subject.Listen, settings.Listen()), subject.Listening)
	switch {
	case route != nil:
	case subject.Store == nil || settingsErr != nil || keychainErr != nil:
		e.add(Check{Name: Profile, Result: Skipped})
	default:
		if route = e.profile(ctx, subject.Store, settings); route != nil {
			defer route.CloseIdleConnections()
		}
	}
	if route != nil && (route.Tunnel == nil || e.tunnel(ctx, route)) {
		for _, part := range route.Parts() {
			e.provider(ctx, part)
		}
	} else {
		e.add(Check{Name: Provider, Result: Skipped})
	}
	return e.checks
}

// keychain returns an error only if the profile cannot do without the keychain.
func (e *checker) keychain(ctx context.Context, subject Subject, settings profile.Settings) error {
	err := subject.Store.CheckKeychain(ctx)
	chosen, _ := settings.Chosen()
	if err == nil || chosen.NeedsKeychain() && subject.Route == nil {
		e.note(Keychain, "unlocked", err)
		return err
	}
	if errors.Is(err, keychain.ErrUnavailable) && profile.InEnvironment() && os.Getenv(profile.EnvLocalKey) != "" {
		e.note(Keychain, "none, and none needed: the secrets are in the environment", nil)
	} else {
		e.add(Check{Keychain, Warning, err.Error(), fault.Remedy(err)})
	}
	return nil
}

func (e *checker) port(address string, ours []string) {
	if len(ours) > 0 {
		e.note(Port, "Tunic listens on "+strings.Join(ours, " and "), nil)
		return
	}
	listener, err := sidecar.Listen(address)
	if err == nil {
		listener.Close()
	}
	e.note(Port, address+" is free; no sidecar is running", err)
}

func (e *checker) profile(ctx context.Context, store *profile.Store, settings profile.Settings) (route *sidecar.Route) {
	chosen, err := settings.Chosen()
	var connection profile.Connection
	if err == nil {
		err = profile.Permit(chosen)
	}
	if err == nil {
		connection, err = store.Open(ctx, chosen)
	}
	if err == nil {
		settings.Proxy, err = store.OpenProxy(ctx, settings.Proxy)
	}
	if err == nil {
		route, err = sidecar.NewRoute(connection, settings.Proxy)
	}
	e.note(Profile, chosen.Name, err)
	return route
}
