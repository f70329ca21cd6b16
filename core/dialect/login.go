package dialect

import "context"

type ownLoginKey struct{}

// WithOwnLogin returns a context whose request gets Request.OwnLogin.
func WithOwnLogin(ctx context.Context) context.Context {
	return context.WithValue(ctx, ownLoginKey{}, true)
}
