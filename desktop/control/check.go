package control

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"tunic/core/dialect"
	"tunic/desktop/advice"
	"tunic/desktop/doctor"
	"tunic/desktop/trace"
)

const (
	// TestPrompt is what SendTest sends. Its values are made up.
	TestPrompt = "Write one line to ada@example.org, saying that card 4111 1111 1111 1111 was refunded."
	// testTool is the test request's User-Agent, and so its trace's Tool.
	testTool = "Tunic test"
	// testPatience leaves a local model time to load.
	testPatience = 2 * time.Minute
)

// Check tests the connection hop by hop, and calls each, if set, as every check ends.
func (c *Controller) Check(ctx context.Context, each func(doctor.Check)) []doctor.Check {
	now := c.current()
	subject := doctor.Subject{Store: c.options.Store, Route: now.route, Listen: c.options.Listen}
	if now.inDemo {
		subject.Store = nil
	}
	if now.address != "" {
		subject.Listening = []string{now.address}
	}
	checks := doctor.Run(ctx, subject, each)
	if doctor.Healthy(checks) {
		c.setLastFault(nil)
		c.changes.Notify()
		if now.err() != nil {
			_ = c.Reload(ctx) // State shows what remains
		}
	}
	return checks
}

// Models lists the models on offer, those fit for SendTest first.
func (c *Controller) Models(ctx context.Context) ([]string, error) {
	now := c.current()
	if now.route == nil {
		return nil, now.routeErr
	}
	models, err := doctor.Models(ctx, now.route)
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

// SendTest sends TestPrompt through the door as a tool would, and returns its
// finished trace, also if it failed. An empty model is the first of Models.
func (c *Controller) SendTest(ctx context.Context, model string) (trace.Trace, error) {
	now := c.current()
	if err := now.err(); err != nil {
		return trace.Trace{}, err
	}
	if model == "" {
		models, err := c.Models(ctx)
		if len(models) == 0 {
			return trace.Trace{}, advice.With(cmp.Or(err, errors.New("the provider lists no models")), "Test the connection, or name a model.")
		}
		model = models[0]
	}
	ctx, cancel := context.WithTimeout(ctx, testPatience)
	defer cancel()
	request, err := testRequest(ctx, now, model)
	if err != nil {
		return trace.Trace{}, err
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return trace.Trace{}, fmt.Errorf("sending the test request: %w", err)
	}
	_, _ = io.Copy(io.Discard, response.Body) // the trace says how it ended
	response.Body.Close()
	return c.awaitTest(ctx)
}

func testRequest(ctx context.Context, now setup, model string) (*http.Request, error) {
	type message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	}
	chat := struct {
		Model     string    `json:"model"`
		Stream    bool      `json:"stream"`
		MaxTokens int       `json:"max_tokens,omitempty"`
		Messages  []message `json:"messages"`
	}{Model: model, Stream: true, Messages: []message{{"user", TestPrompt}}}
	path, header := "/v1/chat/completions", http.Header{
		"Authorization": {"Bearer " + now.key}, "Content-Type": {"application/json"}, "User-Agent": {testTool},
	}
	if now.route.Kind == dialect.Anthropic || now.route.Kind == "" && strings.HasPrefix(model, "claude") {
		path, chat.MaxTokens = "/v1/messages", 100
		header.Set("Anthropic-Version", doctor.AnthropicVersion)
	}
	body, err := json.Marshal(chat)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+now.address+path, bytes.NewReader(body))
	if err == nil {
		request.Header = header
	}
	return request, err
}

// awaitTest returns the newest test's trace, which ends just after its answer.
func (c *Controller) awaitTest(ctx context.Context) (trace.Trace, error) {
	changed, stop := c.traces.Watch()
	defer stop()
	for {
		list := c.traces.List()
		i := slices.IndexFunc(list, func(s trace.Summary) bool { return s.Tool == testTool })
		if i < 0 {
			return trace.Trace{}, errors.New("the test request's trace is gone")
		}
		t, _ := c.traces.Get(list[i].ID)
		switch {
		case t.State == trace.Done:
			return t, nil
		case t.Fault != nil:
			return t, t.Fault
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
