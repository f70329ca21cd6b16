package dialect

import (
	"context"
	"slices"

	"tunic/core/base/jsontree"
)

// ServerIdentity are root fields with which OpenRouter, Azure and other compatible
// servers name the user or link requests.
var ServerIdentity = []string{"session_id", "trace", "user_id", "user_security_context"}

// Removals lists the identity fields that were removed or made neutral.
type Removals []string

// Note lists name once, if something was done.
func (r *Removals) Note(done bool, name string) {
	if done && !slices.Contains(*r, name) {
		*r = append(*r, name)
	}
}

// Remove takes members out of an object, and lists each after prefix.
func (r *Removals) Remove(from jsontree.Value, prefix string, names ...string) {
	for _, name := range names {
		if from.Remove(from.Get(name)) {
			r.Note(true, prefix+name)
		}
	}
}

// RemoveIdentity returns the names of the fields that it changed. Doing it twice
// changes nothing more.
func (r *Request) RemoveIdentity() []string {
	var removed Removals
	r.API.Dialect.RemoveIdentity(r, &removed)
	return removed
}

type ownLoginKey struct{}

// WithOwnLogin returns a context whose request gets Request.OwnLogin.
func WithOwnLogin(ctx context.Context) context.Context {
	return context.WithValue(ctx, ownLoginKey{}, true)
}
