package guard

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/base/jsontree"
	"tunic/core/base/sse"
	"tunic/core/dialect"
	"tunic/core/markup"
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
	if refusal = cmp.Or(refusal, x.vaultFailed(x.record.Flush(true))); refusal != nil {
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
		after, refusal := x.newText(reading{Channel: dialect.Channel{Name: "error"}}).write(string(data), true)
		return []byte(after), refusal
	} else if err != nil {
		return nil, unreadable("it is not valid JSON: " + err.Error())
	}
	if x.api.Task == dialect.List && !failed {
		return data, nil
	}
	var refusal *fault.Error
	if x.holdsCalls() {
		for _, part := range x.api.Calls.In(doc.Root()) {
			refusal = cmp.Or(refusal, x.finishWhole(part, callOf(part)))
		}
	}
	new(dialect.Walker).WalkAnswer(x.api, doc.Root(), func(leaf *dialect.Leaf) {
		if x.names.Restore(leaf); refusal == nil {
			refusal = x.rewriteLeaf(leaf, "", leaf.IsEcho())
		}
	})
	x.documents.Shift(doc.Root())
	x.usage.Add(x.api.Dialect.Usage(doc.Root()))
	data, _, _ = x.withdraw(doc.Bytes())
	return data, refusal
}

// rewriteLeaf rewrites a text that is whole. A repeat of the request or of
// streamed text is rewritten, but not reported or recorded again.
func (x *exchange) rewriteLeaf(leaf *dialect.Leaf, prefix string, repeat bool) *fault.Error {
	switch {
	case leaf.Form == dialect.Handle, leaf.Form == dialect.Sealed:
		x.record.RecordHandle(leaf.Value.Text())
	case leaf.Form == dialect.Tokens && x.output.Hide != nil && leaf.Value.Kind() == jsontree.Array:
		leaf.Value.Replace("[]") // servers have more ways to be asked for these than a refusal can list
	case leaf.Form == dialect.Tokens && x.output.Hide != nil:
		leaf.Value.Replace("null")
	}
	if passesUnchanged(leaf.Form) {
		return nil
	}
	how := reading{Channel: dialect.Channel{Form: leaf.Form, Spoken: leaf.IsSpoken()}, key: leaf.Context(), inCall: leaf.InToolCall()}
	if !repeat {
		how.Name = strings.TrimPrefix(prefix+leaf.Where(), ".")
	}
	raw, _ := leaf.Text()
	before := jsontree.Unescape(raw)
	text := x.newText(how)
	if x.api.Cites != nil && how.Spoken {
		if positions := x.api.Cites.Into(leaf); len(positions) > 0 {
			text.shifts = &markup.Shifts{Bytes: x.api.Cites.Bytes}
			defer text.shifts.Apply(positions)
		}
	}
	after, refusal := text.write(before, true)
	if repeat {
		after = strings.TrimSuffix(after, dialect.NoteBreak+note)
	}
	switch {
	case repeat && after == note:
		leaf.Value.Replace("null") // the request had nothing here
	case after == before:
	case leaf.Form == dialect.Number:
		leaf.Value.Replace(`"` + strings.Trim(after, `"`) + `"`)
	default:
		leaf.Value.Replace(jsontree.Quote(after))
	}
	return refusal
}

func passesUnchanged(form dialect.Form) bool {
	return form.Fixed() || form == dialect.Media || form == dialect.Tokens
}
