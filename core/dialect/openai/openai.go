// Package openai is all that Tunic knows of OpenAI's APIs, as OpenAI and the many
// compatible servers speak them.
package openai

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

// Dialect is OpenAI's.
var Dialect dialect.Dialect = vendor{}

type vendor struct{}

// The routes.
var (
	Chat = &dialect.API{Name: "Chat Completions", Path: "/v1/chat/completions", Dialect: vendor{},
		Turns: []string{"tools", "functions", "messages"}, Role: role, AddNote: addChatNote,
		Stream: choiceStream, Calls: chatCalls, Cites: annotations}
	Responses = &dialect.API{Name: "Responses", Path: "/v1/responses", Dialect: vendor{},
		Turns: itemTurns, Role: role, AddNote: addResponsesNote,
		Stream: itemStream, Calls: itemCalls, Cites: annotations}
	// Compact answers with the items that stand for a history from then on.
	Compact = &dialect.API{Name: "Compact", Path: "/v1/responses/compact", Dialect: vendor{},
		Turns: itemTurns, Role: role, AddNote: addResponsesNote, Cites: annotations}
	InputTokens = &dialect.API{Name: "Count tokens", Path: "/v1/responses/input_tokens", Dialect: vendor{}, Task: dialect.Count,
		Turns: itemTurns, Role: role, AddNote: addResponsesNote, Cites: annotations}
	Embeddings = &dialect.API{Name: "Embeddings", Path: "/v1/embeddings", Dialect: vendor{}, Task: dialect.Embed,
		Turns: []string{"input"}, Role: role}
	Completions = &dialect.API{Name: "Completions", Path: "/v1/completions", Dialect: vendor{}, Task: dialect.Complete,
		Turns: []string{"prompt"}, Role: role, Stream: choiceStream}
	Models = &dialect.API{Name: "Models", Path: "/v1/models", Dialect: vendor{}, Task: dialect.List, Models: dialect.DataList("")}
	Model  = &dialect.API{Name: "Models", Path: "/v1/models/{model...}", Dialect: vendor{}, Task: dialect.List}

	routes    = []*dialect.API{Chat, Responses, Compact, InputTokens, Embeddings, Completions, Models, Model}
	itemTurns = []string{"tools", "instructions", "input"}
)

func (vendor) Kind() dialect.Kind                { return dialect.OpenAI }
func (vendor) APIs() []*dialect.API              { return routes }
func (vendor) Version() string                   { return "/v1" }
func (vendor) Claims(*http.Request) bool         { return true }
func (vendor) Credential(r *http.Request) string { return httpx.Bearer(r) }
func (vendor) Query(url.Values) string           { return "" }
func (vendor) Schema() *dialect.Schema           { return schema }

func (vendor) Authorize(header http.Header, key string) {
	if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
}

// Gateways that translate to Claude's API take its betas on these routes too.
var headers = []string{"Openai-Beta", "X-Openai-Internal-Codex-Responses-Lite", "X-Codex-Beta-Features", "Anthropic-Version", "Anthropic-Beta"}

func (vendor) Headers() []string { return headers }

func (vendor) ErrorBody(e *fault.Error) string { return `{"error":` + errorObject(e) + `}` }

func errorObject(e *fault.Error) string {
	return `{"type":"` + dialect.ErrorType(e.Status) + `",` + dialect.ErrorMembers(e) + `,"param":null}`
}

func role(field string, item jsontree.Value) dialect.Role {
	switch field {
	case "tools", "functions":
		return dialect.Tools
	case "instructions":
		return dialect.System
	}
	switch role, kind := item.Get("role").Text(), item.Get("type").Text(); {
	case kind == "additional_tools":
		return dialect.Tools
	case role == "developer", role == "system":
		return dialect.System
	case role == "assistant":
		return dialect.Assistant
	case role == "user", role == "" && kind == "":
		return dialect.User
	case role != "", strings.HasSuffix(kind, "_output"), kind == "mcp_approval_response", kind == "configuration_update":
		return dialect.Tool
	}
	return dialect.Assistant
}

