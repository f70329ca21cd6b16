package guard

import (
	"context"
	"time"

	"tunic/core/base/fault"
	"tunic/core/detect"
	"tunic/core/dialect"
	"tunic/core/injection"
	"tunic/core/markup"
	"tunic/core/release"
)

// Call is what the door knows about one request. The zero value works.
type Call struct {
	// Scope keeps tenants' cached scans apart, so that the time a scan takes
	// tells one tenant nothing of another's prompts.
	Scope string
	// Admit, if set, may refuse the request once it has been read, before the
	// work of scanning it.
	Admit func(promptTokens int) *fault.Error
	// Watcher, if set, is shown the exchange with its content.
	Watcher Watcher
	// Ask, if set, puts a call that would get a secret to the user. It must
	// return when ctx ends. With none, the secret is withheld.
	Ask func(ctx context.Context, question release.Question) release.Decision
}

// Watcher follows one exchange, on the goroutine that serves it.
type Watcher interface {
	// Request is called once the request is redacted, even if it is then
	// blocked. The Request does not change afterwards and may be kept.
	Request(*Request)
	// Head is called when the answer begins.
	Head(status int, removedHeaders []string)
	// Answer gives the next piece of text. Pieces with the same Where follow
	// one another, and each one's Marks count from its own start. Before is
	// what the model wrote, After what the tool gets.
	Answer(markup.Passage)
}

// Request is a request as the guard read it. It holds content.
type Request struct {
	API            string // such as "Chat Completions"
	Model          string
	Stream         bool
	Original, Sent []byte // decoded bodies; Sent is nil if the request was blocked
	SentHeaders    []string
	RemovedHeaders []string
	RemovedFields  []string // identity fields removed or made neutral
	Files          []File
	Note           string // what the model was told about labels, if anything
	Counts         Counts
	PromptTokens   int // an estimate from the text
	Took           time.Duration
	Footprint      int // roughly the bytes that keeping the Request keeps alive

	passages func() []markup.Passage
}

// Passages returns the request's text in reading order. It is worked out on
// each call, in time linear in the body, and is safe on any goroutine.
func (r *Request) Passages() []markup.Passage {
	if r.passages == nil {
		return nil
	}
	return r.passages()
}

// Counts is the number of different values found in each category.
type Counts map[detect.Category]int

// Outcome sums up an exchange. Apart from Model, which the tool chose and is
// cut to a sane length, it holds no content.
type Outcome struct {
	Path             string // a known route, or "" for any other
	Task             dialect.Task
	Model            string
	Stream           bool
	Status           int          // as sent to the tool
	Fault            *fault.Error // why Tunic refused or broke off; nil for a provider's own error
	Blocked          bool
	Input, Output    Counts
	PromptTokens     int // the provider's figure, or else an estimate
	CompletionTokens int
	Restored         int           // different values that came back
	Unrestored       []string      // labels that the model invented or mangled
	Calls            []CallOutcome // the calls that wanted a secret, or were stopped
	Signals          []Signal
}

// CallOutcome is what became of a tool call.
type CallOutcome struct {
	Tool    string   // as the model named it, cut to a sane length
	Secrets []string // their labels
	Result  CallResult
}

// CallResult says whether a call got its values.
type CallResult string

// The results.
const (
	Released CallResult = "released"
	Withheld CallResult = "withheld" // by the policy or by the user
	Stopped  CallResult = "stopped"  // a value could not be written exactly
)

// Signal is text in a tool's result or a document that addresses the model.
type Signal struct {
	Kind  injection.Kind
	Where string
}
