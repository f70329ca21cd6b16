package launch

import (
	"fmt"
	"slices"
	"strings"
)

// Recipe is a copyable set-up for one tool.
type Recipe struct {
	Tool  string // such as "Claude Code"
	Run   string // the one-step command; empty if there is none
	Where string // where Text goes, as a short sentence
	Text  string // the set-up by hand, which holds the key
}

// Recipes returns the set-ups for the sidecar at baseURL (with or without /v1).
func Recipes(baseURL, key string) []Recipe {
	const shell = "Paste into the shell that starts it."
	s := newSidecar(baseURL, key)
	return []Recipe{
		{"Claude Code", "tunic run -- claude", shell, exports(s.claudeLogin(), claudeEnv)},
		{"Codex", "tunic run -- codex", "Put at the top of ~/.codex/config.toml.",
			"# In the shell that starts Codex: " + exports([]string{keyVariable + "=" + key}) + "\n" + strings.Join(s.codexSettings(), "\n")},
		{"opencode", "tunic run -- opencode", "Save as ~/.config/opencode/opencode.json.", s.opencodeConfig(key, nil)},
		{"Qwen Code", "tunic run -- qwen --model MODEL", "Paste into the shell that starts it, with your model's name.",
			exports(s.openAIEnv(), []string{"OPENAI_MODEL=MODEL"}, qwenEnv)},
		{"OpenAI SDKs", "tunic run -- python app.py", shell, exports(s.openAIEnv())},
		{"Anthropic SDKs", "tunic run -- python app.py", shell, exports(s.anthropicEnv())},
		{"Vercel AI SDK", "", "Paste into your program.", fmt.Sprintf(`import { createOpenAICompatible } from "@ai-sdk/openai-compatible";

const tunic = createOpenAICompatible({ name: "tunic", baseURL: %q, apiKey: %q });`, s.v1(), key)},
		{"curl", "", "Paste into a shell, with a model that your provider has.", fmt.Sprintf(`curl %s \
  -H %s \
  -H 'Content-Type: application/json' \
  -d '{"model":"mock-text","messages":[{"role":"user","content":"Write to ada@example.org"}]}'`,
			quote(s.v1()+"/chat/completions"), quote("Authorization: Bearer "+key))},
		{"Any other app", "", "Choose its OpenAI-compatible provider and enter these.", "Base URL: " + s.v1() + "\nAPI key:  " + key},
	}
}

func exports(groups ...[]string) string {
	env := slices.Concat(groups...)
	lines := make([]string, len(env))
	for i, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		lines[i] = "export " + name + "=" + quote(value)
	}
	return strings.Join(lines, "\n")
}

// quote makes text one word of a POSIX shell.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
