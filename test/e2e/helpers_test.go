package e2e

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"tunic/core/privacy"
	"tunic/server/mock"
	"tunic/test/rig"
)

// chatPrompt and chatStreamPrompt are empty Chat Completions requests.
var (
	chatPrompt       = rig.Prompt{API: mock.Chat}
	chatStreamPrompt = rig.Prompt{API: mock.Chat, Stream: true}
)

// startPath begins a parallel test with a path of its own.
func startPath(t *testing.T, options rig.Options) *rig.Path {
	t.Helper()
	t.Parallel()
	return rig.Start(t, options)
}

// withSecretsInCalls lets the mock's tool have secrets, which by default nobody is there to allow.
var withSecretsInCalls = rig.Options{Policy: func(p *privacy.Policy) { p.SecretsInCalls = privacy.AllowSecrets }}

// withoutNote lets a test compare whole requests.
var withoutNote = rig.Options{Policy: func(p *privacy.Policy) { p.Note = new(false) }}

// modelSays is a model that gives text to any prompt.
func modelSays(text string) rig.Options {
	return rig.Options{Script: func(mock.Request) mock.Reply { return mock.Say(text) }}
}

// providerIs puts a handler in the mock's place.
func providerIs(handler http.HandlerFunc) rig.Options {
	return rig.Options{Provider: func(http.Handler) http.Handler { return handler }}
}

// sendPieces writes an event stream, flushing after each piece.
func sendPieces(w http.ResponseWriter, pieces ...string) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, piece := range pieces {
		_, _ = io.WriteString(w, piece)
		_ = http.NewResponseController(w).Flush()
	}
}

// providerStreams is a provider that answers with these very bytes.
func providerStreams(pieces ...string) rig.Options {
	return providerIs(func(w http.ResponseWriter, _ *http.Request) { sendPieces(w, pieces...) })
}

func chatDelta(text string) string {
	return `data: {"choices":[{"index":0,"delta":{"content":` + rig.Quote(text) + `},"finish_reason":null}]}` + "\n\n"
}

const chatEnd = `data: {"choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}` + "\n\ndata: [DONE]\n\n"

func wantWithin(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%.3000s", what, part, text)
		}
	}
}

func wantNothingForwarded(t *testing.T, provider *rig.Provider) {
	t.Helper()
	if seen := provider.Seen(); len(seen) > 0 {
		t.Errorf("the provider was sent %s %.500s", seen[0].API, seen[0].Body)
	}
}

// forwarded posts body, requires a clean answer, and returns what the provider got.
func forwarded(t *testing.T, path *rig.Path, api mock.API, body string) string {
	t.Helper()
	if answer := path.Post(t, api, body); !answer.OK() {
		t.Fatalf("%.500s\ngot %s", body, answer)
	}
	return string(path.Provider.Last(t).Body)
}
