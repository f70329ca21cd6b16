package launch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tunic/core/base/conf"
	"tunic/test/testenv"
)

func TestSettingsChangedInsideGeminiLast(t *testing.T) {
	home, mirror := t.TempDir(), t.TempDir()
	file := func(dir string) string { return filepath.Join(dir, ".gemini", "settings.json") }
	run := func(own string, want ...string) string {
		testenv.Must(t, conf.Write(file(home), []byte(own)))
		testenv.Must(t, copyGeminiSettings(home, mirror))
		got, _ := os.ReadFile(file(mirror))
		for _, part := range want {
			if !strings.Contains(strings.ReplaceAll(string(got), " ", ""), part) {
				t.Errorf("%s lacks %s", got, part)
			}
		}
		return string(got)
	}
	first := run(`{"ui": {"theme": "dark", "tips": true}}`)
	changed := strings.NewReplacer("dark", "light", geminiKeyAuth, "oauth-personal").Replace(first)
	testenv.Must(t, conf.Write(file(mirror), []byte(changed)))
	run(`{"ui": {"theme": "dark", "tips": true}}`, `"theme":"light"`, `"selectedType":"`+geminiKeyAuth)
	run(`{"ui": {"theme": "dark", "tips": false}}`, `"theme":"light"`, `"tips":false`)
	run(`{"ui": {"theme": "blue"}}`, `"ui":{"theme":"blue"}`)
	run("")
	testenv.Must(t, conf.Write(file(mirror), []byte(`{"vim":true}`)))
	run("", `"vim":true`)
}
