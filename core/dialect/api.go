// Package dialect states what differs between the APIs that Tunic carries:
// their routes, where their text lies, how their streams are put together,
// which fields identify the user, and the shape of their errors.
package dialect

import (
	"net/http"
	"slices"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
)

// Kind is a family of APIs.
type Kind string

// The kinds.
const (
	OpenAI    Kind = "openai"
	Anthropic Kind = "anthropic"
)

// API is one route.
type API struct {
	Name string
	Path string
	Kind Kind // empty for Models, which both kinds have

	turns     []string // root fields in reading order; the last holds the conversation
	tokenIDs  bool     // the conversation field may hold token ids
	alone     bool     // each turn stands alone
	readEvent func(*Event)
}

// The APIs.
var (
	Chat = &API{Name: "Chat Completions", Path: "/v1/chat/completions", Kind: OpenAI,
		turns: []string{"tools", "functions", "messages"}, readEvent: readChoices}
	Completions = &API{Name: "Completions", Path: "/v1/completions", Kind: OpenAI,
		turns: []string{"prompt"}, tokenIDs: true, readEvent: readChoices}
	Embeddings = &API{Name: "Embeddings", Path: "/v1/embeddings", Kind: OpenAI,
		turns: []string{"input"}, tokenIDs: true, alone: true}
	Responses = &API{Name: "Responses", Path: "/v1/responses", Kind: OpenAI,
		turns: []string{"tools", "instructions", "input"}, readEvent: readResponseEvent}
	Messages = &API{Name: "Messages", Path: "/v1/messages", Kind: Anthropic,
		turns: []string{"tools", "system", "messages"}, readEvent: readMessageEvent}
	CountTokens = &API{Name: "Count tokens", Path: "/v1/messages/count_tokens", Kind: Anthropic,
		turns: Messages.turns}
	Models = &API{Name: "Models", Path: "/v1/models"}
)

var apis = []*API{Chat, Responses, Messages, CountTokens, Embeddings, Completions, Models}

// Method returns the one method that the route takes.
func (a *API) Method() string {
	if a == Models {
		return http.MethodGet
	}
	return http.MethodPost
}

// Route returns the API that r calls, or hop's refusal. Only exact pairs of
// method and path pass.
func Route(r *http.Request, hop fault.Hop) (*API, *fault.Error) {
	if strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		// On 426, and on nothing else, Codex falls back to POST at once.
		return nil, fault.New(hop, http.StatusUpgradeRequired, "no_websocket", "WebSocket is not supported; send a POST instead")
	}
	for _, api := range apis {
		if api.Path != r.URL.Path {
			continue
		}
		if r.Method != api.Method() {
			return nil, fault.New(hop, http.StatusMethodNotAllowed, "wrong_method", api.Path+" takes "+api.Method()+" only")
		}
		return api, nil
	}
	paths := make([]string, len(apis))
	for i, api := range apis {
		paths[i] = api.Path
	}
	return nil, fault.New(hop, http.StatusNotFound, "unknown_route",
		"this route is not carried; check the base URL. The routes are "+strings.Join(paths, ", "))
}

// EndsInRoute reports whether a URL's path is that of one API, and so no base URL.
func EndsInRoute(path string) bool {
	return slices.ContainsFunc(apis, func(api *API) bool { return strings.HasSuffix(path, api.Path) }) ||
		strings.HasSuffix(path, "/chat/completions")
}

// KindOf returns the family that r speaks, even if its route is unknown.
func KindOf(r *http.Request) Kind {
	if strings.HasPrefix(r.URL.Path, Messages.Path) || r.Header.Get("Anthropic-Version") != "" {
		return Anthropic
	}
	return OpenAI
}

// Credential returns the key that r carries in either API's way.
func Credential(r *http.Request) string {
	if key := r.Header.Get("X-Api-Key"); key != "" {
		return key
	}
	return httpx.Bearer(r)
}
