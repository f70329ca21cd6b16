package testenv

import (
	"io"
	"net/http"
	"testing"
)

// Send makes a request and reads its whole answer.
func Send(t testing.TB, r *http.Request) (status int, body string) {
	t.Helper()
	response, err := http.DefaultClient.Do(r)
	Must(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	Must(t, err)
	return response.StatusCode, string(data)
}
