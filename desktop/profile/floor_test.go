package profile

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tunic/core/detect"
	"tunic/core/guard"
	"tunic/core/oblivious/keyset"
	"tunic/core/privacy"
	"tunic/test/testenv"
)

func floorOf(t *testing.T, text string) (Floor, error) {
	t.Helper()
	usual := FloorPath
	t.Cleanup(func() { FloorPath = usual })
	FloorPath = filepath.Join(t.TempDir(), "policy.yaml")
	testenv.Must(t, os.WriteFile(FloorPath, []byte(text), 0o600))
	return LoadFloor()
}

func floorFixture(t *testing.T) string {
	text, err := os.ReadFile("testdata/floor-v1.yaml")
	testenv.Must(t, err)
	return string(text)
}

func TestTheFloorHoldsAgainstTheLoosestSettings(t *testing.T) {
	for _, text := range []string{floorFixture(t), "\ufeff" + strings.ReplaceAll(floorFixture(t), "\n", "\r\n")} {
		floor, err := floorOf(t, text)
		testenv.Must(t, err)
		own := privacy.OffPolicy()
		own.Mode, own.Never = privacy.Mask, []string{"heron", "ada@example.org", "Help@example.org"}
		own.Input.Categories = map[detect.Category]privacy.Action{"CASE": privacy.Off, detect.Email: privacy.Alert}
		g, err := guard.New(guard.Config{Policy: floor.Raise(own)}, nil)
		testenv.Must(t, err)
		got, err := g.Preview("Heron, CASE-1234, ada@example.org, help@example.org")
		if want := "[TERM_1], [CASE_1], [EMAIL_1], help@example.org"; err != nil || got.After != want {
			t.Errorf("%q, %v", got.After, err)
		}
	}
}

func TestEachCategoryGetsTheHigherOfFloorAndSettings(t *testing.T) {
	categories := []detect.Category{detect.Email, detect.CreditCard, detect.Term}
	draw := func(t *rapid.T, defaults []privacy.Action) privacy.Rules {
		return privacy.Rules{
			Default:    rapid.SampledFrom(defaults).Draw(t, "default"),
			Categories: rapid.MapOfN(rapid.SampledFrom(categories), rapid.SampledFrom(actions), 0, 2).Draw(t, "categories"),
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		own, floor := draw(t, actions), draw(t, append([]privacy.Action{""}, actions...))
		raised := Floor{Version: 1, Policy: FloorPolicy{Input: floor}}.Raise(privacy.Policy{Input: own}).Input
		for _, c := range append(categories, detect.Person) {
			if want := actions[max(slices.Index(actions, own.For(c)), slices.Index(actions, floor.For(c)))]; raised.For(c) != want {
				t.Fatalf("%s: %s, want %s", c, raised.For(c), want)
			}
		}
	})
}

func TestTheFloorKnowsEverySettingOfThePolicy(t *testing.T) {
	for field := range reflect.TypeFor[privacy.Policy]().Fields() {
		if _, known := reflect.TypeFor[FloorPolicy]().FieldByName(field.Name); !known && field.Name != "Note" { // the note hides nothing
			t.Errorf("an administrator cannot hold %s: add it to FloorPolicy, Raise and Locks", field.Name)
		}
	}
}

func TestABadFloorIsNamedAndNeverTakenForNone(t *testing.T) {
	t.Setenv("ACTION", "off")
	for _, c := range [][3]string{
		{floorFixture(t), "", "policy.yaml"},
		{"version: 1", "version: 2", "version: 1"},
		{"default: redact", "default: hide", "policy.yaml:5"},
		{"default: redact", "default: ${ACTION}", "ACTION"},
		{"CREDIT_CARD", "CARD", `no category "CARD"`},
		{"strict", "strcit", "strcit"},
		{"https://relay", "http://relay", "https"},
	} {
		if _, err := floorOf(t, strings.Replace(floorFixture(t), c[0], c[1], 1)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: %v", c[1], err)
		}
	}
}

func TestAPinnedRelayRulesOutEveryOtherRoute(t *testing.T) {
	floor, err := floorOf(t, floorFixture(t))
	testenv.Must(t, err)
	testenv.Must(t, floor.Permit(Profile{Relay: "https://Relay.example.org/", ExitKey: floor.ExitKeys[0]}))
	for _, p := range []Profile{
		{Provider: "https://relay.example.org"},
		{Relay: "https://relay.example.org.example.net", ExitKey: floor.ExitKeys[0]},
		{Relay: "https://relay.example.org", ExitKey: keyset.NewIdentity().ExitKey().String()},
	} {
		if floor.Permit(p) == nil {
			t.Errorf("%+v is permitted", p)
		}
	}
}

func TestFloorHoldsSecretsInCallsAndInjection(t *testing.T) {
	own := privacy.SidecarPolicy()
	if own.SecretsFor("Bash") != privacy.AskForSecrets || own.OnInjection() != privacy.Alert {
		t.Errorf("the defaults are %s and %s", own.SecretsFor("Bash"), own.OnInjection())
	}
	own.SecretsInCalls, own.TrustedTools, own.Injection = privacy.AllowSecrets, []string{"Bash", "deploy"}, privacy.Off
	floor := FloorPolicy{SecretsInCalls: privacy.AskForSecrets, TrustedTools: []string{"deploy"}, Injection: privacy.Block}
	raised := Floor{Version: 1, Policy: floor}.Raise(own)
	if raised.SecretsFor("Bash") != privacy.AskForSecrets || raised.SecretsFor("deploy") != privacy.AllowSecrets || raised.OnInjection() != privacy.Block {
		t.Errorf("%+v", raised)
	}
}

func TestTheFloorHoldsFilesCallsAndSignals(t *testing.T) {
	loose, tight := privacy.OffPolicy(), privacy.OffPolicy()
	loose.Attachments, loose.SecretsInCalls, loose.Injection, loose.TrustedTools = privacy.PassFiles, privacy.AllowSecrets, privacy.Off, []string{"a", "b"}
	tight.Attachments, tight.SecretsInCalls, tight.Injection = privacy.BlockFiles, privacy.WithholdSecrets, privacy.Block
	summary := func(p privacy.Policy) string {
		return fmt.Sprintf("%s %s %s %s", p.Attachments, p.SecretsInCalls, p.Injection, p.TrustedTools)
	}
	for policy, want := range map[string]string{
		"{}":                                 "pass allow off [a b]",
		"{input: redact}":                    "inspect allow off [a b]",
		"{input: redact, attachments: pass}": "pass allow off [a b]",
		"{trusted_tools: [b, c]}":            "pass ask off [b]",
		"{attachments: block, secrets_in_calls: withhold, injection: alert}": "block withhold alert []",
	} {
		floor, err := floorOf(t, "version: 1\npolicy: "+policy)
		testenv.Must(t, err)
		if got := summary(floor.Raise(loose)); got != want || summary(floor.Raise(tight)) != summary(tight) {
			t.Errorf("%s gives %s, and lowers to %s", policy, got, summary(floor.Raise(tight)))
		}
	}
	for _, policy := range []string{"{attachments: off}", "{secrets_in_calls: never}", "{injection: redact}"} {
		if _, err := floorOf(t, "version: 1\npolicy: "+policy); err == nil {
			t.Errorf("%s was taken", policy)
		}
	}
}
