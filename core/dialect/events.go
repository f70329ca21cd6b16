package dialect

import (
	"bytes"
	"strconv"
	"strings"

	"tunic/core/base/jsontree"
)

// Event is what one stream event means for the texts that the stream carries.
// Each text has a channel: a name that holds across events.
type Event struct {
	// Ends has prefixes of the channels that get no text after this event.
	Ends []string
	// Signed has those of Ends whose thinking gets its signature.
	Signed []string
	// Opened and Finished are parts of the answer, such as choices. A stream is
	// whole at Final, or once every part that was opened is finished.
	Opened, Finished []string
	Final            bool
	Failed           bool // the provider reports an error, which is a true end too
	// Item, if set, is the channel prefix of an item that the event gives whole.
	Item  string
	Cited []Cited

	root     jsontree.Value
	channel  func(*Event, *Leaf) (Channel, bool)
	script   string // the latest item whose input is a Script; it holds across events
	inScript bool   // this event is about that input
}

// Channel is a text that arrives in pieces.
type Channel struct {
	Name         string
	Form         Form
	Spoken, Call bool // see Leaf.IsSpoken and Leaf.InToolCall
}

// Streams reports whether the API has a streamed form.
func (a *API) Streams() bool { return a.readEvent != nil }

// IsEndMarker reports whether an event's data is OpenAI's closing word.
func IsEndMarker(data []byte) bool {
	return string(bytes.TrimSpace(data)) == "[DONE]"
}

// ReadEvent sets event, which has read those before it in the stream, to the
// meaning of an event's parsed data.
func (a *API) ReadEvent(event *Event, root jsontree.Value) {
	*event = Event{root: root, Opened: event.Opened[:0], script: event.script}
	a.readEvent(event)
	event.Failed = root.Get("error").IsSet() || root.Get("type").Inside() == "error" || root.Get("object").Inside() == "error"
	if event.Final = event.Final || event.Failed; event.Final {
		event.Ends = []string{""}
	}
}

// Inform gives a leaf the form that follows from earlier events.
func (e *Event) Inform(leaf *Leaf) {
	if e.inScript && (leaf.Name == "delta" || leaf.Name == "input") {
		leaf.Form = Script
	}
}

// Channel returns the text that a leaf of the event is a piece of, if any.
func (e *Event) Channel(leaf *Leaf) (Channel, bool) {
	if e.channel == nil || leaf.Form == Key || leaf.Form == Tokens {
		return Channel{}, false
	}
	return e.channel(e, leaf)
}

func (e *Event) sign(prefix string) {
	e.Signed, e.Ends = append(e.Signed, prefix), append(e.Ends, prefix)
}

func readChoices(e *Event) {
	e.channel = choiceChannel
	for _, choice := range e.root.Get("choices").Elements() {
		name := "choices[0]"
		if index := choice.Get("index").Int(); index != 0 {
			name = "choices[" + strconv.Itoa(index) + "]"
		}
		e.Opened = append(e.Opened, name)
		for _, detail := range choice.Get("delta").Get("reasoning_details").Elements() {
			if isSigned(detail) {
				e.sign(name + ".delta.reasoning_details")
				break
			}
		}
		if annotations := choice.Get("delta").Get("annotations"); annotations.IsSet() {
			e.Cited = append(e.Cited, Cited{name + ".delta.content", Annotations{annotations}})
		}
		if choice.Get("finish_reason").Inside() != "" {
			e.Finished, e.Ends = append(e.Finished, name), append(e.Ends, name)
		} else if choice.Get("delta").Get("content").Inside() != "" {
			e.Ends = append(e.Ends, name+".delta.reasoning")
		}
	}
}

func choiceChannel(_ *Event, leaf *Leaf) (Channel, bool) {
	switch leaf.Name {
	case "content", "text", "refusal", "reasoning", "reasoning_content", "summary", "arguments", "input", "transcript":
	default:
		return Channel{}, false
	}
	if len(leaf.path) < 3 || leaf.path[0].name != "choices" || leaf.under("annotations", "message") ||
		leaf.path[len(leaf.path)-1].name == "" || leaf.Form == Number {
		return Channel{}, false
	}
	// A chunk holds some of the choices and calls, and numbers each itself.
	name := leaf.where(func(i int) int { return leaf.path[i+1].container.Get("index").Int() })
	return Channel{Name: name[1:], Form: leaf.Form, Spoken: leaf.IsSpoken(), Call: leaf.InToolCall()}, true
}

