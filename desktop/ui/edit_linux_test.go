package ui

import (
	"testing"

	"tunic/desktop/profile"
	"tunic/test/keychaintest"
	"tunic/test/testenv"
)

// A form with an empty key would save a profile with none, and delete the old one.
func TestEditingWaitsForALockedKeychain(t *testing.T) {
	bus := keychaintest.Use(t)
	url, _ := flakyProvider(t)
	r := start(t)
	connection, err := profile.Direct("mine", url, "made-up-key", "")
	testenv.Must(t, err)
	testenv.Must(t, r.control.Add(t.Context(), connection))
	bus.Lock(t)
	r.Press("Settings")
	r.Press("Profiles")
	r.Press("Edit")
	r.See("The keychain is locked")
	bus.Unlock(t)
	r.Press("Try again")
	r.See("Saving also switches")
	if got := r.Field("Paste the key").Text; got != "made-up-key" {
		t.Errorf("the form has %q", got)
	}
}
