package mock

import "fmt"

// item is one output item of a response.
type item struct {
	added, done string
	// stream emits the events between those two. at names the item in them.
	stream func(at string)
	id     string
}

func (x *responder) items() []item {
	var items []item
	if x.reply.Thinking != "" {
		items = append(items, x.reasoningItem())
	}
	if len(x.reply.Deltas) > 0 || len(x.reply.Calls) == 0 {
		items = append(items, x.messageItem())
	}
	for i, call := range x.reply.Calls {
		items = append(items, x.callItem(i, call))
	}
	return items
}

func (x *responder) reasoningItem() item {
	const part = `{"type":"summary_text","text":%s}`
	id, text := x.id("rs_", 0), x.reply.Thinking
	return item{
		id:    id,
		added: jsonf(`{"id":%s,"type":"reasoning","summary":[]}`, id),
		done:  jsonf(`{"id":%s,"type":"reasoning","encrypted_content":%s,"summary":[`+part+`]}`, id, Signature, text),
		stream: func(at string) {
			at += `"summary_index":0,`
			x.responseEvent("reasoning_summary_part.added", at+jsonf(`"part":`+part, ""))
			x.deltas(split(text), x.responseDelta("reasoning_summary_text", at))
			x.responseEvent("reasoning_summary_text.done", at+jsonf(`"text":%s`, text))
			x.responseEvent("reasoning_summary_part.done", at+jsonf(`"part":`+part, text))
		},
	}
}

func (x *responder) messageItem() item {
	const part = `{"type":"output_text","annotations":[],"logprobs":[],"text":%s}`
	id, text := x.id("msg_", 0), x.reply.text()
	return item{
		id:    id,
		added: jsonf(`{"id":%s,"type":"message","status":"in_progress","content":[],"role":"assistant"}`, id),
		done:  jsonf(`{"id":%s,"type":"message","status":"completed","content":[`+part+`],"role":"assistant"}`, id, text),
		stream: func(at string) {
			at += `"content_index":0,`
			x.responseEvent("content_part.added", at+jsonf(`"part":`+part, ""))
			x.text(x.responseDelta("output_text", at+`"logprobs":[],`))
			x.responseEvent("output_text.done", at+jsonf(`"text":%s,"logprobs":[]`, text))
			x.responseEvent("content_part.done", at+jsonf(`"part":`+part, text))
		},
	}
}

func (x *responder) callItem(index int, call Call) item {
	const template = `{"id":%s,"type":%s,"status":%s,%s:%s,"call_id":%s,"name":%s}`
	id, kind, field := x.id("fc_", index), "function_call", "arguments"
	if call.Custom {
		id, kind, field = x.id("ctc_", index), "custom_tool_call", "input"
	}
	return item{
		id:    id,
		added: jsonf(template, id, kind, "in_progress", field, "", x.id("call_", index), call.Name),
		done:  jsonf(template, id, kind, "completed", field, call.Arguments, x.id("call_", index), call.Name),
		stream: func(at string) {
			x.deltas(split(call.Arguments), x.responseDelta(kind+"_"+field, at))
			x.responseEvent(kind+"_"+field+".done", at+jsonf(`%s:%s`, field, call.Arguments))
		},
	}
}

func (x *responder) responseObject(status, output, usage string) string {
	instructions := "null"
	if x.instructions != nil {
		instructions = jsonf("%s", *x.instructions)
	}
	return jsonf(`{"id":%s,"object":"response","created_at":`+created+`,"status":%s,"error":null,"incomplete_details":null,"model":%s`,
		x.id("resp_", 0), status, x.Model) + `,"instructions":` + instructions + `,"output":` + output +
		`,"parallel_tool_calls":true,"store":false,"temperature":1,"tool_choice":"auto","tools":[],"top_p":1,"usage":` + usage + `,"metadata":{}}`
}

func (x *responder) response() string {
	var output []string
	for _, item := range x.items() {
		output = append(output, item.done)
	}
	in, out := x.usage()
	return x.responseObject("completed", array(output), fmt.Sprintf(
		`{"input_tokens":%d,"input_tokens_details":{"cached_tokens":0},"output_tokens":%d,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":%d}`,
		in, out, in+out))
}

func (x *responder) streamResponse() {
	started := `"response":` + x.responseObject("in_progress", "[]", "null")
	x.responseEvent("created", started)
	x.responseEvent("in_progress", started)
	for i, item := range x.items() {
		index := `"output_index":` + itoa(i) + ","
		x.responseEvent("output_item.added", index+`"item":`+item.added)
		item.stream(jsonf(`"item_id":%s,`, item.id) + index)
		x.responseEvent("output_item.done", index+`"item":`+item.done)
	}
	x.responseEvent("completed", `"response":`+x.response())
}

func (x *responder) responseEvent(name, members string) {
	x.event("response."+name, `"sequence_number":`+itoa(x.sequence)+","+members)
	x.sequence++
}

func (x *responder) responseDelta(name, at string) func(string) {
	return func(piece string) { x.responseEvent(name+".delta", at+jsonf(`"delta":%s`, piece)) }
}
