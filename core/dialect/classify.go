package dialect

import (
	"strings"

	"tunic/core/base/jsontree"
)

// Form says how a Leaf is to be read.
type Form uint8

// The forms. Every string is Text unless a rule in this file says otherwise.
const (
	Text     Form = iota
	Key           // an object's key
	JSON          // JSON that the other side will parse, such as tool arguments
	Script        // JavaScript, in which a value can only stand in a string, and so escaped
	Number        // a number among a tool's arguments
	Thought       // thinking with no signature yet: never restored, so its labels are ours
	Media         // base64, which passes uninspected
	Login         // known to be the user's name, whatever it looks like
	Location      // known to name the user's repository
	Speaker       // a message's name, which may hold no bracket or star
	Tokens        // a list that spells an answer out, such as logprobs
	opaque        // passes byte for byte
)

// zone says who chose the member names at some place in a document. The
// exceptions hold only where the API chose them: a tool's argument called
// "id" or "signature" is as much content as any other.
type zone uint8

const (
	protocolZone zone = iota
	dataZone
	argumentZone
	tokenZone     // all issued by the provider
	safeguardZone // Claude Code's description of the user's machine
	gitZone
)

// rootZone returns the zone of a request's root field.
func rootZone(name string) zone {
	switch name {
	case "messages", "input", "system", "tools", "functions", "tool_choice", "function_call", "response_format", "text",
		"reasoning", "thinking", "model", "previous_response_id":
		return protocolZone
	case "resumption", "fallback_credit_token":
		return tokenZone
	case "safeguards":
		return safeguardZone
	}
	return dataZone
}

// enter returns the zone of the object or array that owner holds under name.
func (z zone) enter(owner jsontree.Value, name string) zone {
	switch {
	case z == safeguardZone && name == "git_state":
		return gitZone
	case z != protocolZone:
		return z
	}
	switch name {
	case "input", "arguments":
		if owner.Get("type").IsSet() || owner.Get("name").IsSet() {
			return argumentZone
		}
		return protocolZone
	case "resumption":
		return tokenZone
	case "audio", "choices", "citation", "citations", "content", "content_block", "custom", "data", "delta",
		"extra_content", "file", "format", "function", "function_call", "google", "image_url",
		"incomplete_content", "input_audio", "item", "json_schema", "message", "output",
		"outputs", "part", "reasoning_details", "response", "source", "summary",
		"text", "thinking_blocks", "tool_calls", "tool_choice", "tools", "cache_control", "reasoning", "usage":
		return protocolZone
	}
	return dataZone
}

func namesRemote(name string) bool {
	switch name {
	case "host", "remote", "org", "owner", "repo", "url":
		return true
	}
	return false
}

// classify returns the form of a string, given its raw inside.
func (z zone) classify(owner jsontree.Value, name, inside string) Form {
	switch {
	case inside == "":
		return opaque
	case isDataURL(inside):
		return Media
	case z == safeguardZone && name == "user_identity":
		return Login
	case z == gitZone && namesRemote(name):
		return Location
	case z == tokenZone && isToken(inside):
		return opaque
	case z != protocolZone:
		return Text
	}
	switch name {
	case "type", "role", "object", "status", "finish_reason", "stop_reason", "service_tier", "media_type", "detail", "effort":
		if isFieldName(inside) || name == "media_type" && isToken(inside) {
			return opaque
		}
	case "name":
		if role := owner.Get("role").Inside(); role != "" && role != "tool" && role != "function" {
			return Speaker
		} else if isToken(inside) {
			return opaque
		}
	case "input":
		if takesScript(owner) {
			return Script
		}
	case "namespace", "model", "system_fingerprint", "obfuscation",
		"id", "call_id", "tool_call_id", "tool_use_id", "item_id", "approval_request_id", "file_id", "previous_response_id",
		"signature", "thought_signature", "fingerprint", "encrypted_content", "encrypted_index", "encrypted_stdout":
		if isToken(inside) {
			return opaque
		}
	case "arguments", "partial_json":
		return JSON
	case "data", "file_data", "result", "partial_image_b64":
		return classifyPayload(owner, inside)
	case "thinking", "content", "text", "summary":
		return classifyThought(owner, name)
	}
	return Text
}

// takesScript reports whether an item calls Codex's one custom tool. Others take
// free text, such as a patch.
func takesScript(item jsontree.Value) bool {
	return item.Get("type").Inside() == "custom_tool_call" && item.Get("name").Inside() == "exec"
}

// shortestMedia keeps a number or a key from passing as a payload.
const shortestMedia = 32

func classifyPayload(owner jsontree.Value, inside string) Form {
	switch kind := owner.Get("type").Inside(); {
	case kind == "redacted_thinking", kind == "reasoning.encrypted":
		return opaque
	case kind == "text", kind == "program_output", len(inside) < shortestMedia, !isBase64(inside):
		return Text
	}
	return Media
}

func classifyThought(owner jsontree.Value, name string) Form {
	switch kind := owner.Get("type").Inside(); {
	case name == "thinking" && (kind == "thinking" || kind == "thinking_delta"),
		name == "content" && (kind == "compaction" || kind == "compaction_delta"),
		name == "text" && kind == "reasoning.text":
		if isSigned(owner) {
			return opaque
		}
		return Thought
	}
	return Text
}

func isSigned(block jsontree.Value) bool {
	return block.Get("signature").Inside() != "" || block.Get("encrypted_content").Inside() != ""
}

type byteSet [256]bool

func newByteSet(members string) (set byteSet) {
	for _, c := range []byte(members) {
		set[c] = true
	}
	return set
}

func (set *byteSet) holdsAll(s string) bool {
	for i := range len(s) {
		if !set[s[i]] {
			return false
		}
	}
	return true
}

const (
	lowerCase    = "abcdefghijklmnopqrstuvwxyz"
	alphanumeric = lowerCase + "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
)

var (
	fieldBytes = newByteSet(lowerCase + "_.")
	// The backslash is for encoders that write \/ or wrap lines with \n.
	base64Bytes = newByteSet(alphanumeric + `+/=-_\`)
	tokenBytes  = newByteSet(alphanumeric + `+/=-_\.:|`)
)

// isFieldName reports whether s is spelt as the APIs spell their own names.
// Such a name is not scanned, so that hiding the term "user" breaks no request.
func isFieldName(s string) bool { return len(s) <= 64 && fieldBytes.holdsAll(s) }

func isToken(s string) bool  { return tokenBytes.holdsAll(s) }
func isBase64(s string) bool { return base64Bytes.holdsAll(s) }

func isDataURL(s string) bool {
	if !strings.HasPrefix(s, "data:") {
		return false
	}
	mediaType, payload, found := strings.Cut(s, ";base64,")
	return found && len(mediaType) < 128 && isToken(strings.ReplaceAll(mediaType, ";", "")) && isBase64(payload)
}
