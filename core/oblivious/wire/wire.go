// Package wire is the outer HTTP that sidecar, relay and exit speak around
// sealed messages: names, refusals, time-outs and the cached key set. Nothing
// here can decrypt.
package wire

import "tunic/core/base/httpx"

// Paths, the same on a relay and on an exit.
const (
	RequestPath = "/ohttp"
	KeysPath    = "/ohttp-keys"
)

// Media types.
const (
	ChunkedRequest  = "message/ohttp-chunked-req"
	ChunkedResponse = "message/ohttp-chunked-res"
	WholeRequest    = "message/ohttp-req"
	WholeResponse   = "message/ohttp-res"
	SignedKeys      = "application/vnd.tunic.key-set"
	BareKeys        = "application/ohttp-keys"
)

// Fields between sidecar and relay. None of them reaches the exit.
const (
	RequestID = "Tunic-Request-Id"
	// KeyDigest names the key in use, so that the relay can refuse one that it
	// does not hand to every tenant. In a response it names the current key.
	KeyDigest = "Tunic-Key"
)

// Authority is the inner authority of every request. The exit ignores it.
const Authority = "ohttp.invalid"

// MaxSealedRequest bounds a request on the wire: the largest body, a quarter
// more for padding, and room for head and framing.
const MaxSealedRequest = httpx.MaxForwarded + httpx.MaxForwarded/4 + 1<<20

// ResponseType returns the media type that answers a request's, or "" if that
// is not Oblivious HTTP.
func ResponseType(requestType string) string {
	switch requestType {
	case ChunkedRequest:
		return ChunkedResponse
	case WholeRequest:
		return WholeResponse
	}
	return ""
}

// ConversationField, inside the seal, holds a random value that is the same on
// each turn of one conversation. The exit derives its cache_salt from it.
const ConversationField = "Tunic-Conversation"
