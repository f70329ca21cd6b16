package openai

import (
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

var sharing = dialect.Sharing{
	Fields: dialect.Classify(map[dialect.Rule]string{
		dialect.ToolData:     `parameters input_schema output_schema schema arguments annotations citations action results`,
		dialect.Exact:        `model type store user metadata safety_identifier prompt_cache_key input messages tools moderation svg models plugins`,
		dialect.StoredAtRoot: `conversation background prompt preset`,
		dialect.Stored: `previous_response_id comparison_response_id continuation_id file_id file_ids vector_store_ids
			container container_id skill_id connector_id tunnel_id`,
		dialect.Remote: `url image_url document_url file_url audio_url video_url server_url file_data`,
	}),
	IsReference: isReference,
	Harmless: func(m dialect.Member) bool {
		switch inside := m.Value.Inside(); m.Name {
		case "prompt":
			return m.Value.Kind() != jsontree.Object
		case "file_data":
			return !strings.Contains(jsontree.Unescape(inside[:min(len(inside), 128)]), ":")
		case "container":
			return m.Value.Get("type").Text() == "auto"
		}
		return false
	},
}

func (vendor) Share(r *dialect.Request, rules dialect.SharedRules) *dialect.Refusal {
	if refusal := sharing.Check(r, rules); refusal != nil {
		return refusal
	}
	// Responses stores by default. Strict servers of the other APIs refuse the
	// field, so there it is only overwritten.
	switch root := r.Doc.Root(); {
	case root.Get("store").Kind() != jsontree.Missing:
		root.Get("store").Replace("false")
	case r.API != Responses:
	case root.Get("model").IsSet():
		root.Put("store", "false")
	default:
		return &dialect.Refusal{Code: "no_model", Message: "the request names no model"}
	}
	return nil
}

func isReference(object jsontree.Value, name string) bool {
	kind := object.Get("type").Text()
	switch {
	case kind == "item_reference":
		return true
	case !object.Get("id").IsSet():
		return false
	case name == "audio", name == "voice":
		return true
	case name != "input":
		return false
	case kind == "":
		return !object.Get("role").IsSet()
	case kind == "reasoning":
		// A summary is for people; without the reasoning itself, the id is looked up.
		return object.Get("encrypted_content").Inside() == "" && !strings.Contains(object.Get("content").Raw(), "{")
	}
	for key, value := range object.Members() {
		if name := key.Text(); name != "id" && name != "type" && name != "status" && value.IsSet() {
			return false
		}
	}
	return true
}
