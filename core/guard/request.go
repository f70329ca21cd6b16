package guard

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/cite"
	"tunic/core/conversation"
	"tunic/core/dialect"
	"tunic/core/dialect/apis"
	"tunic/core/markup"
	"tunic/core/privacy"
	"tunic/core/redact"
)

// CodeTooManyFindings is the code of a request that was scanned and held too much.
const CodeTooManyFindings = "too_many_findings"

// maxModelName bounds the one string of the tool's that goes into records.
const maxModelName = 128

// changeSize is roughly what a redact.Change takes with its label.
const changeSize = 112

// prepare returns the request that may leave, or why none may.
func (x *exchange) prepare(r *http.Request, call *dialect.Call) (*http.Request, *fault.Error) {
	api, refusal := apis.Route(r, x.config.Hop)
	if refusal != nil {
		return nil, refusal
	}
	x.outcome.Path, x.outcome.Task = api.Path, api.Task
	request, refusal := api.ReadRequest(r, x.config.Hop, x.requestLimit())
	if refusal != nil {
		return nil, refusal
	}
	began := time.Now()
	x.outcome.Model, x.outcome.Stream = x.modelName(request.Model), request.Stream
	report := &Request{API: api.Name, Model: x.outcome.Model, Stream: request.Stream, Original: request.Body}
	report.PromptTokens = request.EstimateTokens()
	x.outcome.PromptTokens = report.PromptTokens
	if x.call.Admit != nil {
		if refusal := x.call.Admit(report.PromptTokens); refusal != nil {
			return nil, refusal
		}
	}
	request, files, refusal := x.openFiles(r.Context(), request)
	if refusal != nil {
		return nil, refusal
	}
	report.RemovedFields = request.RemoveIdentity()
	changes, refusal := x.redact(request, report)
	if refusal != nil {
		return nil, refusal
	}
	report.Counts = count(x.record.Found)
	changes = x.withDoubts(files, changes, report.Counts)
	refusal = cmp.Or(x.blocked("request", x.config.Policy.Input, changes), x.checkCredentials(request, changes), x.checkSignals())
	if refusal == nil && request.Refusal != nil {
		refusal = request.Refusal.At(x.config.Hop)
	}
	opened := request
	if refusal == nil {
		request, report.Files, refusal = x.closeFiles(r.Context(), opened, files, changes)
	}
	if refusal == nil {
		if x.documents, request.Refusal = cite.Of(opened, request, changes); request.Refusal != nil {
			refusal = request.Refusal.At(x.config.Hop)
		}
	}
	api.Dialect.Finish(request)
	x.api, x.answer, x.structured = api, x.record.Answer(), request.WantsJSON
	x.record.RecordHandle(request.StoredAs)
	if x.holdsCalls() && x.answer.RestoresNumbers() {
		x.types = request.ArgumentTypes()
	}

	if opened != request { // a document's text is not the size of its file
		report.PromptTokens = request.EstimateTokens()
	}
	x.outcome.Input, x.outcome.PromptTokens = report.Counts, report.PromptTokens
	header, removed := api.RequestHeader(r.Header)
	report.RemovedHeaders = removed
	if refusal == nil {
		report.Sent = request.Doc.Bytes()
	}
	if len(report.Sent) > httpx.MaxForwarded {
		report.Sent, refusal = nil, fault.New(x.config.Hop, http.StatusRequestEntityTooLarge, "body_too_large",
			fmt.Sprintf("with its labels the body is larger than %d MiB", httpx.MaxForwarded>>20))
	}
	if api.Task == dialect.List {
		report.Original, report.Sent = []byte{}, []byte{}
	}
	report.Took = time.Since(began)
	if x.call.Watcher != nil {
		report.SentHeaders = slices.Sorted(maps.Keys(header))
		report.Footprint = len(report.Original) + request.Doc.Footprint() + changeSize*cap(changes)
		if request.Doc.Changed() {
			report.Footprint += len(report.Sent)
		}
		if opened != request { // the files' text, the body and the covered pictures
			report.Footprint += len(opened.Body) + opened.Doc.Footprint() + 2*len(report.Sent)
		}
		rules := x.config.Policy.Input
		report.passages = func() []markup.Passage { return passages(opened, changes, rules, report.Note) }
		x.call.Watcher.Request(report)
	}
	if refusal != nil {
		return nil, refusal
	}
	*call = dialect.Call{Request: request, Conversation: x.record.Conversation(), Tokens: report.PromptTokens}
	target := url.URL{Scheme: "https", Host: "provider.invalid", Path: request.Path}
	return request.Outbound(dialect.WithCall(r.Context(), call), target, header), nil
}

