package openai

import (
	"slices"
	"strconv"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

func addChatNote(r *dialect.Request, beside dialect.Turn, note string) bool {
	if beside.Value.IsSet() {
		return dialect.AppendText(beside.Value.Get("content"), "text", note)
	}
	// Many chat templates allow one system message only, and only as the first.
	for _, first := range r.Conversation().Elements() {
		if role("messages", first) != dialect.System || !dialect.AppendText(first.Get("content"), "text", note) {
			first.Precede(`{"role":"system","content":` + jsontree.Quote(note) + `}`)
		}
		return true
	}
	return false
}

// choiceStream is that of Chat Completions and of Completions.
var choiceStream = &dialect.Stream{
	Read: readChoices, Channel: choiceChannel, Address: address, EndMarker: "[DONE]",
	Fail: func(e *fault.Error) dialect.Frame { return dialect.Frame{Data: vendor{}.ErrorBody(e)} },
	Idle: func(latest jsontree.Value) dialect.Frame {
		// It is for a choice that is still open: a client may take it to reopen a finished one.
		open := 0
		for _, choice := range latest.Get("choices").Elements() {
			if open = choice.Get("index").Int(); len(callsInChoice(choice)) > 0 {
				break
			}
		}
		return chunk(latest, open, "{}")
	},
}

// chunk returns an event of the same answer as like, with one choice's delta.
func chunk(like jsontree.Value, choice int, delta string) dialect.Frame {
	var data strings.Builder
	data.WriteByte('{')
	for key, value := range like.Members() {
		if json := address(0, key.Text(), value); json != "" {
			data.WriteString(key.Raw() + ":" + json + ",")
		}
	}
	data.WriteString(`"choices":[{"index":` + strconv.Itoa(choice) + `,"delta":` + delta + `,"finish_reason":null}]}`)
	return dialect.Frame{Data: data.String()}
}

func address(depth int, name string, value jsontree.Value) string {
	switch name {
	case "finish_reason":
		return "null"
	case "index", "type":
		return value.Raw()
	case "id", "object", "created", "model", "item_id", "sequence_number", "output_index", "content_index", "summary_index", "command_index":
		if depth == 0 {
			return value.Raw()
		}
	}
	return ""
}

const firstChoice = "choices[0]"

func choiceName(choice jsontree.Value) string {
	if index := choice.Get("index").Int(); index != 0 {
		return "choices[" + strconv.Itoa(index) + "]"
	}
	return firstChoice
}

// thinkingParts follows a choice's name in the channels of Mistral's thinking,
// which comes as a list where the answer itself is a string.
const thinkingParts = ".delta.content[0].thinking"

func readChoices(e *dialect.Event) {
	e.Failed = e.Root.Get("object").Inside() == "error"
	for _, choice := range e.Root.Get("choices").Elements() {
		name, delta := choiceName(choice), choice.Get("delta")
		e.Opened = append(e.Opened, name)
		if anySigned(delta.Get("reasoning_details")) {
			e.Sign(name + ".delta.reasoning_details")
		}
		if anySigned(delta.Get("content")) {
			e.Sign(name + thinkingParts)
		}
		if annotations := delta.Get("annotations"); annotations.IsSet() {
			e.Cited = append(e.Cited, dialect.Cited{Channel: name + ".delta.content", Positions: positions(annotations)})
		}
		if choice.Get("finish_reason").Inside() != "" {
			e.Finished, e.Ends = append(e.Finished, name), append(e.Ends, name)
		} else if delta.Get("content").Inside() != "" {
			e.Ends = appendThoughts(e.Ends, name)
		}
	}
}

// appendThoughts appends the channels of a choice's thinking. For the usual choice
// they are constants, which spares each token an allocation.
func appendThoughts(to []string, choice string) []string {
	const reasoning = ".delta.reasoning"
	if choice == firstChoice {
		return append(to, firstChoice+reasoning, firstChoice+thinkingParts)
	}
	return append(to, choice+reasoning, choice+thinkingParts)
}

func choiceChannel(_ *dialect.Event, leaf *dialect.Leaf) (dialect.Channel, bool) {
	switch leaf.Name {
	case "content", "text", "refusal", "reasoning", "reasoning_content", "summary", "arguments", "input", "transcript":
	default:
		return dialect.Channel{}, false
	}
	if _, first := leaf.At(0); leaf.Depth() < 3 || first != "choices" || leaf.Under("annotations", "message") ||
		!leaf.Owner().IsSet() || leaf.Form == dialect.Number {
		return dialect.Channel{}, false
	}
	name := leaf.WhereByIndex()[1:]
	if strings.HasSuffix(name, ".delta.content[0].text") { // Mistral may begin in a list the text that goes on as a string
		name = strings.TrimSuffix(name, "[0].text")
	}
	return dialect.Channel{Name: name, Form: leaf.Form, Spoken: leaf.IsSpoken()}, true
}

var chatCalls = &dialect.Calls{In: callsInChoices, Withdraw: withdrawFromChoices}

// chatCall is a CallPart with its place.
type chatCall struct {
	dialect.CallPart
	holder, value jsontree.Value
}

// messageOf returns a choice's whole message, or else its delta.
func messageOf(choice jsontree.Value) (message jsontree.Value, whole bool) {
	if message = choice.Get("message"); message.IsSet() {
		return message, true
	}
	return choice.Get("delta"), false
}

func callsInChoice(choice jsontree.Value) (calls []chatCall) {
	message, whole := messageOf(choice)
	add := func(id string, holder, value, input jsontree.Value) {
		part := dialect.CallPart{ID: choiceName(choice) + id, Tool: input.Get("name").Text(), Form: dialect.JSON, Arguments: input.Get("arguments")}
		if value.Get("custom").IsSet() {
			part.Form, part.Arguments = dialect.Text, input.Get("input")
		}
		part.Whole = whole || part.Arguments.Kind() == jsontree.Object
		calls = append(calls, chatCall{part, holder, value})
	}
	if call := message.Get("function_call"); call.IsSet() {
		add(".function_call", message, call, call)
	}
	list := message.Get("tool_calls")
	for position, call := range list.Elements() {
		input := call.Get("function")
		if !input.IsSet() {
			input = call.Get("custom")
		}
		// Gemini's compatible route streams each call whole, with an id and no index.
		place := call.Get("index").Raw()
		if whole || place == "" {
			place = strconv.Itoa(position)
			if id := call.Get("id").Inside(); !whole && id != "" {
				place = id
			}
		}
		add(".tool_calls["+place+"]", list, call, input)
	}
	return calls
}

func callsInChoices(root jsontree.Value) (parts []dialect.CallPart) {
	for _, choice := range root.Get("choices").Elements() {
		for _, call := range callsInChoice(choice) {
			parts = append(parts, call.CallPart)
		}
	}
	return parts
}

func withdrawFromChoices(root jsontree.Value, w *dialect.Withdrawn) (first []dialect.Frame, keep bool) {
	for _, choice := range root.Get("choices").Elements() {
		message, whole := messageOf(choice)
		kept := slices.DeleteFunc(slices.Clone(w.Kept), func(id string) bool { return !strings.HasPrefix(id, choiceName(choice)) })
		var reasons string
		for _, call := range callsInChoice(choice) {
			reason, withdrawn := w.Reasons[call.ID]
			if !withdrawn {
				// SDKs keep calls in a list by index, which must have no holes.
				call.value.Get("index").Replace(strconv.Itoa(slices.Index(kept, call.ID)))
				continue
			}
			if call.holder.Remove(call.value); reason != "" {
				reasons, w.Reasons[call.ID] = reasons+dialect.NoteBreak+reason, "" // said once, however many its pieces
			}
		}
		if list := message.Get("tool_calls"); list.IsEmpty() {
			message.Remove(list)
		}
		switch content := message.Get("content"); {
		case reasons == "":
		case !whole:
			first = append(first, chunk(root, choice.Get("index").Int(), `{"role":"assistant","content":`+jsontree.Quote(reasons)+`}`))
		case content.Inside() != "":
			content.Extend(jsontree.Escape(reasons))
		default:
			message.Put("content", jsontree.Quote(strings.TrimSpace(reasons)))
		}
		if finish := choice.Get("finish_reason"); len(kept) == 0 && (finish.Inside() == "tool_calls" || finish.Inside() == "function_call") {
			finish.Replace(`"stop"`)
		}
	}
	return first, true
}
