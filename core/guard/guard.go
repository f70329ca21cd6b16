// Package guard applies a policy to one exchange with a model: it reads the
// request, removes identity, redacts, passes it on, and restores or redacts the
// answer. What it cannot read it refuses.
package guard

import (
	"io"
	"net/http"
	"strconv"

	"tunic/core/base/fault"
	"tunic/core/detect"
	"tunic/core/dialect"
	"tunic/core/dialect/apis"
	"tunic/core/redact"
)

// Config describes a Guard.
type Config struct {
	Hop      fault.Hop // the part that the Guard is in, for its refusals
	Policy   Policy
	Identity detect.Identity
	// Heartbeat keeps silent streams alive for the sake of a proxy in front.
	Heartbeat bool
	// AfterSidecar allows a request room for the labels that a sidecar put in.
	AfterSidecar bool
	// Remember carries restored values from one exchange to the next. It is for
	// one user's sidecar, never for a server that several share.
	Remember bool
	// Ledger, with Remember, is as for redact.NewMemory.
	Ledger string
}

// Guard is safe for concurrent use.
type Guard struct {
	config     Config
	next       http.RoundTripper
	redactor   *redact.Redactor
	output     redact.Detectors
	categories []detect.Category
}

// New returns a Guard in front of next.
func New(config Config, next http.RoundTripper) (*Guard, error) {
	var memory *redact.Memory
	if config.Remember {
		memory = redact.NewMemory(config.Ledger)
	}
	return build(config, next, memory)
}

// With returns a Guard with other settings that remembers what g does.
// Exchanges under way finish as they began.
func (g *Guard) With(config Config, next http.RoundTripper) (*Guard, error) {
	return build(config, next, g.redactor.Memory)
}

func build(config Config, next http.RoundTripper, memory *redact.Memory) (*Guard, error) {
	policy := config.Policy
	if err := policy.Check(); err != nil {
		return nil, err
	}
	input, err := policy.detectors(policy.Input, config.Identity)
	if err != nil {
		return nil, err
	}
	output, err := policy.detectors(policy.Output, config.Identity)
	if err != nil {
		return nil, err
	}
	return &Guard{config: config, next: next, output: output, categories: policy.Categories(), redactor: redact.New(redact.Options{
		Detectors: input, Hides: policy.Input.hides, Never: policy.Never,
		Mask: policy.Mode == Mask, Restore: policy.Restore, Memory: memory,
	})}, nil
}

// exchange is one request and its answer.
type exchange struct {
	*Guard
	call    Call
	outcome Outcome

	// The request itself is not kept while its answer streams.
	api        *dialect.API
	storedAs   string
	answer     *redact.Answer
	usage      dialect.Usage
	structured bool // the model was asked for JSON
	spoken     int  // bytes of text in the answer, for when there is no usage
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
		if x.config.Heartbeat && !x.api.Stream.NoComments {
			beating := startHeartbeat(to)
			defer beating.stop()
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
