package dialect

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/base/jsontree"
)

// Request is the parsed body of a call. For Models it is an empty object.
type Request struct {
	API    *API
	Body   []byte // decoded, and as sent
	Doc    *jsontree.Doc
	Model  string
	Stream bool
}

// ReadRequest reads, decodes and parses r's body, or returns hop's refusal.
func (a *API) ReadRequest(r *http.Request, hop fault.Hop, limit int64) (*Request, *fault.Error) {
	data := []byte("{}")
	if a != Models {
		var refusal *fault.Error
		if data, refusal = readBody(r, hop, limit); refusal != nil {
			return nil, refusal
		}
	}
	doc, err := jsontree.Parse(data)
	if err != nil {
		return nil, fault.New(hop, http.StatusBadRequest, "invalid_json", "the body is not valid JSON: "+err.Error())
	}
	root := doc.Root()
	if root.Kind() != jsontree.Object {
		return nil, fault.New(hop, http.StatusBadRequest, "invalid_json", "the body is not a JSON object")
	}
	return &Request{API: a, Body: data, Doc: doc, Model: root.Get("model").Text(), Stream: root.Get("stream").IsSet()}, nil
}

func readBody(r *http.Request, hop fault.Hop, limit int64) ([]byte, *fault.Error) {
	data, err := httpx.ReadBody(r.Body, r.ContentLength, limit)
	encoding := httpx.Encoding(r.Header)
	if err == nil && encoding != "" {
		var plain io.ReadCloser
		if plain, err = httpx.Decode(httpx.Body(data), encoding); err == nil {
			data, err = httpx.ReadBody(plain, -1, limit)
		}
	}
	switch {
	case err == nil:
		return bytes.TrimPrefix(data, []byte("\uFEFF")), nil
	case errors.Is(err, httpx.ErrTooLarge):
		return nil, fault.New(hop, http.StatusRequestEntityTooLarge, "body_too_large", fmt.Sprintf("the body is larger than %d MiB", limit>>20))
	case errors.Is(err, httpx.ErrEncoding):
		return nil, fault.New(hop, http.StatusUnsupportedMediaType, "unsupported_encoding", err.Error())
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, fault.New(hop, http.StatusRequestTimeout, "slow_body", "the body arrived too slowly")
	case encoding != "":
		return nil, fault.New(hop, http.StatusBadRequest, "unreadable_body", "the body does not decompress as its Content-Encoding says")
	}
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return nil, known
	}
	return nil, fault.New(hop, http.StatusBadRequest, "unreadable_body", "the body ended early")
}

// Outbound returns the request that carries data on from r to target. It has
// no GetBody, so net/http cannot send it twice.
func (a *API) Outbound(r *http.Request, target url.URL, header http.Header, data []byte) *http.Request {
	target.RawQuery = a.Query(r.URL)
	out := http.Request{Method: a.Method(), URL: &target, Host: target.Host, Header: header}
	if a != Models {
		out.Body, out.ContentLength = httpx.Body(data), int64(len(data))
	}
	return out.WithContext(r.Context())
}

// Turn is a part of a request that is redacted as one.
type Turn struct {
	Field    string
	Position int // in Field's array, or -1
	Value    jsontree.Value
}

// Where names the turn, as in messages[2].
func (t Turn) Where() string {
	if !isFieldName(t.Field) || t.Field == "" {
		return "*"
	}
	if t.Position < 0 {
		return t.Field
	}
	return t.Field + "[" + strconv.Itoa(t.Position) + "]"
}

// Role says who speaks in the turn.
func (t Turn) Role() string {
	switch t.Field {
	case "tools", "functions":
		return "tools"
	case "system", "instructions":
		return "system"
	case "messages", "input", "prompt":
	default:
		return ""
	}
	role, itemType := t.Value.Get("role").Text(), t.Value.Get("type").Text()
	switch {
	case itemType == "additional_tools":
		return "tools"
	case role == "developer":
		return "system"
	case role == "system", role == "user", role == "assistant":
		return role
	case role != "", strings.HasSuffix(itemType, "_output"):
		return "tool"
	case itemType != "":
		return "assistant"
	}
	return "user"
}

// Turns yields the request in reading order: tools, system, each message, then
// the other fields by name. The order of the JSON keys plays no part.
func (r *Request) Turns() iter.Seq[Turn] {
	return func(yield func(Turn) bool) {
		root, fields := r.Doc.Root(), r.API.turns
		for i, field := range fields {
			value := root.Get(field)
			if i < len(fields)-1 || value.Kind() != jsontree.Array {
				if value.IsSet() && !yield(Turn{field, -1, value}) {
					return
				}
				continue
			}
			for position, element := range value.Elements() {
				if !yield(Turn{field, position, element}) {
					return
				}
			}
		}
		for _, m := range sortedMembers(root) {
			if !isFieldName(m.name) && !yield(Turn{"", -1, m.key}) {
				return
			}
			if !slices.Contains(fields, m.name) && m.value.Kind() >= jsontree.String && !yield(Turn{m.name, -1, m.value}) {
				return
			}
		}
	}
}

func (r *Request) conversation() jsontree.Value {
	if len(r.API.turns) == 0 {
		return jsontree.Value{}
	}
	return r.Doc.Root().Get(r.API.turns[len(r.API.turns)-1])
}

// TurnsStandAlone reports whether each turn is numbered by itself, as an
// embedding's vector must not depend on its neighbours in the batch.
func (r *Request) TurnsStandAlone() bool { return r.API.alone }

// HasTokenIDs reports whether the prompt is given in a form no scanner can read.
func (r *Request) HasTokenIDs() bool {
	if r.Doc.Root().Get("prompt_token_ids").IsSet() {
		return true
	}
	for _, element := range r.conversation().Elements() {
		if r.API.tokenIDs && (element.Kind() == jsontree.Number || element.Kind() == jsontree.Array) {
			return true
		}
	}
	return false
}

// WantsTokens reports whether the answer would spell itself out token by
// token, where no redaction can reach.
func (r *Request) WantsTokens() bool {
	root := r.Doc.Root()
	for _, included := range root.Get("include").Elements() {
		if strings.HasSuffix(included.Text(), "logprobs") {
			return true
		}
	}
	return root.Get("logprobs").IsSet() || root.Get("prompt_logprobs").IsSet() || root.Get("return_token_ids").IsSet()
}

// WantsJSON reports whether structured output is on.
func (r *Request) WantsJSON() bool {
	root := r.Doc.Root()
	for _, format := range []jsontree.Value{
		root.Get("response_format"), root.Get("text").Get("format"),
		root.Get("output_config").Get("format"), root.Get("output_format"),
	} {
		if strings.HasPrefix(format.Get("type").Text(), "json") {
			return true
		}
	}
	return false
}
