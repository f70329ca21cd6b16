package config

import (
	"net/url"
	"strings"
	"time"

	"tunic/core/base/conf"
	"tunic/core/dialect"
	"tunic/core/dialect/apis"
	"tunic/core/oblivious/invite"
	"tunic/core/provider"
)

// Provider is one account at a model server.
type Provider struct {
	Name           string   `yaml:"name"`
	API            string   `yaml:"api"`
	BaseURL        string   `yaml:"base_url"`
	APIKey         string   `yaml:"api_key"`
	Models         []string `yaml:"models"`
	Pool           string   `yaml:"pool"`
	CacheSalt      *bool    `yaml:"cache_salt"` // by default, if the server takes one
	AllowPlainHTTP bool     `yaml:"allow_plain_http"`
}

// Forwarding is how an exit or a gateway calls its providers.
type Forwarding struct {
	AllowRemoteURLs bool     `yaml:"allow_remote_urls"`
	Timeouts        Timeouts `yaml:"timeouts"`
}

// Timeouts bound each wait for a provider. Zero means the default.
type Timeouts struct {
	Connect   time.Duration `yaml:"connect"`
	FirstByte time.Duration `yaml:"first_byte"`
	Idle      time.Duration `yaml:"idle"`
}

func (p Provider) kind() dialect.Kind { return dialect.Kind(strings.ToLower(p.API)) }

func (p Provider) check() error {
	switch u, err := url.Parse(p.BaseURL); {
	case err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https":
		return conf.Atf("base_url", "expected a URL such as https://api.openai.com/v1")
	case u.Scheme == "http" && !invite.Loopback(u.Hostname()) && !p.AllowPlainHTTP:
		return conf.Atf("base_url", "plain HTTP is refused off loopback; use https://, or on a network that you trust set allow_plain_http (--allow-plain-http in init)")
	case p.API != "" && apis.Named(p.kind()) == nil:
		return conf.Atf("api", "expected openai, anthropic or gemini; leave it out if the provider serves all three")
	}
	return conf.At("api_key", checkSecret(p.APIKey))
}

func (p Provider) salting() provider.Salting {
	switch {
	case p.CacheSalt == nil:
		return provider.SaltIfTaken
	case *p.CacheSalt:
		return provider.SaltAlways
	}
	return provider.SaltNever
}

func (f Forwarding) checkTimeouts() error {
	if min(f.Timeouts.Connect, f.Timeouts.FirstByte, f.Timeouts.Idle) < 0 {
		return conf.Atf("timeouts", "must not be negative")
	}
	return nil
}

func (f Forwarding) router(role Role, providers []Provider, observer provider.Observer) (*provider.Router, error) {
	options := provider.Options{
		Hop: role.Hop(), Shared: true, AllowRemoteURLs: f.AllowRemoteURLs, Timeouts: provider.Timeouts(f.Timeouts), Observer: observer,
	}
	for _, p := range providers {
		options.Accounts = append(options.Accounts, provider.Account{
			Name: p.Name, Kind: p.kind(), BaseURL: p.BaseURL, Key: p.APIKey, Models: p.Models,
			Pool: p.Pool, Salting: p.salting(),
		})
	}
	return provider.New(options)
}
