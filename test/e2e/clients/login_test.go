//go:build clients && linux

package clients

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// With --own-login the saved login reaches the provider, and the values still do not.
func ownLogin(t *testing.T) {
	for _, run := range []struct {
		name, token string
		agent       agent
		script      string
	}{
		{"claude", claudeToken, claude, `claude -p "$0" --allowedTools Read Bash Edit`},
		{"codex", codexToken, codex, `codex exec --sandbox danger-full-access "$0"`},
	} {
		t.Run(run.name, func(t *testing.T) {
			d := newDesk(t, run.agent.model)
			d.withLogins(t)
			// The user's old provider must still lose, though the settings now count.
			d.configure(t, ".claude/settings.json", `{"env":{"ANTHROPIC_BASE_URL":"ELSEWHERE","CLAUDE_CODE_USE_BEDROCK":"1"}}`)
			d.configure(t, ".codex/config.toml", ownSettings[".codex/config.toml"])
			provider := httptest.NewServer(d.provider)
			defer provider.Close()
			d.env = append(d.env, "TUNIC_PROVIDER_URL="+provider.URL, "TUNIC_OWN_LOGIN=1")
			output := d.run(t, "sh", "-c", run.script, task)
			tried, _ := outside.take()
			t.Logf("with its login in sight, the tool itself tried %q", tried)

			got, err := os.ReadFile(filepath.Join(d.project, "notes.txt"))
			testenv.Must(t, err)
			if !strings.Contains(string(got), summary) {
				t.Fatalf("the agent printed:\n%s", output)
			}
			last := d.provider.Last(t)
			if last.Header.Get("Authorization") != "Bearer "+run.token || last.Header.Get("User-Agent") == "tunic" {
				t.Errorf("the provider got %v", last.Header)
			}
			if last.API == mock.Messages && (!strings.Contains(last.Header.Get("Anthropic-Beta"), "oauth") ||
				!strings.HasPrefix(gjson.GetBytes(last.Body, "system.0.text").Str, "x-anthropic-billing-header:")) {
				t.Errorf("the marks of a subscription are gone: %v %.500s", last.Header, gjson.GetBytes(last.Body, "system").Raw)
			}
			if last.API == mock.Responses && last.Header.Get("Chatgpt-Account-Id") != account {
				t.Errorf("the account is not named: %v", last.Header)
			}
			rig.WantNone(t, "the provider", d.provider.Everything(), login, gitName, "acme-holdings", rig.Email, rig.Card, rig.Secret, "tunic-local")
		})
	}
}
