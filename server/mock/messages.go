package mock

import "fmt"

// block is one content block of an Anthropic message.
type block struct {
	start, whole string
	stream       func(delta func(string))
}

func (x *responder) blocks() []block {
	var blocks []block
	if thinking := x.reply.Thinking; thinking != "" {
		const template = `{"type":"thinking","thinking":%s,"signature":%s}`
		blocks = append(blocks, block{jsonf(template, "", ""), jsonf(template, thinking, Signature), func(delta func(string)) {
			x.deltas(split(thinking), func(piece string) { delta(jsonf(`{"type":"thinking_delta","thinking":%s}`, piece)) })
			delta(jsonf(`{"type":"signature_delta","signature":%s}`, Signature))
		}})
	}
	if len(x.reply.Deltas) > 0 || len(x.reply.Calls) == 0 {
		const template = `{"type":"text","text":%s}`
		blocks = append(blocks, block{jsonf(template, ""), jsonf(template, x.reply.text()), func(delta func(string)) {
			x.text(func(piece string) { delta(jsonf(`{"type":"text_delta","text":%s}`, piece)) })
		}})
	}
	for i, call := range x.reply.Calls {
		head := jsonf(`{"type":"tool_use","id":%s,"name":%s,"input":`, x.id("toolu_", i), call.Name)
		blocks = append(blocks, block{head + "{}}", head + call.Arguments + "}", func(delta func(string)) {
			// Anthropic opens a call's input with an empty fragment.
			pieces := append([]string{""}, split(call.Arguments)...)
			x.deltas(pieces, func(piece string) { delta(jsonf(`{"type":"input_json_delta","partial_json":%s}`, piece)) })
		}})
	}
	return blocks
}

func (x *responder) stopReason() string {
	if len(x.reply.Calls) > 0 {
		return `"tool_use"`
	}
	return `"end_turn"`
}

func (x *responder) messageObject(content, stopReason string, input, output int) string {
	return jsonf(`{"id":%s,"type":"message","role":"assistant","model":%s,`, x.id("msg_", 0), x.Model) + fmt.Sprintf(
		`"content":%s,"stop_reason":%s,"stop_sequence":null,"usage":{"input_tokens":%d,"cache_creation_input_tokens":0,"cache_read_input_tokens":0,"output_tokens":%d}}`,
		content, stopReason, input, output)
}

func (x *responder) message() string {
	var content []string
	for _, block := range x.blocks() {
		content = append(content, block.whole)
	}
	input, output := x.usage()
	return x.messageObject(array(content), x.stopReason(), input, output)
}

func (x *responder) streamMessage() {
	input, output := x.usage()
	x.event("message_start", `"message":`+x.messageObject("[]", "null", input, 1))
	for i, block := range x.blocks() {
		index := `"index":` + itoa(i)
		x.event("content_block_start", index+`,"content_block":`+block.start)
		if i == 0 {
			x.event("ping", "")
		}
		block.stream(func(delta string) { x.event("content_block_delta", index+`,"delta":`+delta) })
		x.event("content_block_stop", index)
	}
	x.event("message_delta", `"delta":{"stop_reason":`+x.stopReason()+`,"stop_sequence":null},"usage":{"output_tokens":`+itoa(output)+"}")
	x.event("message_stop", "")
}

func (x *responder) countTokens() {
	x.send(`{"input_tokens":` + itoa(tokens(len(x.Body))) + "}")
}
