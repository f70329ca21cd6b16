package guard

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/base/jsontree"
	"tunic/core/base/sse"
	"tunic/core/detect"
	"tunic/core/dialect"
	"tunic/core/redact"
)

const (
	// maxSecretCalls bounds the tool calls that an Outcome lists.
	maxSecretCalls = 1000
	// watchBatch is how much streamed text is gathered before it is reported on.
	watchBatch = 32
)

// receive returns the response that the tool may see, or why there is none.
func (x *exchange) receive(response *http.Response) (*http.Response, *fault.Error) {
	encoding := httpx.Encoding(response.Header)
	header, removed := dialect.ResponseHeader(response.Header)
	if x.call.Watcher != nil {
		x.call.Watcher.Head(response.StatusCode, removed)
	}
	plain, err := httpx.Decode(response.Body, encoding)
	if err != nil {
		response.Body.Close()
		return nil, unreadable("it is not in gzip or zstd, or does not decompress")
	}
	out := &http.Response{StatusCode: response.StatusCode, Header: header, ContentLength: -1}
	failed := response.StatusCode >= http.StatusBadRequest
	if sse.IsStream(header) && x.api.Stream != nil && !failed {
		out.Body = newEventStream(x, plain)
		return out, nil
	}
	defer plain.Close()
	data, err := httpx.ReadBody(plain, response.ContentLength, httpx.MaxResponse)
	if errors.Is(err, httpx.ErrTooLarge) {
		return nil, fault.New(fault.Provider, http.StatusBadGateway, "answer_too_large", fmt.Sprintf("the answer is larger than %d MiB", httpx.MaxResponse>>20))
	} else if err != nil {
		return nil, fault.From(err, fault.Provider)
	}
	data, refusal := x.rewriteWhole(data, failed)
	if failed {
		x.spoken = 0 // an error is not the model's work
	}
	if refusal != nil {
		return nil, refusal
	}
	out.Body, out.ContentLength = httpx.Body(data), int64(len(data))
	return out, nil
}

func unreadable(cause string) *fault.Error {
	return fault.New(fault.Provider, http.StatusBadGateway, "unreadable_answer", "the answer cannot be read: "+cause)
}

func (x *exchange) rewriteWhole(data []byte, failed bool) ([]byte, *fault.Error) {
	doc, err := jsontree.Parse(data)
	if err != nil && failed {
		// A proxy in front of the provider may refuse in HTML or plain text.
		page := x.newText(dialect.Channel{Name: "error"}, "")
		after, refusal := page.write(string(data), true)
		return []byte(after), refusal
	} else if err != nil {
		return nil, unreadable("it is not valid JSON: " + err.Error())
	}
	if x.api.Task == dialect.List && !failed {
		return data, nil
	}
	var refusal *fault.Error
	new(dialect.Walker).WalkAnswer(x.api, doc.Root(), func(leaf *dialect.Leaf) {
		if refusal == nil {
			refusal = x.rewriteLeaf(leaf, "", !leaf.IsEcho())
		}
	})
	x.note(doc.Root())
	return doc.Bytes(), refusal
}

// note takes what an answer or an event says beside its text.
func (x *exchange) note(root jsontree.Value) {
	x.usage.Add(x.api.Dialect.Usage(root))
}

// rewriteLeaf rewrites a text that is whole. One that is not news, since the
// stream has said it or will, is left out of the reports.
func (x *exchange) rewriteLeaf(leaf *dialect.Leaf, prefix string, news bool) *fault.Error {
	if leaf.Form == dialect.Tokens && x.output.Hide != nil {
		// Servers have more ways to be asked for these than a refusal can list.
		if leaf.Value.Kind() == jsontree.Array {
			leaf.Value.Replace("[]")
		} else {
			leaf.Value.Replace("null")
		}
	}
	if leaf.Form == dialect.Handle && leaf.Owner().Get("object").Inside() == "response" || leaf.Form == dialect.Sealed && leaf.Name == "encrypted_content" {
		x.answer.Keep(leaf.Value.Text())
		x.answer.Keep(x.storedAs)
	}
	if x.leaves(leaf.Form) {
		return nil
	}
	channel := dialect.Channel{Form: leaf.Form, Spoken: leaf.IsSpoken()}
	if news {
		channel.Name = strings.TrimPrefix(prefix+leaf.Where(), ".")
	}
	raw, _ := leaf.Text()
	before := jsontree.Unescape(raw)
	text := x.newText(channel, leaf.Context())
	text.Call = leaf.InToolCall()
	if x.api.Cites != nil && channel.Spoken {
		text.shifts = new(shifts)
		defer text.shifts.apply(x.api.Cites.Into(leaf))
	}
	after, refusal := text.write(before, true)
	if after != before && leaf.Form == dialect.Number {
		leaf.Value.Replace(`"` + strings.Trim(after, `"`) + `"`)
	} else if after != before {
		leaf.Value.Replace(jsontree.Quote(after))
	}
	return refusal
}

