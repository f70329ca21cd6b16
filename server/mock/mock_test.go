package mock_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"tunic/server/mock"
)

func post(ctx context.Context, options mock.Options, api mock.API, body string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	mock.New(options).ServeHTTP(w, httptest.NewRequestWithContext(ctx, http.MethodPost, string(api), strings.NewReader(body)))
	return w
}

func events(stream string) (data []string) {
	for line := range strings.Lines(stream) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(line), "data: "); ok {
			data = append(data, value)
		}
	}
	return data
}

func TestTheEchoIsThePromptAsReceived(t *testing.T) {
	const prompt, quoted = "100%s \"sure\" <🍊>\n", `"100%s \"sure\" <🍊>\n"`
	for api, c := range map[mock.API]struct{ members, whole, delta string }{
		mock.Chat:        {`"messages":[{"role":"user","content":` + quoted + `},{"role":"system","content":"no"}]`, "choices.0.message.content", "choices.0.delta.content"},
		mock.Completions: {`"prompt":[` + quoted + `]`, "choices.0.text", "choices.0.text"},
		mock.Responses:   {`"input":` + quoted, "output.0.content.0.text", "delta"},
		mock.Messages:    {`"messages":[{"role":"user","content":[{"type":"text","text":` + quoted + `}]}]`, "content.0.text", "delta.text"},
	} {
		if body := post(t.Context(), mock.Options{}, api, `{"model":"any",`+c.members+"}").Body.String(); gjson.Get(body, c.whole).Str != prompt {
			t.Errorf("%s: %s", api, body)
		}
		var text strings.Builder
		for _, event := range events(post(t.Context(), mock.Options{}, api, `{"model":"any","stream":true,`+c.members+"}").Body.String()) {
			text.WriteString(gjson.Get(event, c.delta).Str)
		}
		if text.String() != prompt {
			t.Errorf("%s streams %q", api, &text)
		}
	}
}

func TestEventsComeInTheProvidersOrder(t *testing.T) {
	script := func(mock.Request) mock.Reply {
		return mock.Reply{Thinking: "hm", Deltas: []string{"a"}, Calls: []mock.Call{{Name: "f", Arguments: "{}"}}}
	}
	for api, want := range map[mock.API]string{
		mock.Messages: `message_start content_block_start ping content_block_delta content_block_stop content_block_start content_block_delta
			content_block_stop content_block_start content_block_delta content_block_stop message_delta message_stop`,
		mock.Responses: `created in_progress
			output_item.added reasoning_summary_part.added reasoning_summary_text.delta reasoning_summary_text.done reasoning_summary_part.done output_item.done
			output_item.added content_part.added output_text.delta output_text.done content_part.done output_item.done
			output_item.added function_call_arguments.delta function_call_arguments.done output_item.done completed`,
	} {
		var kinds []string
		for _, event := range events(post(t.Context(), mock.Options{Script: script}, api, `{"model":"m","stream":true}`).Body.String()) {
			kinds = append(kinds, strings.TrimPrefix(gjson.Get(event, "type").Str, "response."))
		}
		if kinds = slices.Compact(kinds); !slices.Equal(kinds, strings.Fields(want)) {
			t.Errorf("%s: %q", api, kinds)
		}
	}
}

func TestEveryRequestIsObservedEvenIfRefused(t *testing.T) {
	for _, c := range []struct {
		api       mock.API
		key, body string
		status    int
	}{
		{mock.Chat, "secret", `{"model":"m"}`, http.StatusUnauthorized},
		{mock.Chat, "", `not JSON`, http.StatusBadRequest},
		{"/v1/files", "", `{"model":"m"}`, http.StatusNotFound},
	} {
		var seen string
		w := post(t.Context(), mock.Options{Key: c.key, Observe: func(r mock.Request) { seen = string(r.Body) }}, c.api, c.body)
		if w.Code != c.status || seen != c.body || !gjson.Get(w.Body.String(), "error.message").Exists() {
			t.Errorf("%+v: saw %q and answered %d %s", c, seen, w.Code, w.Body)
		}
	}
}

func TestASlowAnswerStopsWhenTheCallerLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 550*time.Millisecond)
		defer cancel()
		abandoned := false
		w := post(ctx, mock.Options{Abandoned: func(mock.Request) { abandoned = true }}, mock.Completions, `{"model":"mock-slow","stream":true}`)
		if sent := events(w.Body.String()); !abandoned || len(sent) != 5 {
			t.Errorf("abandoned: %t, after %q", abandoned, sent)
		}
	})
}

func FuzzAnyRequestGetsWellFormedJSON(f *testing.F) {
	f.Add(`{"model":"mock-tool","tools":[{"function":{"name":"f"}}],"messages":[{"role":"user","content":"%s"}]}`)
	f.Add(`{"model":"mock-thinking","stream":true,"instructions":"a\nb","input":[{"role":"user","content":[{"text":"hi"}]}]}`)
	f.Add(`{"model":"m","encoding_format":"base64","input":["a",null]}`)
	f.Fuzz(func(t *testing.T, body string) {
		script := func(r mock.Request) mock.Reply {
			reply := mock.Answer(r)
			reply.Pace, reply.Break = 0, 0
			return reply
		}
		for _, api := range []mock.API{mock.Chat, mock.Completions, mock.Embeddings, mock.Responses, mock.Messages, mock.CountTokens} {
			w := post(t.Context(), mock.Options{Script: script}, api, body)
			all, _ := io.ReadAll(w.Body)
			pieces := []string{string(all)}
			if w.Header().Get("Content-Type") != "application/json" {
				pieces = events(string(all))
			}
			for _, piece := range pieces {
				if piece != "[DONE]" && !gjson.Valid(piece) {
					t.Fatalf("%s: %s", api, piece)
				}
			}
		}
	})
}
