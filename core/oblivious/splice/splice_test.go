package splice

import (
	"bytes"
	"encoding/binary"
	"errors"
	"testing"
)

func TestOnlyItsSecretOpensABody(t *testing.T) {
	secret, ok := ParseSecret(NewSecret().Encode())
	sealed := secret.Seal(nil, []byte("the prompt"))
	if !ok || bytes.Contains(sealed, []byte("prompt")) || len(sealed) != len("the prompt")+Overhead {
		t.Fatalf("got %q, %v", sealed, ok)
	}
	other := NewSecret()
	other.Handle = secret.Handle
	if _, err := other.Open(bytes.Clone(sealed)); err == nil {
		t.Error("another key opened it")
	}
	if body, err := secret.Open(sealed); err != nil || string(body) != "the prompt" {
		t.Errorf("got %q, %v", body, err)
	}
}

func TestRebuildRefusesWhatDoesNotFit(t *testing.T) {
	base := bytes.Repeat([]byte("0123456789"), 1000)
	body := append(bytes.Clone(base), "more"...)
	patch := Patch(base, body)
	if got, err := Rebuild(base, patch); err != nil || !bytes.Equal(got, body) || len(patch) > 300 {
		t.Fatalf("a patch of %d bytes: %v", len(patch), err)
	}
	changed := bytes.Clone(base)
	changed[5000]++
	// A right size and checksum, for the base three times over.
	tripled := Patch(nil, bytes.Repeat(base, 3))[:patchHeader]
	for range 3 {
		tripled = append(binary.AppendUvarint(append(tripled, 0), uint64(len(base))), 0)
	}
	for name, c := range map[string][2][]byte{
		"another base": {changed, patch}, "a cut patch": {base, patch[:len(patch)-3]}, "no patch": {base, nil}, "a body that grows": {base, tripled},
	} {
		if _, err := Rebuild(c[0], c[1]); !errors.Is(err, ErrMismatch) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
