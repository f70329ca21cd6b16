package dialect

import (
	"encoding/base64"
	"net/http"
	"strings"

	"tunic/core/base/jsontree"
)

const (
	// BytesPerToken is the usual ratio for English and code.
	BytesPerToken = 4
	// An image costs about this much, whatever its size in base64.
	mediaTokens = 1500
)

// EstimateTokens guesses the size of the prompt from its text.
func (r *Request) EstimateTokens() int {
	size, overstated := sizeOfStrings(r.Doc.Root())
	if overstated {
		for turn := range r.Turns() {
			size -= excessIn(turn)
		}
	}
	return (size + BytesPerToken - 1) / BytesPerToken
}

// sizeOfStrings also reports whether one of them could be a large file.
func sizeOfStrings(value jsontree.Value) (size int, overstated bool) {
	for inside := range value.Strings() {
		size += len(inside)
		overstated = overstated || len(inside) > mediaTokens*BytesPerToken && isBase64(inside[128:1024])
	}
	return size, overstated
}

// excessIn returns by how many bytes a turn's pictures and the like overstate their
// cost. It goes by their place, since any text can be made to look like base64.
func excessIn(turn Turn) (excess int) {
	if _, overstated := sizeOfStrings(turn.Value); !overstated {
		return 0
	}
	turn.Walk(func(leaf *Leaf) {
		inside := leaf.Value.Inside()
		over := len(inside) - mediaTokens*BytesPerToken
		if over > 0 && (leaf.Form == Sealed || leaf.Form == Media && leaf.schema.Fields[leaf.Name]&Prose == 0 && !isTextFile(inside)) {
			excess += over
		}
	})
	return excess
}

func isTextFile(inside string) bool {
	const sample = 1024
	_, payload, _ := splitDataURL(jsontree.Unescape(inside[:sample]))
	head, _ := base64.StdEncoding.DecodeString(payload)
	return strings.HasPrefix(http.DetectContentType(head), "text/") && len(head) > 0
}

// Usage is the provider's count of tokens. Zero means not told.
type Usage struct{ Prompt, Completion int }

// Add takes a later count. Streams give running totals.
func (u *Usage) Add(later Usage) {
	u.Prompt, u.Completion = max(u.Prompt, later.Prompt), max(u.Completion, later.Completion)
}
