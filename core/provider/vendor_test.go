package provider

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// lastCall stands in for the network.
type lastCall struct{ *http.Request }

func (c *lastCall) RoundTrip(r *http.Request) (*http.Response, error) {
	c.Request = r
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(`{"data":[]}`))}, nil
}

func TestAVendorsHostGetsItsKeyOnEveryRoute(t *testing.T) {
	const anthropic, azure = "https://api.anthropic.com/v1", "https://resource.openai.azure.com/openai/v1"
	for _, c := range []struct{ base, method, route, bearer, header string }{
		{anthropic, http.MethodPost, "/chat/completions", "Bearer made-up", ""},
		{anthropic, http.MethodPost, "/messages", "", "made-up"},
		{anthropic, http.MethodGet, "/models", "", "made-up"},
		{azure, http.MethodPost, "/responses", "Bearer made-up", ""},
	} {
		got := &lastCall{}
		router, err := New(Options{Accounts: []Account{{BaseURL: c.base, Key: "made-up"}}, Via: func(*http.Transport) http.RoundTripper { return got }})
		if err != nil {
			t.Fatal(err)
		}
		r := httptest.NewRequest(c.method, "/v1"+c.route, strings.NewReader(`{"model":"m"}`))
		r.Header.Set("Content-Type", "application/json")
		response, err := router.RoundTrip(r)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if !strings.HasPrefix(got.URL.String(), c.base+c.route) || got.Header.Get("Authorization") != c.bearer || got.Header.Get("X-Api-Key") != c.header {
			t.Errorf("%s was called with %v", got.URL, got.Header)
		}
	}
}
