//go:build clients && linux

package clients

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"tunic/desktop/launch"
	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// ownSettings point each agent at the user's old provider, which `tunic run` must override.
var ownSettings = map[string]string{
	".claude/settings.json": `{"env":{"ANTHROPIC_BASE_URL":"ELSEWHERE","ANTHROPIC_API_KEY":"` + ownKey + `"}}`,
	".codex/config.toml":    "model_provider = 'own'\n[model_providers.own]\nname = 'own'\nbase_url = 'ELSEWHERE/v1'\n",
	".config/opencode/opencode.json": `{"provider":{"openai":{"options":{"baseURL":"ELSEWHERE/v1"}},
		"anthropic":{"options":{"baseURL":"ELSEWHERE/v1"}}}}`,
	".qwen/settings.json": `{"security":{"auth":{"selectedType":"openai","baseUrl":"ELSEWHERE/v1"}},
		"modelProviders":{"openai":[{"id":"some-model","envKey":"OPENAI_API_KEY","baseUrl":"ELSEWHERE/v1"}]}}`,
}

func TestClients(t *testing.T) {
	if !enterMachine(t) {
		return
	}
	for _, run := range []struct {
		name  string
		agent agent
		api   mock.API
		args  []string
	}{
		{"claude", claude, mock.Messages, []string{"claude", "-p", task, "--allowedTools", "Read", "Bash", "Edit"}},
		{"codex", codex, mock.Responses, []string{"codex", "exec", "--sandbox", "danger-full-access", task}},
		{"opencode-chat", opencode, mock.Chat, []string{"opencode", "run", "-m", "tunic/some-model", task}},
		{"opencode-responses", opencodePatching, mock.Responses, []string{"opencode", "run", "-m", "openai/gpt-5.4", task}},
		{"opencode-messages", opencode, mock.Messages, []string{"opencode", "run", "-m", "anthropic/claude-haiku-5-5", task}},
		{"qwen", qwen, mock.Chat, []string{"qwen", "--model", "some-model", "--yolo", task}},
		{"codex-from-a-script", codex, mock.Responses, []string{"sh", "-c", `codex exec --sandbox danger-full-access "$0"`, task}},
		{"qwen-from-a-script", qwen, mock.Chat, []string{"sh", "-c", `qwen --model some-model --yolo "$0"`, task}},
	} {
		t.Run(run.name, func(t *testing.T) {
			d := newDesk(t, run.agent.model)
			for name, text := range ownSettings {
				d.configure(t, name, text)
			}
			if output := d.run(t, run.args...); !strings.Contains(output, "Finished: "+summary) {
				t.Errorf("the agent printed:\n%s", output)
			}
			d.wantTaskDone(t, run.api)
		})
	}
	t.Run("claude-interactive", claudeInteractive)
	t.Run("javascript-sdks", javaScriptSDKs)
	t.Run("recipes", recipes)
}

// terminalCodes are a screen's escape sequences, which carry no text.
var terminalCodes = regexp.MustCompile(`\x1b\[[0-9;?<>=]*[ -/]*[@-~]`)

