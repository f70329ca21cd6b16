package launch

import (
	"slices"

	"tunic/desktop/sidecar"
)

// codexSettings are lines of Codex's config.toml, and equally values for its -c.
func (s Sidecar) codexSettings() []string {
	// Each way has a provider of its own, since -c adds to what the user's file has under that name.
	name := "tunic"
	if s.CodexLogin {
		name = "tunic-login"
	}
	provider := "model_providers." + name + "."
	settings := []string{
		"model_provider='" + name + "'",
		provider + "name='Tunic'",
		provider + "base_url='" + s.v1() + "'",
		provider + "wire_api='responses'",
	}
	if s.CodexLogin {
		settings = append(settings, provider+"requires_openai_auth=true", provider+"env_http_headers."+sidecar.KeyHeader+"='"+keyVariable+"'")
	} else {
		// With a saved login in sight, Codex tells OpenAI who is starting it.
		settings = append(settings, provider+"env_key='"+keyVariable+"'", "cli_auth_credentials_store='ephemeral'")
	}
	return append(settings,
		"check_for_update_on_startup=false",
		"analytics.enabled=false",
		"feedback.enabled=false",
		"otel.exporter='none'",
		"otel.trace_exporter='none'",
		"otel.metrics_exporter='none'",
		"features.plugins=false",
		"features.apps=false",
	)
}

func prepareCodex(s Sidecar, c *Command) error {
	if err := c.refuseBypass("--oss", "--local-provider", "--cloud", "--remote", "cloud"); err != nil {
		return err
	}
	if s.CodexLogin {
		c.noteOwnLogin()
	}
	var ours []string
	for _, setting := range s.codexSettings() {
		ours = append(ours, "-c", setting)
	}
	// As the last options they belong to the innermost subcommand, and outrank the user's.
	end := len(options(c.Args))
	c.Args, c.LoginHidden = slices.Concat(c.Args[:end], ours, c.Args[end:]), !s.CodexLogin
	return nil
}
