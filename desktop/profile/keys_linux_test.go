package profile

import (
	"encoding/hex"
	"testing"

	"tunic/desktop/keychain"
	"tunic/test/keychaintest"
	"tunic/test/testenv"
)

// Vaults, wallets and users' indexes of embeddings are lost if a later release
// gets other keys from the same secrets.
func TestVersion1SecretsGiveTheSameKeys(t *testing.T) {
	keychaintest.Use(t)
	t.Setenv("GORACE", "atexit_sleep_ms=0") // else each child lingers for a second
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	store, err := Default()
	testenv.Must(t, err)
	want := func(vault, embedding string) {
		t.Helper()
		if key, err := store.DataKey(t.Context(), "vault"); hex.EncodeToString(key) != vault || err != nil {
			t.Errorf("the vault's key is %x, %v", key, err)
		}
		if key, err := store.EmbeddingKey(t.Context()); key != embedding || err != nil {
			t.Errorf("the embedding key is %q, %v", key, err)
		}
	}

	stored := keychain.Keychain{Service: "Tunic"}
	testenv.Must(t, stored.Set(t.Context(), "vault key", "a vault key"))
	testenv.Must(t, stored.Set(t.Context(), "embedding key", "an embedding key"))
	want("1e3957d714b9eccdbc89b4e42db662f7aa6e739cd98bc59cbd69775e30d0560c", "an embedding key")

	t.Setenv("TUNIC_API_KEY", "a local key")
	t.Setenv("TUNIC_INVITE", "an invite")
	want("6ff257bc72ff114f1297246991eac44fecb613eccd8c664eee858cfa507ddf3b", "08f04bf3b1cc984aab4cb6e15e184b7c148920ed8dfe6826a78d4a02c04ff184")
}
