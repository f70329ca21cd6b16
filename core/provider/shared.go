package provider

import (
	"strings"

	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

// applySharedRules keeps one tenant from another's data and from the
// operator's network: nothing is stored, nothing stored is named, and the
// provider fetches no URL.
func (p *Router) applySharedRules(request *dialect.Request) *fault.Error {
	root := request.Doc.Root()
	request.RemoveIdentity()
	if refusal := p.checkShared(root, ""); refusal != nil {
		return refusal
	}
	request.NeutralCacheKey()
	// Responses stores by default. Strict servers of the other APIs refuse the
	// field, so there it is only overwritten.
	if store := root.Get("store"); store.Kind() != jsontree.Missing {
		store.Replace("false")
	} else if request.API == dialect.Responses && root.Get("model").IsSet() {
		root.Append("store", "false")
	} else if request.API == dialect.Responses {
		return p.refuse("no_model", "the request names no model")
	}
	return nil
}

// rule is what checkShared does about a field.
type rule uint8

const (
	descend   rule = iota
	skip           // the tool's own data, which the provider does not act on
	sensitive      // read by some rule, so its spelling must be exact
	storedAtRoot
	stored
	remote
)

func ruleFor(name string) rule {
	switch name {
	case "parameters", "input_schema", "output_schema", "schema", "input_examples", "arguments", "safeguards",
		"guided_json", "structured_outputs", "annotations", "citations", "action", "results":
		return skip
	case "model", "type", "store", "user", "metadata", "safety_identifier", "prompt_cache_key", "input", "messages", "tools":
		return sensitive
	case "conversation", "background", "prompt", "cached_content", "models", "kv_transfer_params":
		return storedAtRoot
	case "previous_response_id", "previous_message_id", "comparison_response_id", "continuation_id",
		"file_id", "file_ids", "vector_store_ids", "container", "container_id", "skill_id", "connector_id", "resumption":
		return stored
	case "url", "image_url", "file_url", "audio_url", "video_url", "server_url", "file_data":
		return remote
	}
	return descend
}

// checkShared looks through value, the member called name, for what a shared
// account must not be asked.
func (p *Router) checkShared(value jsontree.Value, name string) *fault.Error {
	for _, element := range value.Elements() {
		if refusal := p.checkShared(element, name); refusal != nil {
			return refusal
		}
	}
	if value.Kind() != jsontree.Object {
		return nil
	}
	kind := value.Get("type").Text()
	if !jsontree.ValidString(value.Get("type").Inside()) {
		return p.refuse("invalid_json", "a type holds an invalid escape")
	}
	if isReference(value, name, kind) {
		return p.refuseStored("a reference to an item")
	}
	for key, child := range value.Members() {
		if refusal := p.checkMember(name, kind, key.Text(), child); refusal != nil {
			return refusal
		}
	}
	return nil
}

// isReference reports whether an object is an id and nothing to go with it.
func isReference(object jsontree.Value, name, kind string) bool {
	if kind == "item_reference" || kind == "container_reference" {
		return true
	}
	switch {
	case !object.Get("id").IsSet():
		return false
	case name == "audio":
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

func (p *Router) checkMember(ownerName, ownerKind, name string, value jsontree.Value) *fault.Error {
	// Go servers such as Ollama match keys without regard to case.
	folded := name
	if strings.ContainsFunc(name, func(r rune) bool { return r > 'z' || 'A' <= r && r <= 'Z' }) {
		folded = strings.ToLower(strings.ToUpper(name))
	}
	switch found := ruleFor(folded); {
	case found > skip && folded != name:
		return p.refuse("ambiguous_field", "the field "+folded+" must be written in lower case")
	case found == skip, !value.IsSet(), name == "input" && ownerName != "":
		return nil
	case found == storedAtRoot && ownerName == "" && (name != "prompt" || value.Kind() == jsontree.Object):
		return p.refuseStored(name)
	case found == stored && value.Raw() != "[]" && value.Get("type").Text() != "auto":
		return p.refuseStored(name)
	case found == remote && !p.options.AllowRemoteURLs && isFetched(ownerName, ownerKind, name, value):
		return p.refuse("remote_url", name+" asks the provider to fetch a URL, which the operator has not allowed; send the content as base64")
	}
	if name == "" {
		name = "*" // only the root has no name
	}
	return p.checkShared(value, name)
}

func isFetched(ownerName, ownerKind, name string, value jsontree.Value) bool {
	inside := value.Inside()
	switch {
	case value.Kind() != jsontree.String, strings.HasPrefix(inside, "data:"):
		return false
	case name == "file_data":
		return strings.Contains(jsontree.Unescape(inside[:min(len(inside), 128)]), ":")
	}
	// A result or a browser's tab names where it came from; nobody fetches that again.
	return name != "url" || ownerName != "tabs" && ownerName != "state_changes" &&
		(ownerName != "content" || ownerKind != "web_search_result" && ownerKind != "web_fetch_result")
}

func (p *Router) refuseStored(what string) *fault.Error {
	return p.refuse("stored_object", what+" points to something stored at the provider, whose account is shared; send the content itself")
}
