package launch

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// claudeLogin gives the key as a token, since Claude Code stops to ask about
// an API key, and advises against using it.
func (s sidecar) claudeLogin() []string {
	return []string{"ANTHROPIC_BASE_URL=" + s.root, "ANTHROPIC_AUTH_TOKEN=" + s.key}
}

var claudeEnv = []string{
	// Without this, a provider in Claude Code's settings files wins.
	"CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST=1",
	"CLAUDE_CODE_ATTRIBUTION_HEADER=0",
	"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	"CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1",
	"DISABLE_TELEMETRY=1",
	"DISABLE_ERROR_REPORTING=1",
	"DISABLE_AUTOUPDATER=1",
}

// codexSettings are lines of Codex's config.toml, and equally values for its -c.
func (s sidecar) codexSettings() []string {
	return []string{
		"model_provider='tunic'",
		"model_providers.tunic.name='Tunic'",
		"model_providers.tunic.base_url='" + s.v1() + "'",
		"model_providers.tunic.env_key='" + keyVariable + "'",
		"model_providers.tunic.wire_api='responses'",
		"check_for_update_on_startup=false",
		"analytics.enabled=false",
		"feedback.enabled=false",
		"otel.exporter='none'",
		"otel.trace_exporter='none'",
		"otel.metrics_exporter='none'",
		"features.plugins=false",
		"features.apps=false",
	}
}

func (s sidecar) codexArgs(args []string) ([]string, error) {
	if err := refuseBypass("codex", args, "--oss", "--local-provider", "--cloud", "--remote"); err != nil {
		return nil, err
	}
	var ours []string
	for _, setting := range s.codexSettings() {
		ours = append(ours, "-c", setting)
	}
	// As the last options they belong to the innermost subcommand, and outrank the user's.
	end := len(options(args))
	return slices.Concat(args[:end], ours, args[end:]), nil
}

// opencodeConfig enables three providers, all of them the sidecar: openai and
// anthropic with opencode's own catalogue, and tunic for any other model.
func (s sidecar) opencodeConfig(key string, models []string) string {
	type options struct {
		BaseURL string `json:"baseURL"`
		APIKey  string `json:"apiKey"`
	}
	type provider struct {
		NPM     string              `json:"npm"`
		Options options             `json:"options"`
		Models  map[string]struct{} `json:"models"`
	}
	via, none, own := options{s.v1(), key}, map[string]struct{}{}, map[string]struct{}{}
	for _, model := range models {
		own[model] = struct{}{}
	}
	config, _ := json.MarshalIndent(struct { // strings and maps always encode
		Autoupdate bool                `json:"autoupdate"`
		Share      string              `json:"share"`
		Enabled    []string            `json:"enabled_providers"`
		Provider   map[string]provider `json:"provider"`
	}{false, "disabled", []string{"tunic", "openai", "anthropic"}, map[string]provider{
		"tunic":     {"@ai-sdk/openai-compatible", via, own},
		"openai":    {"@ai-sdk/openai", via, none},
		"anthropic": {"@ai-sdk/anthropic", via, none},
	}}, "", "  ")
	return string(config)
}

func (s sidecar) opencodeEnv(args []string) []string {
	var models []string
	for _, arg := range args {
		if model, ok := strings.CutPrefix(strings.TrimPrefix(arg, "--model="), "tunic/"); ok {
			models = append(models, model)
		}
	}
	return []string{
		"OPENCODE_CONFIG_CONTENT=" + s.opencodeConfig("{env:"+keyVariable+"}", models),
		// A stored login brings its own address, so opencode is shown none.
		"OPENCODE_AUTH_CONTENT={}",
		"OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
		"OPENCODE_DISABLE_AUTOUPDATE=1",
		"OPENCODE_DISABLE_MODELS_FETCH=1",
		"OPENCODE_DISABLE_SHARE=1",
	}
}

// options returns the arguments before "--".
func options(args []string) []string {
	if end := slices.Index(args, "--"); end >= 0 {
		return args[:end]
	}
	return args
}

func refuseBypass(tool string, args []string, flags ...string) error {
	for _, arg := range options(args) {
		if flag, _, _ := strings.Cut(arg, "="); slices.Contains(flags, flag) {
			return fmt.Errorf("with %s, %s would send prompts past Tunic; leave it out", flag, tool)
		}
	}
	return nil
}
