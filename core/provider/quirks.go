package provider

import (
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
	// noBearer is set if it takes a Bearer token beside its own header for a login.
	noBearer bool
}

var quirks = []quirk{
	{server: "llama.cpp", dropsAfterStream: true},
	{host: "api.anthropic.com", noBearer: true},
	{host: "generativelanguage.googleapis.com", noBearer: true},
}

// serverFields are those that some servers add to every API, and that would let
// one tenant of a shared account past the allow-list or to another's data.
var serverFields = dialect.Classify(map[dialect.Rule]string{
	dialect.ToolData:     `guided_json structured_outputs`,
	dialect.StoredAtRoot: `cached_content models kv_transfer_params`,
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
