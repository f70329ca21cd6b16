package dialect

import (
	"net/http"

	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
)

// ErrorMembers returns what Tunic's errors hold in every dialect, as members of an object.
func ErrorMembers(e *fault.Error) string {
	return `"message":` + jsontree.Quote(e.Error()) + `,"code":` + jsontree.Quote(e.Code) + `,"hop":` + jsontree.Quote(string(e.Hop))
}

// ErrorType returns the name for a status that OpenAI and Anthropic agree on.
func ErrorType(status int) string {
	switch {
	case status == http.StatusUnauthorized:
		return "authentication_error"
	case status == http.StatusForbidden:
		return "permission_error"
	case status == http.StatusTooManyRequests:
		return "rate_limit_error"
	case status >= http.StatusInternalServerError:
		return "api_error"
	}
	return "invalid_request_error"
}
