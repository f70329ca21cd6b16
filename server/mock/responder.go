package mock

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// created is the time on every object, fixed so that answers can be compared.
const created = "1767225600"

// responder answers one request.
type responder struct {
	Request
	w      http.ResponseWriter
	r      *http.Request
	serial int64
	reply  Reply

	sequence  int  // of Responses events
	abandoned bool // the caller left
	ended     bool // by a Break
}

// jsonf fills a JSON template's %s verbs with quoted strings. Templates keep
// the providers' own order of keys in plain sight.
func jsonf(template string, values ...string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		before, after, _ := strings.Cut(template, "%s")
		out.WriteString(before)
		_ = encoder.Encode(value) // a string always encodes
		out.Truncate(out.Len() - len("\n"))
		template = after
	}
	return out.String() + template
}

func itoa(n int) string { return strconv.Itoa(n) }

func array(items []string) string { return "[" + strings.Join(items, ",") + "]" }

func (x *responder) id(prefix string, index int) string {
	return fmt.Sprintf("%smock%dn%d", prefix, x.serial, index)
}

// tokens is the usual rough count of four bytes each.
func tokens(bytes int) int { return (bytes + 3) / 4 }

func (x *responder) usage() (input, output int) {
	size := len(x.reply.Thinking) + len(x.reply.text())
	for _, call := range x.reply.Calls {
		size += len(call.Arguments)
	}
	return tokens(len(x.Body)), tokens(size)
}

func (x *responder) anthropic() bool {
	return x.API == Messages || x.API == CountTokens || x.Header.Get("Anthropic-Version") != ""
}

func (x *responder) google() bool { return strings.HasPrefix(x.r.URL.Path, "/v1beta/") }

func (x *responder) fail(status int, message string) {
	kind := "invalid_request_error"
	switch {
	case status == http.StatusTooManyRequests:
		kind = "rate_limit_error"
		x.w.Header().Set("Retry-After", "7")
	case status == http.StatusUnauthorized:
		kind = "authentication_error"
	case status >= http.StatusInternalServerError:
		kind = "api_error"
	}
	x.w.Header().Set("Content-Type", "application/json")
	x.w.WriteHeader(status)
	if x.google() {
		x.write(geminiError(status, message))
	} else if x.anthropic() {
		x.write(jsonf(`{"type":"error","error":{"type":%s,"message":%s}}`, kind, message))
	} else {
		x.write(jsonf(`{"error":{"message":%s,"type":%s,"param":null,"code":null}}`, message, kind))
	}
}

// send writes an unstreamed answer.
func (x *responder) send(body string) {
	x.w.Header().Set("Content-Type", "application/json")
	if x.reply.Break == 0 {
		x.w.Header().Set("Content-Length", itoa(len(body)))
		x.write(body)
		return
	}
	x.write(body[:len(body)/2])
	x.flush()
	x.breakOff()
}

func (x *responder) write(text string) {
	if !x.abandoned && !x.ended {
		_, err := io.WriteString(x.w, text)
		x.abandoned = err != nil
	}
}

func (x *responder) flush() {
	if !x.abandoned {
		x.abandoned = http.NewResponseController(x.w).Flush() != nil
	}
}

func (x *responder) data(data string) {
	x.write("data: " + data + "\n\n")
	x.flush()
}

// event writes a named event, whose data repeats the name as its type.
func (x *responder) event(name, members string) {
	if members != "" {
		members = "," + members
	}
	x.write("event: " + name + "\n")
	x.data(jsonf(`{"type":%s`, name) + members + "}")
}

// deltas emits each piece at the reply's pace.
func (x *responder) deltas(pieces []string, emit func(string)) {
	for _, piece := range pieces {
		if x.pause(x.reply.Pace); x.abandoned || x.ended {
			return
		}
		emit(piece)
	}
}

// text emits the reply's text, which is where a stream meets its Break.
func (x *responder) text(emit func(string)) {
	x.deltas(x.reply.Deltas, emit)
	x.breakOff()
}

func (x *responder) breakOff() {
	switch x.reply.Break {
	case Reset:
		panic(http.ErrAbortHandler)
	case Early:
		x.ended = true
	case Stall:
		x.pause(math.MaxInt64)
	}
}

func (x *responder) pause(d time.Duration) {
	if d == 0 || x.abandoned {
		return
	}
	select {
	case <-time.After(d):
	case <-x.r.Context().Done():
		x.abandoned = true
	}
}
