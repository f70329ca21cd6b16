package keyset

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

var sample = Set{Issued: time.UnixMicro(1_800_000_000_000_000), Period: 10 * time.Minute, Keys: []Config{{8, 1, 2}, {7, 3}}}

// The fixture's lines are an identity, its exit key, and sample as it signs it.
func TestVersion1StillOpens(t *testing.T) {
	fixture, err := os.ReadFile("testdata/v1.txt")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Fields(string(fixture))
	var identity Identity
	var key ExitKey
	if err := errors.Join(identity.UnmarshalText([]byte(lines[0])), key.UnmarshalText([]byte(" "+lines[1]+"\r\n"))); err != nil {
		t.Fatal(err)
	}
	secret, _ := identity.MarshalText()
	signed := identity.Sign(sample)
	if got := []string{string(secret), identity.ExitKey().String(), hex.EncodeToString(signed)}; !slices.Equal(got, lines) {
		t.Errorf("got %q", got)
	}
	if set, err := key.Verify(signed); err != nil || !reflect.DeepEqual(set, sample) {
		t.Errorf("got %+v, %v", set, err)
	}
}

func TestOnlyTheIdentitysOwnSetsVerify(t *testing.T) {
	identity := NewIdentity()
	signed := identity.Sign(sample)
	for _, other := range []ExitKey{NewIdentity().ExitKey(), {}} {
		if _, err := other.Verify(signed); !errors.Is(err, ErrSignature) {
			t.Errorf("another key: %v", err)
		}
	}
	for i := range signed {
		changed := slices.Clone(signed)
		changed[i] ^= 1
		if _, err := identity.ExitKey().Verify(changed); err == nil {
			t.Errorf("byte %d can be changed", i)
		}
	}
	for _, keys := range [][]Config{nil, {{}}, {{1}, {2}, {3}}} {
		if _, err := ParseUnverified(identity.Sign(Set{sample.Issued, sample.Period, keys})); !errors.Is(err, ErrMalformed) {
			t.Errorf("%v: %v", keys, err)
		}
	}
}

func TestValidityAllowsForSkew(t *testing.T) {
	for minutes, want := range map[time.Duration]bool{-6: false, -4: true, 14: true, 16: false} {
		if got := sample.ValidAt(sample.Issued.Add(minutes * time.Minute)); got != want {
			t.Errorf("%d minutes after issue: %v", int(minutes), got)
		}
	}
}

func TestIdentityStaysOutOfMessages(t *testing.T) {
	identity := identityFrom([32]byte{201, 202, 203})
	secret, _ := identity.MarshalText()
	_, asKey := ParseExitKey(string(secret))
	_, cut := ParseIdentity(string(secret[:len(secret)-2]))
	hidden := struct{ identity Identity }{identity}
	printed := fmt.Sprintf("%v %s %#v %+v %v %v", identity, identity, identity, hidden, asKey, cut)
	if asKey == nil || cut == nil || strings.Contains(printed, string(secret[len(identityPrefix):][:8])) || strings.Contains(printed, "201 202") {
		t.Error(printed)
	}
}

func FuzzParse(f *testing.F) {
	identity := identityFrom([32]byte{})
	f.Add(identity.Sign(sample))
	f.Add([]byte(identity.ExitKey().String()))
	f.Fuzz(func(t *testing.T, data []byte) {
		if set, err := ParseUnverified(data); err == nil {
			if again := identity.Sign(set); len(again) != len(data) || !bytes.HasPrefix(again, data[:len(data)-64]) {
				t.Fatalf("encoded again as %x", again)
			}
		}
		if key, err := ParseExitKey(string(data)); err == nil && !key.IsZero() && key.String() != strings.TrimSpace(string(data)) {
			t.Fatalf("encoded again as %s", key)
		}
	})
}
