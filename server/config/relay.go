package config

import (
	"cmp"
	"slices"
	"strings"

	"tunic/core/base/conf"
	"tunic/core/oblivious/invite"
	"tunic/server/admit"
	"tunic/server/link"
)

// Relay is a relay's file.
type Relay struct {
	Server   `yaml:",inline"`
	URL      string   `yaml:"url"`
	Exit     string   `yaml:"exit"`
	ExitURLs []string `yaml:"exit_urls"`
	Limits   Limits   `yaml:"limits"`
	Passes   *Passes  `yaml:"passes"`
	Tenants  []Tenant `yaml:"tenants"`
}

// Callers implements File.
func (r *Relay) Callers() (callers []admit.Tenant) {
	for _, t := range r.Tenants {
		callers = append(callers, t.resolve(r.Limits))
	}
	return callers
}

// ExitLink returns the way to the exit.
func (r *Relay) ExitLink() (invite.Link, error) {
	exit, err := invite.Parse(invite.ToExit, r.Exit)
	return exit, conf.At("exit", err)
}

// ExitAddresses returns the URL in the exit's link and then the further ones, or
// nothing for an exit that dials.
func (r *Relay) ExitAddresses() (urls []string, err error) {
	exit, err := r.ExitLink()
	switch {
	case err != nil:
		return nil, err
	case exit.URL == "" && len(r.ExitURLs) > 0:
		return nil, conf.Atf("exit_urls", "this exit dials the relay, so it has no addresses")
	case exit.URL == "":
		return nil, nil
	}
	urls = []string{exit.URL}
	for i, url := range r.ExitURLs {
		exit.URL = strings.TrimRight(url, "/")
		if err := exit.CheckAddress(); err != nil {
			return nil, conf.At(itemKey("exit_urls", i), err)
		}
		if !slices.Contains(urls, exit.URL) {
			urls = append(urls, exit.URL)
		}
	}
	return urls, nil
}

// DialLink returns what an exit behind NAT needs to dial this relay.
func (r *Relay) DialLink() (invite.Link, error) {
	exit, err := r.ExitLink()
	if err != nil {
		return invite.Link{}, err
	}
	if exit.URL != "" {
		return invite.Link{}, conf.Atf("exit", "the relay reaches this exit at %s, so the exit need not dial", exit.URL)
	}
	return r.link(invite.ToDial, r.URL, link.DialToken(admit.HashOf(exit.Token.Reveal())))
}

// Check implements File.
func (r *Relay) Check() error {
	for i, t := range r.Tenants {
		if err := t.check(); err != nil {
			return conf.At(itemKey("tenants", i), err)
		}
	}
	_, err := r.ExitAddresses()
	return cmp.Or(r.check(), conf.At("url", r.checkURL(r.URL)), err, conf.At("limits", r.Limits.check()),
		conf.At("passes", r.Passes.check()), checkCallers("tenants", r.Callers()))
}
