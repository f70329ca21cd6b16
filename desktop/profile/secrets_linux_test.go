package profile

import (
	"errors"
	"os"
	"strings"
	"testing"

	"tunic/desktop/keychain"
	"tunic/test/keychaintest"
)

func TestMain(m *testing.M) {
	keychain.ServeChild()
	m.Run()
}

func TestVersion1KeychainEntriesOpen(t *testing.T) {
	keychaintest.Use(t)
	t.Setenv("GORACE", "atexit_sleep_ms=0") // else each child lingers for a second
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	links, err := os.ReadFile("../../core/oblivious/invite/testdata/links-v1.txt")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stored := t.Context(), keychain.Keychain{Service: "Tunic"}
	if err := errors.Join(
		stored.Set(ctx, "local key", "tunic-local-example"),
		stored.Set(ctx, "profile abcdefghij", strings.Fields(string(links))[0]),
	); err != nil {
		t.Fatal(err)
	}

	store, err := Default()
	if err != nil {
		t.Fatal(err)
	}
	if key, err := store.LocalKey(ctx); key != "tunic-local-example" || err != nil {
		t.Errorf("local key %q, %v", key, err)
	}
	connection, err := store.Open(ctx, Profile{Relay: "https://203.0.113.7:8787", Entry: "profile abcdefghij"})
	if err != nil {
		t.Fatal(err)
	}
	if link, err := connection.Link(); err != nil || link.Token.Reveal() != "tunic-token-example" {
		t.Errorf("the invite did not open: %v", err)
	}
}

func TestALockedKeychainGivesNoOtherDataKey(t *testing.T) {
	bus, store := keychaintest.Use(t), At(t.TempDir())
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	t.Setenv(EnvLocalKey, "made-up")
	if _, err := store.DataKey(t.Context(), "vault"); err != nil {
		t.Fatal(err)
	}
	bus.Lock(t)
	if _, err := store.DataKey(t.Context(), "vault"); !errors.Is(err, keychain.ErrLocked) {
		t.Errorf("got %v, and so a key that opens none of the user's files", err)
	}
}
