package launch

import (
	"path"
	"slices"
	"strings"
)

// keyVariable holds the local key for tools whose configuration names a variable.
const keyVariable = "TUNIC_API_KEY"

// withheld matches the variables that a tool does not inherit: with them it
// could reach a provider past the sidecar, or the relay in the tenant's name.
// Cloud credentials (AWS_*, GOOGLE_APPLICATION_CREDENTIALS) stay, since an
// agent's work needs them; the switches that send prompts there do not.
var withheld = []string{
	"TUNIC_INVITE", "TUNIC_CARD", "TUNIC_SOCKS", "TUNIC_NO_REST", "TUNIC_PROVIDER_URL", "TUNIC_OWN_LOGIN", "TUNIC_*_KEY", "TUNIC_*TOKEN",
	"OPENAI_*KEY", "OPENAI_ORG*", "OPENAI_PROJECT*", "OPENAI_CUSTOM_HEADERS", "AZURE_OPENAI_*", "CODEX_API_KEY", "CODEX_ACCESS_TOKEN",
	"ANTHROPIC_*KEY", "ANTHROPIC_*TOKEN*", "ANTHROPIC_*BASE_URL", "ANTHROPIC_*_ID",
	"ANTHROPIC_CUSTOM_HEADERS", "ANTHROPIC_PROFILE", "ANTHROPIC_UNIX_SOCKET",
	"CLAUDE_CODE_OAUTH_*", "CLAUDE_CODE_API_KEY_*", "CLAUDE_CODE_ENABLE_TELEMETRY",
	"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY", "CLAUDE_CODE_USE_MANTLE",
	"CLAUDE_CODE_USE_GATEWAY*", "CLAUDE_CODE_USE_ANTHROPIC_*",
	"OPENCODE_API_KEY", "OPENCODE_CONSOLE_TOKEN", "OPENCODE_AUTO_SHARE", "QWEN_OAUTH",
	"GOOGLE_GENAI_USE_*", "GOOGLE_GENAI_API_VERSION", "GOOGLE_VERTEX_BASE_URL", "CODE_ASSIST_ENDPOINT",
	"GEMINI_CLI_AUTH_OVERRIDE", "GEMINI_CLI_CUSTOM_HEADERS", "GEMINI_CLI_USE_COMPUTE_ADC", "GEMINI_DEFAULT_AUTH_TYPE",
	"AI_GATEWAY_API_KEY", "AWS_BEARER_TOKEN_BEDROCK", "AZURE_API_KEY", "CEREBRAS_API_KEY", "COHERE_API_KEY", "CO_API_KEY",
	"DASHSCOPE_API_KEY", "DEEPSEEK_API_KEY", "FIREWORKS_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY",
	"GOOGLE_GENERATIVE_AI_API_KEY", "GROQ_API_KEY", "MISTRAL_API_KEY", "MOONSHOT_API_KEY", "OPENROUTER_API_KEY",
	"PERPLEXITY_API_KEY", "TOGETHER*_API_KEY", "XAI_API_KEY", "ZHIPU_API_KEY",
}

func (s Sidecar) openAIEnv() []string {
	return []string{"OPENAI_BASE_URL=" + s.v1(), "OPENAI_API_KEY=" + s.Key}
}

func (s Sidecar) anthropicEnv() []string {
	return []string{"ANTHROPIC_BASE_URL=" + s.root(), "ANTHROPIC_API_KEY=" + s.Key}
}

// environment sets every tool's variables whatever the program is, so that
// they also reach a tool that a script or a shell starts.
func (s Sidecar) environment(known tool, args, environ []string) []string {
	anthropic := s.anthropicEnv()
	if known.program == "claude" {
		anthropic = s.claudeToken()
	}
	if known.program == "claude" && s.ClaudeLogin {
		anthropic = []string{"ANTHROPIC_BASE_URL=" + s.root()}
		for _, name := range claudeCredentials {
			// A `tunic run` around this one has put the local key there.
			if own := lookup(environ, name); own != "" && own != lookup(environ, keyVariable) {
				anthropic = append(anthropic, name+"="+own)
			}
		}
	}
	ours := slices.Concat(s.openAIEnv(), anthropic, s.geminiEnv(), s.opencodeEnv(args), noProxy(environ),
		claudeWithoutLogin, claudeQuiet, geminiQuiet, qwenQuiet, []string{
			keyVariable + "=" + s.Key,
			"OPENAI_API_BASE=" + s.v1(), // LiteLLM, LlamaIndex and Aider
			"ANTHROPIC_API_BASE=" + s.root(),
			"GEMINI_API_BASE=" + s.root() + "/v1beta",
			"DO_NOT_TRACK=1",
			// These send whole prompts to their makers' tracing services.
			"OPENAI_AGENTS_DISABLE_TRACING=1", "LANGSMITH_TRACING=false", "LANGSMITH_TRACING_V2=false",
			"LANGCHAIN_TRACING=false", "LANGCHAIN_TRACING_V2=false",
		})
	return withVariables(slices.DeleteFunc(slices.Clone(environ), isWithheld), ours...)
}

func isWithheld(entry string) bool {
	return slices.ContainsFunc(withheld, func(pattern string) bool {
		matched, _ := path.Match(pattern, variable(entry))
		return matched
	})
}

// withheldFrom names the variables of environ that env lacks or has changed.
// The local key, a longer NO_PROXY and a linked home folder are no loss.
func withheldFrom(environ, env []string) []string {
	var names []string
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if value == "" || value == lookup(environ, keyVariable) || slices.Contains(env, entry) {
			continue
		}
		if !slices.Contains([]string{"NO_PROXY", geminiHomeVariable}, variable(entry)) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// withVariables returns env with entries in place of any that have their names.
func withVariables(env []string, entries ...string) []string {
	return append(without(env, entries...), entries...)
}

// without returns env less the variables that entries name.
func without(env []string, entries ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(old string) bool {
		return slices.ContainsFunc(entries, func(entry string) bool { return variable(entry) == variable(old) })
	})
}

func lookup(env []string, name string) string {
	for _, entry := range env {
		if variable(entry) == name {
			_, value, _ := strings.Cut(entry, "=")
			return value
		}
	}
	return ""
}

// variable returns an entry's name, in upper case because Windows ignores case.
func variable(entry string) string {
	name, _, _ := strings.Cut(entry, "=")
	return strings.ToUpper(name)
}

// noProxy exempts loopback from the user's HTTP proxy, which would otherwise
// be handed each prompt before the sidecar has seen it.
func noProxy(environ []string) []string {
	var hosts []string
	for _, entry := range append(slices.Clone(environ), "NO_PROXY=127.0.0.1,localhost,::1") {
		if _, value, _ := strings.Cut(entry, "="); variable(entry) == "NO_PROXY" {
			for host := range strings.SplitSeq(value, ",") {
				if host = strings.TrimSpace(host); host != "" && !slices.Contains(hosts, host) {
					hosts = append(hosts, host)
				}
			}
		}
	}
	list := strings.Join(hosts, ",")
	if slices.Contains(hosts, "*") {
		list = "*" // many clients know the star only when it stands alone
	}
	return []string{"NO_PROXY=" + list, "no_proxy=" + list}
}
