package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"tunic/server/mock"
)

const (
	// These models stream until the caller leaves.
	pacedModel    = "paced-50" // tokens a second
	quickModel    = "paced-100"
	thinkingModel = "paced-after-thinking"
	thinkingTime  = 30 * time.Second

	answerText = "I read the file and sent the summary to [EMAIL_1], as you asked. The parser stops at the first bad byte."
)

type route struct {
	path   string
	stream bool
}

// newProvider answers at once, with what the mock once said on each route.
func newProvider() http.Handler {
	answers := map[route]*httptest.ResponseRecorder{}
	for _, api := range apis {
		for _, stream := range []bool{false, true} {
			answer := httptest.NewRecorder()
			body := api.body("mock-text", stream, []string{answerText})
			request := httptest.NewRequest(http.MethodPost, api.path, strings.NewReader(body))
			mock.New(mock.Options{}).ServeHTTP(answer, request)
			answers[route{request.URL.Path, stream}] = answer
		}
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var start [64]byte // the benchmark's own bodies open with their model and stream fields
		_, _ = io.ReadFull(r.Body, start[:])
		_, _ = io.Copy(io.Discard, r.Body)
		for model, pace := range paces {
			if bytes.Contains(start[:], []byte(model)) {
				pace.stream(w, r)
				return
			}
		}
		answer := answers[route{r.URL.Path, !bytes.Contains(start[:], []byte(`"stream":false`))}]
		w.Header()["Content-Type"] = answer.Header()["Content-Type"]
		_, _ = w.Write(answer.Body.Bytes())
	})
}

// pace is the time before a stream's first token, and between the others.
type pace struct{ first, gap time.Duration }

var paces = map[string]pace{
	pacedModel: {0, 20 * time.Millisecond}, quickModel: {0, 10 * time.Millisecond}, thinkingModel: {thinkingTime, 20 * time.Millisecond},
}

// stream puts the time at which each token was due into its event.
func (p pace) stream(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	words, flusher := strings.Fields(answerText), http.NewResponseController(w)
	if p.first > 0 {
		_, _ = io.WriteString(w, ": thinking\n\n")
		_ = flusher.Flush()
	}
	for i, due := 0, time.Now().Add(p.first); r.Context().Err() == nil; i, due = i+1, due.Add(p.gap) {
		time.Sleep(time.Until(due))
		fmt.Fprintf(w, `data: {"created":%d,"id":"chatcmpl-1","object":"chat.completion.chunk","model":"paced",`+
			`"choices":[{"index":0,"delta":{"content":" %s"},"finish_reason":null}]}`+"\n\n", due.UnixMicro(), words[i%len(words)])
		// A provider that is behind sends all that is due at once.
		if time.Since(due) < p.gap && flusher.Flush() != nil {
			return
		}
	}
}
