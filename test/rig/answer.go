package rig

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tunic/server/mock"
)

// Answer is a response as a tool understands it, as far as it has been read.
type Answer struct {
	Status int
	Header http.Header

	Events    []string // the data of each event, or else the whole body
	Finished  bool     // the API's end marker came, or a whole JSON body with 200
	Error     string   // the message of an error in the API's shape
	Late      bool     // text came after the end of its block or choice
	ReadError error

	api             mock.API
	raw             strings.Builder
	text, arguments strings.Builder
	closed          map[string]bool
	lines           *bufio.Reader
	close           func()
}

func newAnswer(r *http.Request, response *http.Response, cancel func()) *Answer {
	a := &Answer{Status: response.StatusCode, Header: response.Header, api: mock.API(r.URL.Path), closed: map[string]bool{}}
	a.lines = bufio.NewReader(io.TeeReader(response.Body, &a.raw))
	a.close = func() {
		response.Body.Close()
		cancel()
	}
	return a
}

// Raw is the body as it came.
func (a *Answer) Raw() string { return a.raw.String() }

// Text is the answer's text; in a stream, that of its deltas.
func (a *Answer) Text() string { return a.text.String() }

// Arguments is the input of its tool calls.
func (a *Answer) Arguments() string { return a.arguments.String() }

// Close hangs up.
func (a *Answer) Close() { a.close() }

// Finish reads the rest.
func (a *Answer) Finish() *Answer {
	defer a.Close()
	if strings.HasPrefix(a.Header.Get("Content-Type"), "text/event-stream") {
		for a.Next() {
		}
		return a
	}
	if _, a.ReadError = io.Copy(io.Discard, a.lines); gjson.Valid(a.Raw()) {
		a.Events = []string{a.Raw()}
		a.readWhole(gjson.Parse(a.Raw()))
	}
	return a
}

// Await reads a stream until its text holds want.
func (a *Answer) Await(t testing.TB, want string) {
	t.Helper()
	for !strings.Contains(a.Text(), want) {
		if !a.Next() {
			t.Fatalf("the stream ended before %q: %s", want, a)
		}
	}
}

// Next reads one event or comment of a stream, and reports whether there was one.
func (a *Answer) Next() bool {
	var data []string
	for {
		line, err := a.line()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				a.ReadError = err
			}
			return false
		}
		if line == "" {
			break
		}
		if value, ok := strings.CutPrefix(line, "data:"); ok {
			data = append(data, strings.TrimPrefix(value, " "))
		}
	}
	if data != nil {
		event := strings.Join(data, "\n")
		a.Events = append(a.Events, event)
		a.readEvent(gjson.Parse(event))
	}
	return true
}

// line reads up to an LF, a CRLF or a CR.
func (a *Answer) line() (string, error) {
	var line []byte
	for {
		b, err := a.lines.ReadByte()
		if err != nil || b == '\n' {
			return string(line), err
		}
		if b == '\r' {
			if next, _ := a.lines.Peek(1); string(next) == "\n" {
				_, _ = a.lines.Discard(1)
			}
			return string(line), nil
		}
		line = append(line, b)
	}
}

func (a *Answer) readError(body gjson.Result) {
	if anthropic := strings.HasPrefix(string(a.api), string(mock.Messages)); anthropic == (body.Get("type").Str == "error") {
		if failure := body.Get("error"); failure.Get("type").Exists() {
			a.Error = failure.Get("message").Str
		}
	}
}

func (a *Answer) readWhole(body gjson.Result) {
	a.readError(body)
	a.Finished = a.Status == http.StatusOK && a.Error == ""
	collect := func(into *strings.Builder, path string) {
		for _, value := range body.Get(path + `|@flatten:{"deep":true}`).Array() {
			into.WriteString(value.String())
		}
	}
	switch a.api {
	case mock.Chat:
		collect(&a.text, "choices.#.message.content")
		collect(&a.arguments, "choices.#.message.tool_calls.#.function.arguments")
	case mock.Completions:
		collect(&a.text, "choices.#.text")
	case mock.Responses:
		collect(&a.text, "output.#.content.#.text")
		collect(&a.arguments, "output.#.arguments")
		collect(&a.arguments, "output.#.input")
	case mock.Messages:
		collect(&a.text, "content.#.text")
		collect(&a.arguments, "content.#.input")
	}
}

func (a *Answer) readEvent(event gjson.Result) {
	add := func(into *strings.Builder, channel gjson.Result, piece gjson.Result) {
		into.WriteString(piece.Str)
		a.Late = a.Late || piece.Str != "" && a.closed[channel.Raw]
	}
	switch kind := event.Get("type").Str; kind {
	case "response.output_text.delta":
		add(&a.text, event.Get("output_index"), event.Get("delta"))
	case "response.function_call_arguments.delta", "response.custom_tool_call_input.delta":
		add(&a.arguments, event.Get("output_index"), event.Get("delta"))
	case "response.output_text.done", "response.function_call_arguments.done", "response.custom_tool_call_input.done":
		a.closed[event.Get("output_index").Raw] = true
	case "response.failed": // Codex shows the text of no other kind of error
		a.Error = event.Get("response.error.message").Str
	case "content_block_delta":
		add(&a.text, event.Get("index"), event.Get("delta.text"))
		add(&a.arguments, event.Get("index"), event.Get("delta.partial_json"))
	case "content_block_stop":
		a.closed[event.Get("index").Raw] = true
	case "response.completed", "message_stop":
		a.Finished = true
	default:
		if a.api != mock.Responses {
			a.readError(event)
		}
		for _, choice := range event.Get("choices").Array() {
			index := choice.Get("index")
			add(&a.text, index, choice.Get("text"))
			add(&a.text, index, choice.Get("delta.content"))
			add(&a.arguments, index, choice.Get("delta.tool_calls.0.function.arguments"))
			if choice.Get("finish_reason").Str != "" {
				a.closed[index.Raw], a.Finished = true, true
			}
		}
	}
}

func (a *Answer) String() string {
	raw := a.Raw()
	if len(raw) > 1500 {
		raw = raw[:500] + " … " + raw[len(raw)-1000:]
	}
	return fmt.Sprintf("status %d, finished %t, error %q, read error %v, body:\n%s", a.Status, a.Finished, a.Error, a.ReadError, raw)
}

// OK reports whether the answer ended cleanly.
func (a *Answer) OK() bool {
	return a.Status == http.StatusOK && a.Finished && a.Error == "" && a.ReadError == nil && !a.Late
}

// WantText requires a clean finish with exactly this text.
func (a *Answer) WantText(t testing.TB, want string) {
	t.Helper()
	if !a.OK() || a.Text() != want {
		t.Fatalf("got text %.300q (late: %t), want %.300q\n%s", a.Text(), a.Late, want, a)
	}
}

// WantFault requires an error in the API's shape, and no clean finish. Its
// message must name hop.
func (a *Answer) WantFault(t testing.TB, hop string) {
	t.Helper()
	if a.Finished || !strings.Contains(a.Error, hop) {
		t.Fatalf("want an error that names the %s; got %s", hop, a)
	}
}

// WantRefusal requires status, with an error that names hop.
func (a *Answer) WantRefusal(t testing.TB, status int, hop string) {
	t.Helper()
	if a.Status != status {
		t.Fatalf("want status %d; got %s", status, a)
	}
	a.WantFault(t, hop)
}
