// Package gemini is all that Tunic knows of the Gemini API, as it is called with a key.
package gemini

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

// Dialect is Gemini's.
var Dialect dialect.Dialect = vendor{}

type vendor struct{}

const (
	version = "/v1beta"
	// stable is the Go SDK's default. It is a subset of version, and is carried as that.
	stable     = "/v1"
	modelPath  = version + "/models/{model}:"
	keyHeader  = "X-Goog-Api-Key"
	streamVerb = "streamGenerateContent"
)

// The routes. The model is in the path, and streaming in the verb.
var (
	Generate = &dialect.API{Name: "Generate content", Path: modelPath + "generateContent", OtherVersion: stable, Dialect: vendor{},
		Turns: turns, Role: role, AddNote: addNote, Calls: calls, Cites: grounding}
	StreamGenerate = &dialect.API{Name: "Generate content", Path: modelPath + streamVerb, OtherVersion: stable, Dialect: vendor{},
		Turns: turns, Role: role, AddNote: addNote, Calls: calls, Cites: grounding, Stream: stream}
	// CountTokens gets no note, since the route takes no system prompt.
	CountTokens = &dialect.API{Name: "Count tokens", Path: modelPath + "countTokens", OtherVersion: stable, Dialect: vendor{}, Task: dialect.Count,
		Turns: turns, Role: role}
	Embed = &dialect.API{Name: "Embeddings", Path: modelPath + "embedContent", OtherVersion: stable, Dialect: vendor{}, Task: dialect.Embed,
		Turns: []string{"content"}, Role: role}
	BatchEmbed = &dialect.API{Name: "Embeddings", Path: modelPath + "batchEmbedContents", OtherVersion: stable, Dialect: vendor{}, Task: dialect.Embed,
		Turns: []string{"requests"}, Role: role}
	Models = &dialect.API{Name: "Models", Path: version + "/models", OtherVersion: stable, Dialect: vendor{}, Task: dialect.List, Models: &dialect.ModelList{
		Field: "models", Query: "pageSize=1000",
		Name:   func(entry jsontree.Value) string { return strings.TrimPrefix(entry.Get("name").Text(), "models/") },
		Entry:  func(name string) string { return `{"name":` + jsontree.Quote("models/"+name) + `}` },
		Render: func(_, entries []string) string { return `{"models":[` + strings.Join(entries, ",") + `]}` },
	}}
	Model = &dialect.API{Name: "Models", Path: version + "/models/{model}", OtherVersion: stable, Dialect: vendor{}, Task: dialect.List}

	routes = []*dialect.API{Generate, StreamGenerate, CountTokens, Embed, BatchEmbed, Models, Model}
	turns  = []string{"tools", "systemInstruction", "system_instruction", "contents"}
)

func (vendor) Kind() dialect.Kind      { return dialect.Gemini }
func (vendor) APIs() []*dialect.API    { return routes }
func (vendor) Version() string         { return version }
func (vendor) Headers() []string       { return nil }
func (vendor) Schema() *dialect.Schema { return schema }
func (vendor) Finish(*dialect.Request) {}

// Claims tells its stable routes from OpenAI's, which begin alike, by the verb or the key.
func (vendor) Claims(r *http.Request) bool {
	if !strings.HasPrefix(r.URL.Path, stable+"/models") {
		return strings.HasPrefix(r.URL.Path, version+"/")
	}
	return r.Method == http.MethodPost && strings.Contains(r.URL.Path, ":") || r.Header.Get(keyHeader) != "" || r.URL.Query().Has("key")
}

// Credential also takes the key from the query, where Google's own examples put it.
func (v vendor) Credential(r *http.Request) string {
	if key := r.Header.Get(keyHeader); key != "" || !v.Claims(r) {
		return key
	}
	return r.URL.Query().Get("key")
}

func (vendor) Authorize(header http.Header, key string) {
	if key != "" {
		header.Set(keyHeader, key)
	}
}

func (vendor) Query(from url.Values) string {
	if from.Get("alt") == "sse" {
		return "alt=sse"
	}
	return ""
}

