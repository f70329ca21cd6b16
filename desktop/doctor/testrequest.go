package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
	"tunic/core/detect"
	"tunic/core/dialect"
	"tunic/core/privacy"
	"tunic/desktop/profile"
	"tunic/desktop/sidecar"
	"tunic/desktop/trace"
)

const (
	// TestPrompt is what SendTest sends. Its values are made up.
	TestPrompt = "Write one line to ada@example.org, saying that card 4111 1111 1111 1111 was refunded."
	// testTool is the test request's User-Agent, and so its trace's Tool.
	testTool = "Tunic test"
	// testTimeout leaves a local model time to load.
	testTimeout = 2 * time.Minute
)

// Sidecar is a running sidecar of this process.
type Sidecar struct {
	Address, Key string
	Route        *sidecar.Route
	Traces       *trace.Store
	Rules        privacy.Rules // for prompts
}

// ChatModels is Models, with those fit for SendTest first.
func ChatModels(ctx context.Context, route *sidecar.Route) ([]string, error) {
	models, err := Models(ctx, route)
	slices.SortStableFunc(models, func(a, b string) int { return testRank(a) - testRank(b) })
	return models, err
}

// testRank guesses from its name how well a model suits a short, cheap chat.
func testRank(model string) int {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(model, word) })
	}
	switch {
	case has("embed", "tts", "whisper", "audio", "realtime", "transcribe", "image", "dall-e", "moderation", "codex", "search"):
		return 2
	case has("mock-text", "-mini", "-nano", "haiku", "flash"):
		return 0
	}
	return 1
}

// SendTest sends TestPrompt through the sidecar as a tool would, and returns its
// finished trace, also if it failed. An empty model is the first of ChatModels.
func (s Sidecar) SendTest(ctx context.Context, model string) (trace.Trace, error) {
	ctx, cancel := context.WithTimeout(ctx, testTimeout)
	defer cancel()
	prompt := TestPrompt
	if s.Rules.For(detect.CreditCard) == privacy.Block {
		prompt = strings.Replace(prompt, "card 4111 1111 1111 1111", "the card", 1)
	}
	if s.Rules.For(detect.Email) == privacy.Block {
		prompt = strings.Replace(prompt, "ada@example.org", "a customer", 1)
	}
	return s.Send(ctx, Message{Tool: testTool, Model: model, Text: prompt, MaxTokens: 100})
}

// Message is a conversation of one turn.
type Message struct {
	Tool, Model, Text string
	MaxTokens         int // for the API that requires it
}

// Send is SendTest for any message. Only one for each Tool may be under way.
func (s Sidecar) Send(ctx context.Context, message Message) (trace.Trace, error) {
	if message.Model == "" {
		models, err := ChatModels(ctx, s.Route)
		if len(models) == 0 {
			return trace.Trace{}, fault.WithRemedy(cmp.Or(err, errors.New("the provider lists no models")), "Test the connection, or name a model.")
		}
		message.Model = models[0]
	}
	request, err := s.request(ctx, message)
	if err != nil {
		return trace.Trace{}, err
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return trace.Trace{}, fmt.Errorf("sending the request: %w", err)
	}
	_, _ = io.Copy(io.Discard, response.Body) // the trace says how it ended
	response.Body.Close()
	return s.await(ctx, message.Tool)
}

// apiFor returns the API that a model's name suggests, if the route serves that.
func (s Sidecar) apiFor(model string) dialect.Kind {
	guess := dialect.OpenAI
	if strings.HasPrefix(model, "claude") {
		guess = dialect.Anthropic
	} else if strings.HasPrefix(model, geminiPrefix) {
		guess = dialect.Gemini
	}
	providers := s.Route.Providers
	if len(providers) == 0 || slices.ContainsFunc(providers, func(p profile.Provider) bool { return p.Speaks(guess) }) {
		return guess
	}
	return providers[0].API
}

func (s Sidecar) request(ctx context.Context, message Message) (*http.Request, error) {
	model := message.Model
	header := http.Header{"Authorization": {"Bearer " + s.Key}, "Content-Type": {"application/json"}, "User-Agent": {message.Tool}}
	prompt, chat := jsontree.Quote(message.Text), `{"model":`+jsontree.Quote(model)+`,"stream":true,`
	messages := `"messages":[{"role":"user","content":` + prompt + `}]}`
	path, body := "/v1/chat/completions", chat+messages
	switch s.apiFor(model) {
	case dialect.Anthropic:
		path, body = "/v1/messages", chat+fmt.Sprintf(`"max_tokens":%d,`, message.MaxTokens)+messages
		header.Set("Anthropic-Version", anthropicVersion)
	case dialect.Gemini:
		path = "/v1beta/models/" + url.PathEscape(strings.TrimPrefix(model, geminiPrefix)) + ":streamGenerateContent?alt=sse"
		body = `{"contents":[{"role":"user","parts":[{"text":` + prompt + `}]}]}`
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+s.Address+path, strings.NewReader(body))
	if err == nil {
		request.Header = header
	}
	return request, err
}

// await returns a tool's newest trace, which ends just after its answer.
func (s Sidecar) await(ctx context.Context, tool string) (trace.Trace, error) {
	changed, stop := s.Traces.Watch()
	defer stop()
	for {
		list := s.Traces.List()
		i := slices.IndexFunc(list, func(t trace.Summary) bool { return t.Tool == tool })
		if i < 0 {
			return trace.Trace{}, errors.New("the request's trace is gone")
		}
		t, _ := s.Traces.Get(list[i].ID)
		switch {
		case t.State == trace.Done:
			return t, nil
		case t.Fault != nil:
			return t, t.Fault
		case t.ProviderError() != "":
			return t, fmt.Errorf("the provider answered %s: %.400s", t.Outcome(), trace.Line(t.ProviderError()))
		case t.State != trace.Running:
			return t, fmt.Errorf("the provider answered %s", t.Outcome())
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return t, ctx.Err()
		}
	}
}
