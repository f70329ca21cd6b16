package config

import (
	"cmp"
	"tunic/core/base/conf"
	"tunic/core/privacy"
	"tunic/core/provider"
	"tunic/server/admit"
)

// Gateway is a gateway's file.
type Gateway struct {
	Server     `yaml:",inline"`
	Forwarding `yaml:",inline"`
	Screening  `yaml:",inline"`
	Upstream   *Provider  `yaml:"upstream"`
	Upstreams  []Provider `yaml:"upstreams"`
	Limits     Limits     `yaml:"limits"`
	Keys       []Key      `yaml:"keys"`
}

// Callers implements File.
func (g *Gateway) Callers() (callers []admit.Tenant) {
	for _, key := range g.Keys {
		if key.Key != "" {
			key.Hash = admit.HashOf(key.Key)
		}
		caller := key.resolve(g.Limits)
		caller.Models = key.Models
		callers = append(callers, caller)
	}
	return callers
}

// Policy returns what the gateway looks for.
func (g *Gateway) Policy() privacy.Policy {
	if block, _ := g.block(); block != nil {
		return block.effective()
	}
	return privacy.GatewayPolicy()
}

// Router returns the way to the upstream servers.
func (g *Gateway) Router(observer provider.Observer) (*provider.Router, error) {
	if g.Upstream != nil {
		return g.router(g.role, []Provider{*g.Upstream}, observer)
	}
	return g.router(g.role, g.Upstreams, observer)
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
			return conf.At(itemKey(routed, i), err)
		}
	}
	for i, key := range g.Keys {
		if err := key.check(); err != nil {
			return conf.At(itemKey("keys", i), err)
		}
	}
	_, err := g.Router(nil)
	return cmp.Or(g.check(), g.checkTimeouts(), conf.At(routed, err), g.checkPolicy(),
		conf.At("limits", g.Limits.check()), checkCallers("keys", g.Callers()))
}
