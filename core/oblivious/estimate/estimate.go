// Package estimate counts a request's tokens for the relay to charge. Sidecar
// and exit must get the same count, whatever their versions, and a tenant must
// not be able to pass text off as a picture. So the rule is part of the wire
// protocol, and does not follow the dialects' wider idea of media.
package estimate

import (
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/oblivious/wire"
)

// pictureTokens is about what a picture costs, whatever its size in base64.
const pictureTokens = 1500

// place is where an API takes a picture. Arrays are left out of its path.
type place struct {
	path   string
	data   string // the member that holds the picture
	kind   string // the member that starts with prefix if it is one
	prefix string
}

var places = []place{
	{"messages.content.image_url", "url", "url", "data:image/"},
	{"input.content", "image_url", "image_url", "data:image/"},
	{"input.output", "image_url", "image_url", "data:image/"},
	{"messages.content.source", "data", "media_type", "image/"},
	{"messages.content.content.source", "data", "media_type", "image/"},
	{"contents.parts.inlineData", "data", "mimeType", "image/"},
	{"contents.parts.inline_data", "data", "mime_type", "image/"},
	{"contents.parts.functionResponse.parts.inlineData", "data", "mimeType", "image/"},
}

// Tokens returns a quarter of the bytes of body, with each picture counted as one.
func Tokens(body []byte) int {
	size := len(body)
	if doc, err := jsontree.Parse(body); err == nil {
		for _, p := range places {
			size -= p.excess(doc.Root(), p.path)
		}
	}
	return (size + wire.BytesPerToken - 1) / wire.BytesPerToken
}

// excess returns by how many bytes the pictures at path below value overstate their cost.
func (p place) excess(value jsontree.Value, path string) (bytes int) {
	switch value.Kind() {
	case jsontree.Array:
		for _, element := range value.Elements() {
			if element.Kind() == jsontree.Object {
				bytes += p.excess(element, path)
			}
		}
	case jsontree.Object:
		if name, rest, _ := strings.Cut(path, "."); name != "" {
			return p.excess(value.Get(name), rest)
		}
		kind := value.Get(p.kind).Inside()
		kind = strings.Replace(kind[:min(len(kind), len(p.prefix)+1)], `\/`, "/", 1)
		if strings.HasPrefix(kind, p.prefix) && value.Get("type").Inside() != "text" {
			bytes = max(len(value.Get(p.data).Inside())-pictureTokens*wire.BytesPerToken, 0)
		}
	}
	return bytes
}
