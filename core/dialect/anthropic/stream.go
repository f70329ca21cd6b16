package anthropic

import (
	"strconv"

	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

var stream = &dialect.Stream{
	Read: readEvent, Channel: blockChannel,
	Address: func(_ int, name string, value jsontree.Value) string {
		if name == "index" || name == "type" {
			return value.Raw()
		}
		return ""
	},
	Fail: func(e *fault.Error) dialect.Frame { return dialect.Frame{Name: "error", Data: vendor{}.ErrorBody(e)} },
	Idle: func(jsontree.Value) dialect.Frame { return dialect.Frame{Name: "ping", Data: `{"type":"ping"}`} },
}

func readEvent(e *dialect.Event) {
	switch e.Type {
	case "content_block_start":
		e.Item = blockOf(e.Root)
	case "content_block_delta":
		if dialect.IsSigned(e.Root.Get("delta")) {
			e.Sign(blockOf(e.Root))
		}
	case "content_block_stop":
		e.Ends = []string{blockOf(e.Root)}
	case "message_delta":
		e.Ends = []string{""}
	case "message_stop":
		e.Final = true
	}
}

func blockName(index int) string { return "content[" + strconv.Itoa(index) + "]" }

func blockOf(event jsontree.Value) string { return blockName(event.Get("index").Int()) }

func blockChannel(e *dialect.Event, leaf *dialect.Leaf) (dialect.Channel, bool) {
	if _, first := leaf.At(0); e.Type != "content_block_delta" || leaf.Depth() != 2 || first != "delta" ||
		leaf.Name != "text" && leaf.Name != "partial_json" && leaf.Form != dialect.Thought {
		return dialect.Channel{}, false
	}
	return dialect.Channel{Name: blockOf(e.Root) + "." + leaf.Name, Form: leaf.Form, Spoken: leaf.Name == "text"}, true
}

var calls = &dialect.Calls{In: callsIn, Withdraw: withdraw}

// blocksOf returns the content of a message, which its first event wraps.
func blocksOf(root jsontree.Value) jsontree.Value {
	if message := root.Get("message"); message.IsSet() {
		root = message
	}
	return root.Get("content")
}

func callsIn(root jsontree.Value) (parts []dialect.CallPart) {
	if piece := root.Get("delta").Get("partial_json"); piece.IsSet() {
		return []dialect.CallPart{{ID: blockOf(root), Arguments: piece}}
	}
	add := func(id string, block jsontree.Value) {
		if block.Get("type").Text() == "tool_use" {
			parts = append(parts, dialect.CallPart{ID: id, Tool: block.Get("name").Text(), Form: dialect.JSON, Arguments: block.Get("input"), Whole: true})
		}
	}
	if block := root.Get("content_block"); block.IsSet() {
		add(blockOf(root), block)
	}
	for position, block := range blocksOf(root).Elements() {
		add(blockName(position), block)
	}
	return parts
}

func withdraw(root jsontree.Value, w *dialect.Withdrawn) (first []dialect.Frame, keep bool) {
	for position, block := range blocksOf(root).Elements() {
		if reason, withdrawn := w.Reasons[blockName(position)]; withdrawn {
			block.Replace(dialect.TextPart("text", reason))
		}
	}
	for _, stop := range []jsontree.Value{root.Get("stop_reason"), root.Get("delta").Get("stop_reason")} {
		if stop.Inside() == "tool_use" && len(w.Kept) == 0 {
			stop.Replace(`"end_turn"`)
		}
	}
	reason, withdrawn := w.Reasons[blockOf(root)]
	switch kind := root.Get("type").Inside(); {
	case !withdrawn:
	case kind == "content_block_start":
		root.Get("content_block").Replace(dialect.TextPart("text", ""))
	case kind == "content_block_delta":
		return nil, false
	case kind == "content_block_stop":
		first = []dialect.Frame{{Name: "content_block_delta", Data: `{"type":"content_block_delta","index":` +
			strconv.Itoa(root.Get("index").Int()) + `,"delta":` + dialect.TextPart("text_delta", reason) + `}`}}
	}
	return first, true
}
