package openai

import (
	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

var schema = dialect.NewSchema(dialect.Schema{
	Roots: map[string]*dialect.Zone{
		"messages": nil, "input": nil, "tools": nil, "functions": nil, "tool_choice": nil, "function_call": nil,
		"response_format": nil, "text": nil, "reasoning": nil, "thinking": nil, "model": nil, "previous_response_id": nil,
	},
	// Some of these are not OpenAI's: compatible servers add them to carry thinking.
	Fields: dialect.Classify(map[dialect.Class]string{
		dialect.Structure: `audio cache_control choices content custom data delta extra_content file format function
			function_call google image_url input_audio item json_schema message output outputs part reasoning
			reasoning_details response summary text thinking_blocks tool_calls tool_choice tools usage`,
		dialect.Enum:       `type role object status finish_reason stop_reason service_tier detail effort`,
		dialect.Name:       `name namespace model system_fingerprint obfuscation fingerprint file_id item_id approval_request_id`,
		dialect.ID:         `id call_id tool_call_id`,
		dialect.Seal:       `encrypted_content previous_response_id signature thought_signature`,
		dialect.Arguments:  `arguments input`,
		dialect.Payload:    `data file_data result partial_image_b64`,
		dialect.Vector:     `embedding`,
		dialect.TokenList:  `logprobs prompt_logprobs token_ids completion_probabilities`,
		dialect.Prose:      `content text output input instructions refusal reasoning reasoning_content thinking summary transcript`,
		dialect.ForTheUser: `content text`,
		dialect.Aside:      `summary results`,
		dialect.InCall:     `arguments input action operation`,
		dialect.Echo:       `instructions tools`,
	}),
	Special: special,
})

func special(owner jsontree.Value, name string) (dialect.Form, bool) {
	switch name {
	case "name":
		role := owner.Get("role").Inside()
		return dialect.Speaker, role != "" && role != "tool" && role != "function"
	case "input":
		return dialect.Script, takesScript(owner)
	case "data", "result":
		switch owner.Get("type").Inside() {
		case "redacted_thinking", "reasoning.encrypted":
			return dialect.Sealed, true
		case "text", "program_output":
			return dialect.Text, true
		}
	case "thinking":
		return dialect.ThoughtIn(owner), owner.Get("type").Inside() == "thinking"
	case "text":
		if owner.Get("type").Inside() == "reasoning.text" {
			return dialect.ThoughtIn(owner), true
		}
	}
	return dialect.Text, false
}

// takesScript reports whether an item calls Codex's one custom tool. Others take
// free text, such as a patch.
func takesScript(item jsontree.Value) bool {
	return item.Get("type").Inside() == "custom_tool_call" && item.Get("name").Inside() == "exec"
}