func (x *exchange) requestLimit() int64 {
	if x.config.AfterSidecar {
		return httpx.MaxForwarded
	}
	return httpx.MaxRequest
}

// modelName is the model for records, which must not become a way to get a
// prompt into them.
func (x *exchange) modelName(model string) string {
	if len(model) > maxModelName || strings.ContainsFunc(model, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "(unreadable)"
	}
	if hide := x.editor.Redactor.Hide; hide != nil && len(hide.Find("model", model)) > 0 {
		return "(hidden)"
	}
	return strings.Clone(model)
}

// redact splices labels into the request, and returns the changes.
func (x *exchange) redact(request *dialect.Request, report *Request) (markup.ByPlace, *fault.Error) {
	input := x.editor.Redactor.Detectors
	switch {
	case input.Hide != nil && request.TokenIDs:
		return nil, x.refuse("token_ids", "the prompt is given as token ids, which cannot be scanned; send it as text")
	case x.output.Hide != nil && request.WantsTokens:
		return nil, x.refuse("logprobs", "logprobs would spell out what is redacted from the answer; ask without them")
	case request.API.Task == dialect.List,
		input.Hide == nil && input.Watch == nil && x.output.Hide == nil && x.config.Policy.OnInjection() == privacy.Off:
		x.record = x.editor.Untouched()
		return nil, nil
	}
	// Even with no input rules, labels in the answer must avoid look-alikes.
	turns := slices.Collect(request.Turns())
	record, results, err := x.edit(x.asTurns(request, turns, report), report.PromptTokens)
	switch refusal, refused := errors.AsType[*fault.Error](err); {
	case refused:
		return nil, refusal
	case errors.Is(err, redact.ErrInvalidString):
		return nil, x.refuse("invalid_json", "the body is not valid JSON: "+err.Error())
	case errors.Is(err, conversation.ErrEmbeddingKey):
		return nil, x.refuse("embedding_key", err.Error())
	case errors.Is(err, conversation.ErrStore):
		return nil, x.vaultFailed(err)
	case err != nil:
		return nil, x.refuse(CodeTooManyFindings, err.Error())
	}
	x.record = record
	return x.apply(request, turns, results, report), nil
}

// vaultFailed is a 400, because tools retry a 5xx for minutes without showing its message.
func (x *exchange) vaultFailed(err error) *fault.Error {
	if err == nil {
		return nil
	}
	return x.refuse("vault", err.Error()+"; mend that, or set `vault: false` to keep it in memory")
}

// checkSignals refuses a request with an injection signal, if the policy says so.
func (x *exchange) checkSignals() *fault.Error {
	if len(x.outcome.Signals) == 0 || x.config.Policy.OnInjection() != privacy.Block {
		return nil
	}
	first := x.outcome.Signals[0]
	x.outcome.Blocked = true
	return x.refuse("injection_blocked", first.Where+" holds "+first.Kind.Title()+", which the policy blocks")
}

// checkCredentials refuses a request whose provider-run tool would be given a
// label to log in with.
func (x *exchange) checkCredentials(request *dialect.Request, changes markup.ByPlace) *fault.Error {
	for _, field := range request.Credentials {
		where, value := field.Name, field.Value
		if slices.ContainsFunc(changes.Within(value.Start(), len(value.Raw())), func(c redact.Change) bool { return c.Effect == redact.Hidden }) {
			return x.refuse("hidden_credential", where+" holds a secret for the provider to log in with, which cannot work while it is hidden; "+
				"to send it, and so tell the provider whose account it is, add it to the values that are never hidden")
		}
	}
	return nil
}

// blocked returns the refusal that the changes call for, if any.
func (x *exchange) blocked(what string, rules privacy.Rules, changes []redact.Change) *fault.Error {
	var categories []string
	for _, change := range changes {
		hides := change.Effect == redact.Hidden || change.Effect == redact.Reverted && change.Category != ""
		if hides && rules.For(change.Category) == privacy.Block && !slices.Contains(categories, string(change.Category)) {
			categories = append(categories, string(change.Category))
		}
	}
	if categories == nil {
		return nil
	}
	x.outcome.Blocked = true
	return x.refuse(what+"_blocked", "the "+what+" holds "+strings.Join(categories, " and ")+", which the policy blocks")
}

func (x *exchange) refuse(code, message string) *fault.Error {
	return fault.New(x.config.Hop, http.StatusBadRequest, code, message)
}
