package profile

import (
	"context"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"tunic/desktop/keychain"
)

// EnvEmbeddingKey holds the key for the stand-ins in embeddings.
const EnvEmbeddingKey = "TUNIC_EMBEDDING_KEY"

// The keychain entries of the keys that Tunic makes for itself.
const (
	dataKeyEntry      = "vault key"
	embeddingKeyEntry = "embedding key"
)

// lastingKey returns a keychain entry, which is made on first use.
func (s *Store) lastingKey(ctx context.Context, entry string, generate func() string) (string, error) {
	key, err := s.Keychain.Get(ctx, entry)
	if !errors.Is(err, keychain.ErrNotFound) {
		return key, err
	}
	// Of two programs that start together, the second must take the first's key.
	unlock, err := s.lock("key.lock")
	if err != nil {
		return "", err
	}
	defer unlock()
	if key, err = s.Keychain.Get(ctx, entry); !errors.Is(err, keychain.ErrNotFound) {
		return key, err
	}
	key = generate()
	if err := s.Keychain.Set(ctx, entry, key); err != nil {
		return "", err
	}
	return key, nil
}

func randomSecret() string { return strings.ToLower(rand.Text() + rand.Text()) }

// withoutKeychain reports whether the environment gives all that the keychain
// would, as on a server, where asking it could only hang.
func withoutKeychain() bool { return InEnvironment() && env(EnvLocalKey) != "" }

// DataKey returns the key for one kind of Tunic's encrypted files, such as "vault".
// It comes from the keychain, or with none from the secrets in the environment together.
func (s *Store) DataKey(ctx context.Context, purpose string) ([]byte, error) {
	var secret string
	var err error
	if !withoutKeychain() {
		secret, err = s.lastingKey(ctx, dataKeyEntry, randomSecret)
	}
	if errors.Is(err, keychain.ErrLocked) { // it may hold the key that the files were written with
		return nil, err
	}
	if secret == "" {
		secret = strings.Join([]string{env(EnvLocalKey), env(EnvInvite), env(EnvProviderKey)}, "\n")
	}
	if strings.TrimSpace(secret) == "" {
		return nil, err
	}
	return hkdf.Key(sha256.New, []byte(secret), nil, "tunic "+purpose, 32)
}

// EmbeddingKey returns the key for the stand-ins in embeddings, as text that
// TUNIC_EMBEDDING_KEY takes on another computer.
func (s *Store) EmbeddingKey(ctx context.Context) (string, error) {
	if key := env(EnvEmbeddingKey); key != "" {
		return key, nil
	}
	if !withoutKeychain() {
		key, err := s.lastingKey(ctx, embeddingKeyEntry, randomSecret)
		if err == nil {
			return key, nil
		}
		// A locked keychain may hold the key that earlier vectors were made with.
		if env(EnvLocalKey) == "" || errors.Is(err, keychain.ErrLocked) {
			return "", fmt.Errorf("%w; start or unlock a keychain, or set %s", err, EnvEmbeddingKey)
		}
	}
	key, err := hkdf.Key(sha256.New, []byte(env(EnvLocalKey)), nil, "tunic embeddings", 32)
	return hex.EncodeToString(key), err
}
