package keyset

import (
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
)

// The text forms. The digit is their version.
const (
	exitKeyPrefix  = "tunic-exit-key1-"
	identityPrefix = "tunic-exit-secret1-"
)

// Identity is an exit's long-lived signing key. It prints as redacted; only
// MarshalText reveals it. The zero value is no identity.
type Identity struct{ private *ed25519.PrivateKey }

// NewIdentity returns a random Identity.
func NewIdentity() Identity {
	var seed [ed25519.SeedSize]byte
	rand.Read(seed[:])
	return identityFrom(seed)
}

func identityFrom(seed [ed25519.SeedSize]byte) Identity {
	private := ed25519.NewKeyFromSeed(seed[:])
	return Identity{&private}
}

// ParseIdentity reads the form that MarshalText writes.
func ParseIdentity(text string) (Identity, error) {
	seed, err := decode(text, identityPrefix)
	if err != nil {
		return Identity{}, fmt.Errorf("not an exit's identity: %w", err)
	}
	return identityFrom(seed), nil
}

// IsZero reports whether i is unset.
func (i Identity) IsZero() bool { return i.private == nil }

// ExitKey returns the public half of i.
func (i Identity) ExitKey() ExitKey {
	return ExitKey{[ed25519.PublicKeySize]byte(i.private.Public().(ed25519.PublicKey))}
}

// Derive returns a 256-bit secret that all holders of i share for one purpose.
func (i Identity) Derive(purpose string) ([]byte, error) {
	return hkdf.Key(sha256.New, i.private.Seed(), nil, purpose, 32)
}

// Format keeps i out of logs, whatever the verb.
func (Identity) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, identityPrefix+"[redacted]") }

// MarshalText returns the secret, for the exit's configuration file.
func (i Identity) MarshalText() ([]byte, error) {
	if i.IsZero() {
		return nil, nil
	}
	return []byte(encode(identityPrefix, i.private.Seed())), nil
}

// UnmarshalText is ParseIdentity.
func (i *Identity) UnmarshalText(text []byte) (err error) {
	*i, err = ParseIdentity(string(text))
	return err
}

// ExitKey is what a user checks an exit's key sets against. It is comparable,
// and the zero value is no key.
type ExitKey struct{ public [ed25519.PublicKeySize]byte }

// ParseExitKey reads the form that String writes.
func ParseExitKey(text string) (ExitKey, error) {
	public, err := decode(text, exitKeyPrefix)
	if err != nil {
		return ExitKey{}, fmt.Errorf("not an exit key: %w", err)
	}
	return ExitKey{public}, nil
}

// IsZero reports whether k is unset.
func (k ExitKey) IsZero() bool { return k == ExitKey{} }

func (k ExitKey) String() string {
	if k.IsZero() {
		return ""
	}
	return encode(exitKeyPrefix, k.public[:])
}

// MarshalText is String.
func (k ExitKey) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText is ParseExitKey, except that empty text is the zero key.
func (k *ExitKey) UnmarshalText(text []byte) (err error) {
	if *k = (ExitKey{}); len(text) > 0 {
		*k, err = ParseExitKey(string(text))
	}
	return err
}

// encode adds a check byte, so that most slips in copying are reported as such
// and not as a forged key set.
func encode(prefix string, key []byte) string {
	return prefix + base64.RawURLEncoding.EncodeToString(append(key[:32:32], byte(crc32.ChecksumIEEE(key))))
}

func decode(text, prefix string) (key [32]byte, err error) {
	text = strings.TrimSpace(text)
	rest, ok := strings.CutPrefix(text, prefix)
	if !ok {
		return key, errors.New("it must start with " + prefix)
	}
	raw, err := base64.RawURLEncoding.DecodeString(rest)
	if err != nil || len(raw) != len(key)+1 || encode(prefix, raw[:len(key)]) != text {
		return key, errors.New("it is cut short or mistyped")
	}
	return [32]byte(raw), nil
}
