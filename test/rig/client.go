package rig

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"tunic/server/mock"
	"tunic/test/testenv"
)

// Generating lists the APIs that answer with text, and Conversing those of
// them that have turns and tools.
var (
	Generating = []mock.API{mock.Chat, mock.Responses, mock.Messages, mock.Completions}
	Conversing = Generating[:3]
)

// Quote returns text as a JSON string.
func Quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

// Prompt is a request in any API. Turns alternate, the user's first.
type Prompt struct {
	API    mock.API
	Model  string // empty means mock-text
	Stream bool
	Turns  []string
}

// Say returns p with one more turn.
func (p Prompt) Say(text string) Prompt {
	p.Turns = append(p.Turns[:len(p.Turns):len(p.Turns)], text)
	return p
}

// With returns p for another model.
func (p Prompt) With(model string) Prompt {
	p.Model = model
	return p
}

// Body is the request's JSON. The turns come last.
func (p Prompt) Body() string {
	if p.Model == "" {
		p.Model = mock.ModelText
	}
	head := `{"model":` + Quote(p.Model) + ","
	if p.Stream {
		head += `"stream":true,`
	}
	var turns []string
	for i, text := range p.Turns {
		turns = append(turns, `{"role":"`+[]string{"user", "assistant"}[i%2]+`","content":`+Quote(text)+"}")
	}
	list := "[" + strings.Join(turns, ",") + "]}"
	switch p.API {
	case mock.Completions:
		return head + `"prompt":` + Quote(strings.Join(p.Turns, "\n")) + "}"
	case mock.Embeddings:
		return head + `"input":` + Quote(strings.Join(p.Turns, "\n")) + "}"
	case mock.Responses:
		return head + `"input":` + list
	case mock.Messages:
		head += `"max_tokens":1024,`
	}
	return head + `"messages":` + list
}

// Each runs test for each API, streamed and not.
func Each(t *testing.T, apis []mock.API, test func(*testing.T, Prompt)) {
	t.Helper()
	for _, api := range apis {
		t.Run(Name(api)+"/whole", func(t *testing.T) { test(t, Prompt{API: api}) })
		t.Run(Name(api)+"/stream", func(t *testing.T) { test(t, Prompt{API: api, Stream: true}) })
	}
}

// Name is an API's name for a subtest.
func Name(api mock.API) string {
	return strings.ReplaceAll(strings.TrimPrefix(string(api), "/v1/"), "/", "_")
}

// Client plays the user's tool.
type Client struct {
	Origin string // without /v1
	Key    string
}

// transport leaves encodings alone, so that tests see what a tool is sent.
var transport = &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 64}

// Request returns a POST with the headers that a tool of that API sends.
func (c Client) Request(ctx context.Context, api mock.API, body string) *http.Request {
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, c.Origin+string(api), strings.NewReader(body))
	if err != nil {
		panic(err) // a mistake in the test
	}
	r.Header.Set("Content-Type", "application/json")
	if strings.HasPrefix(string(api), string(mock.Messages)) {
		r.Header.Set("Anthropic-Version", "2023-06-01")
		r.Header.Set("X-Api-Key", c.Key)
	} else {
		r.Header.Set("Authorization", "Bearer "+c.Key)
	}
	return r
}

// Ask sends p and reads the whole answer.
func (c Client) Ask(t testing.TB, p Prompt) *Answer {
	t.Helper()
	return c.Post(t, p.API, p.Body())
}

// Post sends body and reads the whole answer.
func (c Client) Post(t testing.TB, api mock.API, body string) *Answer {
	t.Helper()
	return Do(t, c.Request(t.Context(), api, body))
}

// Open sends p and returns once the answer has begun.
func (c Client) Open(t testing.TB, p Prompt) *Answer {
	t.Helper()
	answer, err := Send(c.Request(t.Context(), p.API, p.Body()))
	testenv.Must(t, err)
	t.Cleanup(answer.Close)
	return answer
}

// Do sends r and reads the whole answer.
func Do(t testing.TB, r *http.Request) *Answer {
	t.Helper()
	answer, err := Send(r)
	testenv.Must(t, err)
	return answer.Finish()
}

// Send sends r and returns once the answer has begun. Finish or Close it.
func Send(r *http.Request) (*Answer, error) {
	// Past the longest wait that any test expects, this turns a hang into a failure.
	ctx, cancel := context.WithTimeout(r.Context(), 3*testenv.Patience)
	response, err := transport.RoundTrip(r.WithContext(ctx))
	if err != nil {
		cancel()
		return nil, err
	}
	return newAnswer(r, response, cancel), nil
}
