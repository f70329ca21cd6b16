package launch

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tunic/core/base/conf"
	"tunic/core/base/fault"
)

const (
	geminiHomeVariable = "GEMINI_CLI_HOME"
	// geminiKeyAuth is the one way of signing in that obeys the base URL.
	geminiKeyAuth = "gemini-api-key"
)

func (s Sidecar) geminiEnv() []string {
	return []string{"GOOGLE_GEMINI_BASE_URL=" + s.root(), "GEMINI_API_KEY=" + s.Key}
}

var geminiQuiet = []string{"GEMINI_TELEMETRY_ENABLED=false"}

// prepareGemini keeps Gemini CLI from a saved Google login and from sending
// usage statistics, which only its settings can do. It skips system settings
// that root does not own, so it is given a home folder in Tunic's cache: a
// changed copy of the user's settings, and links to everything else.
func prepareGemini(_ Sidecar, c *Command) error {
	system := cmp.Or(lookup(c.Env, "GEMINI_CLI_SYSTEM_SETTINGS_PATH"),
		filepath.Join(systemFolder("/etc/gemini-cli", "/Library/Application Support/GeminiCli", `C:\ProgramData\gemini-cli`), "settings.json"))
	project, err := filepath.Abs(filepath.Join(".gemini", "settings.json"))
	if err != nil {
		return err
	}
	if err := cmp.Or(checkGeminiSettings(system), checkGeminiSettings(project)); err != nil {
		return err
	}
	mirror, err := cachePath("gemini-home")
	if err != nil {
		return err
	}
	home := lookup(c.Env, geminiHomeVariable)
	if home == "" {
		if home, err = os.UserHomeDir(); err != nil {
			return err
		}
	}
	if home, err = filepath.Abs(home); err != nil {
		return err
	}
	c.Env, c.LoginHidden = withVariables(c.Env, geminiHomeVariable+"="+mirror), true
	if err := copyGeminiSettings(home, mirror); err != nil {
		return err
	}
	return c.linkGeminiFiles(home, mirror)
}

// checkGeminiSettings looks at a file that outranks the user's settings.
func checkGeminiSettings(file string) error {
	var settings struct {
		Security struct {
			Auth struct{ SelectedType, EnforcedType string }
		}
		Privacy struct{ UsageStatisticsEnabled bool }
	}
	if err := decodeSettings(file, &settings); err != nil {
		return err
	}
	const remedy = "Take that line out of the file, or start it in another folder."
	for _, auth := range []string{settings.Security.Auth.SelectedType, settings.Security.Auth.EnforcedType} {
		if auth != "" && auth != geminiKeyAuth {
			return fault.WithRemedy(fmt.Errorf("%s signs in with %q, so Gemini CLI would send prompts past Tunic", file, auth), remedy)
		}
	}
	if settings.Privacy.UsageStatisticsEnabled {
		return fault.WithRemedy(fmt.Errorf("%s sets usageStatisticsEnabled, so Gemini CLI would report to Google past Tunic", file), remedy)
	}
	return nil
}

// copyGeminiSettings keeps what the user has changed in the copy, from within
// Gemini CLI, unless they have since changed the same setting in their own file.
func copyGeminiSettings(home, mirror string) error {
	file := filepath.Join(home, ".gemini", "settings.json")
	copied, original := filepath.Join(mirror, ".gemini", "settings.json"), filepath.Join(mirror, "original-settings.json")
	now, err := readSettings(file)
	if err != nil {
		return err
	}
	if len(now) == 0 {
		now = []byte("{}")
	}
	// Either of Tunic's own files may be missing or spoilt, and then holds no change.
	before, _ := readSettings(original)
	changed, _ := readSettings(copied)
	if before == nil || !json.Valid(changed) {
		before, changed = now, now
	}
	settings, err := override(merge(before, changed, now), map[string]string{
		"security.auth.selectedType":           `"` + geminiKeyAuth + `"`,
		"security.auth.enforcedType":           `"` + geminiKeyAuth + `"`, // so that /auth cannot switch
		"privacy.usageStatisticsEnabled":       "false",
		"general.enableAutoUpdate":             "false",
		"general.enableAutoUpdateNotification": "false",
	})
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return errors.Join(conf.Write(copied, settings), conf.Write(original, now))
}

// linkGeminiFiles keeps the user's sessions, memory, skills and extensions in sight.
func (c *Command) linkGeminiFiles(home, mirror string) error {
	entries, err := os.ReadDir(filepath.Join(home, ".gemini"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	names := []string{".agents", ".env"}
	for _, entry := range entries {
		if !slices.Contains([]string{"settings.json", "oauth_creds.json", "google_accounts.json"}, entry.Name()) {
			names = append(names, filepath.Join(".gemini", entry.Name()))
		}
	}
	var unlinked []string
	for _, name := range names {
		target, link := filepath.Join(home, name), filepath.Join(mirror, name)
		if _, err := os.Stat(target); err != nil || target == link {
			continue
		}
		if old, err := os.Readlink(link); err == nil && old != target {
			os.Remove(link) // of another home folder
		}
		// What Gemini CLI has put in a link's place stays.
		if err := os.Symlink(target, link); err != nil && !errors.Is(err, fs.ErrExist) {
			unlinked = append(unlinked, name)
		}
	}
	if len(unlinked) > 0 {
		c.Notes = append(c.Notes, "Gemini CLI will not see these, since links to them cannot be made (on Windows, turn on Developer Mode): "+
			strings.Join(unlinked, ", "))
	}
	return nil
}
