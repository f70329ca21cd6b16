package mock

import (
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func askGemini(method, path, body, key string) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(method, "/v1beta/models"+path, strings.NewReader(body))
	r.Header.Set("X-Goog-Api-Key", key)
	New(Options{Key: "key"}).ServeHTTP(w, r)
	return w
}

const geminiPrompt = `{"contents":[{"role":"user","parts":[{"text":"say \"héllo\" twice"}]}],"tools":[{"functionDeclarations":[{"name":"look"}]}]}`

func TestGeminiRoutes(t *testing.T) {
	const result = `{"contents":[{"role":"user","parts":[{"functionResponse":{"name":"look","response":{"output":"seen"}}}]}]}`
	for _, c := range []struct{ method, path, body, key, field, want string }{
		{"POST", "/mock-text:generateContent", geminiPrompt, "key", "candidates.0.content.parts.0.text", `say "héllo" twice`},
		{"POST", "/mock-tool:generateContent", geminiPrompt, "key", "candidates.0.content.parts.0.functionCall.name", "look"},
		{"POST", "/mock-tool:generateContent", result, "key", "candidates.0.content.parts.0.text", "seen"},
		{"POST", "/mock-thinking:generateContent", geminiPrompt, "key", "candidates.0.content.parts.1.thoughtSignature", GeminiSignature},
		{"POST", "/mock-busy:generateContent", geminiPrompt, "key", "error.status", "RESOURCE_EXHAUSTED"},
		{"POST", "/mock-text:generateContent", geminiPrompt, "other", "error.code", "401"},
		{"POST", "/mock-text:streamGenerateContent", geminiPrompt, "key", "error.code", "400"},
		{"POST", "/mock-text:countTokens", "{}", "key", "totalTokens", "1"},
		{"POST", "/m:embedContent", `{"content":{"parts":[{"text":"a"}]}}`, "key", "embedding.values.#", "8"},
		{"POST", "/m:batchEmbedContents", `{"requests":[{"content":{}},{"content":{}}]}`, "key", "embeddings.#", "2"},
		{"GET", "", "", "key", "models.0.name", "models/mock-text"},
		{"GET", "/mock-ok", "", "key", "name", "models/mock-ok"},
	} {
		if body := askGemini(c.method, c.path, c.body, c.key).Body.String(); gjson.Get(body, c.field).String() != c.want {
			t.Errorf("%s: %s is not %q in %s", c.path, c.field, c.want, body)
		}
	}
	if _, err := base64.StdEncoding.DecodeString(GeminiSignature); err != nil {
		t.Error(err)
	}
}

func TestGeminiStreamsWholeObjects(t *testing.T) {
	w := askGemini(http.MethodPost, "/mock-text:streamGenerateContent?alt=sse", geminiPrompt, "key")
	var text, finish string
	for event := range strings.SplitSeq(strings.TrimSpace(w.Body.String()), "\r\n\r\n") {
		candidate := gjson.Get(strings.TrimPrefix(event, "data: "), "candidates.0")
		text, finish = text+candidate.Get("content.parts.0.text").Str, candidate.Get("finishReason").Str
	}
	if text != `say "héllo" twice` || finish != "STOP" {
		t.Error(w.Body)
	}
}
