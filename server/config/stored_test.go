package config

import (
	"reflect"
	"testing"
	"time"

	"tunic/server/admit"
)

func TestVersion1PassesAndRotatedKeysOpen(t *testing.T) {
	relay := must(Load(RoleRelay, "testdata/relay-passes-v1.yaml")).(*Relay)
	// Users hold this fingerprint, and refuse a relay with another card.
	const card = "tunic-card1-8PPcd3EM555MIFpAdyIBtp1P4UvavGue2mJneA1JHM0"
	if terms := must(relay.PassTerms()); terms.Issuer.Card.Fingerprint().String() != card || terms.Allowance != 512 {
		t.Errorf("the card is %s, the allowance %d", terms.Issuer.Card.Fingerprint(), terms.Allowance)
	}
	ada := admit.Tenant{
		Name: "ada", Hash: admit.HashOf("new"), Expires: time.Date(2028, 1, 1, 0, 0, 0, 0, time.UTC),
		Previous: admit.HashOf("old"), PreviousExpires: time.Date(2027, 1, 3, 12, 0, 0, 0, time.UTC),
		Limits: admit.DefaultLimits(),
	}
	ada.Limits.TokensPerDay, ada.Limits.TokensPerMonth = 9_000_000, 300_000_000
	if got := relay.Callers()[0]; !reflect.DeepEqual(got, ada) {
		t.Errorf("got %+v", got)
	}
}
