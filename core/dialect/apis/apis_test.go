package apis_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"tunic/core/base/fault"
	"tunic/core/dialect"
	"tunic/core/dialect/anthropic"
	"tunic/core/dialect/apis"
	"tunic/core/dialect/gemini"
	"tunic/core/dialect/openai"
	check "tunic/test/dialecttest"
)

func TestRoutes(t *testing.T) {
	for _, c := range []struct {
		method, path, header string
		api                  *dialect.API
		status               int
	}{
		{http.MethodPost, "/v1/responses/compact", "", openai.Compact, 0},
		{http.MethodPost, "/v1/responses/input_tokens", "", openai.InputTokens, 0},
		{http.MethodPost, "/v1/chat/completions", "Anthropic-Version", openai.Chat, 0},
		{http.MethodGet, "/v1/models", "", openai.Models, 0},
		{http.MethodGet, "/v1/models", "Anthropic-Version", anthropic.Models, 0},
		{http.MethodGet, "/v1/models/org%2Fm", "", openai.Model, 0},
		{http.MethodGet, "/v1/models/m", "Anthropic-Version", anthropic.Model, 0},
		{http.MethodGet, "/v1beta/models/m", "", gemini.Model, 0},
		{http.MethodPost, "/v1beta/models/m:countTokens", "", gemini.CountTokens, 0},
		{http.MethodPost, "/v1/models/m:generateContent", "", gemini.Generate, 0},
		{http.MethodGet, "/v1/models", "X-Goog-Api-Key", gemini.Models, 0},
		{http.MethodGet, "/v1/models/m?key=k", "", gemini.Model, 0},
		{http.MethodGet, "/v1/models/llama3:8b", "", openai.Model, 0},
		{http.MethodGet, "/v1/responses", "Upgrade", nil, http.StatusUpgradeRequired},
		{http.MethodDelete, "/v1/models/m", "", nil, http.StatusMethodNotAllowed},
		{http.MethodGet, "/v1/responses/resp_1", "", nil, http.StatusNotFound},
		{http.MethodGet, "/v1/models/%2e%2e/files", "", nil, http.StatusNotFound},
		{http.MethodPost, "/v1/messages/batches", "", nil, http.StatusNotFound},
		{http.MethodPost, "/v1beta/cachedContents", "", nil, http.StatusNotFound},
		{http.MethodPost, "/v1beta/models/m:predict", "", nil, http.StatusNotFound},
	} {
		r := httptest.NewRequest(c.method, c.path, nil)
		r.Header.Set(c.header, "websocket")
		if api, refusal := apis.Route(r, fault.Exit); api != c.api || refusal != nil && refusal.Status != c.status {
			t.Errorf("%s %s gave %v, %v", c.method, c.path, api, refusal)
		}
	}
}

func TestAnErrorHasTheShapeOfTheAPIThatWasCalled(t *testing.T) {
	const message = `"message":"tunic exit: no"`
	for path, want := range map[string]string{
		"/v1/files":     `{"error":{"type":"invalid_request_error",` + message + `,"code":"c","hop":"exit","param":null}}`,
		"/v1/messages":  `{"type":"error","error":{"type":"not_found_error",` + message + `,"code":"c","hop":"exit"}}`,
		"/v1beta/files": `{"error":{"code":404,` + message + `,"status":"NOT_FOUND","reason":"c","hop":"exit"}}`,
	} {
		w := httptest.NewRecorder()
		apis.WriteError(w, httptest.NewRequest(http.MethodPost, path, nil), fault.New(fault.Exit, http.StatusNotFound, "c", "no"))
		check.Equal(t, w.Body.String(), want+"\n")
		check.Equal(t, w.Header().Get("X-Should-Retry"), "false")
	}
}

func TestOnlyAShortWaitIsWorthARetry(t *testing.T) {
	for wait, want := range map[time.Duration]string{time.Minute: "60 ", 2 * time.Hour: "7200 false"} {
		w, failure := httptest.NewRecorder(), fault.New(fault.Exit, http.StatusTooManyRequests, "c", "no")
		failure.RetryAfter = wait
		apis.WriteError(w, httptest.NewRequest(http.MethodPost, "/v1/messages", nil), failure)
		check.Equal(t, w.Header().Get("Retry-After")+" "+w.Header().Get("X-Should-Retry"), want)
	}
}
