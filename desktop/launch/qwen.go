package launch

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"

	"tunic/core/base/conf"
)

var qwenEnv = []string{"QWEN_USAGE_STATISTICS_ENABLED=0", "QWEN_TELEMETRY_ENABLED=0"}

// overrideQwenSettings hides the modelProviders of the user's settings, which
// outrank Qwen Code's flags and variables. Only its system settings rank
// higher, so it is shown a copy of those, kept in Tunic's cache folder.
func overrideQwenSettings(env []string) ([]string, error) {
	const settingsVariable, defaultsVariable = "QWEN_CODE_SYSTEM_SETTINGS_PATH", "QWEN_CODE_SYSTEM_DEFAULTS_PATH"
	system := cmp.Or(lookup(env, settingsVariable), map[string]string{
		"darwin":  "/Library/Application Support/QwenCode/settings.json",
		"windows": `C:\ProgramData\qwen-code\settings.json`,
	}[runtime.GOOS], "/etc/qwen-code/settings.json")
	defaults := cmp.Or(lookup(env, defaultsVariable), filepath.Join(filepath.Dir(system), "system-defaults.json"))

	data, err := conf.Read(system)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for setting, value := range map[string]string{
		"modelProviders":             `null`,
		"security.auth.selectedType": `"openai"`,
		"general.enableAutoUpdate":   `false`,
	} {
		if data, err = set(data, setting, json.RawMessage(value)); err != nil {
			return nil, fmt.Errorf("%s is not a JSON object without comments: %w", system, err)
		}
	}

	file, err := cachePath("qwen-settings.json")
	if err != nil {
		return nil, err
	}
	if err := conf.Write(file, data); err != nil {
		return nil, err
	}
	return withVariables(env, settingsVariable+"="+file, defaultsVariable+"="+defaults), nil
}

// set returns object with value at a dotted path.
func set(object json.RawMessage, path string, value json.RawMessage) (json.RawMessage, error) {
	var err error
	members := map[string]json.RawMessage{}
	if len(object) > 0 {
		if err = json.Unmarshal(object, &members); err != nil || members == nil {
			return nil, cmp.Or(err, errors.New("found null"))
		}
	}
	name, rest, nested := strings.Cut(path, ".")
	if nested {
		if value, err = set(members[name], rest, value); err != nil {
			return nil, err
		}
	}
	members[name] = value
	return json.Marshal(members)
}
