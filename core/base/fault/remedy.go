package fault

import "errors"

type remedied struct {
	error
	remedy string
}

func (r remedied) Unwrap() error { return r.error }

// WithRemedy returns err with what the user can do about it: whole sentences
// that suit both the terminal and the app.
func WithRemedy(err error, remedy string) error { return remedied{err, remedy} }

// Remedy returns the outermost remedy attached to err, or "".
func Remedy(err error) string {
	found, _ := errors.AsType[remedied](err)
	return found.remedy
}
