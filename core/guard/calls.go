package guard

import (
	"cmp"
	"slices"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
	"tunic/core/detect"
	"tunic/core/dialect"
	"tunic/core/privacy"
	"tunic/core/redact"
	"tunic/core/release"
)

const (
	// maxCalls bounds the calls of one answer.
	maxCalls = 1024
	// maxToolName bounds a tool's name in an Outcome.
	maxToolName = 128
)

var errTooManyCalls = unreadable("it holds too many tool calls")

// verdict is what becomes of a call.
type verdict struct {
	arguments string // what the tool gets
	reason    string // if set, the call becomes this text instead
}

var callForms = map[dialect.Form]release.Form{dialect.JSON: release.JSON, dialect.Script: release.Script, dialect.Text: release.Text}

// toolCall is a call as the model wrote it.
type toolCall struct {
	id, tool string
	form     dialect.Form
}

func callOf(part dialect.CallPart) toolCall { return toolCall{part.ID, part.Tool, part.Form} }

// holdsCalls reports whether calls are finished whole. How a value is spelt, and
// whether a secret may go there at all, depends on all of a call.
func (x *exchange) holdsCalls() bool { return x.api.Calls != nil && x.answer.Restores() }

// finishWhole puts the finished arguments in the place of a part that has them all.
func (x *exchange) finishWhole(part dialect.CallPart, call toolCall) *fault.Error {
	written, isString := part.Arguments.Raw(), part.Arguments.Kind() == jsontree.String
	if isString {
		written = part.Arguments.Text()
	}
	given, refusal := x.finishCall(call, written)
	switch {
	case given == written:
		given = part.Arguments.Raw()
	case isString:
		given = jsontree.Quote(given)
	}
	part.Arguments.Replace(given)
	return refusal
}

// finishCall returns the arguments that the tool gets. If the call is to become
// text it returns them as they were, and notes that in withdrawn. Each copy of a
// call in a stream gets the same verdict.
func (x *exchange) finishCall(call toolCall, written string) (string, *fault.Error) {
	key := release.Call{Tool: x.names.Tool(call.tool), Form: callForms[call.form], Arguments: written}
	v, decided := x.verdicts[key]
	if !decided && written != "" {
		if len(x.verdicts) == maxCalls {
			return written, errTooManyCalls
		}
		var refusal *fault.Error
		if v, refusal = x.decide(call, key); refusal != nil {
			return written, refusal
		}
		if x.verdicts == nil {
			x.verdicts, x.withdrawn.Reasons = map[release.Call]verdict{}, map[string]string{}
		}
		x.verdicts[key] = v
	}
	w := &x.withdrawn
	if v.reason != "" {
		w.Reasons[call.id], w.Kept = v.reason, slices.DeleteFunc(w.Kept, func(id string) bool { return id == call.id })
		return written, nil
	}
	if _, withdrawn := w.Reasons[call.id]; !withdrawn && !slices.Contains(w.Kept, call.id) {
		w.Kept = append(w.Kept, call.id)
	}
	return v.arguments, nil
}

func (x *exchange) decide(call toolCall, whole release.Call) (verdict, *fault.Error) {
	x.spoken += len(whole.Arguments)
	written := whole.Arguments
	hidden, found := x.findInCall(call, written)
	if refusal := x.blocked("answer", x.config.Policy.Output, hidden); refusal != nil {
		return verdict{}, refusal
	}
	whole.Arguments = redact.Apply(written, hidden)
	plan := release.Prepare(whole, x.answer.Slots, release.AutoShell)
	reason, result := plan.Stop, Stopped
	if reason == "" && !x.mayHaveSecrets(whole.Tool, plan) {
		reason, result = release.WithheldReason(secretLabels(plan.Gated)), Withheld
	}
	if reason == "" {
		if call.form == dialect.JSON && len(plan.Used) > 0 {
			restored := map[string]bool{}
			for _, slot := range plan.Used {
				restored[slot.Value] = true
			}
			plan.Arguments = x.types.Conform(whole.Tool, plan.Arguments, func(value string) bool { return restored[value] })
		}
		x.answer.Used(plan.Used)
		x.noteCall(call, secretLabels(plan.Used), Released)
		x.record.RecordCall(whole.Arguments, plan.Arguments, forms[call.form], x.answer.Slots)
		x.reportCall(call, written, found, len(plan.Used) > 0)
		return verdict{arguments: plan.Arguments}, nil
	}
	x.noteCall(call, secretLabels(plan.Gated), result)
	x.reportCall(call, written, found, false)
	refused, isCommand := release.Refusal(whole, reason, release.AutoShell)
	if !isCommand {
		x.record.RecordText(reason, nil)
		return verdict{reason: reason}, nil
	}
	x.record.RecordCall(whole.Arguments, refused, forms[call.form], nil)
	return verdict{arguments: refused}, nil
}

