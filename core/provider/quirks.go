package provider

import (
	"bytes"
	"net/http"
	"slices"

	"tunic/core/dialect"
)

// quirk is how one kind of server departs from the API that it speaks.
type quirk struct {
	// A server is known by its host, or by the Server header of its answers.
	host, server string

	// dropsAfterStream is set if it promises to keep a connection and drops it
	// after a stream, which would fail the request that had taken it up meanwhile.
	dropsAfterStream bool
	// home is the API that it is the vendor of, if that is not OpenAI's. It lists its
	// models only that way, and takes a Bearer token beside that API's header for a login.
	home dialect.Kind
	// noSalt is set if it has no cache_salt, and refuses a field that it does not know.
	noSalt bool
}

var quirks = []quirk{
	{server: "llama.cpp", dropsAfterStream: true},
	{host: "api.openai.com", noSalt: true},
	{host: "api.anthropic.com", home: dialect.Anthropic, noSalt: true},
	{host: "generativelanguage.googleapis.com", home: dialect.Gemini, noSalt: true},
}

// serverFields are those that some servers add to every API, and that would let
// one tenant of a shared account past the allow-list or to another's data.
var serverFields = dialect.Classify(map[dialect.Rule]string{
	dialect.ToolData:     `guided_json structured_outputs`,
	dialect.StoredAtRoot: `cached_content models kv_transfer_params data_sources`,
})

// quirkOf returns what is known of an account's server. answer may be nil.
func (a *account) quirkOf(answer http.Header) quirk {
	at := slices.IndexFunc(quirks, func(q quirk) bool {
		return q.host == a.base.Hostname() || q.server != "" && q.server == answer.Get("Server")
	})
	if at < 0 {
		return quirk{}
	}
	return quirks[at]
}

// statusOverloaded is Anthropic's.
const statusOverloaded = 529

// outcomeOf says what a refusal means.
func outcomeOf(status int, body []byte) Outcome {
	says := func(text string) bool { return bytes.Contains(body, []byte(text)) }
	switch {
	case status == http.StatusUnauthorized, status == http.StatusBadRequest && says(`"reason": "API_KEY_INVALID"`): // the latter is Gemini's
		return KeyRefused
	case says("reset reason: connection termination"), says("reset reason: remote reset"):
		return Broken // Envoy also answers 503 when a server dies under a request
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable, status == statusOverloaded:
		return Overloaded
	}
	return Refused
}
