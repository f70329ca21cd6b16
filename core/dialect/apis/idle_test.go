package apis_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"

	anthropicsdk "github.com/anthropics/anthropic-sdk-go/v2"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/v2/option"
	openaisdk "github.com/openai/openai-go/v3"
	openaioption "github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
	"google.golang.org/genai"

	"tunic/core/base/sse"
	"tunic/core/dialect"
	"tunic/core/dialect/anthropic"
	"tunic/core/dialect/gemini"
	"tunic/core/dialect/openai"
	check "tunic/test/dialecttest"
	"tunic/test/testenv"
)

// holding serves events, with what keeps a stream alive before the one at which a call is held.
func holding(t *testing.T, api *dialect.API, held int, events ...string) (url string) {
	var stream []byte
	for i, event := range events {
		root := check.Parse(t, event).Root()
		if i == held {
			idle := api.Stream.Idle(root)
			stream = sse.Append(sse.Append(stream, idle.Name, []byte(idle.Data)), idle.Name, []byte(idle.Data))
		}
		stream = sse.Append(stream, root.Get("type").Text(), []byte(event))
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", sse.ContentType)
		_, _ = w.Write(stream)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestIdleEventsChangeNothingInOpenAIsSDK(t *testing.T) {
	client := func(url string) openaisdk.Client {
		return openaisdk.NewClient(openaioption.WithBaseURL(url), openaioption.WithAPIKey("k"))
	}
	chat := client(holding(t, openai.Chat, 1,
		`{"id":"c","choices":[{"index":0,"delta":{"role":"assistant","content":"hi"},"finish_reason":"stop"}]}`,
		`{"id":"c","choices":[{"index":1,"delta":{"role":"assistant","tool_calls":[{"index":0,"id":"a","function":{"name":"f","arguments":"{}"}}]}}]}`,
		`{"id":"c","choices":[{"index":1,"delta":{},"finish_reason":"tool_calls"}]}`))
	var whole openaisdk.ChatCompletionAccumulator
	chunks := chat.Chat.Completions.NewStreaming(t.Context(), openaisdk.ChatCompletionNewParams{})
	for chunks.Next() {
		check.Equal(t, whole.AddChunk(chunks.Current()), true)
	}
	testenv.Must(t, chunks.Err())
	check.Equal(t, whole.Choices[0].FinishReason+whole.Choices[0].Message.Content+whole.Choices[1].Message.ToolCalls[0].Function.Arguments, "stophi{}")

	items := client(holding(t, openai.Responses, 1, `{"type":"response.created"}`, `{"type":"response.output_item.added"}`, `{"type":"response.completed"}`))
	known, events := 0, items.Responses.NewStreaming(t.Context(), responses.ResponseNewParams{})
	for events.Next() {
		if events.Current().AsAny() != nil {
			known++
		}
	}
	testenv.Must(t, events.Err())
	check.Equal(t, known, 3)
}

func TestIdleEventsChangeNothingInAnthropicsSDK(t *testing.T) {
	url := holding(t, anthropic.Messages, 1, `{"type":"message_start","message":{"id":"m"}}`,
		`{"type":"content_block_start","index":0,"content_block":{"type":"tool_use","name":"f","input":{}}}`,
		`{"type":"content_block_stop","index":0}`, `{"type":"message_stop"}`)
	client := anthropicsdk.NewClient(anthropicoption.WithBaseURL(url), anthropicoption.WithAPIKey("k"))
	var whole anthropicsdk.Message
	events := client.Messages.NewStreaming(t.Context(), anthropicsdk.MessageNewParams{})
	for events.Next() {
		testenv.Must(t, whole.Accumulate(events.Current()))
	}
	testenv.Must(t, events.Err())
	check.Equal(t, whole.Content[0].Name, "f")
}

func TestIdleEventsChangeNothingInAChatOfGooglesSDK(t *testing.T) {
	const turn = `{"parts":[{"functionCall":{"name":"f"}}],"role":"model"}`
	url := holding(t, gemini.StreamGenerate, 0, `{"candidates":[{"content":`+turn+`,"finishReason":"STOP"}]}`)
	client, err := genai.NewClient(t.Context(), &genai.ClientConfig{APIKey: "k", Backend: genai.BackendGeminiAPI, HTTPOptions: genai.HTTPOptions{BaseURL: url}})
	testenv.Must(t, err)
	chat, err := client.Chats.Create(t.Context(), "m", nil, nil)
	testenv.Must(t, err)
	for _, err := range chat.SendMessageStream(t.Context(), genai.Part{Text: "hi"}) {
		testenv.Must(t, err)
	}
	history, err := json.Marshal(chat.History(true))
	testenv.Must(t, err)
	check.Equal(t, string(history), `[{"parts":[{"text":"hi"}],"role":"user"},`+turn+`]`)
}
