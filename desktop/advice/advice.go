// Package advice attaches to an error what the user can do about it.
package advice

import "errors"

type advised struct {
	error
	remedy string
}

func (a advised) Unwrap() error { return a.error }

// With returns err with a remedy: whole sentences that suit both the terminal
// and the app.
func With(err error, remedy string) error { return advised{err, remedy} }

// For returns the outermost remedy attached to err, or "".
func For(err error) string {
	found, _ := errors.AsType[advised](err)
	return found.remedy
}
