package launch

import (
	"cmp"
	"fmt"
	"path/filepath"
)

var qwenQuiet = []string{"QWEN_USAGE_STATISTICS_ENABLED=0", "QWEN_TELEMETRY_ENABLED=0"}

// prepareQwen hides the modelProviders of the user's settings, which outrank
// Qwen Code's flags and variables. Only its system settings rank higher, so it
// is shown a copy of those, kept in Tunic's cache folder.
func prepareQwen(_ Sidecar, c *Command) error {
	if err := c.refuseBypass("--auth-type", "--openai-base-url", "--openai-api-key", "--proxy"); err != nil {
		return err
	}
	const settingsVariable, defaultsVariable = "QWEN_CODE_SYSTEM_SETTINGS_PATH", "QWEN_CODE_SYSTEM_DEFAULTS_PATH"
	system := cmp.Or(lookup(c.Env, settingsVariable),
		filepath.Join(systemFolder("/etc/qwen-code", "/Library/Application Support/QwenCode", `C:\ProgramData\qwen-code`), "settings.json"))
	defaults := cmp.Or(lookup(c.Env, defaultsVariable), filepath.Join(filepath.Dir(system), "system-defaults.json"))

	settings, err := readSettings(system)
	if err != nil {
		return err
	}
	settings, err = override(settings, map[string]string{
		"modelProviders":             `null`,
		"security.auth.selectedType": `"openai"`,
		"general.enableAutoUpdate":   `false`,
	})
	if err != nil {
		return fmt.Errorf("%s: %w", system, err)
	}
	file, err := cacheSettings("qwen", settings)
	c.Env = withVariables(c.Env, settingsVariable+"="+file, defaultsVariable+"="+defaults)
	return err
}
