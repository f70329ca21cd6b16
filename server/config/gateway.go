package config

import (
	"tunic/core/base/conf"
	"tunic/core/provider"
	"tunic/server/admit"
)

// Gateway is a gateway's file.
type Gateway struct {
	Server     `yaml:",inline"`
	Forwarding `yaml:",inline"`
	Upstream   *Provider  `yaml:"upstream"`
	Upstreams  []Provider `yaml:"upstreams"`
	PII        PII        `yaml:"pii"`
	Limits     Limits     `yaml:"limits"`
	Keys       []Key      `yaml:"keys"`
}

// Callers implements File.
func (g *Gateway) Callers() (callers []admit.Tenant) {
	for _, key := range g.Keys {
		if key.Key != "" {
			key.Hash = admit.HashOf(key.Key)
		}
		callers = append(callers, key.resolve(g.Limits))
	}
	return callers
}

// Router returns the way to the upstream servers.
func (g *Gateway) Router() (*provider.Router, error) {
	if g.Upstream != nil {
		return g.router(g.hop, []Provider{*g.Upstream})
	}
	return g.router(g.hop, g.Upstreams)
}

// Check implements File.
func (g *Gateway) Check() error {
	routed := "upstreams"
	switch {
	case g.Upstream == nil && len(g.Upstreams) == 0:
		return conf.Atf("upstream", "a base_url is needed, such as http://localhost:8000/v1")
	case g.Upstream != nil && len(g.Upstreams) > 0:
		return conf.Atf("upstreams", "use either upstream or upstreams")
	case g.Upstream != nil:
		routed = "upstream"
		if err := g.Upstream.check(); err != nil {
			return conf.At(routed, err)
		}
	}
	for i, p := range g.Upstreams {
		if err := p.check(); err != nil {
			return conf.At(item(routed, i), err)
		}
	}
	for i, key := range g.Keys {
		if err := key.check(); err != nil {
			return conf.At(item("keys", i), err)
		}
	}
	_, err := g.Router()
	return firstError(g.check(), g.checkTimeouts(), conf.At(routed, err), conf.At("pii", g.PII.check()),
		conf.At("limits", g.Limits.check()), checkCallers("keys", g.Callers()))
}
