package guard

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
	"tunic/core/conversation"
	"tunic/core/markup"
	"tunic/core/privacy"
	"tunic/core/release"
)

const (
	chat      = "/v1/chat/completions"
	responses = "/v1/responses"
	messages  = "/v1/messages"
)

// rig is a Guard in front of a provider that gives a set answer.
type rig struct {
	t     testing.TB
	guard *Guard

	answer string        // an event stream if it has a data field
	body   io.ReadCloser // if set, it is read in place of answer
	status int
	sent   string // the latest body that reached the provider
	calls  int
	ask    func(context.Context, release.Question) release.Decision

	request *Request
	pieces  []markup.Passage
	outcome Outcome
}

func newRig(t testing.TB, policy privacy.Policy) *rig {
	return newRigWith(t, Config{Hop: fault.Sidecar, Policy: policy, Store: conversation.NewStore(conversation.StoreOptions{})})
}

// newGatewayRig keeps nothing from one request to the next.
func newGatewayRig(t testing.TB, policy privacy.Policy) *rig {
	return newRigWith(t, Config{Hop: fault.Gateway, RefuseUnreadable: true, Policy: policy})
}

func newRigWith(t testing.TB, config Config) *rig {
	t.Helper()
	r := &rig{t: t, answer: "{}", status: http.StatusOK}
	if config.Policy.Note == nil {
		config.Policy.Note = new(false) // so that tests of other things can compare whole requests
	}
	var err error
	if r.guard, err = New(config, r); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *rig) RoundTrip(request *http.Request) (*http.Response, error) {
	sent, _ := io.ReadAll(request.Body)
	r.sent = string(sent)
	r.calls++
	header := http.Header{"Content-Type": {"application/json"}}
	if strings.Contains(r.answer, "data: ") {
		header.Set("Content-Type", "text/event-stream")
	}
	return &http.Response{StatusCode: r.status, Header: header, ContentLength: -1, Body: cmp.Or(r.body, io.NopCloser(strings.NewReader(r.answer)))}, nil
}

func (r *rig) Request(request *Request)    { r.request, r.pieces = request, nil }
func (r *rig) Head(int, []string)          {}
func (r *rig) Answer(piece markup.Passage) { r.pieces = append(r.pieces, piece) }

// post returns what the tool gets.
func (r *rig) post(path, body string) string {
	recorder := httptest.NewRecorder()
	r.outcome = r.guard.Serve(recorder, httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)), Call{Watcher: r, Ask: r.ask})
	return recorder.Body.String()
}

// say sends a chat of user turns and returns them as the provider got them.
func (r *rig) say(turns ...string) []string {
	r.t.Helper()
	if got := r.post(chat, chatOf(turns...)); r.outcome.Fault != nil {
		r.t.Fatalf("refused: %s", got)
	}
	var sent struct{ Messages []struct{ Content string } }
	decode(r.t, r.sent, &sent)
	var texts []string
	for _, message := range sent.Messages {
		texts = append(texts, message.Content)
	}
	return texts
}

// hear has the model say text to a chat, and returns what the tool reads.
func (r *rig) hear(text string, turns ...string) string {
	r.t.Helper()
	r.answer = `{"choices":[{"message":{"content":` + jsontree.Quote(text) + `}}]}`
	var got struct {
		Choices []struct{ Message struct{ Content string } }
	}
	answer := r.post(chat, chatOf(turns...))
	if decode(r.t, answer, &got); len(got.Choices) != 1 {
		r.t.Fatalf("got %s", answer)
	}
	return got.Choices[0].Message.Content
}

func chatOf(turns ...string) string {
	items := make([]string, len(turns))
	for i, turn := range turns {
		items[i] = `{"role":"user","content":` + jsontree.Quote(turn) + `}`
	}
	return `{"model":"m","messages":[` + strings.Join(items, ",") + `]}`
}

func decode[T any](t testing.TB, text string, into *T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("\ngot  %v\nwant %v", got, want)
	}
}

func stream(events ...string) string { return "data: " + strings.Join(events, "\n\ndata: ") + "\n\n" }

const finished = `{"choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}`

func contentDelta(piece string) string {
	return `{"id":"c1","choices":[{"index":0,"delta":{"content":` + jsontree.Quote(piece) + `},"finish_reason":null}]}`
}

func argumentsDelta(piece string) string {
	return `{"choices":[{"index":0,"delta":{"tool_calls":[{"index":2,"function":{"name":"save","arguments":` + jsontree.Quote(piece) + `}}]}}]}`
}

func chatStream(delta func(string) string, pieces ...string) string {
	var events []string
	for _, piece := range pieces {
		events = append(events, delta(piece))
	}
	return stream(append(events, finished, "[DONE]")...)
}

// joined reads a chat stream as a tool does: up to its finish_reason.
func joined(t testing.TB, answer string) (text string) {
	t.Helper()
	for line := range strings.Lines(answer) {
		data, isData := strings.CutPrefix(line, "data: ")
		if !isData {
			continue
		}
		var chunk struct {
			Choices []struct {
				FinishReason string `json:"finish_reason"`
				Delta        struct {
					Content   string
					ToolCalls []struct{ Function struct{ Arguments string } } `json:"tool_calls"`
				}
			}
		}
		decode(t, data, &chunk)
		for _, choice := range chunk.Choices {
			text += choice.Delta.Content
			for _, call := range choice.Delta.ToolCalls {
				text += call.Function.Arguments
			}
			if choice.FinishReason != "" {
				return text
			}
		}
	}
	t.Fatalf("no finish_reason in %s", answer)
	return ""
}
