package profile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"tunic/core/base/fault"
	"tunic/core/dialect"
	"tunic/core/dialect/apis"
	"tunic/core/oblivious/invite"
)

// Provider is one of a direct profile's providers. Its keys are those of a
// provider at an exit.
type Provider struct {
	BaseURL string       `yaml:"base_url"`
	API     dialect.Kind `yaml:"api,omitempty"`    // empty if it serves all
	Models  []string     `yaml:"models,omitempty"` // * stands for any text; empty allows all
	// OwnLogin passes the tool's own credential to this provider, in place of a stored key.
	OwnLogin bool              `yaml:"own_login,omitempty"`
	Headers  map[string]string `yaml:"headers,omitempty"`

	// Entry names the keychain entry with the key, and SecretHeaders those
	// with the values of further headers.
	Entry         string            `yaml:"keychain_entry,omitempty"`
	SecretHeaders map[string]string `yaml:"secret_headers,omitempty"`
}

// vendorAPIs are the hosts that are known to be the home of one API.
var vendorAPIs = map[string]dialect.Kind{
	"api.anthropic.com":                 dialect.Anthropic,
	"api.openai.com":                    dialect.OpenAI,
	"chatgpt.com":                       dialect.OpenAI,
	"generativelanguage.googleapis.com": dialect.Gemini,
}

// Host returns the host that this computer connects to.
func (p Provider) Host() string { return hostOf(p.BaseURL) }

// homeAPI returns API, or else the one that the provider's host is known for.
func (p Provider) homeAPI() dialect.Kind {
	if strings.HasSuffix(p.BaseURL, "/openai") { // Google's copy of OpenAI's API
		return cmp.Or(p.API, dialect.OpenAI)
	}
	return cmp.Or(p.API, vendorAPIs[strings.ToLower(p.Host())])
}

// Speaks reports whether the provider serves an API.
func (p Provider) Speaks(api dialect.Kind) bool { return p.API == "" || p.API == api }

// TakesLogin reports whether it is given the login of tools that speak an API.
func (p Provider) TakesLogin(api dialect.Kind) bool { return p.OwnLogin && p.Speaks(api) }

func (p Provider) clone() Provider {
	p.Models, p.Headers, p.SecretHeaders = slices.Clone(p.Models), maps.Clone(p.Headers), maps.Clone(p.SecretHeaders)
	return p
}

// reservedHeaders belong to HTTP, or carry the key.
var reservedHeaders = []string{
	"Accept-Encoding", "Connection", "Content-Encoding", "Content-Length", "Content-Type", "Host", "Te", "Trailer", "Transfer-Encoding", "Upgrade",
	"Authorization", "X-Api-Key", "X-Goog-Api-Key",
}

func (p Provider) check() error {
	if p.API != "" && apis.Named(p.API) == nil {
		return fmt.Errorf("kind %q is not openai, anthropic or gemini", p.API)
	}
	address, err := url.Parse(p.BaseURL)
	switch {
	case err == nil && strings.Contains(address.Path, "/openai/deployments/"):
		return errors.New("for Azure, the provider's URL must look like https://RESOURCE.openai.azure.com/openai/v1; the deployment's name is then the model")
	case err != nil || address.Scheme != "https" && address.Scheme != "http" || address.Host == "" ||
		address.User != nil || address.RawQuery != "" || address.Fragment != "":
		return errors.New("the provider's URL must look like https://api.openai.com/v1, with no password or query")
	case p.OwnLogin && p.Entry != "":
		return errors.New("a provider takes either the tool's own login or a key")
	}
	seen := map[string]bool{}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(p.Headers)), slices.Collect(maps.Keys(p.SecretHeaders))) {
		canonical := http.CanonicalHeaderKey(name)
		switch {
		case !httpguts.ValidHeaderFieldName(name):
			return errors.New("a header's name has a space or another character that no name has")
		case slices.Contains(reservedHeaders, canonical):
			return fmt.Errorf("the header %s is Tunic's own to set", canonical)
		case seen[canonical]:
			return fmt.Errorf("the header %s is set twice", canonical)
		case !httpguts.ValidHeaderFieldValue(p.Headers[name]):
			return fmt.Errorf("the header %s has a line break or another control character", canonical)
		}
		seen[canonical] = true
	}
	return nil
}

// ProviderSecrets are the parts of a provider that go to the keychain.
type ProviderSecrets struct {
	Key     string // a local model server may need none
	Headers map[string]string
}

// Direct is DirectTo for a provider with just a base URL, a key and an API.
func Direct(name, baseURL, key string, kind dialect.Kind) (Connection, error) {
	return DirectTo(name, Provider{BaseURL: baseURL, API: kind}, ProviderSecrets{Key: key})
}

