package dialect

import (
	"net/http"
	"strconv"

	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
	"tunic/core/base/sse"
)

// WriteError answers r with e, in the shape of r's API.
func WriteError(w http.ResponseWriter, r *http.Request, e *fault.Error) {
	header := w.Header()
	header.Set("Content-Type", "application/json")
	if seconds := e.RetrySeconds(); seconds > 0 {
		header.Set("Retry-After", strconv.Itoa(seconds))
	} else if e.Status < http.StatusInternalServerError {
		// Without this, Claude Code repeats a refused request for minutes.
		header.Set("X-Should-Retry", "false")
	}
	w.WriteHeader(e.Status)
	_, _ = w.Write([]byte(errorBody(KindOf(r), e) + "\n"))
}

// AppendStreamError appends the event that ends a broken stream.
func (a *API) AppendStreamError(dst []byte, e *fault.Error) []byte {
	switch a {
	case Messages:
		return sse.Append(dst, "error", []byte(errorBody(Anthropic, e)))
	case Responses:
		code := "server_error"
		if e.Status == http.StatusBadRequest {
			code = "invalid_prompt" // the one code that Codex does not retry
		}
		// Codex reads the inner error. The SDKs raise only on the outer one.
		return sse.Append(dst, "response.failed", []byte(`{"type":"response.failed","sequence_number":0,`+
			`"response":{"object":"response","status":"failed","output":[],"error":{"code":"`+code+`","message":`+
			jsontree.Quote(e.Error())+`}},"error":`+errorObject(OpenAI, e)+`}`))
	}
	return sse.Append(dst, "", []byte(errorBody(OpenAI, e)))
}

func errorBody(kind Kind, e *fault.Error) string {
	if kind == Anthropic {
		return `{"type":"error","error":` + errorObject(kind, e) + `}`
	}
	return `{"error":` + errorObject(kind, e) + `}`
}

func errorObject(kind Kind, e *fault.Error) string {
	object := `{"type":"` + errorType(kind, e.Status) + `","message":` + jsontree.Quote(e.Error()) +
		`,"code":` + jsontree.Quote(e.Code) + `,"hop":` + jsontree.Quote(string(e.Hop))
	if kind == OpenAI {
		object += `,"param":null`
	}
	return object + "}"
}

func errorType(kind Kind, status int) string {
	switch {
	case status == http.StatusUnauthorized:
		return "authentication_error"
	case status == http.StatusForbidden:
		return "permission_error"
	case status == http.StatusTooManyRequests:
		return "rate_limit_error"
	case status >= http.StatusInternalServerError:
		return "api_error"
	case kind == Anthropic && status == http.StatusNotFound:
		return "not_found_error"
	case kind == Anthropic && status == http.StatusRequestEntityTooLarge:
		return "request_too_large"
	}
	return "invalid_request_error"
}
