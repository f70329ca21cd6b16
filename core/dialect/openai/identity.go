package openai

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

// Codex names its own items with UUIDs, most of which hold the time.
var clientMadeID = regexp.MustCompile(`^[a-z]+_[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

func (vendor) RemoveIdentity(r *dialect.Request, removed *dialect.Removals) {
	root := r.Doc.Root()
	removed.Remove(root, "", "user", "safety_identifier", "metadata", "client_metadata", "storage_routing")
	removed.Remove(root, "", dialect.ServerIdentity...)
	removed.Remove(root.Get("web_search_options"), "web_search_options.", "user_location")
	eachTool(root, func(tool jsontree.Value) { removed.Remove(tool, "tools[].", "user_location") })
	removed.Note(numberSpeakers(root.Get("messages")), "messages[].name")
	for _, item := range root.Get("input").Elements() {
		removed.Remove(item, "input[].", "internal_chat_message_metadata_passthrough")
		if id := item.Get("id").Text(); strings.Contains(id, "-") && clientMadeID.MatchString(id) && !refersByID(item) {
			removed.Remove(item, "input[].", "id")
		}
	}
	removed.Note(root.Get("prompt_cache_key").IsSet(), "prompt_cache_key") // Finish replaces it
}

// refersByID reports whether the provider needs an item's id to make sense of it.
func refersByID(item jsontree.Value) bool {
	kind := item.Get("type").Inside()
	return kind == "reasoning" || kind == "item_reference" || kind == "mcp_approval_request"
}

// numberSpeakers keeps a chat's users apart without naming them. A label will
// not do, because a name may not hold brackets.
func numberSpeakers(messages jsontree.Value) bool {
	var numbers map[string]int
	for _, message := range messages.Elements() {
		name := message.Get("name")
		if name.Kind() != jsontree.String || message.Get("role").Text() != "user" {
			continue
		}
		if numbers == nil {
			numbers = map[string]int{}
		}
		if numbers[name.Text()] == 0 {
			numbers[name.Text()] = len(numbers) + 1
		}
		name.Replace(`"user_` + strconv.Itoa(numbers[name.Text()]) + `"`)
	}
	return numbers != nil
}

// Finish replaces prompt_cache_key with a digest of how the conversation opens.
// That holds for the whole conversation and tells the provider nothing new.
func (vendor) Finish(r *dialect.Request) {
	if key := r.Doc.Root().Get("prompt_cache_key"); key.IsSet() {
		digest := sha256.Sum256(r.Opening())
		key.Replace(`"` + hex.EncodeToString(digest[:16]) + `"`)
	}
}
