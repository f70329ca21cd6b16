package dialect

import (
	"cmp"
	"strings"

	"tunic/core/base/jsontree"
)

// HiddenHistory returns what stands in for earlier turns that the request does
// not show: a compaction block or the id of a stored response. position is
// the turn that holds it, or -1 if it comes before all of them.
func (r *Request) HiddenHistory() (handle string, position int) {
	if r.API.alone || r.API == Chat {
		return "", -1
	}
	handle, position = r.storedHistory(), -1
	for i, item := range r.conversation().Elements() {
		for _, block := range compactions(nil, item) {
			handle, position = block, i
		}
	}
	return handle, position
}

func (r *Request) storedHistory() string {
	root := r.Doc.Root()
	return cmp.Or(root.Get("previous_response_id").Text(), r.conversationID())
}

func (r *Request) conversationID() string {
	conversation := r.Doc.Root().Get("conversation")
	return cmp.Or(conversation.Text(), conversation.Get("id").Text())
}

// Sequel is how a later request could build on this one without repeating it.
type Sequel struct {
	compacts, stored bool
	conversation     string
}

// Sequel holds nothing of the request's body.
func (r *Request) Sequel() Sequel {
	return Sequel{r.API == Responses || r.API == Messages, r.Doc.Root().Get("store").Raw() != "false", strings.Clone(r.conversationID())}
}

// Handles returns what, in an answer or an event, a later request could give
// in place of this one's turns.
func (s Sequel) Handles(root jsontree.Value) []string {
	if !s.compacts {
		return nil
	}
	if response := root.Get("response"); response.IsSet() {
		root = response
	}
	var handles []string
	if root.Get("object").Inside() == "response" && s.stored {
		handles = append(handles, root.Get("id").Text())
		if s.conversation != "" {
			handles = append(handles, s.conversation)
		}
	}
	for _, holder := range []jsontree.Value{root, root.Get("item"), root.Get("content_block"), root.Get("delta")} {
		handles = compactions(handles, holder)
	}
	for _, item := range root.Get("output").Elements() {
		handles = compactions(handles, item)
	}
	return handles
}

// compactions appends the payload of item, or of its blocks, that are compactions.
func compactions(handles []string, item jsontree.Value) []string {
	switch item.Get("type").Inside() {
	case "compaction", "compaction_delta", "compaction_summary":
		if payload := cmp.Or(item.Get("content").Text(), item.Get("encrypted_content").Text()); payload != "" {
			return append(handles, payload)
		}
	case "", "message":
		for _, block := range item.Get("content").Elements() {
			handles = compactions(handles, block)
		}
	}
	return handles
}
