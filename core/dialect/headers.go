package dialect

import (
	"net/http"
	"slices"
)

// Headers that a tool needs and that cannot be used to mark it.
var responseHeaders = []string{"Content-Type", "Retry-After", "Retry-After-Ms", "X-Should-Retry"}

// Headers that each hop sets anew, and that are not worth reporting as removed.
var framingHeaders = []string{
	"Accept", "Accept-Encoding", "Connection", "Content-Encoding", "Content-Length", "Content-Type", "Date",
}

// RequestHeader returns the allowed part of a tool's headers, and the names of
// the rest. Accept and Content-Type get one spelling for every tool.
func (a *API) RequestHeader(from http.Header) (http.Header, []string) {
	header, removed := filter(from, a.Dialect.Headers())
	header["Accept"] = []string{"application/json"}
	if from.Get("Accept") == "text/event-stream" {
		header["Accept"] = from["Accept"][:1]
	}
	if a.Task != List {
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