var statusNames = map[int]string{
	http.StatusUnauthorized: "UNAUTHENTICATED", http.StatusForbidden: "PERMISSION_DENIED", http.StatusNotFound: "NOT_FOUND",
	http.StatusTooManyRequests: "RESOURCE_EXHAUSTED", http.StatusGatewayTimeout: "DEADLINE_EXCEEDED",
}

// ErrorBody gives Tunic's own code as "reason", since "code" is the status here.
func (vendor) ErrorBody(e *fault.Error) string {
	status, named := statusNames[e.Status]
	switch {
	case named:
	case e.Status >= http.StatusInternalServerError:
		status = "UNAVAILABLE"
	default:
		status = "INVALID_ARGUMENT"
	}
	return `{"error":{"code":` + strconv.Itoa(e.Status) + `,"message":` + jsontree.Quote(e.Error()) + `,"status":"` + status +
		`","reason":` + jsontree.Quote(e.Code) + `,"hop":` + jsontree.Quote(string(e.Hop)) + `}}`
}

func role(field string, content jsontree.Value) dialect.Role {
	switch {
	case field == "tools":
		return dialect.Tools
	case strings.HasPrefix(field, "system"):
		return dialect.System
	case content.Get("role").Text() == "model":
		return dialect.Assistant
	}
	return dialect.User
}

func (vendor) Inspect(r *dialect.Request) dialect.Traits {
	root := r.Doc.Root()
	config := get(root, "generationConfig")
	traits := dialect.Traits{
		Stream:      strings.HasSuffix(r.API.Path, streamVerb),
		WantsTokens: get(config, "responseLogprobs").IsSet(),
		WantsJSON:   get(config, "responseMimeType").Text() == "application/json",
	}
	for _, inner := range slices.Concat([]jsontree.Value{root, get(root, "generateContentRequest")}, list(root.Get("requests"))) {
		traits.NoteModel(strings.TrimPrefix(inner.Get("model").Text(), "models/"))
	}
	if traits.Stream && r.Query == "" {
		traits.Refusal = &dialect.Refusal{Code: "not_sse", Message: "a stream is carried as server-sent events only; add ?alt=sse to the URL"}
	}
	if get(get(get(root, "toolConfig"), "functionCallingConfig"), "streamFunctionCallArguments").IsSet() {
		traits.Refusal = &dialect.Refusal{Code: "partial_arguments", Message: "a call's arguments are restored whole; ask without streamFunctionCallArguments"}
	}
	return traits
}

// list returns the elements of a repeated field. The server takes a lone one without its brackets.
func list(field jsontree.Value) (elements []jsontree.Value) {
	if field.Kind() == jsontree.Object {
		return []jsontree.Value{field}
	}
	for _, element := range field.Elements() {
		elements = append(elements, element)
	}
	return elements
}

func (vendor) RemoveIdentity(r *dialect.Request, removed *dialect.Removals) {
	for _, root := range []jsontree.Value{r.Doc.Root(), get(r.Doc.Root(), "generateContentRequest")} {
		removed.Remove(root, "", "labels")
		removed.Remove(get(get(root, "toolConfig"), "retrievalConfig"), "toolConfig.retrievalConfig.", spellings("latLng")...)
	}
}

func (vendor) Usage(root jsontree.Value) dialect.Usage {
	usage := root.Get("usageMetadata")
	return dialect.Usage{
		Prompt:     usage.Get("promptTokenCount").Int(),
		Completion: usage.Get("candidatesTokenCount").Int() + usage.Get("thoughtsTokenCount").Int(),
	}
}

func addNote(r *dialect.Request, beside dialect.Turn, note string) bool {
	content := beside.Value
	if !content.IsSet() {
		if content = get(r.Doc.Root(), "systemInstruction"); !content.IsSet() {
			r.Doc.Root().Remove(r.Doc.Root().Get("system_instruction")) // a null
			r.Doc.Root().Put("systemInstruction", `{"parts":[`+dialect.TextPart("", note)+`]}`)
			return true
		}
	}
	if part := content.Get("parts"); part.Kind() == jsontree.Object {
		part.Wrap("[", ","+dialect.TextPart("", note)+"]")
		return true
	}
	return dialect.AppendText(content.Get("parts"), "", note)
}
