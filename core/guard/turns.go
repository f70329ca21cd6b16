package guard

import (
	"cmp"

	"tunic/core/alias"
	"tunic/core/base/jsontree"
	"tunic/core/cite"
	"tunic/core/conversation"
	"tunic/core/dialect"
	"tunic/core/injection"
	"tunic/core/markup"
	"tunic/core/privacy"
	"tunic/core/redact"
)

const (
	// checkedRemark marks a turn that holds a URL or a name which the provider checks.
	checkedRemark = "checked"
	// maxSignals bounds the injection signals that a turn or a request lists.
	maxSignals = 100
)

var speakers = map[dialect.Role]conversation.Speaker{
	dialect.Tools: conversation.Setup, dialect.System: conversation.Setup,
	dialect.User: conversation.Prompt, dialect.Tool: conversation.Prompt, dialect.Assistant: conversation.Model,
}

// forms has those that are not read as plain text.
var forms = map[dialect.Form]redact.Form{
	dialect.JSON: redact.JSON, dialect.Script: redact.Script, dialect.Number: redact.Number, dialect.Thought: redact.Thought,
	dialect.Login: redact.Login, dialect.Location: redact.Repository, dialect.Speaker: redact.Name,
	dialect.Identifier: redact.Identifier,
}

// places say to the user where a secret was found.
var places = map[dialect.Role]string{
	dialect.Tools: "a tool's description", dialect.System: "the system prompt", dialect.User: "your message",
	dialect.Tool: "a tool's result", dialect.Assistant: "an earlier answer", "": "the request's settings",
}

// asTurns describes a request to the editor, which knows no API.
func (x *exchange) asTurns(request *dialect.Request, turns []dialect.Turn, report *Request) *conversation.Request {
	api := request.API
	described := &conversation.Request{
		Turns: make([]conversation.Turn, len(turns)), Scope: x.call.Scope, Stored: request.Stored, Compacted: request.Compacted,
		Unanswered: api.Task == dialect.Count, Embedding: api.Task == dialect.Embed,
	}
	for i, turn := range turns {
		described.Turns[i] = conversation.Turn{
			Speaker: speakers[turn.Role], Name: api.Path + turn.Field, Raw: turn.Value.Raw(),
			Read: func() conversation.Contents { return x.read(turn) },
		}
	}
	if policy := x.config.Policy; api.AddNote != nil && policy.AddsNote() {
		described.AddNote = func(turn int) bool {
			var beside dialect.Turn
			if turn != conversation.SystemPrompt {
				beside = turns[turn]
			}
			if !api.AddNote(request, beside, note) {
				return false
			}
			report.Note = note
			return true
		}
	}
	return described
}

// read returns what a turn holds.
func (x *exchange) read(turn dialect.Turn) conversation.Contents {
	contents := conversation.Contents{Where: places[turn.Role]}
	origin, signals, checked := turn.Value.Start(), 0, false
	turn.Walk(func(leaf *dialect.Leaf) {
		raw, start := leaf.Text()
		if alias.Needed(leaf, x.editor.Redactor.Detectors) {
			contents.Texts = append(contents.Texts, conversation.Text{Start: start - origin, End: start - origin + len(raw), Form: redact.Name})
			contents.Remarks = append(contents.Remarks, conversation.Remark{What: alias.Remark})
		}
		switch {
		case leaf.Form == dialect.Handle, leaf.Form == dialect.Sealed:
			contents.Handles = append(contents.Handles, conversation.Handle{Text: leaf.Value.Text(), Sealed: leaf.Form == dialect.Sealed})
			return
		case leaf.Form.Fixed(), leaf.Form == dialect.Media:
			return
		case !checked && (leaf.Form == dialect.URL || leaf.Form == dialect.Identifier):
			checked, contents.Remarks = true, append(contents.Remarks, conversation.Remark{What: checkedRemark})
		}
		start -= origin
		contents.Texts = append(contents.Texts, conversation.Text{Start: start, End: start + len(raw), Key: leaf.Context(), Form: forms[leaf.Form]})
		switch {
		case x.fileTexts[leaf.Value.Start()]:
			contents.Where = "an attached file"
		case leaf.Form == dialect.Text && leaf.IsForeign(turn):
			contents.Where = places[dialect.Tool]
		default:
			return
		}
		if x.config.Policy.OnInjection() == privacy.Off {
			return
		}
		for _, signal := range injection.Find(jsontree.Unescape(raw)) {
			if signals++; signals <= maxSignals {
				contents.Remarks = append(contents.Remarks, conversation.Remark{What: string(signal.Kind), Where: leaf.Where(), Signal: true})
			}
		}
	})
	return contents
}

// apply makes the editor's changes in the request, and returns them as ranges of its body.
func (x *exchange) apply(request *dialect.Request, turns []dialect.Turn, results []conversation.TurnResult, report *Request) markup.ByPlace {
	var all []redact.Change
	removed := dialect.Removals(report.RemovedFields)
	x.names, request.Refusal = alias.Settle(turns, results)
	for i, turn := range turns {
		changes := markup.SortByPlace(results[i].Changes)
		for j := range changes {
			change := &changes[j]
			if change.Start, change.End = change.Start+turn.Value.Start(), change.End+turn.Value.Start(); change.Effect != redact.Watched {
				request.Doc.Splice(change.Start, change.End, change.Text)
			}
		}
		if len(all) == 0 {
			all = changes // which spares a long list a copy
		} else {
			all = append(all, changes...)
		}
		if cites := request.API.Cites; cites != nil && turn.Role == dialect.Assistant && len(changes) > 0 {
			cite.ShiftHistory(cites, turn, changes)
		}
		if results[i].Stale {
			removed.Note(dropSigned(request, turn), "signed thinking, since your change of policy rewrote the text before it")
		}
		for _, remark := range results[i].Remarks {
			if remark.What == checkedRemark {
				request.Refusal = cmp.Or(request.Refusal, x.checkLabelled(turn, changes))
			} else if remark.Signal && len(x.outcome.Signals) < maxSignals {
				x.outcome.Signals = append(x.outcome.Signals, Signal{injection.Kind(remark.What), turn.Where() + remark.Where})
			}
		}
	}
	report.RemovedFields = removed
	return markup.SortByPlace(all)
}

// dropSigned takes out thinking whose signature the provider would refuse.
func dropSigned(request *dialect.Request, turn dialect.Turn) (dropped bool) {
	if request.API.Signed == nil {
		return false
	}
	for _, block := range request.API.Signed(turn) {
		if dropped = block.List.Remove(block.Value); block.List.IsEmpty() {
			request.Conversation().Remove(turn.Value)
		}
	}
	return dropped
}
