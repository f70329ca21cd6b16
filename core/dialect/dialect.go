// Package dialect is what the rest of Tunic needs to know of an API, and the
// code that works from that knowledge. The knowledge itself is in one package a
// vendor beneath this one, and package apis lists those.
package dialect

import (
	"net/http"
	"net/url"

	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
)

// Kind names a Dialect in settings.
type Kind string

// The kinds.
const (
	OpenAI    Kind = "openai"
	Anthropic Kind = "anthropic"
	Gemini    Kind = "gemini"
)

// Dialect is what holds for all of one vendor's routes.
type Dialect interface {
	Kind() Kind
	APIs() []*API
	// Version is the first step of its routes, and the last of a base URL.
	Version() string
	// Claims reports whether r, whose route may be unknown, is plainly in this dialect.
	Claims(r *http.Request) bool

	// Credential returns the key that r carries in this dialect's way, if any.
	Credential(r *http.Request) string
	// Authorize adds a key, which may be empty, and what else every call needs.
	Authorize(header http.Header, key string)
	// Headers are those that a provider needs and that tell nothing of the user.
	Headers() []string
	// Query returns the part of a query string that is passed on.
	Query(from url.Values) string
	ErrorBody(e *fault.Error) string

	Schema() *Schema
	// Inspect reads what a request asks for, apart from its text.
	Inspect(r *Request) Traits
	// RemoveIdentity removes, or makes neutral, the fields that identify the user
	// or link conversations.
	RemoveIdentity(r *Request, removed *Removals)
	// Place fills in what may stand in the place of the file at leaf.
	Place(a *Attachment, leaf *Leaf, turn Turn)
	// Finish makes the changes that depend on the redacted text. It comes last.
	Finish(r *Request)
	// Share holds a request to the rules for an account that strangers share.
	Share(r *Request, rules SharedRules) *Refusal
	// Usage reads the provider's count of tokens from an answer or an event.
	Usage(root jsontree.Value) Usage
}

// Task is what a route is for.
type Task uint8

// The tasks.
const (
	Converse Task = iota // the model answers a conversation
	Complete             // the model goes on with a bare text
	Count                // a conversation's tokens are counted
	Embed                // each input becomes a vector
	List                 // the models are listed, or one is described
)

// API is one route.
type API struct {
	Name string
	Path string // {model} stands for the model's name, and {model...} for one that may hold / and :
	// OtherVersion, if set, may stand for the dialect's Version in a tool's path.
	OtherVersion string
	Dialect      Dialect
	Task         Task

	// Turns are the root fields in reading order. The last holds the conversation.
	Turns []string
	// Role says who speaks in a root field, or in one item of the conversation.
	Role func(field string, item jsontree.Value) Role
	// AddNote adds a text for the model to a turn, or with the zero Turn to the
	// system prompt. It is nil where there is no place for one.
	AddNote func(r *Request, beside Turn, note string) (added bool)
	// Signed returns the signed thinking in a turn that is bound to the history before it.
	Signed func(turn Turn) []Block

	Stream *Stream    // nil if the route never streams
	Calls  *Calls     // nil if its answers call no tools
	Cites  *Citations // nil if they point into no text by counting
	Quotes *Quotes    // nil if they point into no document of the request
	Models *ModelList // set if it lists models
}

// Method returns the one method that the route takes.
func (a *API) Method() string {
	if a.Task == List {
		return http.MethodGet
	}
	return http.MethodPost
}

// Role is who speaks in a turn.
type Role string

// The roles. Fields outside the conversation have none.
const (
	Tools     Role = "tools" // their definitions
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Block is a part of a turn that can be taken out of it.
type Block struct{ List, Value jsontree.Value }

// ModelList is how a route lists models.
type ModelList struct {
	Field string // holds the list
	Query string // asks for the largest page
	Name  func(entry jsontree.Value) string
	// Entry returns the JSON for a model of which only the name is known.
	Entry func(name string) string
	// Render returns a whole list, given each entry's name and JSON.
	Render func(names, entries []string) string
}

// Refusal is why a request cannot be carried. It holds no content.
type Refusal struct{ Code, Message string }
