package trace

import (
	"fmt"
	"strings"
	"unicode"
)

// maxNameBytes bounds a word that a caller chose, such as a model or a path.
const maxNameBytes = 120

// Printable spells out the characters that could steer a terminal or reorder
// the text around them. Line feeds and tabs stay.
func Printable(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t' || ' ' <= r && r <= '~':
			out.WriteByte(byte(r))
		case unicode.IsControl(r):
			fmt.Fprintf(&out, `\x%02x`, r)
		case unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Line is Printable for text that must stay on one line.
func Line(text string) string { return oneLine.Replace(Printable(text)) }

var oneLine = strings.NewReplacer("\n", `\n`, "\t", `\t`)

// name returns a short, printable copy, which keeps no request alive.
func name(text string) string {
	if len(text) > maxNameBytes {
		text = strings.ToValidUTF8(text[:maxNameBytes], "") + "…"
	}
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return strings.Clone(text)
	}
	return Line(text)
}

func names(list []string) []string {
	var kept []string
	for _, text := range list[:min(len(list), maxNames)] {
		kept = append(kept, name(text))
	}
	if len(list) > maxNames {
		kept = append(kept, fmt.Sprintf("and %d more", len(list)-maxNames))
	}
	return kept
}

// knownTools maps the start of a User-Agent, in lower case, to a name.
var knownTools = []struct{ prefix, name string }{
	{"claude-cli", "Claude Code"}, {"claude-code", "Claude Code"}, {"codex", "Codex"}, {"opencode", "opencode"},
	{"qwen", "Qwen Code"}, {"openai/", "OpenAI SDK"}, {"asyncopenai/", "OpenAI SDK"}, {"anthropic/", "Anthropic SDK"},
	{"asyncanthropic/", "Anthropic SDK"}, {"ai/", "AI SDK"}, {"ai-sdk/", "AI SDK"}, {"langchain", "LangChain"},
	{"geminicli", "Gemini CLI"}, {"google-genai", "Gemini SDK"}, {"mozilla/", "browser"},
}

// ToolName names the program that sent a User-Agent.
func ToolName(userAgent string) string {
	lower := strings.ToLower(userAgent)
	for _, tool := range knownTools {
		if strings.HasPrefix(lower, tool.prefix) {
			return tool.name
		}
	}
	if product, _, _ := strings.Cut(userAgent, "/"); product != "" {
		return name(product)
	}
	return "unknown"
}
