// Package keychain keeps secrets in the operating system's keychain, and never
// waits for it without a deadline.
package keychain

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/zalando/go-keyring"

	"tunic/core/base/fault"
)

const (
	// Timeout is how long a call waits: enough to type a password into the
	// keychain's unlock prompt, which has no time-out of its own.
	Timeout = 45 * time.Second
	// MaxSecret is the most that Windows' Credential Manager takes.
	MaxSecret = 2560
)

var (
	// ErrNotFound is the only error that means "there is no such secret".
	ErrNotFound = errors.New("the keychain has no such entry")
	// ErrUnavailable reports a computer with no keychain to talk to.
	ErrUnavailable = errors.New("there is no keychain")
	// ErrLocked reports a keychain that is there but would not open.
	ErrLocked = errors.New("the keychain is locked")
)

// Keychain is one service's entries in the user's keychain.
type Keychain struct{ Service string }

// Get returns a secret.
func (k Keychain) Get(ctx context.Context, name string) (string, error) {
	return k.do(ctx, request{Verb: get, Name: name})
}

// Set stores a secret.
func (k Keychain) Set(ctx context.Context, name, secret string) error {
	if len(secret) > MaxSecret {
		return fmt.Errorf("the secret has %d bytes, and keychains take at most %d", len(secret), MaxSecret)
	}
	_, err := k.do(ctx, request{Verb: set, Name: name, Secret: secret})
	return err
}

// Delete removes a secret if it is there.
func (k Keychain) Delete(ctx context.Context, name string) error {
	if _, err := k.do(ctx, request{Verb: remove, Name: name}); !errors.Is(err, ErrNotFound) {
		return err
	}
	return nil
}

type verb int

const (
	get verb = iota
	set
	remove
)

type request struct {
	Verb                  verb
	Service, Name, Secret string
}

type result int

const (
	ok result = iota
	notFound
	unavailable
	locked
)

type reply struct {
	Result         result
	Secret, Detail string
}

func (k Keychain) do(ctx context.Context, r request) (string, error) {
	bounded, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	r.Service = k.Service
	answer, err := call(bounded, r)
	switch {
	case err == nil:
	case errors.Is(ctx.Err(), context.Canceled):
		return "", ctx.Err()
	case bounded.Err() != nil:
		answer = reply{Result: locked, Detail: "nobody answered its prompt"}
	default:
		return "", fmt.Errorf("asking the keychain: %w", err)
	}
	switch answer.Result {
	case notFound:
		return "", ErrNotFound
	case unavailable:
		return "", fault.WithRemedy(fmt.Errorf("%w (%s)", ErrUnavailable, answer.Detail),
			"Install and start one, such as GNOME Keyring or KWallet. Or set TUNIC_INVITE and TUNIC_EXIT_KEY "+
				"(for direct mode, TUNIC_PROVIDER_URL and TUNIC_PROVIDER_KEY) and TUNIC_API_KEY in the environment.")
	case locked:
		return "", fault.WithRemedy(fmt.Errorf("%w (%s)", ErrLocked, answer.Detail),
			"Unlock it and try again. If it has no login keyring yet, make one in its settings.")
	}
	return answer.Secret, nil
}

// perform makes the call in this process. It can block for ever.
func perform(r request) reply {
	var secret string
	var err error
	switch r.Verb {
	case get:
		secret, err = keyring.Get(r.Service, r.Name)
	case set:
		err = keyring.Set(r.Service, r.Name, r.Secret)
	case remove:
		err = keyring.Delete(r.Service, r.Name)
	}
	switch {
	case err == nil:
		return reply{Secret: secret}
	case errors.Is(err, keyring.ErrNotFound):
		return reply{Result: notFound}
	case missing(err):
		return reply{Result: unavailable, Detail: err.Error()}
	}
	return reply{Result: locked, Detail: err.Error()}
}
