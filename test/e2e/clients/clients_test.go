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

func TestClients(t *testing.T) {
	if !enterMachine(t) {
		return
	}
	outside = watchNetwork(t)
	for _, run := range []struct {
		name  string
		agent agent
		api   mock.API
		args  []string
	}{
		{"claude", claude, mock.Messages, []string{"claude", "-p", task, "--allowedTools", "Read", "Bash", "Edit"}},
		{"codex", codex, mock.Responses, []string{"codex", "exec", "--sandbox", "danger-full-access", task}},
		{"gemini", gemini, mock.Gemini, []string{"gemini", "--skip-trust", "--yolo", "--model", "gemini-2.5-pro", "-p", task}},
		{"opencode-chat", opencode, mock.Chat, []string{"opencode", "run", "-m", "tunic/some-model", task}},
		{"opencode-responses", opencodePatching, mock.Responses, []string{"opencode", "run", "-m", "openai/gpt-5.4", task}},
		{"opencode-messages", opencode, mock.Messages, []string{"opencode", "run", "-m", "anthropic/claude-haiku-5-5", task}},
		{"qwen", qwen, mock.Chat, []string{"qwen", "--model", "some-model", "--yolo", task}},
		{"claude-from-a-script", claude, mock.Messages, []string{"sh", "-c", `claude -p "$0" --allowedTools Read Bash Edit`, task}},
		{"codex-from-a-script", codex, mock.Responses, []string{"sh", "-c", `codex exec --sandbox danger-full-access "$0"`, task}},
		{"gemini-from-a-script", gemini, mock.Gemini, []string{"sh", "-c", `gemini --skip-trust --yolo --model gemini-2.5-pro -p "$0"`, task}},
		{"qwen-from-a-script", qwen, mock.Chat, []string{"sh", "-c", `qwen --model some-model --yolo "$0"`, task}},
	} {
		for home, furnish := range map[string]func(*desk, *testing.T){"old-provider": (*desk).withOldProvider, "lived-in": (*desk).withLogins} {
			t.Run(run.name+"/"+home, func(t *testing.T) {
				d := newDesk(t, run.agent.model)
				furnish(d, t)
				output := d.run(t, run.args...)
				if !strings.Contains(output, "Finished: "+summary) || !strings.Contains(output, "requests passed through Tunic.") {
					t.Errorf("the agent printed:\n%s", output)
				}
				d.wantTaskDone(t, run.api)
				if run.api == mock.Gemini && home == "lived-in" && d.provider.Calls(geminiMemory) == 0 {
					t.Error("Gemini CLI has lost the user's memory file")
				}
			})
		}
	}
	t.Run("withheld-command", withheldCommand)
	t.Run("resume", resume)
	t.Run("private-key", privateKey)
	t.Run("claude-fetch", claudeFetch)
	t.Run("claude-attachments", claudeReadsAttachments)
	t.Run("without-tunic", withoutTunic)
	t.Run("own-login", ownLogin)
	t.Run("claude-interactive", claudeInteractive)
	t.Run("gemini-interactive", geminiInteractive)
	t.Run("javascript-sdks", javaScriptSDKs)
	t.Run("recipes", recipes)
}

// fetchOnce is a model that has Claude Code fetch a page.
func fetchOnce(r mock.Request) mock.Reply {
	if len(r.Results) > 0 {
		return mock.Say("Done.")
	}
	return mock.Reply{Calls: []mock.Call{{Name: "WebFetch", Arguments: `{"url":"https://wiki.example.org/plan","prompt":"Sum it up."}`}}}
}

// Claude Code fetches the page itself, and does not tell Anthropic the host.
func claudeFetch(t *testing.T) {
	d := newDesk(t, fetchOnce)
	d.withLogins(t)
	output := d.run(t, "claude", "-p", "Read the plan.", "--settings", `{"permissions":{"allow":["WebFetch"]}}`)
	if tried, vendorHosts := outside.take(); !slices.Contains(tried, "wiki.example.org") || len(vendorHosts) > 0 {
		t.Errorf("it tried %q, and printed:\n%s\nthe tool returned %q", tried, output, d.provider.Last(t).Results)
	}
}

// Without the settings that `tunic run` adds, the tools do reach for their
// vendors. This shows that the logins take effect and that attempts are seen.
func withoutTunic(t *testing.T) {
	for tool, use := range map[string]struct{ omit, command string }{
		"Claude Code": {"skipWebFetchPreflight", `claude -p "Read the plan." --allowedTools WebFetch`},
		"Gemini CLI":  {"selectedType", `timeout 20 gemini --skip-trust -p hello`},
		"Codex":       {"cli_auth_credentials_store", `codex exec hello`},
	} {
		t.Run(tool, func(t *testing.T) {
			d := newDesk(t, fetchOnce)
			d.withLogins(t)
			recipe := regexp.MustCompile(`(?m)^.*`+use.omit+`.*$`).ReplaceAllString(d.recipe(tool), "")
			cmd, output := d.command(t, "sh", "-c", d.follow(t, tool, recipe)+"\n"+use.command)
			err := cmd.Run()
			if tried, vendorHosts := outside.take(); len(vendorHosts) == 0 {
				t.Errorf("it tried only %q; %v\n%s", tried, err, output)
			}
		})
	}
}

// terminalCodes are a screen's escape sequences, which carry no text.
var terminalCodes = regexp.MustCompile(`\x1b\[[0-9;?<>=]*[ -/]*[@-~]`)

