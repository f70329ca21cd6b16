package dialect

import "cmp"

// ToolNames tells a reader which tool a leaf belongs to. A result names its call
// by id, so give it every leaf of a request, in reading order.
type ToolNames map[string]string

// deepestCall is the depth of tool_calls[0].function and of parts[0].functionCall.
const deepestCall = 3

// Of returns the tool whose call or result holds the leaf, or "".
func (names ToolNames) Of(leaf *Leaf) string {
	for depth := range min(leaf.Depth(), deepestCall+1) {
		object, _ := leaf.At(depth)
		has := func(member string) bool { return object.Get(member).IsSet() }
		if has("name") && (has("arguments") || has("input") || has("args") || has("response")) {
			around, _ := leaf.At(depth - 1)
			name := object.Get("name").Text()
			if id := cmp.Or(object.Get("call_id").Text(), object.Get("id").Text(), around.Get("id").Text()); id != "" {
				names[id] = name
			}
			return name
		}
		if id := cmp.Or(object.Get("tool_call_id").Text(), object.Get("tool_use_id").Text(), object.Get("call_id").Text()); id != "" {
			return names[id]
		}
	}
	return ""
}