func readMessageEvent(e *Event) {
	switch e.root.Get("type").Inside() {
	case "content_block_start":
		e.Item = blockName(e.root)
	case "content_block_delta":
		if e.channel = blockChannel; isSigned(e.root.Get("delta")) {
			e.sign(blockName(e.root))
		}
	case "content_block_stop":
		e.Ends = []string{blockName(e.root)}
	case "message_delta":
		e.Ends = []string{""}
	case "message_stop":
		e.Final = true
	}
}

func blockName(root jsontree.Value) string {
	return "content[" + strconv.Itoa(root.Get("index").Int()) + "]"
}

func blockChannel(e *Event, leaf *Leaf) (Channel, bool) {
	if len(leaf.path) != 2 || leaf.path[0].name != "delta" || leaf.Name != "text" && leaf.Name != "partial_json" && leaf.Form != Thought {
		return Channel{}, false
	}
	call := leaf.Name == "partial_json"
	return Channel{Name: blockName(e.root) + "." + leaf.Name, Form: leaf.Form, Spoken: leaf.Name == "text", Call: call}, true
}

func readResponseEvent(e *Event) {
	kind := e.root.Get("type").Inside()
	e.inScript = strings.HasPrefix(kind, "response.custom_tool_call_input.") && partName(e.root) == e.script
	switch {
	case kind == "response.output_item.added" && takesScript(e.root.Get("item")):
		e.script = partName(e.root)
	case kind == "response.output_text.annotation.added":
		e.Cited = []Cited{{partName(e.root) + ".output_text", Annotations{e.root.Get("annotation")}}}
	case kind == "response.completed", kind == "response.incomplete", kind == "response.failed":
		e.Final = true
	case strings.HasSuffix(kind, ".delta"):
		e.channel = itemChannel
	case strings.HasSuffix(kind, ".done"):
		e.Ends = []string{partName(e.root)}
		if kind == "response.output_item.done" {
			e.Item = e.Ends[0]
		}
	}
}

// partName is as exact as the event is: an item, or one part of an item.
func partName(root jsontree.Value) string {
	name := "output[" + root.Get("output_index").Raw() + "]"
	for _, part := range []string{"content", "summary", "command"} {
		if index := root.Get(part + "_index"); index.Kind() == jsontree.Number {
			name += "." + part + "[" + index.Raw() + "]"
		}
	}
	return name
}

func itemChannel(e *Event, leaf *Leaf) (Channel, bool) {
	if len(leaf.path) == 0 || leaf.path[0].name != "delta" {
		return Channel{}, false
	}
	kind := strings.TrimSuffix(strings.TrimPrefix(e.root.Get("type").Inside(), "response."), ".delta")
	channel := Channel{Name: partName(e.root) + "." + kind, Spoken: kind == "output_text", Call: strings.Contains(kind, "_call_")}
	if leaf.Name != "delta" {
		channel.Name += "." + leaf.Name
	}
	switch {
	case kind == "audio":
		channel.Form = Media
	case strings.HasSuffix(kind, "_arguments"):
		channel.Form = JSON
	case e.inScript:
		channel.Form = Script
	}
	return channel, true
}

// Frame returns the JSON before and after the leaf in an event that carries
// one more piece of its channel and nothing else.
func (l *Leaf) Frame() (before, after string) {
	var open strings.Builder
	for depth, s := range l.path {
		if s.container.Kind() == jsontree.Array {
			open.WriteByte('[')
			after = "]" + after
			continue
		}
		open.WriteByte('{')
		after = "}" + after
		for key, value := range s.container.Members() {
			json := value.Raw()
			switch name := key.Text(); {
			case name == "finish_reason":
				json = "null"
			case name == "index", name == "type":
			case depth > 0 || name == s.name || !isAddress(name):
				continue
			}
			open.WriteString(key.Raw() + ":" + json + ",")
		}
		open.WriteString(jsontree.Quote(s.name) + ":")
	}
	return open.String(), after
}

// isAddress reports whether a root field says which answer an event is part of.
func isAddress(name string) bool {
	switch name {
	case "id", "object", "created", "model", "item_id", "sequence_number":
		return true
	}
	return strings.HasSuffix(name, "_index")
}
