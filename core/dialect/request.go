package dialect

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/base/jsontree"
	"tunic/core/base/memory"
)

// Request is the parsed body of a call. For a list of models it is an empty object.
type Request struct {
	API   *API
	Path  string // the route, with the model's name in it if it has one
	Query string // the part that is passed on
	Body  []byte // decoded, and as sent
	Doc   *jsontree.Doc
	// OwnLogin is set if the tool's own login goes with it. The provider then knows
	// the user anyway, and may insist on the fields that say which tool is calling.
	OwnLogin bool
	Traits
}

// Traits is what a request asks for, apart from its text.
type Traits struct {
	Model string
	// OtherModels are those that a fallback, a tool or the like would run.
	OtherModels []string
	Stream      bool
	// TokenIDs is set if the prompt is given in a form that no scanner can read.
	TokenIDs bool
	// WantsTokens is set if the answer would spell itself out token by token,
	// where no redaction can reach.
	WantsTokens bool
	WantsJSON   bool // structured output is on
	// Stored is the id of earlier turns that the provider holds and the request
	// does not show. StoredAs is the id under which it adds this turn to them, if
	// the answer does not give one.
	Stored, StoredAs string
	Compacted        bool // a compaction block stands for earlier turns
	// Credentials are fields that the provider would log in to another service
	// with, such as a remote MCP server.
	Credentials []Field
	Refusal     *Refusal // set if the request cannot be carried as it is
}

// NoteModel adds to OtherModels, unless name is empty.
func (t *Traits) NoteModel(name string) {
	if name != "" {
		t.OtherModels = append(t.OtherModels, name)
	}
}

// Field is a value and the name by which a message may speak of it.
type Field struct {
	Name  string
	Value jsontree.Value
}

// Match reports whether path is the route's, and returns the model named in it, if any.
func (a *API) Match(path string) (model string, matches bool) {
	path = a.inOwnVersion(path)
	before, after, hasModel := strings.Cut(a.Path, "{model")
	if !hasModel {
		return "", path == a.Path
	}
	dots, after, _ := strings.Cut(after, "}")
	model, starts := strings.CutPrefix(path, before)
	model, ends := strings.CutSuffix(model, after)
	if !starts || !ends || dots == "" && strings.ContainsAny(model, "/:") {
		return "", false
	}
	// The name is part of the provider's URL, so it must lead nowhere else.
	for step := range strings.SplitSeq(model, "/") {
		if !modelBytes.holdsAll(step) || strings.Trim(step, ".") == "" {
			return "", false
		}
	}
	return model, true
}

func (a *API) inOwnVersion(path string) string {
	if rest, other := strings.CutPrefix(path, a.OtherVersion+"/"); other && a.OtherVersion != "" {
		return a.Dialect.Version() + "/" + rest
	}
	return path
}

var modelBytes = newByteSet(alphanumeric + "-_.@:")

// ReadRequest reads, decodes and parses r's body, or returns hop's refusal.
func (a *API) ReadRequest(r *http.Request, hop fault.Hop, limit int64) (*Request, *fault.Error) {
	data := []byte("{}")
	if a.Task != List {
		var refusal *fault.Error
		if data, refusal = readBody(r, hop, limit); refusal != nil {
			return nil, refusal
		}
	}
	doc, refusal := parse(data, hop, memory.From(r.Context()))
	if refusal != nil {
		return nil, refusal
	}
	if doc.Root().Kind() != jsontree.Object {
		return nil, fault.New(hop, http.StatusBadRequest, "invalid_json", "the body is not a JSON object")
	}
	request := &Request{API: a, Path: a.inOwnVersion(r.URL.Path), Body: data, Doc: doc, OwnLogin: r.Context().Value(ownLoginKey{}) != nil}
	if r.URL.RawQuery != "" {
		request.Query = a.Dialect.Query(r.URL.Query())
	}
	if request.Traits = a.Dialect.Inspect(request); request.Refusal != nil {
		return nil, request.Refusal.At(hop)
	}
	if model, _ := a.Match(request.Path); model != "" {
		request.Model = model
	}
	return request, nil
}

