package openai

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

// inspectHistory finds the turns that a request builds on and does not show.
func inspectHistory(root jsontree.Value, traits *dialect.Traits) {
	conversation := root.Get("conversation")
	traits.StoredAs = cmp.Or(conversation.Text(), conversation.Get("id").Text())
	traits.Stored = cmp.Or(root.Get("previous_response_id").Text(), traits.StoredAs)
	for _, item := range root.Get("input").Elements() {
		traits.Compacted = traits.Compacted || strings.HasPrefix(item.Get("type").Inside(), "compaction") && dialect.IsSigned(item)
	}
}

func addResponsesNote(r *dialect.Request, beside dialect.Turn, note string) bool {
	if item := beside.Value; item.IsSet() {
		if item.Kind() == jsontree.String {
			return dialect.AppendText(item, "", note)
		}
		if kind := item.Get("type").Inside(); kind == "function_call_output" || kind == "custom_tool_call_output" {
			return dialect.AppendText(item.Get("output"), "input_text", note)
		}
		return dialect.AppendText(item.Get("content"), "input_text", note)
	}
	root := r.Doc.Root()
	if dialect.AppendText(root.Get("instructions"), "", note) {
		return true
	}
	// Codex's default model takes its system prompt among the items.
	for _, item := range r.Conversation().Elements() {
		if speaker := role("input", item); speaker == dialect.System {
			return dialect.AppendText(item.Get("content"), "input_text", note)
		} else if speaker != dialect.Tools {
			break
		}
	}
	root.Put("instructions", jsontree.Quote(note))
	return true
}

var itemStream = &dialect.Stream{
	Read: readItems, Channel: itemChannel, Address: address, EndMarker: "[DONE]", Fail: failedEvent,
	Idle: func(latest jsontree.Value) dialect.Frame {
		return typedEvent("keepalive", latest, "")
	},
}

// typedEvent returns an event at the same place in the stream as like.
func typedEvent(kind string, like jsontree.Value, members string) dialect.Frame {
	return dialect.Frame{Name: kind, Data: `{"type":"` + kind + `","sequence_number":` + strconv.Itoa(like.Get("sequence_number").Int()) + members + `}`}
}

func failedEvent(e *fault.Error) dialect.Frame {
	code := "server_error"
	if e.Status == http.StatusBadRequest {
		code = "invalid_prompt" // the one code that Codex does not retry
	}
	// Codex reads the inner error. The SDKs raise only on the outer one.
	return typedEvent("response.failed", jsontree.Value{}, `,"response":{"object":"response","status":"failed","output":[],`+
		`"error":{"code":"`+code+`","message":`+jsontree.Quote(e.Error())+`}},"error":`+errorObject(e))
}

func readItems(e *dialect.Event) {
	switch {
	case e.Type == "response.output_text.annotation.added":
		e.Cited = []dialect.Cited{{Channel: partName(e.Root) + ".output_text", Positions: positions(e.Root.Get("annotation"))}}
	case e.Type == "response.completed", e.Type == "response.incomplete", e.Type == "response.failed":
		e.Final = true
	case strings.HasSuffix(e.Type, ".done"):
		e.Ends = []string{partName(e.Root)}
		if e.Type == "response.output_item.done" {
			e.Item = e.Ends[0]
		}
	}
}

func itemName(index string) string { return "output[" + index + "]" }

// partName is as exact as the event is: an item, or one part of an item.
func partName(root jsontree.Value) string {
	name := itemName(root.Get("output_index").Raw())
	for _, part := range []string{"content", "summary", "command"} {
		if index := root.Get(part + "_index"); index.Kind() == jsontree.Number {
			name += "." + part + "[" + index.Raw() + "]"
		}
	}
	return name
}

func itemChannel(e *dialect.Event, leaf *dialect.Leaf) (dialect.Channel, bool) {
	kind, isDelta := strings.CutSuffix(strings.TrimPrefix(e.Type, "response."), ".delta")
	if _, first := leaf.At(0); !isDelta || first != "delta" {
		return dialect.Channel{}, false
	}
	channel := dialect.Channel{Name: partName(e.Root) + "." + kind, Spoken: kind == "output_text"}
	if leaf.Name != "delta" {
		channel.Name += "." + leaf.Name
	}
	switch {
	case kind == "reasoning_text":
		channel.Form = dialect.Thought // its item may end with a signature
	case kind == "audio":
		channel.Form = dialect.Media
	case strings.HasSuffix(kind, "_arguments"):
		channel.Form = dialect.JSON
	}
	return channel, true
}

var itemCalls = &dialect.Calls{In: callsInItems, Withdraw: withdrawItems}

// builtinInputs names the member that holds the input of each tool that the API
// defines and the client runs.
var builtinInputs = map[string]string{
	"shell_call": "action", "local_shell_call": "action", "apply_patch_call": "operation",
	"computer_call": "action", "tool_search_call": "arguments",
}

