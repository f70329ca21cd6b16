package dialect

const (
	// BytesPerToken is the usual ratio for English and code.
	BytesPerToken = 4
	// An image costs about this much, whatever its size in base64.
	mediaTokens = 1500
)

// EstimateTokens guesses the size of the prompt from its text.
func (r *Request) EstimateTokens() int {
	size := 0
	for inside := range r.Doc.Root().Strings() {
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

// Add takes a later count. Streams give running totals.
func (u *Usage) Add(later Usage) {
	u.Prompt, u.Completion = max(u.Prompt, later.Prompt), max(u.Completion, later.Completion)
}
