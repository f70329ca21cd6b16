package dialect

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Headers that a provider needs and that tell nothing of the user.
var requestHeaders = []string{
	"Anthropic-Version", "Anthropic-Beta", "Openai-Beta",
	"X-Openai-Internal-Codex-Responses-Lite", "X-Codex-Beta-Features",
}

// Headers that a tool needs and that cannot be used to mark it.
var responseHeaders = []string{"Content-Type", "Retry-After", "Retry-After-Ms", "X-Should-Retry"}

// Headers that each hop sets anew, and that are not worth reporting as removed.
var framingHeaders = []string{
	"Accept", "Accept-Encoding", "Connection", "Content-Encoding", "Content-Length", "Content-Type", "Date",
}

// RequestHeader returns the allowed part of a tool's headers, and the names of
// the rest. Accept and Content-Type get one spelling for every tool.
func (a *API) RequestHeader(from http.Header) (http.Header, []string) {
	header, removed := filter(from, requestHeaders)
	header["Accept"] = []string{"application/json"}
	if from.Get("Accept") == "text/event-stream" {
		header["Accept"] = from["Accept"][:1]
	}
	if a != Models {
		header["Content-Type"] = []string{"application/json"}
	}
	return header, removed
}

// ResponseHeader returns the allowed part of a provider's headers, and the
// names of the rest.
func ResponseHeader(from http.Header) (http.Header, []string) { return filter(from, responseHeaders) }

func filter(from http.Header, allowed []string) (kept http.Header, removed []string) {
	kept = http.Header{}
	for name, values := range from {
		if slices.Contains(allowed, name) {
			kept[name] = values
		} else if !slices.Contains(framingHeaders, name) {
			removed = append(removed, name)
		}
	}
	slices.Sort(removed)
	return kept, removed
}

// Query returns the allowed part of a query string.
func (a *API) Query(from *url.URL) string {
	if slices.Contains(strings.Split(from.RawQuery, "&"), "beta=true") {
		return "beta=true"
	}
	return ""
}