// leaves reports whether text of some form passes as it is.
func (x *exchange) leaves(form dialect.Form) bool {
	return form.Fixed() || form == dialect.Media || form == dialect.Tokens || form == dialect.Thought && x.output.Hide == nil
}

// text is one text of the answer on its way to the tool.
type text struct {
	*exchange
	dialect.Channel // with no Name, it is not reported

	Call bool
	wire *redact.Stream
	// side looks for what is only to be reported. It runs beside wire, so that
	// waiting for a value's end never delays the tool.
	side      *redact.Stream
	unwatched []byte
	thought   thought
	shifts    *shifts // nil unless citations can point into the text
}

func (x *exchange) newText(channel dialect.Channel, key string) *text {
	reading := redact.Reading{Key: key, Detector: x.output.Hide, Form: channel.Form}
	if channel.Spoken && x.structured && channel.Form != dialect.Thought {
		reading.Form = dialect.JSON
	}
	t := &text{exchange: x, Channel: channel, wire: x.answer.Stream(reading)}
	if x.output.Watch != nil && channel.Name != "" {
		reading.Detector, reading.Watch = x.output.Watch, true
		t.side = x.answer.Stream(reading)
	}
	return t
}

// write takes a piece and returns what the tool gets now.
func (t *text) write(piece string, last bool) (string, *fault.Error) {
	before, changes := t.wire.Write(piece, last)
	if t.Form == dialect.Thought {
		var failure *fault.Error
		if before, changes, failure = t.thought.settle(before, changes, last); failure != nil {
			return "", failure
		}
	}
	if t.shifts != nil {
		t.shifts.add(before, 0, changes, asItIs)
	}
	after := redact.Apply(before, changes)
	refusal := t.blocked("answer", t.config.Policy.Output, changes)
	if t.Name == "" {
		return after, refusal
	}
	t.spoken += len(piece)
	if t.Call && slices.ContainsFunc(changes, restoresSecret) && len(t.outcome.SecretCalls) < maxSecretCalls &&
		!slices.Contains(t.outcome.SecretCalls, t.Name) {
		t.outcome.SecretCalls = append(t.outcome.SecretCalls, t.Name)
	}
	if t.side == nil || t.output.Hide != nil {
		t.report(before, changes)
	}
	t.watch(piece, last)
	return after, refusal
}

// watch gives side a few words at a time, which costs far less than each token.
func (t *text) watch(piece string, last bool) {
	if t.side == nil {
		return
	}
	if len(t.unwatched) > 0 || !last {
		if t.unwatched = append(t.unwatched, piece...); len(t.unwatched) < watchBatch && !last {
			return
		}
		piece, t.unwatched = string(t.unwatched), t.unwatched[:0]
	}
	if before, changes := t.side.Write(piece, last); t.output.Hide == nil {
		t.report(before, changes)
	}
}

func restoresSecret(change redact.Change) bool {
	return change.Effect == redact.Restored && change.Category == detect.Secret
}

func (t *text) report(before string, changes []redact.Change) {
	if t.call.Watcher == nil || before == "" || len(changes) == 0 && (t.Form == dialect.Key || t.Form == dialect.Number) {
		return
	}
	// The copy keeps a trace from pinning the whole of an event or a body.
	passage := newPassage(strings.Clone(before), 0, changes, t.config.Policy.Output, asItIs)
	passage.Where, passage.Role = t.Name, "assistant"
	t.call.Watcher.Answer(passage)
}
