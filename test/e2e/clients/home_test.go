//go:build clients && linux

package clients

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
	"time"
)

// ownSettings point each agent at the user's old provider, which `tunic run` must override.
var ownSettings = map[string]string{
	".claude/settings.json": `{"env":{"ANTHROPIC_BASE_URL":"ELSEWHERE","ANTHROPIC_API_KEY":"` + ownKey + `"}}`,
	".codex/config.toml":    "model_provider = 'own'\n[model_providers.own]\nname = 'own'\nbase_url = 'ELSEWHERE/v1'\n",
	".config/opencode/opencode.json": `{"provider":{"openai":{"options":{"baseURL":"ELSEWHERE/v1"}},
		"anthropic":{"options":{"baseURL":"ELSEWHERE/v1"}}}}`,
	".qwen/settings.json": `{"security":{"auth":{"selectedType":"openai","baseUrl":"ELSEWHERE/v1"}},
		"modelProviders":{"openai":[{"id":"some-model","envKey":"OPENAI_API_KEY","baseUrl":"ELSEWHERE/v1"}]}}`,
	".gemini/.env": "GOOGLE_GEMINI_BASE_URL=ELSEWHERE\nGEMINI_API_KEY=" + ownKey + "\n",
}

// Made-up logins, none of which ever expires.
const (
	claudeToken = "sk-ant-oat01-" + ownKey
	account     = "7f3c1b9e-55aa-4c11-9d02-0123456789ab"
	never       = "4102444800000"
)

var codexToken = jwt(`{"email":"` + gitEmail + `","exp":4102444800,"https://api.openai.com/auth":` +
	`{"chatgpt_account_id":"` + account + `","chatgpt_plan_type":"plus","chatgpt_user_id":"user-made-up"}}`)

func jwt(claims string) string {
	encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	return encode(`{"alg":"none","typ":"JWT"}`) + "." + encode(claims) + "." + encode("made up")
}

// savedLogins are what each agent keeps once its user has signed in, with telemetry left on.
var savedLogins = map[string]string{
	".claude/.credentials.json": `{"claudeAiOauth":{"accessToken":"` + claudeToken + `","refreshToken":"` + ownKey + `","expiresAt":` + never +
		`,"scopes":["user:inference","user:profile"],"subscriptionType":"max"}}`,
	".claude.json": `{"hasCompletedOnboarding":true,"oauthAccount":{"accountUuid":"` + account + `","emailAddress":"` + gitEmail + `"}}`,
	".codex/auth.json": `{"auth_mode":"chatgpt","tokens":{"id_token":"` + codexToken + `","access_token":"` + codexToken +
		`","refresh_token":"` + ownKey + `","account_id":"` + account + `"},"last_refresh":"` + time.Now().UTC().Format(time.RFC3339) + `"}`,
	".gemini/settings.json":        "// Signed in with Google.\n" + `{"security":{"auth":{"selectedType":"oauth-personal"}},"privacy":{"usageStatisticsEnabled":true}}`,
	".gemini/oauth_creds.json":     `{"access_token":"` + ownKey + `","refresh_token":"` + ownKey + `","token_type":"Bearer","expiry_date":` + never + `}`,
	".gemini/google_accounts.json": `{"active":"` + gitEmail + `","old":[]}`,
	".gemini/GEMINI.md":            geminiMemory,
	".gemini/tmp/.keep":            "",
	".local/share/opencode/auth.json": `{"openai":{"type":"oauth","access":"` + codexToken + `","refresh":"` + ownKey + `","expires":` + never + `},` +
		`"anthropic":{"type":"api","key":"` + ownKey + `"},"google":{"type":"api","key":"` + ownKey + `"}}`,
	".qwen/settings.json":    `{"security":{"auth":{"selectedType":"qwen-oauth"}},"privacy":{"usageStatisticsEnabled":true}}`,
	".qwen/oauth_creds.json": `{"access_token":"` + ownKey + `","refresh_token":"` + ownKey + `","token_type":"Bearer","resource_url":"portal.qwen.ai","expiry_date":` + never + `}`,
}

const geminiMemory = "Keep every answer short."

// withOldProvider gives the user a provider of their own in each tool's settings.
func (d *desk) withOldProvider(t *testing.T) {
	for name, text := range ownSettings {
		d.configure(t, name, text)
	}
}

// withLogins makes the home a lived-in one. There is no proxy, so the tools would call their vendors themselves.
func (d *desk) withLogins(t *testing.T) {
	for name, text := range savedLogins {
		d.configure(t, name, text)
	}
	d.env = slices.DeleteFunc(d.env, func(entry string) bool { return strings.Contains(entry, d.elsewhere) })
	d.env = append(d.env, "GEMINI_API_KEY="+ownKey, "GOOGLE_API_KEY="+ownKey, "GOOGLE_GENAI_USE_GCA=true", "OPENROUTER_API_KEY="+ownKey)
}
