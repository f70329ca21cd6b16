package gemini

import (
	"strconv"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

// Each event is a whole response object, in which a part's position starts afresh.
var stream = &dialect.Stream{
	Read: readEvent, Channel: partChannel, DataOnly: true, PiecesReturn: true,
	Address: func(_ int, name string, value jsontree.Value) string {
		switch name {
		case "index", "role", "thought", "modelVersion", "responseId":
			return value.Raw()
		}
		return ""
	},
	Fail: func(e *fault.Error) dialect.Frame { return dialect.Frame{Data: vendor{}.ErrorBody(e)} },
	// After an event with no candidate, the Go SDK's chats forget the whole turn.
	Idle: func(jsontree.Value) dialect.Frame {
		return dialect.Frame{Data: `{"candidates":[{"content":{"role":"model","parts":[{"text":""}]}}]}`}
	},
}

func candidateName(candidate jsontree.Value) string {
	return "candidates[" + strconv.Itoa(candidate.Get("index").Int()) + "]"
}

func readEvent(e *dialect.Event) {
	e.Final = e.Root.Get("promptFeedback").Get("blockReason").IsSet()
	for _, candidate := range e.Root.Get("candidates").Elements() {
		name := candidateName(candidate)
		e.Opened = append(e.Opened, name)
		if positions := groundedAt(candidate); positions != nil {
			e.Cited = append(e.Cited, dialect.Cited{Channel: name + ".text", Positions: positions})
		}
		if candidate.Get("finishReason").Inside() != "" {
			e.Finished, e.Ends = append(e.Finished, name), append(e.Ends, name)
			continue
		}
		for _, part := range candidate.Get("content").Get("parts").Elements() {
			if part.Get("functionCall").IsSet() {
				e.Ends = append(e.Ends, name)
			} else if !part.Get("thought").IsSet() && part.Get("text").Inside() != "" {
				e.Ends = append(e.Ends, name+".thought")
			}
		}
	}
}

// candidateOf returns the candidate of which a leaf is a part's text.
func candidateOf(leaf *dialect.Leaf) (candidate jsontree.Value, isText bool) {
	_, first := leaf.At(0)
	candidate, _ = leaf.At(2)
	_, list := leaf.At(3)
	return candidate, leaf.Name == "text" && leaf.Depth() == 6 && first == "candidates" && list == "parts"
}

func partChannel(_ *dialect.Event, leaf *dialect.Leaf) (dialect.Channel, bool) {
	candidate, isText := candidateOf(leaf)
	if leaf.Form == dialect.Thought {
		return dialect.Channel{Name: candidateName(candidate) + ".thought", Form: leaf.Form}, isText
	}
	return dialect.Channel{Name: candidateName(candidate) + ".text", Spoken: true}, isText
}

var grounding = &dialect.Citations{Bytes: true, Into: func(text *dialect.Leaf) (positions []jsontree.Value) {
	candidate, isText := candidateOf(text)
	if !isText {
		return nil
	}
	spoken := false
	for position, part := range candidate.Get("content").Get("parts").Elements() {
		if part != text.Owner() {
			spoken = spoken || part.Get("text").IsSet() && !part.Get("thought").IsSet()
			continue
		}
		if !spoken {
			positions = recitedAt(positions, candidate) // these name no part, and count from the first
		}
		for _, support := range candidate.Get("groundingMetadata").Get("groundingSupports").Elements() {
			if segment := support.Get("segment"); segment.Get("partIndex").Int() == position {
				positions = dialect.Numbers(positions, segment, "startIndex", "endIndex")
			}
		}
	}
	return positions
}}

func groundedAt(candidate jsontree.Value) (positions []jsontree.Value) {
	for _, support := range candidate.Get("groundingMetadata").Get("groundingSupports").Elements() {
		positions = dialect.Numbers(positions, support.Get("segment"), "startIndex", "endIndex")
	}
	return recitedAt(positions, candidate)
}

func recitedAt(positions []jsontree.Value, candidate jsontree.Value) []jsontree.Value {
	for _, source := range candidate.Get("citationMetadata").Get("citationSources").Elements() {
		positions = dialect.Numbers(positions, source, "startIndex", "endIndex")
	}
	return positions
}

// A call comes whole in one event, so its ID need not hold across events.
var calls = &dialect.Calls{
	In: func(root jsontree.Value) (parts []dialect.CallPart) {
		eachCall(root, func(id string, part jsontree.Value) {
			call := part.Get("functionCall")
			parts = append(parts, dialect.CallPart{ID: id, Tool: call.Get("name").Text(), Form: dialect.JSON, Arguments: call.Get("args"), Whole: true})
		})
		return parts
	},
	Withdraw: withdraw,
}

// withdraw leaves the signature with the first call that stays. Of calls made
// together only the first has one, and the provider wants it back on the first.
func withdraw(root jsontree.Value, w *dialect.Withdrawn) (first []dialect.Frame, keep bool) {
	var signed jsontree.Value // a part whose call is withdrawn
	var candidate string
	eachCall(root, func(id string, part jsontree.Value) {
		if of, _, _ := strings.Cut(id, "."); of != candidate {
			candidate, signed = of, jsontree.Value{}
		}
		reason, withdrawn := w.Reasons[id]
		switch own, lost := part.Get("thoughtSignature"), signed.Get("thoughtSignature"); {
		case withdrawn && own.IsSet():
			signed = part
		case !withdrawn && !own.IsSet() && lost.IsSet():
			part.Put("thoughtSignature", lost.Raw())
			signed.Remove(lost)
		}
		if withdrawn {
			// The member changes in place, since one that is added cannot outlast a removal.
			for key, call := range part.Members() {
				if key.Text() == "functionCall" {
					key.Replace(`"text"`)
					call.Replace(jsontree.Quote(dialect.NoteBreak + reason))
				}
			}
		}
	})
	return nil, true
}

func eachCall(root jsontree.Value, visit func(id string, part jsontree.Value)) {
	for _, candidate := range root.Get("candidates").Elements() {
		for position, part := range candidate.Get("content").Get("parts").Elements() {
			if part.Get("functionCall").IsSet() {
				visit(candidateName(candidate)+".parts["+strconv.Itoa(position)+"]", part)
			}
		}
	}
}
