package openai

import (
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

var schema = dialect.NewSchema(dialect.Schema{
	Roots: map[string]*dialect.Zone{
		"messages": nil, "input": nil, "tools": nil, "functions": nil, "tool_choice": nil, "function_call": nil,
		"response_format": nil, "text": nil, "reasoning": nil, "thinking": nil, "model": nil, "previous_response_id": nil,
		"moderation": nil,
	},
	// Some of these are not OpenAI's: compatible servers add them to carry thinking.
	Fields: dialect.Classify(map[dialect.Class]string{
		dialect.Structure: `acknowledged_safety_checks allowed_tools always audio audio_url cache_control caller choices content custom
			data delta extra_content file filters format function function_call google image_url input_audio input_image_mask
			container environment network_policy instructions input_transformations svg_usage
			item json_schema message never output outputs part pending_safety_checks reasoning reasoning_details
			require_approval response summary svg text thinking_blocks tool_calls tool_choice tools usage video_url`,
		dialect.Enum: `type role object status finish_reason stop_reason service_tier detail effort`,
		dialect.Name: `model system_fingerprint obfuscation fingerprint file_id item_id approval_request_id
			caller_id allowed_tools tool_names`,
		dialect.OwnName:    `name namespace`,
		dialect.Validated:  `server_label`,
		dialect.Fetched:    `image_url document_url file_url audio_url video_url server_url file_data allowed_domains`,
		dialect.Listed:     `allowed_tools tool_names allowed_domains`,
		dialect.Parameters: `parameters`,
		dialect.Varies:     `content output thinking reasoning_details`,
		dialect.ID:         `id call_id tool_call_id`,
		dialect.Seal:       `encrypted_content previous_response_id signature thought_signature`,
		dialect.Arguments:  `arguments input`,
		dialect.Payload:    `data file_data input_audio result partial_image_b64`,
		dialect.Vector:     `embedding`,
		dialect.TokenList:  `logprobs prompt_logprobs token_ids completion_probabilities`,
		dialect.Prose:      `content text output input instructions refusal reasoning reasoning_content thinking summary transcript`,
		dialect.ForTheUser: `content text`,
		dialect.Aside:      `summary results`,
		dialect.InCall:     `arguments input action operation`,
		dialect.Echo:       `instructions tools`,
	}),
	Special: special,
	Holds:   holds,
	IsPart:  isPart,
})

func special(owner jsontree.Value, name string) (dialect.Form, bool) {
	switch name {
	case "name":
		if owner.Get("input_schema").IsSet() { // in a remote server's list of its tools
			return dialect.Reference, dialect.IsToken(owner.Get(name).Inside())
		}
		role := owner.Get("role").Inside()
		return dialect.Speaker, role != "" && role != "tool" && role != "function"
	case "url":
		return dialect.URL, !owner.Get("type").IsSet() // with one, it says where a result is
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
		switch owner.Get("type").Inside() {
		case "reasoning.text", "reasoning_text", "response.reasoning_text.done":
			return dialect.ThoughtIn(owner), true
		}
	}
	return dialect.Text, false
}

// holds knows two compatible servers' ways with thinking. Mistral's is a list of
// texts beside a signature. OpenRouter's has one signature for all its pieces,
// or on the Responses item around them.
func holds(owner jsontree.Value, name string) dialect.Holding {
	switch kind := owner.Get("type").Inside(); {
	case name == "output" && strings.HasSuffix(kind, "_output") && kind != "shell_call_output":
		return dialect.ToolResult
	case name == "reasoning_details" && anySigned(owner.Get(name)),
		(name == "thinking" && kind == "thinking" || name == "content" && kind == "reasoning") && owner.Get("signature").Inside() != "":
		return dialect.SignedThinking
	case name == "thinking" && kind == "thinking":
		return dialect.Thinking
	case name == "content":
		if role := owner.Get("role").Inside(); role == "tool" || role == "function" {
			return dialect.ToolResult
		}
	}
	return dialect.Usual
}

func anySigned(list jsontree.Value) bool {
	for _, block := range list.Elements() {
		if dialect.IsSigned(block) {
			return true
		}
	}
	return false
}

func isPart(kind string) bool {
	switch kind {
	case "text", "image_url", "audio_url", "video_url", "file", "computer_screenshot", "encrypted_content":
		return true
	}
	return strings.HasPrefix(kind, "input_") || kind == "output_text"
}

// takesScript reports whether an item calls Codex's one custom tool. Others take
// free text, such as a patch.
func takesScript(item jsontree.Value) bool {
	return item.Get("type").Inside() == "custom_tool_call" && item.Get("name").Inside() == "exec"
}
