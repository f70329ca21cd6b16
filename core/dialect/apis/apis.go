// Package apis lists the dialects, and finds the one that a request speaks.
package apis

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"tunic/core/base/fault"
	"tunic/core/dialect"
	"tunic/core/dialect/anthropic"
	"tunic/core/dialect/gemini"
	"tunic/core/dialect/openai"
)

// All are the dialects, in the order in which they may claim a request. The last
// takes what is left.
var All = []dialect.Dialect{gemini.Dialect, anthropic.Dialect, openai.Dialect}

// Named returns the dialect of a kind, or nil.
func Named(kind dialect.Kind) dialect.Dialect {
	for _, d := range All {
		if d.Kind() == kind {
			return d
		}
	}
	return nil
}

// Of returns the dialect that r speaks, even if its route is unknown.
func Of(r *http.Request) dialect.Dialect {
	return All[slices.IndexFunc(All, func(d dialect.Dialect) bool { return d.Claims(r) })]
}

// Route returns the API that r calls, or hop's refusal. Only exact pairs of
// method and path pass.
func Route(r *http.Request, hop fault.Hop) (*dialect.API, *fault.Error) {
	if strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		// On 426, and on nothing else, Codex falls back to POST at once.
		return nil, fault.New(hop, http.StatusUpgradeRequired, "no_websocket", "WebSocket is not supported; send a POST instead")
	}
	// Two dialects may have the same path, so the one that r speaks goes first.
	api := match(Of(r), r.URL.Path)
	for i := 0; api == nil && i < len(All); i++ {
		api = match(All[i], r.URL.Path)
	}
	switch {
	case api == nil:
		return nil, fault.New(hop, http.StatusNotFound, "unknown_route",
			"this route is not carried; check the base URL. The routes are "+strings.Join(paths(), ", "))
	case r.Method != api.Method():
		return nil, fault.New(hop, http.StatusMethodNotAllowed, "wrong_method", api.Path+" takes "+api.Method()+" only")
	}
	return api, nil
}

func match(d dialect.Dialect, path string) *dialect.API {
	for _, api := range d.APIs() {
		if _, matches := api.Match(path); matches {
			return api
		}
	}
	return nil
}

func paths() (all []string) {
	for _, d := range slices.Backward(All) {
		for _, api := range d.APIs() {
			if !slices.Contains(all, api.Path) {
				all = append(all, api.Path)
			}
		}
	}
	return all
}

// EndsInRoute reports whether a URL's path is that of one API, and so no base URL.
func EndsInRoute(path string) bool {
	return slices.ContainsFunc(paths(), func(route string) bool { return strings.HasSuffix(path, route) }) ||
		strings.HasSuffix(path, "/chat/completions")
}

// Credentials returns the keys that r carries, in any dialect's way.
func Credentials(r *http.Request) (keys []string) {
	for _, d := range All {
		if key := d.Credential(r); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// Credential returns the first of Credentials, or "".
func Credential(r *http.Request) string { return append(Credentials(r), "")[0] }

// WriteError answers r with e, in the shape of r's API.
func WriteError(w http.ResponseWriter, r *http.Request, e *fault.Error) {
	header := w.Header()
	header.Set("Content-Type", "application/json")
	seconds := e.RetrySeconds()
	if seconds > 0 {
		header.Set("Retry-After", strconv.Itoa(seconds))
	}
	// Without this, Claude Code repeats a refused request for minutes. And no tool
	// should sit out the hours until a budget is renewed.
	if seconds == 0 && e.Status < http.StatusInternalServerError || e.RetryAfter > time.Hour {
		header.Set("X-Should-Retry", "false")
	}
	w.WriteHeader(e.Status)
	_, _ = w.Write([]byte(Of(r).ErrorBody(e) + "\n"))
}
