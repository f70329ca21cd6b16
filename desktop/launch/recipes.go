package launch

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"tunic/desktop/sidecar"
)

// Recipe is a copyable set-up for one tool.
type Recipe struct {
	Tool  string // such as "Claude Code"
	Run   string // the one-step command; empty if there is none
	Where string // where Text goes, as a short sentence
	Text  string // the set-up by hand, which holds the key
}

// Shell is a language in which recipes are written.
type Shell int

// The shells.
const (
	POSIX Shell = iota
	PowerShell
)

// UsualShell returns the shell that this system's terminal starts.
func UsualShell() Shell {
	if runtime.GOOS == "windows" {
		return PowerShell
	}
	return POSIX
}

// Recipes returns the set-ups for s.
func Recipes(s Sidecar, sh Shell) []Recipe {
	paste := "Paste into the shell that starts it"
	if sh == PowerShell {
		paste = "Paste into the PowerShell that starts it"
	}
	claude := "# In ~/.claude/settings.json: " + `{"skipWebFetchPreflight": true}` + "\n"
	if s.ClaudeLogin {
		claude += sh.exports([]string{"ANTHROPIC_BASE_URL=" + s.root(), "ANTHROPIC_CUSTOM_HEADERS=" + sidecar.KeyHeader + ": " + s.Key}, claudeQuiet)
	} else {
		claude += sh.exports(s.claudeToken(), claudeWithoutLogin, claudeQuiet)
	}
	gemini := "# In ~/.gemini/settings.json: " +
		`{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}}` + "\n" +
		sh.exports(s.geminiEnv(), geminiQuiet)
	opencode := "// In the shell that starts opencode:\n// " + strings.ReplaceAll(sh.exports(opencodeQuiet), "\n", "\n// ") + "\n" + s.opencodeConfig(s.Key, nil)
	qwen := "# In ~/.qwen/settings.json: " + `{"security": {"auth": {"selectedType": "openai"}}}` + "\n" +
		sh.exports(s.openAIEnv(), []string{"OPENAI_MODEL=MODEL"}, qwenQuiet)
	return []Recipe{
		{"Claude Code", "tunic run -- claude", "Add the setting in the first line. " + paste + ".", claude},
		{"Codex", "tunic run -- codex", "Put at the top of ~/.codex/config.toml.",
			"# In the shell that starts Codex: " + sh.exports([]string{keyVariable + "=" + s.Key}) + "\n" + strings.Join(s.codexSettings(), "\n")},
		{"Gemini CLI", "tunic run -- gemini", "Add the settings in the first line, or a saved login goes straight to Google. " + paste + ".", gemini},
		{"opencode", "tunic run -- opencode", "Save as ~/.config/opencode/opencode.json.", opencode},
		{"Qwen Code", "tunic run -- qwen --model MODEL", "Add the setting in the first line. " + paste + ", with your model's name.", qwen},
		{"OpenAI SDKs", "tunic run -- python app.py", paste + ".", sh.exports(s.openAIEnv())},
		{"Anthropic SDKs", "tunic run -- python app.py", paste + ".", sh.exports(s.anthropicEnv())},
		{"Gemini SDKs", "tunic run -- python app.py", paste + ".", sh.exports(s.geminiEnv())},
		{"Vercel AI SDK", "", "Paste into your program.", fmt.Sprintf(`import { createOpenAICompatible } from "@ai-sdk/openai-compatible";

const tunic = createOpenAICompatible({ name: "tunic", baseURL: %q, apiKey: %q });`, s.v1(), s.Key)},
		{"curl", "", "Paste into a shell, with a model that your provider has.", sh.curl(s)},
		{"Any other app", "", "Choose its OpenAI-compatible provider and enter these.", "Base URL: " + s.v1() + "\nAPI key:  " + s.Key},
	}
}

func (sh Shell) curl(s Sidecar) string {
	const body = `'{"model":"mock-text","messages":[{"role":"user","content":"Write to ada@example.org"}]}'`
	address, key := sh.quote(s.v1()+"/chat/completions"), sh.quote("Authorization: Bearer "+s.Key)
	if sh == PowerShell { // Windows PowerShell drops the quotes inside a program's arguments, and has a curl of its own
		return fmt.Sprintf("%s |\n  curl.exe %s -H %s -H 'Content-Type: application/json' -d '@-'", body, address, key)
	}
	return fmt.Sprintf("curl %s \\\n  -H %s \\\n  -H 'Content-Type: application/json' \\\n  -d %s", address, key, body)
}

func (sh Shell) exports(groups ...[]string) string {
	prefix := "export "
	if sh == PowerShell {
		prefix = "$env:"
	}
	var lines []string
	for _, entry := range slices.Concat(groups...) {
		name, value, _ := strings.Cut(entry, "=")
		lines = append(lines, prefix+name+"="+sh.quote(value))
	}
	return strings.Join(lines, "\n")
}

// powerShellQuotes doubles each character that PowerShell takes for a single quote.
var powerShellQuotes = strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")

// quote makes text one word.
func (sh Shell) quote(text string) string {
	if sh == PowerShell {
		return "'" + powerShellQuotes.Replace(text) + "'"
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