func callInItem(item jsontree.Value, index string) (part dialect.CallPart, isCall bool) {
	kind := item.Get("type").Text()
	part = dialect.CallPart{ID: itemName(index), Tool: item.Get("name").Text(), Form: dialect.JSON, Whole: true}
	switch {
	case kind == "function_call":
		part.Arguments = item.Get("arguments")
	case takesScript(item):
		part.Form, part.Arguments = dialect.Script, item.Get("input")
	case kind == "custom_tool_call":
		part.Form, part.Arguments = dialect.Text, item.Get("input")
	case kind == "computer_call" && item.Get("actions").IsSet():
		part.Tool, part.Arguments = "computer", item.Get("actions")
	case builtinInputs[kind] != "":
		part.Tool, part.Arguments = strings.TrimSuffix(kind, "_call"), item.Get(builtinInputs[kind])
	default:
		return part, false
	}
	// A tool in a namespace is not the agent's own tool of that name.
	if namespace := item.Get("namespace").Text(); strings.HasPrefix(namespace, "mcp") {
		part.Tool = strings.TrimSuffix(namespace, "__") + "__" + part.Tool
	}
	return part, true
}

// outputOf returns the items of a response, which an event may wrap.
func outputOf(root jsontree.Value) jsontree.Value {
	if response := root.Get("response"); response.IsSet() {
		root = response
	}
	return root.Get("output")
}

func callsInItems(root jsontree.Value) (parts []dialect.CallPart) {
	kind, index := root.Get("type").Inside(), root.Get("output_index").Raw()
	switch kind {
	case "response.output_text.delta":
	case "response.function_call_arguments.delta", "response.custom_tool_call_input.delta":
		return []dialect.CallPart{{ID: itemName(index), Arguments: root.Get("delta")}}
	case "response.function_call_arguments.done":
		return []dialect.CallPart{{ID: itemName(index), Arguments: root.Get("arguments"), Whole: true}}
	case "response.custom_tool_call_input.done":
		return []dialect.CallPart{{ID: itemName(index), Arguments: root.Get("input"), Whole: true}}
	case "response.output_item.added", "response.output_item.done":
		if part, isCall := callInItem(root.Get("item"), index); isCall {
			part.Whole = kind == "response.output_item.done" || part.Arguments.Kind() != jsontree.String
			return []dialect.CallPart{part}
		}
	default:
		if strings.HasPrefix(kind, "response.shell_call_command.") || strings.HasPrefix(kind, "response.apply_patch_call_") {
			return []dialect.CallPart{{ID: itemName(index), Preview: true}}
		}
		for position, item := range outputOf(root).Elements() {
			if part, isCall := callInItem(item, strconv.Itoa(position)); isCall {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

func withdrawItems(root jsontree.Value, w *dialect.Withdrawn) (first []dialect.Frame, keep bool) {
	for position, item := range outputOf(root).Elements() {
		if reason, withdrawn := w.Reasons[itemName(strconv.Itoa(position))]; withdrawn {
			item.Replace(messageItem(item, "completed", textPart(reason)))
		}
	}
	index, item := root.Get("output_index").Raw(), root.Get("item")
	reason, withdrawn := w.Reasons[itemName(index)]
	switch kind := root.Get("type").Inside(); {
	case !withdrawn:
	case kind == "response.output_item.added":
		item.Replace(messageItem(item, "in_progress", ""))
	case kind == "response.output_item.done":
		at := `,"item_id":` + messageID(item) + `,"output_index":` + index + `,"content_index":0,`
		first = []dialect.Frame{
			typedEvent("response.content_part.added", root, at+`"part":`+textPart("")),
			typedEvent("response.output_text.delta", root, at+`"logprobs":[],"delta":`+jsontree.Quote(reason)),
			typedEvent("response.output_text.done", root, at+`"logprobs":[],"text":`+jsontree.Quote(reason)),
			typedEvent("response.content_part.done", root, at+`"part":`+textPart(reason)),
		}
		item.Replace(messageItem(item, "completed", textPart(reason)))
	default:
		return nil, false
	}
	return first, true
}

// messageID is the id of the message that stands in a call's place. The API
// checks an id's prefix against its item's type.
func messageID(call jsontree.Value) string {
	_, id, _ := strings.Cut(cmp.Or(call.Get("id").Text(), call.Get("call_id").Text()), "_")
	return jsontree.Quote("msg_" + id)
}

func messageItem(call jsontree.Value, status, content string) string {
	return `{"type":"message","id":` + messageID(call) + `,"role":"assistant","status":"` + status + `","content":[` + content + `]}`
}

func textPart(text string) string {
	return `{"type":"output_text","text":` + jsontree.Quote(text) + `,"annotations":[]}`
}
