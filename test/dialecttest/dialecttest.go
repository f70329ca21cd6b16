// Package dialecttest helps the tests of core/dialect and the packages beneath it.
package dialecttest

import (
	"net/http/httptest"
	"strings"
	"testing"

	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

// Read parses a request for the model m. It fails the test on a refusal.
func Read(t testing.TB, api *dialect.API, body string) *dialect.Request {
	t.Helper()
	path := strings.Replace(api.Path, "{model}", "m", 1)
	r, refusal := api.ReadRequest(httptest.NewRequest(api.Method(), path+"?alt=sse", strings.NewReader(body)), fault.Exit, 1<<20)
	if refusal != nil {
		t.Fatalf("%s is refused: %v", body, refusal)
	}
	return r
}

// Parse parses an answer or an event.
func Parse(t testing.TB, text string) *jsontree.Doc {
	t.Helper()
	doc, err := jsontree.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return doc
}

// Texts returns those of a request's leaves that have some form, with a space between.
func Texts(r *dialect.Request, form dialect.Form) string {
	var texts []string
	for turn := range r.Turns() {
		turn.Walk(func(leaf *dialect.Leaf) {
			if text, _ := leaf.Text(); leaf.Form == form {
				texts = append(texts, text)
			}
		})
	}
	return strings.Join(texts, " ")
}

// WithoutIdentity returns a request as it is once its identity is removed.
func WithoutIdentity(t testing.TB, api *dialect.API, body string) string {
	t.Helper()
	r := Read(t, api, body)
	if removed := r.RemoveIdentity(); len(removed) == 0 {
		t.Errorf("no removal is listed for %s", body)
	}
	return string(r.Doc.Bytes())
}

// Shared returns a request as a shared account gets it, or else the refusal's code and message.
func Shared(t testing.TB, api *dialect.API, body string) string {
	t.Helper()
	r := Read(t, api, body)
	if refusal := api.Dialect.Share(r, dialect.SharedRules{}); refusal != nil {
		return refusal.Code + ": " + refusal.Message
	}
	return string(r.Doc.Bytes())
}

// Equal fails the test unless got is want.
func Equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("\ngot  %v\nwant %v", got, want)
	}
}

// Holds fails the test unless got holds want.
func Holds(t testing.TB, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%s\nlacks %s", got, want)
	}
}