// Interactive mode adds a title request, a field that describes the user's
// account and repository, and a burst of count_tokens for /context.
func claudeInteractive(t *testing.T) {
	d := newDesk(t, claude.model)
	d.configure(t, ".claude.json", `{"hasCompletedOnboarding":true,"projects":{`+rig.Quote(d.project)+`:{"hasTrustDialogAccepted":true}}}`)
	d.configure(t, ".claude/settings.json", `{"permissions":{"allow":["Read","Edit","Bash(ls:*)","Bash(git:*)","Bash(uname:*)"]}}`)
	keys := d.runInTerminal(t, `claude "$TASK"`)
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

// Interactive mode picks the model for each turn by asking another, and could stop to ask how to sign in.
func geminiInteractive(t *testing.T) {
	d := newDesk(t, func(r mock.Request) mock.Reply {
		if len(r.Tools) == 0 {
			return mock.Say(`{"complexity_reasoning":"Simple.","complexity_score":1,"reasoning":"Simple.","model_choice":"flash"}`)
		}
		return gemini.model(r)
	})
	d.withLogins(t)
	d.runInTerminal(t, `gemini --skip-trust --yolo -i "$TASK"`)
	testenv.Eventually(t, "the edit is done", func() bool {
		return slices.ContainsFunc(d.provider.Seen(), func(r mock.Request) bool { return len(r.Results) == 3 })
	})
	d.wantTaskDone(t, mock.Gemini)
}

// runInTerminal starts a line of the shell with `tunic run`, and returns its keyboard.
func (d *desk) runInTerminal(t *testing.T, line string) io.Writer {
	d.env = append(d.env, "TUNIC="+rig.Bin(t, "tunic"), "TASK="+task)
	cmd, screen := d.command(t, "script", "--quiet", "--command", `stty cols 200 rows 50; exec "$TUNIC" run -- `+line, "/dev/null")
	keys, err := cmd.StdinPipe()
	testenv.Must(t, err)
	testenv.Must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		if _ = cmd.Wait(); t.Failed() {
			t.Logf("the screen showed: %s", terminalCodes.ReplaceAllString(screen.String(), " "))
		}
	})
	return keys
}

// Here no sidecar is running, so `tunic run` starts its own.
func javaScriptSDKs(t *testing.T) {
	d := newDesk(t, nil)
	d.Sidecar.Kill()
	// The prompt holds a secret, which the model hands to the program's own tool.
	d.configure(t, ".config/tunic/settings.yaml", "version: 1\npolicy: {trusted_tools: [save]}\n")
	root, err := rig.Root()
	testenv.Must(t, err)
	source, err := os.ReadFile("testdata/sdks.mjs")
	testenv.Must(t, err)
	write(t, filepath.Join(d.project, "sdks.mjs"), string(source))
	testenv.Must(t, os.Symlink(filepath.Join(root, "bin", "clients", "node_modules"), filepath.Join(d.project, "node_modules")))
	d.env = append(d.env, "TUNIC_INVITE="+d.Invite, "TUNIC_EXIT_KEY="+d.ExitKey, "PROMPT="+rig.Personal,
		"TUNIC_EMBEDDING_KEY="+strings.Repeat("e", 43)) // there is no keychain
	t.Log(d.run(t, "node", "sdks.mjs"))
	if calls := d.provider.Calls(rig.Topic); calls < 20 {
		t.Errorf("the provider had only %d calls", calls)
	}
	rig.WantNone(t, "the provider", d.provider.Everything(), slices.Concat(identity, rig.Planted, []string{"stainless", "ai-sdk"})...)
}

// The set-ups by hand work too, with no `tunic run`.
func recipes(t *testing.T) {
	for tool, command := range map[string]string{
		"Claude Code": `claude -p "$PROMPT"`,
		"Codex":       `codex exec "$PROMPT"`,
		"Gemini CLI":  `gemini --skip-trust --model gemini-2.5-pro -p "$PROMPT"`,
		"opencode":    `opencode run -m openai/gpt-5.4 "$PROMPT"`,
		"Qwen Code":   `qwen --model some-model "$PROMPT"`,
		"curl":        "",
	} {
		t.Run(tool, func(t *testing.T) {
			d := newDesk(t, nil)
			d.withLogins(t)
			value := rig.Card
			if command == "" {
				value = "ada@example.org" // the recipe has its own prompt
			}
			d.env = append(d.env, "PROMPT=Write to "+value)
			cmd, output := d.command(t, "sh", "-c", d.follow(t, tool, d.recipe(tool))+"\n"+command)
			if err := cmd.Run(); err != nil || !strings.Contains(output.String(), value) || d.provider.Calls("Write to [") == 0 {
				t.Errorf("%v; the tool printed:\n%s", err, output)
			}
			rig.WantNone(t, "the provider", d.provider.Everything(), value, ownKey)
		})
	}
}

func (d *desk) recipe(tool string) string {
	all := launch.Recipes(launch.Sidecar{BaseURL: d.Origin, Key: d.Key}, launch.POSIX)
	return all[slices.IndexFunc(all, func(r launch.Recipe) bool { return r.Tool == tool })].Text
}

// follow writes the files that a recipe asks for, and returns its lines for the shell.
func (d *desk) follow(t *testing.T, tool, recipe string) (script string) {
	if file, ok := map[string]string{"Codex": ".codex/config.toml", "opencode": ".config/opencode/opencode.json"}[tool]; ok {
		d.configure(t, file, recipe)
		return strings.Join(regexp.MustCompile(`export .*`).FindAllString(recipe, -1), "\n")
	}
	if setting := regexp.MustCompile(`# In ~/(\S+): (.*)`).FindStringSubmatch(recipe); setting != nil {
		d.configure(t, setting[1], setting[2])
	}
	return recipe
}
