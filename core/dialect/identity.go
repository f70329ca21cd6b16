package dialect

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tunic/core/base/jsontree"
)

// Root fields that exist to say who is asking.
var identityFields = []string{"user", "safety_identifier", "metadata", "client_metadata", "storage_routing"}

// Codex names its own items with UUIDs, most of which hold the time.
var clientMadeID = regexp.MustCompile(`^[a-z]+_[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// RemoveIdentity removes, or makes neutral, the fields that identify the user
// or link conversations, and returns their names. Doing it twice changes
// nothing more. The prompt cache key is left for NeutralCacheKey.
func (r *Request) RemoveIdentity() []string {
	var changed []string
	note := func(done bool, name string) {
		if done && !slices.Contains(changed, name) {
			changed = append(changed, name)
		}
	}
	remove := func(from jsontree.Value, prefix, name string) {
		if from.Remove(from.Get(name)) {
			note(true, prefix+name)
		}
	}
	root := r.Doc.Root()
	for _, name := range identityFields {
		remove(root, "", name)
	}
	remove(root.Get("web_search_options"), "web_search_options.", "user_location")
	removeLocations := func(holder jsontree.Value) {
		for _, tool := range holder.Get("tools").Elements() {
			remove(tool, "tools[].", "user_location")
		}
	}
	removeLocations(root)
	switch r.API {
	case Chat:
		note(numberSpeakers(r.conversation()), "messages[].name")
	case Responses:
		for _, item := range r.conversation().Elements() {
			removeLocations(item) // Codex's tools travel in its first item
			remove(item, "input[].", "internal_chat_message_metadata_passthrough")
			if id := item.Get("id").Text(); strings.Contains(id, "-") && clientMadeID.MatchString(id) && !refersByID(item) {
				remove(item, "input[].", "id")
			}
		}
	case Messages, CountTokens:
		note(removeBillingBlock(root), "system[]: billing header")
		digests := map[string]string{}
		numberDigests(root.Get("safeguards"), false, digests)
		note(len(digests) > 0, "safeguards[]: text_provenance")
	}
	note(root.Get("prompt_cache_key").IsSet(), "prompt_cache_key")
	return changed
}

// Credentials yields the fields that the provider would log in to another
// service with, such as a remote MCP server, each with its name.
func (r *Request) Credentials() iter.Seq2[string, jsontree.Value] {
	return func(yield func(string, jsontree.Value) bool) {
		for _, field := range credentialFields {
			for _, holder := range r.Doc.Root().Get(field.list).Elements() {
				for name := range strings.SplitSeq(field.path, ".") {
					holder = holder.Get(name)
				}
				if holder.IsSet() && !yield(field.list+"[]."+field.path, holder) {
					return
				}
			}
		}
	}
}

var credentialFields = []struct{ list, path string }{
	{"mcp_servers", "authorization_token"},
	{"tools", "authorization"},
	{"tools", "headers"},
	{"tools", "environment.network_policy.domain_secrets"},
	{"tools", "container.network_policy.domain_secrets"},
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

// removeBillingBlock drops the line in which Claude Code puts a digest of the
// first prompt.
func removeBillingBlock(root jsontree.Value) (removed bool) {
	system := root.Get("system")
	for _, block := range system.Elements() {
		if text := block.Get("text").Inside(); strings.HasPrefix(text, "x-anthropic-billing-header:") && !strings.Contains(text, `\n`) {
			removed = system.Remove(block)
		}
	}
	return removed
}

// numberDigests replaces Claude Code's digests of unredacted text with serial
// numbers of the same shape. Equal digests stay equal.
func numberDigests(value jsontree.Value, within bool, digests map[string]string) {
	if text := value.Text(); within && len(text) == 32 && strings.Trim(text, "0123456789abcdef") == "" {
		if digests[text] == "" {
			digests[text] = fmt.Sprintf(`"%032x"`, len(digests)+1)
		}
		value.Replace(digests[text])
	}
	for _, element := range value.Elements() {
		numberDigests(element, within, digests)
	}
	for key, child := range value.Members() {
		numberDigests(key, within, digests)
		numberDigests(child, within || strings.HasSuffix(key.Text(), "text_provenance"), digests)
	}
}

// NeutralCacheKey replaces prompt_cache_key with a digest of how the
// conversation opens, as the provider will see it. That holds for the whole
// conversation and tells the provider nothing new. Call it after every other change.
func (r *Request) NeutralCacheKey() {
	key := r.Doc.Root().Get("prompt_cache_key")
	if !key.IsSet() {
		return
	}
	var opening []byte
	if conversation := r.conversation(); conversation.IsSet() {
		start, end := conversation.Start(), conversation.Start()+len(conversation.Raw())
		for position, item := range conversation.Elements() {
			if position > 0 && (Turn{Field: "messages", Value: item}).Role() == "assistant" {
				break
			}
			end = item.Start() + len(item.Raw())
		}
		opening = r.Doc.Render(start, end)
	}
	digest := sha256.Sum256(opening)
	key.Replace(`"` + hex.EncodeToString(digest[:16]) + `"`)
}
