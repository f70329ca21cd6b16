package rig

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"tunic/server/mock"
)

// Provider is the mock, with a record of what reached it.
type Provider struct {
	http.Handler

	mu        sync.Mutex
	seen      []mock.Request
	abandoned int
}

// NewProvider returns a provider that answers by script, or as mock.Answer if
// that is nil.
func NewProvider(script func(mock.Request) mock.Reply) *Provider {
	p := &Provider{}
	p.Handler = mock.New(mock.Options{
		Script: script,
		Observe: func(r mock.Request) {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.seen = append(p.seen, r)
		},
		Abandoned: func(mock.Request) {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.abandoned++
		},
	})
	return p
}

// Seen returns the requests so far that had a body.
func (p *Provider) Seen() []mock.Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.seen), func(r mock.Request) bool { return r.Method == http.MethodGet })
}

// Last returns the latest of them.
func (p *Provider) Last(t testing.TB) mock.Request {
	t.Helper()
	seen := p.Seen()
	if len(seen) == 0 {
		t.Fatal("no request reached the provider")
	}
	return seen[len(seen)-1]
}

// Calls counts the requests whose body holds marker.
func (p *Provider) Calls(marker string) int {
	return len(slices.DeleteFunc(p.Seen(), func(r mock.Request) bool { return !strings.Contains(string(r.Body), marker) }))
}

// Abandoned counts the replies whose caller left before the end.
func (p *Provider) Abandoned() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.abandoned
}

// Everything returns each request's path, query, headers and body as one text.
func (p *Provider) Everything() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	var all strings.Builder
	for _, r := range p.seen {
		all.WriteString(string(r.API) + "?" + r.Query + "\n")
		_ = r.Header.Write(&all)
		all.Write(r.Body)
	}
	return all.String()
}

// WantNone fails the test if text, which is what where saw, holds any of the
// values in any letter case.
func WantNone(t testing.TB, where, text string, values ...string) {
	t.Helper()
	text = strings.ToLower(text)
	for _, value := range values {
		if at := strings.Index(text, strings.ToLower(value)); at >= 0 {
			t.Errorf("%s saw %q, in: %q", where, value, text[max(0, at-150):min(len(text), at+len(value)+80)])
		}
	}
}
