package profile

import (
	"os"
	"reflect"
	"testing"

	"tunic/core/privacy"
	"tunic/test/testenv"
)

func TestVersion1AnonymousProfileAndChoicesOpen(t *testing.T) {
	text, err := os.ReadFile("testdata/anonymous-v1.yaml")
	testenv.Must(t, err)
	got, err := storeOf(t, string(text)).Load()
	testenv.Must(t, err)
	if p := got.Profiles[0]; !p.IsAnonymous() || p.SocksAddress() != "127.0.0.1:9150" || !p.NoRest || !got.Review || got.KeepsVault() {
		t.Errorf("got %+v", got)
	}
	want := privacy.SidecarPolicy()
	want.Note, want.Strict, want.Attachments, want.Injection = new(false), true, privacy.BlockFiles, privacy.Block
	want.SecretsInCalls, want.TrustedTools = privacy.WithholdSecrets, []string{"deploy"}
	if !reflect.DeepEqual(got.Policy, want) {
		t.Errorf("the policy is %+v", got.Policy)
	}
}
