package provider

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"tunic/core/dialect"
)

func TestEveryModelThatARequestNamesMustBeAllowed(t *testing.T) {
	options := Options{Shared: true, Accounts: []Account{{BaseURL: serve(t, echo), Models: []string{"small-*"}}}}
	for _, c := range []struct{ path, body string }{
		{"/v1/messages", `{"model":"small-1","fallbacks":[{"model":"§"}]}`},
		{"/v1/messages", `{"model":"small-1","tools":[{"type":"advisor_20260301","model":"§"}]}`},
		{"/v1/responses", `{"model":"small-1","tools":[{"type":"image_generation","model":"§"}]}`},
		{"/v1beta/models/small-1:batchEmbedContents", `{"requests":[{"model":"models/§"}]}`},
		{"/v1beta/models/§:generateContent", `{}`},
		{"/v1/models/§", ""},
		{"/v1beta/models/§", ""},
	} {
		for model, want := range map[string]string{"small-2": "small-2", "large": "model_not_allowed"} {
			if got := ask(t, options, strings.Replace(c.path, "§", model, 1), strings.Replace(c.body, "§", model, 1)); !strings.Contains(got, want) {
				t.Errorf("%s %s with %s: got %s", c.path, c.body, model, got)
			}
		}
	}
}

func TestAzuresDataSourcesDoNotReachASharedAccount(t *testing.T) {
	options := Options{Shared: true, Accounts: []Account{{BaseURL: serve(t, echo)}}}
	if got := ask(t, options, "/v1/chat/completions", `{"data_sources":[{"type":"azure_search"}]}`); got != "stored_object" {
		t.Errorf("got %s", got)
	}
}

func TestGeminisModelsAreListedInAnotherAPIsShape(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"models":[{"name":"models/g"}]}`) })
	if got := ask(t, Options{Accounts: []Account{{Kind: dialect.Gemini, BaseURL: url}}}, "/v1/models", ""); !strings.Contains(got, `"data":[{"id":"g",`) {
		t.Errorf("got %s", got)
	}
}
