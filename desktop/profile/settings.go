// Package profile keeps the user's settings, which the command line and the
// app share: one YAML file, with its secrets in the keychain.
package profile

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"

	"tunic/core/base/conf"
	"tunic/core/privacy"
)

const (
	// Version numbers the format of the settings file.
	Version = 1
	// DefaultPort is where tools find the sidecar.
	DefaultPort = 8788
	// DefaultTraces is how many traces are kept unless the user says otherwise.
	DefaultTraces = 200
	// MaxTraces bounds that choice, since each costs memory even without its text.
	MaxTraces = 10000
)

// Settings is the content of the settings file.
type Settings struct {
	Version int `yaml:"version"`
	Port    int `yaml:"port"` // 0 takes any free one
	Traces  int `yaml:"traces"`
	// Proxy is the way to relay and provider. Without it, HTTPS_PROXY is obeyed.
	Proxy Proxy `yaml:"proxy,omitempty"`
	// Containers opens the ways in that a dev container needs.
	Containers bool `yaml:"containers,omitempty"`
	// Review holds each new message of the user's until they approve it in the tray app.
	Review bool `yaml:"review,omitempty"`
	// Vault keeps conversations' labels across restarts. Unset means true.
	Vault    *bool          `yaml:"vault,omitempty"`
	Active   string         `yaml:"active,omitempty"` // the profile in use
	Profiles []Profile      `yaml:"profiles,omitempty"`
	Policy   privacy.Policy `yaml:"policy"`
}

// Defaults returns the settings of a new user.
func Defaults() Settings {
	return Settings{Version: Version, Port: DefaultPort, Traces: DefaultTraces, Policy: privacy.SidecarPolicy()}
}

// Clone returns a copy that shares no list or map.
func (s Settings) Clone() Settings {
	s.Profiles = slices.Clone(s.Profiles)
	for i, profile := range s.Profiles {
		s.Profiles[i] = profile.clone()
	}
	p := &s.Policy
	p.Input.Categories, p.Output.Categories = maps.Clone(p.Input.Categories), maps.Clone(p.Output.Categories)
	p.Always, p.Never, p.Patterns = slices.Clone(p.Always), slices.Clone(p.Never), slices.Clone(p.Patterns)
	p.TrustedTools = slices.Clone(p.TrustedTools)
	return s
}

// KeepsVault reports whether the vault is on disk, and not only in memory.
func (s Settings) KeepsVault() bool { return s.Vault == nil || *s.Vault }

// Listen returns the address for Port.
func (s Settings) Listen() string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(s.Port)) }

// Find returns the profile with a name.
func (s Settings) Find(name string) (Profile, bool) {
	for _, p := range s.Profiles {
		if p.Name == name {
			return p, true
		}
	}
	return Profile{}, false
}

// Check reports the first thing wrong with the settings.
func (s Settings) Check() error {
	switch {
	case s.Version > Version:
		return conf.Atf("version", "%d is from a newer Tunic; this one reads %d", s.Version, Version)
	case s.Version != Version:
		return errors.New("the line `version: 1` is missing")
	case s.Port < 0 || s.Port > 65535:
		return conf.Atf("port", "%d is not between 0 and 65535", s.Port)
	case s.Traces < 1 || s.Traces > MaxTraces:
		return conf.Atf("traces", "%d is not between 1 and %d", s.Traces, MaxTraces)
	}
	if err := s.Proxy.check(); err != nil {
		return conf.At("proxy", err)
	}
	seen := map[string]bool{}
	for i, p := range s.Profiles {
		key := fmt.Sprintf("profiles[%d]", i)
		if seen[p.Name] {
			return conf.Atf(key, "two profiles are named %q", p.Name)
		}
		seen[p.Name] = true
		if err := p.check(); err != nil {
			return conf.At(key, err)
		}
	}
	if s.Active != "" && !seen[s.Active] {
		return conf.Atf("active", "there is no profile %q", s.Active)
	}
	return conf.At("policy", s.Policy.Check())
}
