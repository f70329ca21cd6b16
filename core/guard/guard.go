// Package guard applies a policy to one exchange with a model: it reads the
// request, removes identity, redacts, passes it on, and restores or redacts the
// answer. What it cannot read it refuses.
package guard

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"tunic/core/alias"
	"tunic/core/base/fault"
	"tunic/core/base/sse"
	"tunic/core/cite"
	"tunic/core/conversation"
	"tunic/core/detect"
	"tunic/core/dialect"
	"tunic/core/dialect/apis"
	"tunic/core/privacy"
	"tunic/core/redact"
	"tunic/core/release"
)

// Config describes a Guard.
type Config struct {
	Hop      fault.Hop // the part that the Guard is in, for its refusals
	Policy   privacy.Policy
	Identity detect.Identity
	// Heartbeat keeps silent streams alive for the sake of a proxy in front.
	Heartbeat bool
	// RefuseUnreadable stops a request with a file that cannot be read, and does not
	// leave the file out: an application would never notice a sentence in its place.
	RefuseUnreadable bool
	// AfterSidecar allows a request room for the labels that a sidecar put in.
	AfterSidecar bool
	// Terms are hidden as the policy's own are, but were learnt and not asked for:
	// a change in them rewrites no history.
	Terms []string
	// Store keeps the conversations of one user's sidecar. It is never for a
	// server that several share.
	Store *conversation.Store
	// Profile names where requests go, among all that use the Store.
	Profile string
	// EmbeddingKey gives the key for the stand-ins in embeddings. It is called for
	// each request that needs one. With none, they hold only as long as the Guard.
	EmbeddingKey func() ([]byte, error)
	// Files, if set, carries what was read from files over from an earlier Guard.
	Files *FileMemory
	// AskFile, if set, asks the user whether one file may pass unchecked.
	AskFile func(context.Context, FileQuestion) bool
}

// Guard is safe for concurrent use.
type Guard struct {
	config Config
	next   http.RoundTripper
	editor *conversation.Editor
	output redact.Detectors
	files  *FileMemory
}

// New returns a Guard in front of next.
func New(config Config, next http.RoundTripper) (*Guard, error) {
	policy := config.Policy
	if err := policy.Check(); err != nil {
		return nil, err
	}
	options := conversation.Options{
		Store: config.Store, Profile: config.Profile, EmbeddingKey: config.EmbeddingKey, Strict: policy.Strict,
		// Each of these bears on how a request's text comes out.
		Policy: fmt.Sprintf("%q %q %t %t %q %q %q %t", policy.Input, policy.Mode, policy.Restore, policy.Strict, policy.Always, policy.Never, policy.Patterns,
			policy.Attachments == privacy.PassFiles),
	}
	if options.EmbeddingKey == nil {
		key := []byte(rand.Text())
		options.EmbeddingKey = func() ([]byte, error) { return key, nil }
	}
	for _, pattern := range policy.Patterns {
		options.OwnRules = append(options.OwnRules, pattern.Name)
	}
	policy.Always = slices.Concat(policy.Always, config.Terms)
	input, err := policy.InputDetectors(config.Identity)
	if err != nil {
		return nil, err
	}
	output, err := policy.OutputDetectors(config.Identity)
	if err != nil {
		return nil, err
	}
	options.Redactor = redact.New(redact.Options{
		Detectors: input, Categories: policy.Labels(), Hidden: policy.Hidden(),
		Always: policy.Always, Never: policy.Never, Mask: policy.Mode == privacy.Mask, Restore: policy.Restore,
	})
	return &Guard{config: config, next: next, editor: conversation.NewEditor(options), output: output, files: cmp.Or(config.Files, NewFileMemory())}, nil
}

// exchange is one request and its answer.
type exchange struct {
	*Guard
	ctx     context.Context
	call    Call
	outcome Outcome

	fileTexts map[int]bool // where in the body each file's text starts
	askUntil  time.Time    // when questions about files end

	// The request itself is not kept while its answer streams.
	api        *dialect.API
	record     *conversation.Exchange
	answer     *redact.Answer
	usage      dialect.Usage
	documents  cite.Documents
	names      alias.Names
	structured bool // the model was asked for JSON
	spoken     int  // bytes of text in the answer, for when there is no usage

	types     dialect.ArgumentTypes
	verdicts  map[release.Call]verdict
	withdrawn dialect.Withdrawn
	// idle is the event that keeps the stream alive while a call is held.
	idle atomic.Pointer[[]byte]
}

// Serve answers r, with the provider's answer or with an error in the shape of
// r's API.
func (g *Guard) Serve(w http.ResponseWriter, r *http.Request, call Call) Outcome {
	x := &exchange{Guard: g, call: call}
	response, refusal := x.run(r)
	if refusal != nil {
		x.outcome.Status, x.outcome.Fault = refusal.Status, refusal
		apis.WriteError(w, r, refusal)
		return x.finish()
	}
	x.outcome.Status = response.StatusCode
	x.send(w, response)
	return x.finish()
}

func (x *exchange) send(w http.ResponseWriter, response *http.Response) {
	defer response.Body.Close()
	for name, values := range response.Header {
		w.Header()[name] = values
	}
	var to io.Writer = w
	if response.ContentLength >= 0 {
		w.Header().Set("Content-Length", strconv.FormatInt(response.ContentLength, 10))
		w.WriteHeader(response.StatusCode)
	} else {
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("X-Accel-Buffering", "no") // else nginx gathers the stream
		w.WriteHeader(response.StatusCode)
		to = flushing{w}
		_, _ = to.Write(nil)
		if x.config.Heartbeat || x.holdsCalls() {
			beating := sse.StartHeartbeat(to, x.signOfLife)
			defer beating.Stop()
			to = beating
		}
	}
	if _, err := io.Copy(to, response.Body); err != nil && x.outcome.Fault == nil {
		x.outcome.Fault = fault.New(x.config.Hop, fault.StatusClientGone, "cancelled", "the tool stopped reading the answer")
	}
}

type flushing struct{ w http.ResponseWriter }

func (f flushing) Write(p []byte) (int, error) {
	n, err := f.w.Write(p)
	if err == nil {
		err = http.NewResponseController(f.w).Flush()
	}
	return n, err
}

// RoundTrip is Serve for a Guard in the middle of a path.
func (g *Guard) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Body != nil {
		defer r.Body.Close()
	}
	response, refusal := (&exchange{Guard: g}).run(r)
	if refusal != nil {
		return nil, refusal
	}
	return response, nil
}

func (x *exchange) run(r *http.Request) (*http.Response, *fault.Error) {
	x.ctx = r.Context()
	var call dialect.Call
	out, refusal := x.prepare(r, &call)
	if refusal != nil {
		return nil, refusal
	}
	response, err := x.next.RoundTrip(out)
	call.Request = nil
	if err != nil {
		return nil, fault.From(err, fault.Provider)
	}
	return x.receive(response)
}

func (x *exchange) finish() Outcome {
	o := x.outcome
	if x.answer == nil {
		return o
	}
	o.Output, o.Restored, o.Unrestored = count(x.answer.Found), x.answer.Restored(), x.answer.Unrestored
	if x.usage.Prompt > 0 {
		o.PromptTokens = x.usage.Prompt
	}
	if o.CompletionTokens = x.usage.Completion; o.CompletionTokens == 0 {
		o.CompletionTokens = (x.spoken + dialect.BytesPerToken - 1) / dialect.BytesPerToken
	}
	return o
}

func count(found redact.Tally) Counts {
	counts := make(Counts, len(found))
	for category, values := range found {
		counts[category] = len(values)
	}
	return counts
}
