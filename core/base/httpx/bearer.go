package httpx

import (
	"net/http"
	"strings"
)

// Bearer returns the token in r's Authorization field, or "" for another scheme.
func Bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}