// Interactive mode adds a title request, a field that describes the user's
// account and repository, and a burst of count_tokens for /context.
func claudeInteractive(t *testing.T) {
	d := newDesk(t, claude.model)
	d.configure(t, ".claude.json", `{"hasCompletedOnboarding":true,"projects":{`+rig.Quote(d.project)+`:{"hasTrustDialogAccepted":true}}}`)
	d.configure(t, ".claude/settings.json", `{"permissions":{"allow":["Read","Edit","Bash(ls:*)","Bash(git:*)","Bash(uname:*)"]}}`)
	d.env = append(d.env, "TUNIC="+rig.Bin(t, "tunic"), "TASK="+task)
	cmd, screen := d.command(t, "script", "--quiet", "--command", `stty cols 200 rows 50; exec "$TUNIC" run -- claude "$TASK"`, "/dev/null")
	keys, err := cmd.StdinPipe()
	testenv.Must(t, err)
	testenv.Must(t, cmd.Start())
	defer func() {
		_ = cmd.Process.Kill()
		if _ = cmd.Wait(); t.Failed() {
			t.Logf("the screen showed: %s", terminalCodes.ReplaceAllString(screen.String(), " "))
		}
	}()
	// The screen is redrawn in fragments, so progress is read at the provider.
	testenv.Eventually(t, "the edit is done", func() bool {
		return slices.ContainsFunc(d.provider.Seen(), func(r mock.Request) bool { return len(r.Results) == 3 })
	})
	_, _ = io.WriteString(keys, "/context")
	counted := 0
	testenv.Eventually(t, "/context has counted its tokens", func() bool {
		time.Sleep(time.Second) // an Enter that comes with the text counts as pasted
		_, _ = io.WriteString(keys, "\r")
		before := counted
		counted = len(slices.DeleteFunc(d.provider.Seen(), func(r mock.Request) bool { return r.API != mock.CountTokens }))
		return counted > 0 && counted == before
	})

	d.wantTaskDone(t, mock.Messages)
	if d.provider.Calls(`"safeguards"`) == 0 {
		t.Error("the field that only interactive mode sends was never seen")
	}
}

// Here no sidecar is running, so `tunic run` starts its own.
func javaScriptSDKs(t *testing.T) {
	d := newDesk(t, nil)
	d.Sidecar.Kill()
	root, err := rig.Root()
	testenv.Must(t, err)
	source, err := os.ReadFile("testdata/sdks.mjs")
	testenv.Must(t, err)
	write(t, filepath.Join(d.project, "sdks.mjs"), string(source))
	testenv.Must(t, os.Symlink(filepath.Join(root, "bin", "clients", "node_modules"), filepath.Join(d.project, "node_modules")))
	d.env = append(d.env, "TUNIC_INVITE="+d.Invite, "TUNIC_EXIT_KEY="+d.ExitKey, "PROMPT="+rig.Personal)
	t.Log(d.run(t, "node", "sdks.mjs"))
	if calls := d.provider.Calls(rig.Topic); calls < 20 {
		t.Errorf("the provider had only %d calls", calls)
	}
	rig.WantNone(t, "the provider", d.provider.Everything(), slices.Concat(identity, rig.Planted, []string{"stainless", "ai-sdk"})...)
}

// The set-ups by hand work too, with no `tunic run`.
func recipes(t *testing.T) {
	for tool, use := range map[string]struct{ file, command string }{
		"Claude Code": {"", `claude -p "$PROMPT"`},
		"Codex":       {".codex/config.toml", `codex exec "$PROMPT"`},
		"opencode":    {".config/opencode/opencode.json", `opencode run -m openai/gpt-5.4 "$PROMPT"`},
		"Qwen Code":   {"", `qwen --model some-model "$PROMPT"`},
		"curl":        {"", ""},
	} {
		t.Run(tool, func(t *testing.T) {
			d := newDesk(t, nil)
			all := launch.Recipes(d.Origin, d.Key)
			script := all[slices.IndexFunc(all, func(r launch.Recipe) bool { return r.Tool == tool })].Text
			if use.file != "" {
				d.configure(t, use.file, script)
				script = regexp.MustCompile(`export .*`).FindString(script)
			}
			value := rig.Card
			if use.command == "" {
				value = "ada@example.org" // the recipe has its own prompt
			}
			d.env = slices.DeleteFunc(append(d.env, "PROMPT=Write to "+value), func(entry string) bool { return strings.Contains(entry, d.elsewhere) })
			cmd, output := d.command(t, "sh", "-c", script+"\n"+use.command)
			if err := cmd.Run(); err != nil || !strings.Contains(output.String(), value) || d.provider.Calls("Write to [") == 0 {
				t.Errorf("%v; the tool printed:\n%s", err, output)
			}
			rig.WantNone(t, "the provider", d.provider.Everything(), value, ownKey)
		})
	}
}
