package profile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tunic/desktop/keychain"
	"tunic/test/keychaintest"
	"tunic/test/testenv"
)

func TestAProxysPasswordIsKeptInTheKeychain(t *testing.T) {
	keychaintest.Use(t)
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	store, err := Default()
	testenv.Must(t, err)
	testenv.Must(t, store.SetProxy(t.Context(), "http://ada@proxy.example.org:3128", "s3cret/p@ss"))
	settings, err := store.Load()
	testenv.Must(t, err)
	if file, err := os.ReadFile(filepath.Join(store.Dir, "settings.yaml")); err != nil || strings.Contains(string(file), "s3cret") {
		t.Errorf("%v:\n%s", err, file)
	}
	if opened, err := store.OpenProxy(t.Context(), settings.Proxy); err != nil || opened.URL != "http://ada:s3cret%2Fp%40ss@proxy.example.org:3128" {
		t.Errorf("got %v, %v", opened, err)
	}
	testenv.Must(t, store.SetProxy(t.Context(), "", ""))
	if _, err := store.Keychain.Get(t.Context(), settings.Proxy.Entry); !errors.Is(err, keychain.ErrNotFound) {
		t.Errorf("the old password: %v", err)
	}
}
