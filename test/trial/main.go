// Trial measures whether a model can do everyday work from labels alone. It
// writes what the provider would get for each request; a model answers those, and
// the answers are restored and graded by checks.
//
//	go run ./test/trial -requests FILE   writes the requests for a model to answer
//	go run ./test/trial                  grades answers.json
package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
	"tunic/core/conversation"
	"tunic/core/guard"
	"tunic/core/privacy"
)

// answer is what a model said to one request: text, or a call of its tool.
type answer struct {
	Text      string          `json:"text,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// provider gives a set answer, and keeps the request.
type provider struct {
	answers map[string]answer
	id      string // of the request, from its bytes, so that an answer to another is never graded
	sent    json.RawMessage
}

func (p *provider) RoundTrip(r *http.Request) (_ *http.Response, err error) {
	p.sent, err = io.ReadAll(r.Body)
	p.id = fmt.Sprintf("%.4x", sha256.Sum256(p.sent))
	a := p.answers[p.id]
	message := `{"content":` + jsontree.Quote(a.Text)
	if a.Arguments != nil {
		name := gjson.GetBytes(p.sent, "tools.0.function.name").Raw
		message += `,"tool_calls":[{"function":{"name":` + cmp.Or(name, `""`) + `,"arguments":` + jsontree.Quote(string(a.Arguments)) + `}}]`
	}
	body := `{"choices":[{"message":` + message + `}}]}`
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, ContentLength: -1, Body: io.NopCloser(strings.NewReader(body))}, err
}

// run returns what the user or the tool gets.
func (p *provider) run(t task, policy privacy.Policy) string {
	g, err := guard.New(guard.Config{Hop: fault.Sidecar, Policy: policy, Store: conversation.NewStore(conversation.StoreOptions{})}, p)
	check(err)
	body := `{"model":"m","messages":[{"role":"user","content":` + jsontree.Quote(t.prompt) + `}]`
	if t.tool != "" {
		body += `,"tools":[{"type":"function","function":` + t.tool + `}]`
	}
	tool := httptest.NewRecorder()
	g.Serve(tool, httptest.NewRequest(http.MethodPost, "/v1/chat/completions", strings.NewReader(body+"}")), guard.Call{})
	message := gjson.Get(tool.Body.String(), "choices.0.message")
	return message.Get("content").Str + gjson.Get(message.Get("tool_calls.0.function.arguments").Str, "@ugly").Raw
}

var (
	explains = regexp.MustCompile(`(?i)(hidden|masked|redacted|can.?t see|cannot see|not visible)`)
	slights  = regexp.MustCompile(`(?i)placeholder|\[[A-Z_]+_(\d+|n)\]`)
)

// grade returns right, explained or wrong.
func grade(t task, got string) string {
	right := !slights.MatchString(got) && (t.never == "" || !regexp.MustCompile(t.never).MatchString(got))
	for _, want := range t.want {
		right = right && regexp.MustCompile(want).MatchString(got)
	}
	switch {
	case right:
		return "right"
	case explains.MatchString(got):
		return "explained"
	}
	return "wrong"
}

func main() {
	log.SetFlags(0)
	requests := flag.String("requests", "", "write the requests to this file, as the provider would get them")
	answers := flag.String("answers", "test/trial/answers.json", "a JSON object of answers by request id")
	note := flag.Bool("note", true, "tell the model about labels")
	flag.Parse()
	policy := privacy.SidecarPolicy()
	policy.Note = note
	p := &provider{}
	if *requests != "" {
		all := map[string]json.RawMessage{}
		for _, t := range tasks {
			p.run(t, policy)
			all[p.id] = p.sent
		}
		text, err := json.MarshalIndent(all, "", " ")
		check(err)
		check(os.WriteFile(*requests, text, 0o600))
		return
	}
	text, err := os.ReadFile(*answers)
	check(err)
	check(json.Unmarshal(text, &p.answers))
	counts := map[string]int{}
	for _, t := range tasks {
		got := p.run(t, policy)
		result := grade(t, got)
		if _, answered := p.answers[p.id]; !answered {
			result = "unanswered"
		}
		if counts[result]++; result != "right" {
			fmt.Printf("%s: %.70q\n    %.400q\n", result, t.prompt, got)
		}
	}
	fmt.Println(len(tasks), "requests:", counts)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
