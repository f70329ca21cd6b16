package launch

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tunic/core/base/conf"
	"tunic/desktop/sidecar"
)

// claudeToken gives the key as a token, since Claude Code stops to ask about
// an API key, and advises against using it.
func (s Sidecar) claudeToken() []string {
	return []string{"ANTHROPIC_BASE_URL=" + s.root(), "ANTHROPIC_AUTH_TOKEN=" + s.Key}
}

// claudeWithoutLogin are for use with the profile's key. A subscription needs
// the saved login, which the first hides, and the block that the second drops.
var claudeWithoutLogin = []string{
	// Without this, a provider in Claude Code's settings files wins.
	"CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST=1",
	"CLAUDE_CODE_ATTRIBUTION_HEADER=0",
}

var claudeQuiet = []string{
	"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	"CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1",
	"DISABLE_TELEMETRY=1",
	"DISABLE_ERROR_REPORTING=1",
	"DISABLE_AUTOUPDATER=1",
}

// claudeRoutes are the variables that send Claude Code to another provider.
var claudeRoutes = []string{
	"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY", "CLAUDE_CODE_USE_MANTLE",
	"CLAUDE_CODE_USE_GATEWAY", "CLAUDE_CODE_USE_ANTHROPIC_AWS", "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD", "ANTHROPIC_UNIX_SOCKET",
}

// claudeCredentials are the variables that can hold Claude Code's own login.
var claudeCredentials = []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"}

func prepareClaude(s Sidecar, c *Command) error {
	err := c.refuseBypass("--cloud", "--remote", "--environment", "--teleport", "--remote-control", "--rc", "remote-control", "ultrareview")
	if err != nil {
		return err
	}
	settings, err := c.takeClaudeSettings()
	if err != nil {
		return err
	}
	// Otherwise each host name that it fetches goes straight to Anthropic, to be checked.
	ours := map[string]string{"skipWebFetchPreflight": "true"}
	if c.LoginHidden = !s.ClaudeLogin; s.ClaudeLogin {
		if err := checkManagedClaude(); err != nil {
			return err
		}
		c.noteOwnLogin()
		c.Env = without(c.Env, claudeWithoutLogin...)
		c.Env = withVariables(c.Env, "ANTHROPIC_CUSTOM_HEADERS="+sidecar.KeyHeader+": "+s.Key)
		// The settings files' variables now count, and only --settings outranks them.
		for _, entry := range slices.Concat(claudeRoutes, claudeQuiet, []string{"ANTHROPIC_BASE_URL=" + s.root()}) {
			name, value, _ := strings.Cut(entry, "=")
			quoted, _ := json.Marshal(value) // a string always encodes
			ours["env."+name] = string(quoted)
		}
	}
	if settings, err = override(settings, ours); err != nil {
		return fmt.Errorf("--settings: %w", err)
	}
	file, err := cacheSettings("claude", settings)
	c.Args = slices.Concat([]string{"--settings", file}, c.Args)
	return err
}

// takeClaudeSettings removes the user's --settings, since only the last one
// counts, and returns its JSON.
func (c *Command) takeClaudeSettings() (settings []byte, err error) {
	var given string
	var kept []string
	flags := options(c.Args)
	for i := 0; i < len(flags); i++ {
		if value, ok := strings.CutPrefix(flags[i], "--settings="); ok {
			given = value
		} else if flags[i] == "--settings" && i+1 < len(flags) {
			i++
			given = flags[i]
		} else {
			kept = append(kept, flags[i])
		}
	}
	c.Args = append(kept, c.Args[len(flags):]...)
	if given == "" || strings.HasPrefix(strings.TrimSpace(given), "{") {
		return []byte(given), nil
	}
	return conf.Read(given)
}

// checkManagedClaude reports an administrator's route, which outranks --settings.
func checkManagedClaude() error {
	dir := systemFolder("/etc/claude-code", "/Library/Application Support/ClaudeCode", `C:\Program Files\ClaudeCode`)
	files, _ := filepath.Glob(filepath.Join(dir, "managed-settings.d", "*.json"))
	for _, file := range append(files, filepath.Join(dir, "managed-settings.json")) {
		var managed struct{ Env map[string]json.RawMessage }
		if err := decodeSettings(file, &managed); err != nil {
			return err
		}
		for name := range managed.Env {
			if name == "ANTHROPIC_BASE_URL" || slices.Contains(claudeRoutes, name) {
				return fmt.Errorf("%s sets %s, so with its own login Claude Code would send prompts past Tunic", file, name)
			}
		}
	}
	return nil
}
