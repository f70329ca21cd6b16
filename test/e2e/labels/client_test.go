package labels

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"tunic/test/rig"
)

// turn is one entry of a client's history, in no API's shape.
type turn struct {
	role                string // user, assistant or tool
	text                string
	thinking, signature string
	callID, tool, input string // input is JSON
}

func user(text string) turn { return turn{role: "user", text: text} }

func resultOf(call turn, text string) turn {
	return turn{role: "tool", callID: call.callID, tool: call.tool, text: text}
}

// api is how a client speaks one API.
type api struct {
	name, path, field string
	write             func(turn) []string
	// read adds a whole answer or one event to a turn.
	read func(*turn, gjson.Result)
}

var q = rig.Quote

func (a api) request(history []turn, stream bool) (path, body string) {
	var items []string
	for _, t := range history {
		items = append(items, a.write(t)...)
	}
	list := q(a.field) + ":[" + strings.Join(items, ",") + "]"
	if a.name != gemini.name {
		return a.path, fmt.Sprintf(`{"model":"m","max_tokens":9,"stream":%t,%s}`, stream, list)
	}
	if stream {
		return a.path + "streamGenerateContent?alt=sse", "{" + list + "}"
	}
	return a.path + "generateContent", "{" + list + "}"
}

// when returns JSON in a list of its own, if there is something to say.
func when(present, json string) []string {
	if present == "" {
		return nil
	}
	return []string{json}
}

func join(lists ...[]string) (all []string) {
	for _, list := range lists {
		all = append(all, list...)
	}
	return all
}

// reencoded writes arguments as another encoder would.
func reencoded(input string) string { return gjson.Get(input, "@pretty").Raw }

var apis = []api{chat, responses, messages, gemini}

var chat = api{"chat", "/v1/chat/completions", "messages",
	func(t turn) []string {
		message := `{"role":` + q(t.role) + `,"content":` + q(t.text)
		if t.role == "tool" {
			message += `,"tool_call_id":` + q(t.callID)
		} else if t.tool != "" {
			message += `,"tool_calls":[{"id":` + q(t.callID) + `,"type":"function","function":{"name":` + q(t.tool) + `,"arguments":` + q(reencoded(t.input)) + `}}]`
		}
		return []string{message + "}"}
	},
	func(t *turn, data gjson.Result) {
		for _, message := range []gjson.Result{data.Get("choices.0.message"), data.Get("choices.0.delta")} {
			t.text += message.Get("content").Str
			t.callID += message.Get("tool_calls.0.id").Str
			t.tool += message.Get("tool_calls.0.function.name").Str
			t.input += message.Get("tool_calls.0.function.arguments").Str
		}
	},
}

var responses = api{"responses", "/v1/responses", "input",
	func(t turn) []string {
		switch t.role {
		case "user":
			return []string{`{"role":"user","content":` + q(t.text) + `}`}
		case "tool":
			return []string{`{"type":"function_call_output","call_id":` + q(t.callID) + `,"output":` + q(t.text) + `}`}
		}
		// The model reads its thinking from the sealed part, which holds it in hex.
		return join(when(t.signature, `{"type":"reasoning","summary":[],"encrypted_content":`+q(t.signature)+`}`),
			when(t.text, `{"type":"message","role":"assistant","content":[{"type":"output_text","text":`+q(t.text)+`}]}`),
			when(t.tool, `{"type":"function_call","call_id":`+q(t.callID)+`,"name":`+q(t.tool)+`,"arguments":`+q(reencoded(t.input))+`}`))
	},
	func(t *turn, data gjson.Result) {
		items := data.Get("output").Array()
		switch data.Get("type").Str {
		case "response.output_text.delta":
			t.text += data.Get("delta").Str
		case "response.output_item.done":
			if items = data.Get("item").Array(); items[0].Get("type").Str == "message" {
				return
			}
		}
		for _, item := range items {
			t.text += item.Get(`content.#(type=="output_text").text`).Str
			t.signature += item.Get("encrypted_content").Str
			t.callID, t.tool, t.input = t.callID+item.Get("call_id").Str, t.tool+item.Get("name").Str, t.input+item.Get("arguments").Str
		}
	},
}

var messages = api{"messages", "/v1/messages", "messages",
	func(t turn) []string {
		switch t.role {
		case "user":
			return []string{`{"role":"user","content":` + q(t.text) + `}`}
		case "tool":
			return []string{`{"role":"user","content":[{"type":"tool_result","tool_use_id":` + q(t.callID) + `,"content":` + q(t.text) + `}]}`}
		}
		blocks := join(when(t.signature, `{"type":"thinking","thinking":`+q(t.thinking)+`,"signature":`+q(t.signature)+`}`),
			when(t.text, `{"type":"text","text":`+q(strings.TrimSpace(t.text))+`}`),
			when(t.tool, `{"type":"tool_use","id":`+q(t.callID)+`,"name":`+q(t.tool)+`,"input":`+reencoded(t.input)+`}`))
		return []string{`{"role":"assistant","content":[` + strings.Join(blocks, ",") + `]}`}
	},
	func(t *turn, data gjson.Result) {
		for _, block := range append(data.Get("content").Array(), data.Get("content_block"), data.Get("delta")) {
			t.text, t.thinking, t.signature = t.text+block.Get("text").Str, t.thinking+block.Get("thinking").Str, t.signature+block.Get("signature").Str
			t.callID, t.tool, t.input = t.callID+block.Get("id").Str, t.tool+block.Get("name").Str, t.input+block.Get("partial_json").Str
			if input := block.Get("input").Raw; input != "{}" {
				t.input += input
			}
		}
	},
}

var gemini = api{"gemini", "/v1beta/models/m:", "contents",
	func(t turn) []string {
		switch t.role {
		case "user":
			return []string{`{"role":"user","parts":[{"text":` + q(t.text) + `}]}`}
		case "tool":
			return []string{`{"role":"user","parts":[{"functionResponse":{"name":` + q(t.tool) + `,"response":{"output":` + q(t.text) + `}}}]}`}
		}
		parts := join(when(t.signature, `{"thoughtSignature":`+q(t.signature)+`}`), when(t.text, `{"text":`+q(t.text)+`}`),
			when(t.tool, `{"functionCall":{"name":`+q(t.tool)+`,"args":`+reencoded(t.input)+`}}`))
		return []string{`{"role":"model","parts":[` + strings.Join(parts, ",") + `]}`}
	},
	func(t *turn, data gjson.Result) {
		for _, part := range data.Get("candidates.0.content.parts").Array() {
			if !part.Get("thought").Bool() {
				t.text += part.Get("text").Str
			}
			t.signature += part.Get("thoughtSignature").Str
			t.tool, t.input = t.tool+part.Get("functionCall.name").Str, t.input+part.Get("functionCall.args").Raw
		}
	},
}