func (vendor) Inspect(r *dialect.Request) dialect.Traits {
	root := r.Doc.Root()
	traits := dialect.Traits{
		Model: root.Get("model").Text(), Stream: root.Get("stream").IsSet(),
		TokenIDs:    root.Get("prompt_token_ids").IsSet(),
		WantsTokens: root.Get("logprobs").IsSet() || root.Get("prompt_logprobs").IsSet() || root.Get("return_token_ids").IsSet(),
		WantsJSON: strings.HasPrefix(root.Get("response_format").Get("type").Text(), "json") ||
			strings.HasPrefix(root.Get("text").Get("format").Get("type").Text(), "json"),
		Credentials: slices.Concat(r.FieldsIn("tools", "authorization"), r.FieldsIn("tools", "headers"),
			r.FieldsIn("tools", "environment.network_policy.domain_secrets"), r.FieldsIn("tools", "container.network_policy.domain_secrets")),
	}
	traits.NoteModel(root.Get("moderation").Get("model").Text())
	noteRoutedModels(root, &traits)
	eachTool(root, func(tool jsontree.Value) {
		traits.NoteModel(tool.Get("model").Text())
		traits.NoteModel(tool.Get("svg").Get("model").Text())
	})
	for _, included := range root.Get("include").Elements() {
		traits.WantsTokens = traits.WantsTokens || strings.HasSuffix(included.Text(), "logprobs")
	}
	switch r.API.Task {
	case dialect.Embed, dialect.Complete:
		for _, element := range r.Conversation().Elements() {
			traits.TokenIDs = traits.TokenIDs || element.Kind() == jsontree.Number || element.Kind() == jsontree.Array
		}
	default:
		inspectHistory(root, &traits)
	}
	return traits
}

// noteRoutedModels notes those that OpenRouter would run: fallbacks, and the models
// of its plugins and its own tools.
func noteRoutedModels(root jsontree.Value, traits *dialect.Traits) {
	noteAll := func(list jsontree.Value) {
		for _, model := range list.Elements() {
			traits.NoteModel(model.Text())
		}
	}
	noteIn := func(settings jsontree.Value) {
		traits.NoteModel(settings.Get("model").Text())
		noteAll(settings.Get("analysis_models"))
	}
	noteAll(root.Get("models"))
	for _, plugin := range root.Get("plugins").Elements() {
		noteIn(plugin)
	}
	for _, tool := range root.Get("tools").Elements() {
		if strings.HasPrefix(tool.Get("type").Text(), "openrouter:") {
			noteIn(tool.Get("parameters"))
		}
	}
}

// eachTool visits the tools that a request defines. Codex's travel in its first
// item, and a namespace holds further ones.
func eachTool(holder jsontree.Value, visit func(tool jsontree.Value)) {
	for _, tool := range holder.Get("tools").Elements() {
		visit(tool)
		eachTool(tool, visit)
	}
	for _, item := range holder.Get("input").Elements() {
		eachTool(item, visit)
	}
}

func (vendor) Usage(root jsontree.Value) dialect.Usage {
	usage := root.Get("usage")
	if !usage.IsSet() {
		usage = root.Get("response").Get("usage")
	}
	return dialect.Usage{
		Prompt:     usage.Get("prompt_tokens").Int() + usage.Get("input_tokens").Int(),
		Completion: usage.Get("completion_tokens").Int() + usage.Get("output_tokens").Int(),
	}
}

var annotations = &dialect.Citations{Into: func(text *dialect.Leaf) []jsontree.Value {
	if text.Name != "text" && text.Name != "content" {
		return nil
	}
	return positions(text.Owner().Get("annotations"))
}}

// positions returns the numbers in a list of annotations, or in a single one.
func positions(annotations jsontree.Value) (numbers []jsontree.Value) {
	add := func(annotation jsontree.Value) {
		if inner := annotation.Get("url_citation"); inner.IsSet() {
			annotation = inner
		}
		numbers = dialect.Numbers(numbers, annotation, "start_index", "end_index")
	}
	for _, annotation := range annotations.Elements() {
		add(annotation)
	}
	add(annotations)
	return numbers
}
