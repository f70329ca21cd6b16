package launch

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const origin, key = "http://127.0.0.1:8788", "local-key"

func prepare(t *testing.T, environ []string, argv ...string) Command {
	t.Helper()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	command, err := Prepare(origin+"/v1/", key, argv, environ)
	if err != nil {
		t.Fatal(err)
	}
	return command
}

func TestAnyProgramIsPointedAtTheSidecar(t *testing.T) {
	command := prepare(t, []string{"OPENAI_BASE_URL=https://own.example", "EDITOR=vi", "AWS_PROFILE=work"}, "python", "app.py")
	if !slices.Equal(command.Args, []string{"python", "app.py"}) {
		t.Errorf("arguments: %q", command.Args)
	}
	for name, want := range map[string]string{
		"OPENAI_BASE_URL": origin + "/v1", "OPENAI_API_KEY": key, "ANTHROPIC_BASE_URL": origin, "ANTHROPIC_API_KEY": key,
		"EDITOR": "vi", "AWS_PROFILE": "work", "DISABLE_TELEMETRY": "1",
	} {
		if got := lookup(command.Env, name); got != want {
			t.Errorf("%s=%q, want %q", name, got, want)
		}
	}
}

func TestRealKeysAndOtherRoutesAreWithheld(t *testing.T) {
	var environ []string
	for name := range strings.FieldsSeq(`OPENAI_API_KEY openai_api_key OPENAI_ADMIN_KEY OPENAI_ORG_ID ANTHROPIC_API_KEY
		ANTHROPIC_AUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CODE_USE_BEDROCK CODEX_API_KEY
		AZURE_OPENAI_ENDPOINT GEMINI_API_KEY OPENROUTER_API_KEY TUNIC_INVITE TUNIC_PROVIDER_KEY TUNIC_CONTROL_KEY`) {
		environ = append(environ, name+"=planted")
	}
	for _, entry := range prepare(t, environ, "claude").Env {
		if strings.Contains(entry, "planted") {
			t.Errorf("the tool inherits %s", entry)
		}
	}
}

func TestClaudeCodeGetsATokenAndNoKeyToAskAbout(t *testing.T) {
	env := prepare(t, []string{"ANTHROPIC_API_KEY=own"}, "claude").Env
	if lookup(env, "ANTHROPIC_AUTH_TOKEN") != key || lookup(env, "ANTHROPIC_API_KEY") != "" {
		t.Errorf("got %q", env)
	}
}

func TestTheKeyStaysOffTheCommandLine(t *testing.T) {
	for _, tool := range []string{"claude", "codex", "opencode", "qwen"} {
		if args := prepare(t, nil, tool).Args; strings.Contains(strings.Join(args, " "), key) {
			t.Errorf("other accounts can read the key in %q", args)
		}
	}
}

func TestLoopbackSkipsTheUsersProxy(t *testing.T) {
	for given, want := range map[string]string{
		"":                        "127.0.0.1,localhost,::1",
		"corp.example, localhost": "corp.example,localhost,127.0.0.1,::1",
		"*":                       "*",
	} {
		env := prepare(t, []string{"no_proxy=" + given}, "sh").Env
		if !slices.Contains(env, "no_proxy="+want) || !slices.Contains(env, "NO_PROXY="+want) {
			t.Errorf("from %q: got %q, want %q", given, lookup(env, "NO_PROXY"), want)
		}
	}
}

func TestCodexIsKnownByAnyOfItsNames(t *testing.T) {
	for _, argv := range [][]string{{"codex"}, {"/opt/bin/codex"}, {`C:\npm\Codex.CMD`}, {"npx", "-y", "@openai/codex@latest"}} {
		args := prepare(t, nil, append(argv, "exec", "-c", "model_provider=own", "--", "--oss")...).Args
		ours := slices.Index(args, "model_provider='tunic'")
		if ours < slices.Index(args, "model_provider=own") || ours > slices.Index(args, "--") || args[len(args)-1] != "--oss" {
			t.Errorf("Tunic's settings are not the last options of %q", args)
		}
	}
	for _, argv := range [][]string{{"grep", "codex"}, {"codex-usage"}, {"codex.py"}, {"npx", "eslint", "src/codex"}} {
		if args := prepare(t, nil, argv...).Args; !slices.Equal(args, argv) {
			t.Errorf("another program's arguments became %q", args)
		}
	}
}

