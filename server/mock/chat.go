package mock

import "fmt"

func (x *responder) chatObject(prefix, object, choices, usage string) string {
	if usage != "" {
		usage = `,"usage":` + usage
	}
	return jsonf(`{"id":%s,"object":%s,"created":`+created+`,"model":%s,"system_fingerprint":"fp_mock","choices":[`,
		x.id(prefix, 0), object, x.Model) + choices + "]" + usage + "}"
}

func (x *responder) chatUsage() string {
	input, output := x.usage()
	return fmt.Sprintf(`{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}`, input, output, input+output)
}

func (x *responder) finishReason() string {
	if len(x.reply.Calls) > 0 {
		return `"tool_calls"`
	}
	return `"stop"`
}

func choice(members, finishReason string) string {
	return `{"index":0,` + members + `,"logprobs":null,"finish_reason":` + finishReason + "}"
}

func (x *responder) chatCall(index int, arguments string) string {
	return jsonf(`"id":%s,"type":"function","function":{"name":%s,"arguments":%s}`,
		x.id("call_", index), x.reply.Calls[index].Name, arguments)
}

func (x *responder) chat() string {
	message := jsonf(`"role":"assistant","content":%s`, x.reply.text())
	if len(x.reply.Calls) > 0 {
		if len(x.reply.Deltas) == 0 {
			message = `"role":"assistant","content":null`
		}
		var calls []string
		for i, call := range x.reply.Calls {
			calls = append(calls, "{"+x.chatCall(i, call.Arguments)+"}")
		}
		message += `,"tool_calls":` + array(calls)
	}
	if x.reply.Thinking != "" {
		message += jsonf(`,"reasoning_content":%s`, x.reply.Thinking)
	}
	return x.chatObject("chatcmpl-", "chat.completion",
		choice(`"message":{`+message+`,"refusal":null}`, x.finishReason()), x.chatUsage())
}

func (x *responder) streamChat() {
	chunk := func(delta, finishReason string) {
		x.data(x.chatObject("chatcmpl-", "chat.completion.chunk", choice(`"delta":{`+delta+"}", finishReason), ""))
	}
	chunk(`"role":"assistant","content":"","refusal":null`, "null")
	x.deltas(split(x.reply.Thinking), func(piece string) { chunk(jsonf(`"reasoning_content":%s`, piece), "null") })
	x.text(func(piece string) { chunk(jsonf(`"content":%s`, piece), "null") })
	for i, call := range x.reply.Calls {
		open := `"tool_calls":[{"index":` + itoa(i) + ","
		chunk(open+x.chatCall(i, "")+"}]", "null")
		x.deltas(split(call.Arguments), func(piece string) { chunk(open+jsonf(`"function":{"arguments":%s}}]`, piece), "null") })
	}
	chunk("", x.finishReason())
	x.endChunks("chatcmpl-", "chat.completion.chunk")
}

func (x *responder) completionObject(text, finishReason, usage string) string {
	return x.chatObject("cmpl-", "text_completion", choice(jsonf(`"text":%s`, text), finishReason), usage)
}

func (x *responder) completion() string {
	return x.completionObject(x.reply.text(), `"stop"`, x.chatUsage())
}

func (x *responder) streamCompletion() {
	x.text(func(piece string) { x.data(x.completionObject(piece, "null", "")) })
	x.data(x.completionObject("", `"stop"`, ""))
	x.endChunks("cmpl-", "text_completion")
}

func (x *responder) endChunks(prefix, object string) {
	if x.includeUsage {
		x.data(x.chatObject(prefix, object, "", x.chatUsage()))
	}
	x.data("[DONE]")
}
