package anthropic

import (
	"slices"
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

var schema = dialect.NewSchema(dialect.Schema{
	Roots: map[string]*dialect.Zone{
		"messages": nil, "system": nil, "tools": nil, "tool_choice": nil, "thinking": nil, "model": nil, "thread": nil,
		"mcp_servers": nil, "context_management": nil, "fallbacks": nil, "container": nil, "diagnostics": dialect.IssuedZone,
		"resumption": dialect.IssuedZone, "fallback_credit_token": dialect.IssuedZone, "safeguards": safeguardZone,
	},
	Fields: dialect.Classify(map[dialect.Class]string{
		dialect.Structure: `cache_control caller citation citations client_tool_results container content content_block
			context_management data definition delta edits format from incomplete_content message server_tool_results
			skills source stop_details text to tool tool_changes tool_choice tool_configuration tool_references tools url_sources usage`,
		dialect.Enum: `type role status stop_reason service_tier effort`,
		dialect.Name: `model media_type ttl file_id encrypted_index encrypted_stdout tool_id skill_id
			fallback_credit_token recommended_model toolset_name allowed_tools`,
		dialect.OwnName:    `name`,
		dialect.Refers:     `tool_name exclude_tools clear_tool_inputs`,
		dialect.Validated:  `server_name mcp_server_name`,
		dialect.Fetched:    `allowed_domains blocked_domains`,
		dialect.Listed:     `exclude_tools clear_tool_inputs allowed_tools allowed_domains blocked_domains`,
		dialect.Parameters: `input_schema`,
		dialect.ByName:     `configs`,
		dialect.Varies:     `content`,
		dialect.ID:         `id tool_use_id`,
		dialect.Seal:       `signature encrypted_content previous_message_id`,
		dialect.Arguments:  `input partial_json`,
		dialect.Payload:    `data`,
		dialect.Issued:     `resumption`,
		dialect.Prose:      `content text input system thinking`,
		dialect.ForTheUser: `content text`,
		dialect.Aside:      `citations`,
		dialect.InCall:     `input partial_json`,
	}),
	ForeignTypes: []string{"tool_result", "mcp_tool_result", "document", "search_result"},
	Special:      special,
	Holds: func(owner jsontree.Value, _ string) dialect.Holding {
		if kind := owner.Get("type").Inside(); kind == "tool_result" || kind == "mcp_tool_result" {
			return dialect.ToolResult
		}
		return dialect.Usual
	},
	IsPart: func(kind string) bool {
		return slices.Contains([]string{"text", "image", "document", "search_result", "tool_reference", "browser_state"}, kind)
	},
})

// ownTools are those that the API defines, and knows only by these names.
var ownTools = strings.Fields(`advisor bash bash_code_execution code_execution computer memory str_replace_based_edit_tool
	str_replace_editor text_editor_code_execution tool_search_tool_bm25 tool_search_tool_regex web_fetch web_search`)

func special(owner jsontree.Value, name string) (dialect.Form, bool) {
	if name != "data" && name != "thinking" && name != "content" && name != "url" && name != "name" {
		return dialect.Text, false
	}
	switch kind := owner.Get("type").Inside(); {
	case name == "url" && kind == "url":
		return dialect.URL, true
	case name == "name" && kind == "url": // an MCP server's
		return dialect.IdentifierIn(owner.Get(name).Inside()), true
	case name == "name":
		return dialect.Opaque, slices.Contains(ownTools, owner.Get(name).Inside())
	case name == "data" && kind == "redacted_thinking":
		return dialect.Sealed, true
	case name == "data" && kind == "text":
		return dialect.Text, true // a document's plain text, though called data
	case name == "thinking" && (kind == "thinking" || kind == "thinking_delta"),
		name == "content" && (kind == "compaction" || kind == "compaction_delta"):
		return dialect.ThoughtIn(owner), true
	}
	return dialect.Text, false
}

// safeguardZone is Claude Code's description of the user's machine.
var safeguardZone = &dialect.Zone{
	Form: func(_ jsontree.Value, name, _ string) dialect.Form {
		if name == "user_identity" {
			return dialect.Login
		}
		return dialect.Text
	},
	Inner: map[string]*dialect.Zone{"git_state": gitZone},
}

var gitZone = &dialect.Zone{Form: func(_ jsontree.Value, name, _ string) dialect.Form {
	switch name {
	case "host", "remote", "org", "owner", "repo", "url":
		return dialect.Location
	}
	return dialect.Text
}}

var sharing = dialect.Sharing{
	Fields: dialect.Classify(map[dialect.Rule]string{
		dialect.ToolData:     `input_schema output_schema schema input_examples safeguards citations`,
		dialect.Exact:        `model type metadata input messages tools fallbacks`,
		dialect.StoredAtRoot: `thread`,
		dialect.Stored:       `previous_message_id file_id file_ids container container_id skill_id connector_id resumption`,
		dialect.Remote:       `url image_url`,
	}),
	// A result or a browser's tab names where it came from; nobody fetches that again.
	Harmless: func(m dialect.Member) bool {
		return m.Name == "url" && (m.OwnerName == "tabs" || m.OwnerName == "state_changes" ||
			m.OwnerName == "content" && (m.OwnerType == "web_search_result" || m.OwnerType == "web_fetch_result"))
	},
}

func (vendor) Share(r *dialect.Request, rules dialect.SharedRules) *dialect.Refusal {
	return sharing.Check(r, rules)
}