func TestFlagsThatWouldBypassTheSidecarAreRefused(t *testing.T) {
	for _, argv := range [][]string{{"codex", "--oss"}, {"codex", "--cloud"}, {"qwen", "--openai-base-url=https://own.example"}, {}} {
		if _, err := Prepare(origin, key, argv, nil); err == nil {
			t.Errorf("%q was accepted", argv)
		}
	}
}

func TestQwenKeepsTheAdministratorsSettings(t *testing.T) {
	system := filepath.Join(t.TempDir(), "settings.json")
	const given = "\uFEFF" + `{"security":{"folderTrust":{"enabled":true}},"modelProviders":{"openai":[]}}` + "\r\n"
	if err := os.WriteFile(system, []byte(given), 0o600); err != nil {
		t.Fatal(err)
	}
	env := prepare(t, []string{"QWEN_CODE_SYSTEM_SETTINGS_PATH=" + system}, "qwen").Env
	got, _ := os.ReadFile(lookup(env, "QWEN_CODE_SYSTEM_SETTINGS_PATH"))
	const want = `{"general":{"enableAutoUpdate":false},"modelProviders":null,"security":{"auth":{"selectedType":"openai"},"folderTrust":{"enabled":true}}}`
	if string(got) != want {
		t.Errorf("Qwen Code is shown %s", got)
	}
	if after, _ := os.ReadFile(system); string(after) != given {
		t.Errorf("the administrator's file became %s", after)
	}
	if filepath.Dir(lookup(env, "QWEN_CODE_SYSTEM_DEFAULTS_PATH")) != filepath.Dir(system) {
		t.Error("the system defaults are no longer found")
	}
}

func TestOpencodeIsToldOfTheNamedModel(t *testing.T) {
	var config struct {
		Provider map[string]struct {
			Options struct{ BaseURL string }
			Models  map[string]struct{}
		}
	}
	env := prepare(t, nil, "opencode", "run", "-m", "tunic/meta/llama-4").Env
	if err := json.Unmarshal([]byte(lookup(env, "OPENCODE_CONFIG_CONTENT")), &config); err != nil {
		t.Fatal(err)
	}
	if _, ok := config.Provider["tunic"].Models["meta/llama-4"]; !ok {
		t.Errorf("the model is missing from %v", config)
	}
	for name, provider := range config.Provider {
		if provider.Options.BaseURL != origin+"/v1" {
			t.Errorf("%s goes to %q", name, provider.Options.BaseURL)
		}
	}
}

func TestAKeyStaysTextInShellRecipes(t *testing.T) {
	const awkward = `it's $(echo run) "quoted"`
	for _, recipe := range Recipes(origin, awkward) {
		if strings.HasPrefix(recipe.Text, "export ") {
			out, err := exec.Command("env", "-i", "sh", "-c", recipe.Text+"\n/usr/bin/env").Output()
			if err != nil || !strings.Contains(string(out), "="+awkward+"\n") {
				t.Errorf("%s: %v\n%s", recipe.Tool, err, out)
			}
		}
	}
}

func TestTheManualHasEveryRecipe(t *testing.T) {
	manual, err := os.ReadFile("../../docs/tools.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, recipe := range Recipes(origin, "YOUR_KEY") {
		if !strings.Contains(strings.ReplaceAll(string(manual), "\r", ""), recipe.Text) {
			t.Errorf("docs/tools.md lacks the recipe for %s:\n%s", recipe.Tool, recipe.Text)
		}
	}
}
