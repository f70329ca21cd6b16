package launch

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tunic/core/base/conf"
)

const origin, key = "http://127.0.0.1:8788", "local-key"

func prepare(t *testing.T, environ []string, argv ...string) Command {
	t.Helper()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	command, err := Prepare(Sidecar{BaseURL: origin + "/v1/", Key: key}, argv, environ)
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
		AZURE_OPENAI_ENDPOINT GEMINI_API_KEY OPENROUTER_API_KEY TUNIC_INVITE TUNIC_PROVIDER_KEY TUNIC_CONTROL_KEY
		TUNIC_CARD TUNIC_SOCKS TUNIC_NO_REST`) {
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
	for _, tool := range []string{"claude", "codex", "gemini", "opencode", "qwen"} {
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
	for _, argv := range [][]string{{"codex"}, {"/opt/bin/codex"}, {`C:\npm\Codex.CMD`}, {"npx", "-y", "@openai/codex@latest"}, {"pnpm", "dlx", "@openai/codex"}} {
		args := prepare(t, nil, append(argv, "exec", "-c", "model_provider=own", "--", "--oss")...).Args
		ours := slices.Index(args, "model_provider='tunic'")
		if ours < slices.Index(args, "model_provider=own") || ours > slices.Index(args, "--") || args[len(args)-1] != "--oss" {
			t.Errorf("Tunic's settings are not the last options of %q", args)
		}
	}
	for _, argv := range [][]string{{"grep", "codex"}, {"codex-usage"}, {"codex.py"}, {"npx", "eslint", "src/codex"}, {"npx", "eslint", "codex"}} {
		if args := prepare(t, nil, argv...).Args; !slices.Equal(args, argv) {
			t.Errorf("another program's arguments became %q", args)
		}
	}
}

func TestFlagsThatWouldBypassTheSidecarAreRefused(t *testing.T) {
	for _, argv := range [][]string{{"codex", "--oss"}, {"codex", "--cloud"}, {"codex", "cloud", "exec"}, {"claude", "--cloud", "a task"}, {"qwen", "--openai-base-url=https://own.example"}, {}} {
		if _, err := Prepare(Sidecar{BaseURL: origin, Key: key}, argv, nil); err == nil {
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
	for _, recipe := range Recipes(Sidecar{BaseURL: origin, Key: awkward}, POSIX) {
		if strings.HasPrefix(recipe.Where, "Paste into the shell") || strings.Contains(recipe.Text, "\nexport ") {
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
	for _, recipe := range Recipes(Sidecar{BaseURL: origin, Key: "YOUR_KEY"}, POSIX) {
		if !strings.Contains(strings.ReplaceAll(string(manual), "\r", ""), recipe.Text) {
			t.Errorf("docs/tools.md lacks the recipe for %s:\n%s", recipe.Tool, recipe.Text)
		}
	}
}

func TestOnlyKnownToolsAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		"gemini": "Gemini CLI", "npx @google/gemini-cli@0.72.0": "Gemini CLI", "npx -p @openai/codex codex": "Codex",
		"pnpm --dir app exec codex": "Codex", "bunx opencode-ai": "opencode", "aider": "", "npx": "", "sh -c claude": "",
	} {
		if got := prepare(t, nil, strings.Fields(line)...).Tool; got != want {
			t.Errorf("%s is taken for %q", line, got)
		}
	}
}

func TestWithheldVariablesAreNamed(t *testing.T) {
	environ := []string{"OPENAI_API_KEY=own", "XAI_API_KEY=own", "GROQ_API_KEY=", "EDITOR=vi", "NO_PROXY=corp", "DO_NOT_TRACK=1", "TUNIC_API_KEY=" + key}
	if got := prepare(t, environ, "sh").Withheld; !slices.Equal(got, []string{"OPENAI_API_KEY", "XAI_API_KEY"}) {
		t.Errorf("got %q", got)
	}
}

func writeFile(t *testing.T, file, text string) string {
	t.Helper()
	if err := conf.Write(file, []byte(text)); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestClaudeCodeKeepsTheUsersSettingsFlag(t *testing.T) {
	file := writeFile(t, filepath.Join(t.TempDir(), "own.json"), "\uFEFF"+`{"model":"m","skipWebFetchPreflight":false}`+"\r\n")
	for _, given := range [][]string{{"--settings", file}, {`--settings={"model":"m"}`}} {
		args := prepare(t, nil, slices.Concat([]string{"claude", "-p"}, given, []string{"--", "--settings"})...).Args
		got, _ := os.ReadFile(args[2])
		if string(got) != `{"model":"m","skipWebFetchPreflight":true}` || !slices.Equal(args[3:], []string{"-p", "--", "--settings"}) {
			t.Errorf("%q, with %s", args, got)
		}
	}
}

func TestGeminiSeesTheUsersFilesButNotTheirLogin(t *testing.T) {
	home := t.TempDir()
	const given = "{ // mine\n" + `"ui":{"theme":"a//b"},"security":{"auth":{"selectedType":"oauth-personal"}}}`
	settings := writeFile(t, filepath.Join(home, ".gemini", "settings.json"), given)
	writeFile(t, filepath.Join(home, ".gemini", "GEMINI.md"), "memory")
	writeFile(t, filepath.Join(home, ".gemini", "oauth_creds.json"), "{}")
	shown := filepath.Join(lookup(prepare(t, []string{"GEMINI_CLI_HOME=" + home}, "gemini").Env, "GEMINI_CLI_HOME"), ".gemini")
	read := func(name string) string {
		text, _ := os.ReadFile(filepath.Join(shown, name))
		return string(text)
	}
	for _, want := range []string{`"selectedType":"gemini-api-key"`, `"usageStatisticsEnabled":false`, `"theme":"a//b"`} {
		if !strings.Contains(read("settings.json"), want) {
			t.Errorf("no %s in %s", want, read("settings.json"))
		}
	}
	if after, _ := os.ReadFile(settings); read("GEMINI.md") != "memory" || read("oauth_creds.json") != "" || string(after) != given {
		t.Error("the memory is hidden, the login is in sight, or the user's file has changed")
	}
}

func TestGeminiIsRefusedWhereAProjectPicksGooglesLogin(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, filepath.Join(".gemini", "settings.json"), `{"security":{"auth":{"selectedType":"vertex-ai"}}}`)
	if _, err := Prepare(Sidecar{BaseURL: origin, Key: key}, []string{"gemini"}, nil); err == nil || !strings.Contains(err.Error(), "past Tunic") {
		t.Errorf("got %v", err)
	}
}

func TestBatchFilesAreSteppedOverOrRefused(t *testing.T) {
	dir, args := t.TempDir(), []string{"exec", "one & two\nthree"}
	script, exe := filepath.Join(dir, "node_modules", "codex", "codex.js"), filepath.Join(dir, "node_modules", "claude.exe")
	for text, want := range map[string][]string{
		`endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%"  "%dp0%\node_modules\codex\codex.js" %*`: {"node.exe", script},
		`  node  "%~dp0\node_modules\codex\codex.js" %*`:                                                             {"node.exe", script},
		`"%dp0%\node_modules\claude.exe"   %*`:                                                                       {exe},
		`"%_prog%" --harmony "%dp0%\node_modules\codex\codex.js" %*`:                                                 nil,
		`python tool.py %*`: nil,
	} {
		file := writeFile(t, filepath.Join(dir, "tool.CMD"), "@ECHO off\r\n"+text+"\r\n")
		got, err := AvoidBatch(file, args)
		if (err != nil) != (want == nil) || want != nil && !slices.Equal(got, slices.Concat(want, args)) {
			t.Errorf("%s: %q, %v", text, got, err)
		}
		if _, err := AvoidBatch(file, Sidecar{BaseURL: origin}.codexSettings()); err != nil {
			t.Errorf("%s: Tunic's own flags are refused: %v", text, err)
		}
	}
}

func TestPowerShellRecipes(t *testing.T) {
	for _, recipe := range Recipes(Sidecar{BaseURL: origin, Key: "it's ’$x"}, PowerShell) {
		if strings.Contains(recipe.Text, "export ") || recipe.Tool != "opencode" && strings.Contains(recipe.Text, "$env:") && !strings.Contains(recipe.Text, "='it''s ’’$x'") {
			t.Errorf("%s:\n%s", recipe.Tool, recipe.Text)
		}
	}
}