// parsePerValue is the memory that a key or a value takes while the tree grows.
const parsePerValue = 48

// parse pays for the tree, which for a body of tiny values is many times its size.
func parse(data []byte, hop fault.Hop, lease *memory.Lease) (*jsontree.Doc, *fault.Error) {
	values := 0 // at most
	for _, mark := range []string{",", ":", "["} {
		values += bytes.Count(data, []byte(mark))
	}
	done, refusal := lease.Work(int64(min(values, jsontree.MaxValues)) * parsePerValue)
	if refusal != nil {
		return nil, refusal
	}
	defer done()
	doc, err := jsontree.Parse(data)
	if err != nil {
		return nil, fault.New(hop, http.StatusBadRequest, "invalid_json", "the body is not valid JSON: "+err.Error())
	}
	excess := max(doc.Footprint()-len(data)/2, 0) // over what a body's cost allows for
	return doc, lease.Cover(int64(len(data) + excess/int(memory.Rewritten)))
}

// At returns the refusal as hop's.
func (r *Refusal) At(hop fault.Hop) *fault.Error {
	return fault.New(hop, http.StatusBadRequest, r.Code, r.Message)
}

func readBody(r *http.Request, hop fault.Hop, limit int64) ([]byte, *fault.Error) {
	data, err := httpx.ReadBody(r.Body, r.ContentLength, limit)
	encoding := httpx.Encoding(r.Header)
	if err == nil && encoding != "" {
		var plain io.ReadCloser
		if plain, err = httpx.Decode(httpx.Body(data), encoding); err == nil {
			data, err = httpx.ReadBody(memory.From(r.Context()).Meter(plain, -1), -1, limit)
		}
	}
	switch known, isKnown := errors.AsType[*fault.Error](err); {
	case err == nil:
		return bytes.TrimPrefix(data, []byte("\uFEFF")), nil
	case isKnown:
		return nil, known
	case errors.Is(err, httpx.ErrTooLarge):
		return nil, fault.New(hop, http.StatusRequestEntityTooLarge, "body_too_large", fmt.Sprintf("the body is larger than %d MiB", limit>>20))
	case errors.Is(err, httpx.ErrEncoding):
		return nil, fault.New(hop, http.StatusUnsupportedMediaType, "unsupported_encoding", err.Error())
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, fault.New(hop, http.StatusRequestTimeout, "slow_body", "the body arrived too slowly")
	case encoding != "":
		return nil, fault.New(hop, http.StatusBadRequest, "unreadable_body", "the body does not decompress as its Content-Encoding says")
	}
	return nil, fault.New(hop, http.StatusBadRequest, "unreadable_body", "the body ended early")
}

// Outbound returns the HTTP request that carries r, with its changes, to target.
// It has no GetBody, so net/http cannot send it twice.
func (r *Request) Outbound(ctx context.Context, target url.URL, header http.Header) *http.Request {
	target.RawQuery = r.Query
	out := http.Request{Method: r.API.Method(), URL: &target, Host: target.Host, Header: header}
	if r.API.Task != List {
		data := r.Doc.Bytes()
		out.Body, out.ContentLength = httpx.Body(data), int64(len(data))
	}
	return out.WithContext(ctx)
}

// Call is what a guard tells the next part of the same process about a request.
// None of it is sent anywhere.
type Call struct {
	// Request spares a second parse. Its identity is removed. It is nil once the
	// answer has begun.
	Request *Request
	// Conversation is the same on each turn of one conversation. It is empty for
	// requests that belong to none, such as embeddings.
	Conversation string
	Tokens       int // an estimate of the prompt's size
}

type callKey struct{}

// WithCall returns a context from which CallOf gives call.
func WithCall(ctx context.Context, call *Call) context.Context {
	return context.WithValue(ctx, callKey{}, call)
}

// CallOf returns what the guard said of a request, or the zero Call if it passed none.
func CallOf(ctx context.Context) Call {
	if call, ok := ctx.Value(callKey{}).(*Call); ok {
		return *call
	}
	return Call{}
}
