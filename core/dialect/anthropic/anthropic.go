// Package anthropic is all that Tunic knows of Anthropic's Messages API.
package anthropic

import (
	"net/http"
	"net/url"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

// Dialect is Anthropic's.
var Dialect dialect.Dialect = vendor{}

type vendor struct{}

// The routes.
var (
	Messages = &dialect.API{Name: "Messages", Path: "/v1/messages", Dialect: vendor{},
		Turns: turns, Role: role, AddNote: addNote, Signed: signedBlocks, Stream: stream, Calls: calls, Quotes: quotes}
	CountTokens = &dialect.API{Name: "Count tokens", Path: "/v1/messages/count_tokens", Dialect: vendor{}, Task: dialect.Count,
		Turns: turns, Role: role, AddNote: addNote, Signed: signedBlocks, Quotes: quotes}
	Models = &dialect.API{Name: "Models", Path: "/v1/models", Dialect: vendor{}, Task: dialect.List, Models: dialect.DataList("limit=1000")}
	Model  = &dialect.API{Name: "Models", Path: "/v1/models/{model...}", Dialect: vendor{}, Task: dialect.List}

	routes  = []*dialect.API{Messages, CountTokens, Models, Model}
	turns   = []string{"tools", "system", "messages"}
	headers = []string{"Anthropic-Version", "Anthropic-Beta"}
)

// defaultVersion is sent when the tool names none.
const defaultVersion = "2023-06-01"

func (vendor) Kind() dialect.Kind                { return dialect.Anthropic }
func (vendor) APIs() []*dialect.API              { return routes }
func (vendor) Version() string                   { return "/v1" }
func (vendor) Credential(r *http.Request) string { return r.Header.Get("X-Api-Key") }
func (vendor) Headers() []string                 { return headers }
func (vendor) Schema() *dialect.Schema           { return schema }
func (vendor) Finish(*dialect.Request)           {}

func (vendor) Claims(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path, "/v1/messages") || r.Header.Get("Anthropic-Version") != ""
}

func (vendor) Authorize(header http.Header, key string) {
	if header.Get("Anthropic-Version") == "" {
		header.Set("Anthropic-Version", defaultVersion)
	}
	if key != "" {
		header.Set("X-Api-Key", key)
	}
}

func (vendor) Query(from url.Values) string {
	if from.Get("beta") == "true" {
		return "beta=true"
	}
	return ""
}

func (vendor) ErrorBody(e *fault.Error) string {
	kind := dialect.ErrorType(e.Status)
	switch e.Status {
	case http.StatusNotFound:
		kind = "not_found_error"
	case http.StatusRequestEntityTooLarge:
		kind = "request_too_large"
	}
	return `{"type":"error","error":{"type":"` + kind + `",` + dialect.ErrorMembers(e) + `}}`
}

func role(field string, message jsontree.Value) dialect.Role {
	switch role := message.Get("role").Text(); {
	case field == "tools":
		return dialect.Tools
	case field == "system", role == "system":
		return dialect.System
	case role == "assistant":
		return dialect.Assistant
	}
	return dialect.User
}

func (vendor) Inspect(r *dialect.Request) dialect.Traits {
	root := r.Doc.Root()
	traits := dialect.Traits{
		Model: root.Get("model").Text(), Stream: root.Get("stream").IsSet(),
		WantsJSON: strings.HasPrefix(root.Get("output_config").Get("format").Get("type").Text(), "json") ||
			strings.HasPrefix(root.Get("output_format").Get("type").Text(), "json"),
		Credentials: r.FieldsIn("mcp_servers", "authorization_token"),
		Stored:      root.Get("thread").Get("previous_message_id").Text(),
	}
	for _, message := range r.Conversation().Elements() {
		for _, block := range message.Get("content").Elements() {
			traits.Compacted = traits.Compacted || block.Get("type").Inside() == "compaction"
		}
	}
	traits.NoteModel(root.Get("fallbacks").Text()) // "default" leaves the choice to the provider
	for _, fallback := range root.Get("fallbacks").Elements() {
		traits.NoteModel(fallback.Get("model").Text())
	}
	eachTool(root, func(tool jsontree.Value) { traits.NoteModel(tool.Get("model").Text()) })
	return traits
}

// eachTool visits the tools that a request defines, at its start or along the way.
func eachTool(root jsontree.Value, visit func(tool jsontree.Value)) {
	for _, tool := range root.Get("tools").Elements() {
		visit(tool)
	}
	added := func(block jsontree.Value) {
		if tool := block.Get("tool").Get("definition"); tool.IsSet() {
			visit(tool)
		}
	}
	for _, message := range root.Get("messages").Elements() {
		for _, block := range message.Get("content").Elements() {
			added(block)
			for _, change := range block.Get("tool_changes").Elements() {
				added(change)
			}
		}
	}
}

func (vendor) Usage(root jsontree.Value) dialect.Usage {
	usage := root.Get("usage")
	if !usage.IsSet() {
		usage = root.Get("message").Get("usage")
	}
	return dialect.Usage{
		Prompt:     usage.Get("input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int() + usage.Get("cache_read_input_tokens").Int(),
		Completion: usage.Get("output_tokens").Int(),
	}
}

func addNote(r *dialect.Request, beside dialect.Turn, note string) bool {
	content := beside.Value.Get("content")
	if !beside.Value.IsSet() {
		if content = r.Doc.Root().Get("system"); content.Inside() == "" && content.Kind() != jsontree.Array {
			r.Doc.Root().Put("system", jsontree.Quote(note))
			return true
		}
	}
	if content.Kind() == jsontree.String {
		// Clients switch between a string and a list of one block, which mean the
		// same. With the note they must still.
		content.Wrap(`[{"type":"text","text":`, `},`+dialect.TextPart("text", note)+`]`)
		return true
	}
	return dialect.AppendText(content, "text", note)
}

func signedBlocks(turn dialect.Turn) (blocks []dialect.Block) {
	content := turn.Value.Get("content")
	for _, block := range content.Elements() {
		if kind := block.Get("type").Inside(); kind == "thinking" && dialect.IsSigned(block) || kind == "redacted_thinking" {
			blocks = append(blocks, dialect.Block{List: content, Value: block})
		}
	}
	return blocks
}
