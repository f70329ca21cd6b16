package launch

import (
	"encoding/json"
	"strings"
)

// opencodeConfig enables three providers, all of them the sidecar: openai and
// anthropic with opencode's own catalogue, and tunic for any other model.
func (s Sidecar) opencodeConfig(key string, models []string) string {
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

func (s Sidecar) opencodeEnv(args []string) []string {
	var models []string
	for _, arg := range args {
		if model, ok := strings.CutPrefix(strings.TrimPrefix(arg, "--model="), "tunic/"); ok {
			models = append(models, model)
		}
	}
	return append([]string{"OPENCODE_CONFIG_CONTENT=" + s.opencodeConfig("{env:"+keyVariable+"}", models)}, opencodeQuiet...)
}

var opencodeQuiet = []string{
	// A stored login brings its own address, so opencode is shown none.
	"OPENCODE_AUTH_CONTENT={}",
	"OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
	"OPENCODE_DISABLE_AUTOUPDATE=1",
	"OPENCODE_DISABLE_MODELS_FETCH=1",
	"OPENCODE_DISABLE_SHARE=1",
}
