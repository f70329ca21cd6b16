package dialect

import "tunic/core/base/jsontree"

const (
	// BytesPerToken is the usual ratio for English and code.
	BytesPerToken = 4
	// An image costs about this much, whatever its size in base64.
	mediaTokens = 1500
)

// EstimateTokens guesses the size of the prompt from its text.
func (r *Request) EstimateTokens() int {
	size := 0
	for inside := range r.Doc.Strings() {
		if len(inside) > mediaTokens*BytesPerToken && isBase64(inside[128:1024]) {
			size += mediaTokens * BytesPerToken
		} else {
			size += len(inside)
		}
	}
	return (size + BytesPerToken - 1) / BytesPerToken
}

// Usage is the provider's count of tokens. Zero means not told.
type Usage struct{ Prompt, Completion int }

// Read takes what an answer or an event says of usage.
func (u *Usage) Read(root jsontree.Value) {
	for _, usage := range []jsontree.Value{root.Get("usage"), root.Get("response").Get("usage"), root.Get("message").Get("usage")} {
		if usage.Kind() != jsontree.Object {
			continue
		}
		prompt := usage.Get("prompt_tokens").Int() + usage.Get("input_tokens").Int() +
			usage.Get("cache_creation_input_tokens").Int() + usage.Get("cache_read_input_tokens").Int()
		u.Prompt = max(u.Prompt, prompt)
		u.Completion = max(u.Completion, usage.Get("completion_tokens").Int()+usage.Get("output_tokens").Int())
	}
}
