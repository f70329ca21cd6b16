package keychain_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"tunic/core/base/fault"
	"tunic/desktop/keychain"
	"tunic/test/keychaintest"
	"tunic/test/testenv"
)

func TestMain(m *testing.M) {
	keychain.ServeChild()
	m.Run()
}

var chain = keychain.Keychain{Service: "Tunic test"}

func use(t *testing.T) *keychaintest.Bus {
	t.Setenv("GORACE", "atexit_sleep_ms=0") // else each child lingers for a second
	return keychaintest.Use(t)
}

func TestSecretsComeBackUntilDeleted(t *testing.T) {
	use(t)
	ctx, secret := t.Context(), "two\nlines, \"quotes\" and 密码"
	if _, err := chain.Get(ctx, "a"); !errors.Is(err, keychain.ErrNotFound) {
		t.Fatalf("before Set: %v", err)
	}
	if err := errors.Join(chain.Set(ctx, "a", "first"), chain.Set(ctx, "a", secret)); err != nil {
		t.Fatal(err)
	}
	if got, err := chain.Get(ctx, "a"); got != secret || err != nil {
		t.Fatalf("got %q, %v", got, err)
	}
	if _, err := (keychain.Keychain{Service: "other"}).Get(ctx, "a"); !errors.Is(err, keychain.ErrNotFound) {
		t.Fatalf("another service: %v", err)
	}
	if err := errors.Join(chain.Delete(ctx, "a"), chain.Delete(ctx, "a")); err != nil {
		t.Fatal(err)
	}
	if _, err := chain.Get(ctx, "a"); !errors.Is(err, keychain.ErrNotFound) {
		t.Fatalf("after Delete: %v", err)
	}
	if err := chain.Set(ctx, "a", strings.Repeat("x", keychain.MaxSecret+1)); err == nil {
		t.Fatal("a secret too long for Windows was taken")
	}
}

func TestLockedIsNotMistakenForEmpty(t *testing.T) {
	bus := use(t)
	if err := chain.Set(t.Context(), "a", "secret"); err != nil {
		t.Fatal(err)
	}
	bus.Lock(t)
	if _, err := chain.Get(t.Context(), "a"); !errors.Is(err, keychain.ErrLocked) || !strings.Contains(fault.Remedy(err), "Unlock") {
		t.Fatalf("got %v", err)
	}
}

func TestMissingKeychainNamesTheEnvironment(t *testing.T) {
	for _, address := range []string{keychaintest.NoBus, keychaintest.StartBus(t).Address} {
		t.Setenv(keychaintest.BusVariable, address)
		err := chain.Set(t.Context(), "a", "secret")
		if !errors.Is(err, keychain.ErrUnavailable) || !strings.Contains(fault.Remedy(err), "TUNIC_INVITE") {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestSilentKeychainMeetsTheDeadline(t *testing.T) {
	testenv.Freeze(t, use(t).Keyring.Pid)
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if _, err := chain.Get(ctx, "a"); !errors.Is(err, keychain.ErrLocked) {
		t.Fatalf("got %v", err)
	}
}