// DirectTo checks a provider, whose base URL usually ends in /v1, and its
// secrets. An empty name becomes the host.
func DirectTo(name string, p Provider, secrets ProviderSecrets) (Connection, error) {
	if p.BaseURL = strings.TrimRight(strings.TrimSpace(p.BaseURL), "/"); p.BaseURL == "" {
		return Connection{}, errors.New("the provider's URL is missing")
	}
	if err := p.check(); err != nil {
		return Connection{}, err
	}
	if address, _ := url.Parse(p.BaseURL); address.Path == "" {
		p.BaseURL += apis.Named(cmp.Or(p.homeAPI(), dialect.OpenAI)).Version()
	}
	var c Connection
	if key := strings.TrimSpace(secrets.Key); key != "" {
		if !invite.FitsHeader(key) {
			return Connection{}, errors.New("the provider's key has a space or another character that no key has")
		}
		p.Entry = c.keep(key)
	}
	p.SecretHeaders = nil
	for header, value := range secrets.Headers {
		if value == "" || !httpguts.ValidHeaderFieldValue(value) {
			return Connection{}, errors.New("a secret header's value is empty, or has a control character")
		}
		if p.SecretHeaders == nil {
			p.SecretHeaders = map[string]string{}
		}
		p.SecretHeaders[header] = c.keep(value)
	}
	c.setProviders([]Provider{p})
	c, err := named(name, c)
	if err == nil {
		_, err = c.Secrets(p)
	}
	return c, err
}

// Secrets returns those of one of c's providers, if the way to it can keep them secret.
func (c Connection) Secrets(p Provider) (ProviderSecrets, error) {
	secrets := ProviderSecrets{Key: c.secrets[p.Entry], Headers: map[string]string{}}
	for name, entry := range p.SecretHeaders {
		secrets.Headers[name] = c.secrets[entry]
	}
	if (secrets.Key != "" || len(secrets.Headers) > 0 || p.OwnLogin) && invite.CheckURL(p.BaseURL) != nil {
		return ProviderSecrets{}, fault.WithRemedy(errors.New("the provider's key would cross the network unencrypted"), "Use an https URL.")
	}
	return secrets, nil
}

// Direct returns the providers of a direct profile, in the order in which they
// are asked. A vendor's own host gets only its own API where it would else take
// another provider's requests or another vendor's login, or has no other.
func (p Profile) Direct() []Provider {
	providers := p.providers()
	for i, provider := range providers {
		if len(providers) > 1 || provider.OwnLogin || vendorAPIs[provider.Host()] == dialect.Gemini {
			providers[i].API = provider.homeAPI()
		}
	}
	return providers
}

// TakesLogin reports whether a tool that speaks an API should bring its own login.
func (p Profile) TakesLogin(api dialect.Kind) bool {
	return slices.ContainsFunc(p.Direct(), func(provider Provider) bool { return provider.TakesLogin(api) })
}

// checkLogins makes sure that a tool's login has one place to go.
func (p Profile) checkLogins() error {
	for _, d := range apis.All {
		if takers := slices.DeleteFunc(p.Direct(), func(provider Provider) bool { return !provider.TakesLogin(d.Kind()) }); len(takers) > 1 {
			return fmt.Errorf("one tool's login would go to both %s and %s; give each its API", takers[0].Host(), takers[1].Host())
		}
	}
	return nil
}

// providers returns the providers as they are written, in either form.
func (p Profile) providers() []Provider {
	if p.Provider != "" {
		return []Provider{{BaseURL: p.Provider, API: p.Kind, Entry: p.Entry}}
	}
	return slices.Clone(p.Providers)
}

// setProviders uses the short form where that can say it all.
func (p *Profile) setProviders(providers []Provider) {
	p.Provider, p.Kind, p.Entry, p.Providers = "", "", "", providers
	if first := providers[0]; len(providers) == 1 && !first.OwnLogin && len(first.Models)+len(first.Headers)+len(first.SecretHeaders) == 0 {
		p.Provider, p.Kind, p.Entry, p.Providers = first.BaseURL, first.API, first.Entry, nil
	}
}

// withProvider returns p with one more provider, or with it in place of one
// that has its URL, API and models. One that names its models goes before the
// first that takes them all, which would leave it none.
func (p Profile) withProvider(added Provider) (Profile, error) {
	providers := p.providers()
	same := slices.IndexFunc(providers, func(old Provider) bool {
		return old.BaseURL == added.BaseURL && old.API == added.API && slices.Equal(old.Models, added.Models)
	})
	first := slices.IndexFunc(providers, func(old Provider) bool {
		return len(old.Models) == 0 && (old.homeAPI() == "" || added.homeAPI() == "" || old.homeAPI() == added.homeAPI())
	})
	switch {
	case same >= 0:
		providers[same] = added
	case first < 0:
		providers = append(providers, added)
	case len(added.Models) > 0 || providers[first].homeAPI() == "" && added.homeAPI() != "":
		providers = slices.Insert(providers, first, added)
	case providers[first].homeAPI() == added.homeAPI():
		return p, fault.WithRemedy(fmt.Errorf("%s already gets every request that this provider could", providers[first].Host()),
			"Say which are for the new one, with --kind or --model.")
	default:
		providers = append(providers, added)
	}
	p.setProviders(providers)
	return p, nil
}