// findInCall applies the output rules. It returns what is hidden, and what to report.
func (x *exchange) findInCall(call toolCall, written string) (hidden, found []redact.Change) {
	find := func(detector *detect.Detector, watch bool) (changes []redact.Change) {
		if detector != nil {
			_, changes = x.answer.Stream(redact.Reading{Form: forms[call.form], Detector: detector, Watch: watch, Restores: redact.None}).Write(written, true)
		}
		return changes
	}
	hidden, found = find(x.output.Hide, false), find(x.output.Watch, true)
	if x.output.Hide != nil {
		found = hidden
	}
	return hidden, found
}

// mayHaveSecrets reports whether the policy, or else the user, lets a call have
// the secrets that it would pass on.
func (x *exchange) mayHaveSecrets(tool string, plan release.Plan) bool {
	switch way := x.config.Policy.SecretsFor(tool); {
	case len(plan.Gated) == 0, way == privacy.AllowSecrets, way == privacy.AskForSecrets && x.record.Allowed(plan.Gated):
		return true
	case way == privacy.WithholdSecrets, x.call.Ask == nil:
		return false
	}
	question := release.Question{Tool: tool, Covered: plan.Covered, Signalled: x.record.Signalled()}
	for _, slot := range distinctSecrets(plan.Gated) {
		question.Secrets = append(question.Secrets, release.Origin{Label: slot.Label, Where: x.answer.Entry(slot).Where})
	}
	decision := x.call.Ask(x.ctx, question)
	if decision == release.AllowConversation {
		x.record.Allow(plan.Gated)
	}
	return decision != release.Withhold
}

// distinctSecrets returns the first slot of each secret.
func distinctSecrets(slots []release.Slot) (secrets []release.Slot) {
	seen := map[string]bool{}
	for _, slot := range slots {
		if slot.Secret && !seen[slot.Label] {
			secrets, seen[slot.Label] = append(secrets, slot), true
		}
	}
	return secrets
}

func secretLabels(slots []release.Slot) (labels []string) {
	for _, slot := range distinctSecrets(slots) {
		labels = append(labels, slot.Label)
	}
	return labels
}

func (x *exchange) noteCall(call toolCall, secrets []string, result CallResult) {
	if result == Released && len(secrets) == 0 {
		return
	}
	tool := strings.ToValidUTF8(call.tool[:min(len(call.tool), maxToolName)], "")
	x.outcome.Calls = append(x.outcome.Calls, CallOutcome{Tool: strings.Clone(tool), Secrets: secrets, Result: result})
}

// reportCall shows a call with each value as it is, however it was quoted.
func (x *exchange) reportCall(call toolCall, written string, found []redact.Change, restored bool) {
	if x.call.Watcher == nil || written == "{}" {
		return
	}
	if restored {
		for _, slot := range x.answer.Slots(written) {
			change := redact.Change{Start: slot.Start, End: slot.End, Text: slot.Value, Effect: redact.Restored, Label: slot.Label}
			if change.Category = x.answer.Entry(slot).Label.Category; call.form != dialect.Text {
				change.Text = jsontree.Escape(change.Text)
			}
			found = append(found, change)
		}
	}
	slices.SortFunc(found, func(a, b redact.Change) int { return cmp.Compare(a.Start, b.Start) })
	end := 0
	found = slices.DeleteFunc(found, func(c redact.Change) bool {
		overlaps := c.Start < end
		end = max(end, c.End)
		return overlaps
	})
	x.report(dialect.Channel{Name: call.id + ".arguments"}, written, found)
}

// withdraw turns the calls that may not run into text, in an answer or an event
// that has been rewritten. The results are those of dialect.Calls.Withdraw.
func (x *exchange) withdraw(data []byte) (_ []byte, first []dialect.Frame, keep bool) {
	if len(x.withdrawn.Reasons) == 0 {
		return data, nil, true
	}
	doc, err := jsontree.Parse(data)
	if err != nil {
		return nil, nil, false
	}
	first, keep = x.api.Calls.Withdraw(doc.Root(), &x.withdrawn)
	return doc.Bytes(), first, keep
}
