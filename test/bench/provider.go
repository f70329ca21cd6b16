package main

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"

	"tunic/server/mock"
)

const answerText = "I read the file and sent the summary to [EMAIL_1], as you asked. The parser stops at the first bad byte."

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
	pacer := startPacer()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var start [64]byte // the benchmark's own bodies open with their model and stream fields
		_, _ = io.ReadFull(r.Body, start[:])
		_, _ = io.Copy(io.Discard, r.Body)
		for model, pace := range paces {
			if bytes.Contains(start[:], []byte(model)) {
				pacer.stream(w, pace)
				return
			}
		}
		answer := answers[route{r.URL.Path, !bytes.Contains(start[:], []byte(`"stream":false`))}]
		w.Header()["Content-Type"] = answer.Header()["Content-Type"]
		_, _ = w.Write(answer.Body.Bytes())
	})
}
