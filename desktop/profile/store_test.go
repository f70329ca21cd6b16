package profile

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"tunic/core/base/conf"
	"tunic/core/detect"
	"tunic/core/dialect"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/keyset"
	"tunic/core/privacy"
)

func storeOf(t testing.TB, text string) *Store {
	s := At(t.TempDir())
	if err := os.WriteFile(s.Path(), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return s
}

func fixture(t testing.TB) string {
	text, err := os.ReadFile("testdata/v1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestVersion1OpensHoweverItWasSaved(t *testing.T) {
	want := Settings{
		Version: 1, Port: 9000, Traces: 50, Active: "work",
		Profiles: []Profile{
			{
				Name: "work", Relay: "https://relay.example.org", Entry: "profile abcdefghij",
				ExitKey: "tunic-exit-key1-QLrBpxEsuW2okN-HD7b_CYUTH0I5UVVM4t24F9aqIvww",
			},
			{Name: "ollama", Provider: "http://127.0.0.1:11434/v1", Kind: dialect.OpenAI},
		},
		Policy: privacy.Policy{
			Input:  privacy.Rules{Default: privacy.Redact, Categories: map[detect.Category]privacy.Action{detect.CreditCard: privacy.Block}},
			Output: privacy.Rules{Default: privacy.Off}, Mode: privacy.Label, Restore: true, MaxHold: 32,
			Always: []string{"Bluebird"}, Never: []string{"help@example.org"},
			Patterns: []detect.Pattern{{Name: "ticket", Regex: `ACME-\d{4}`, Category: "TICKET"}},
		},
	}
	for _, text := range []string{fixture(t), "\ufeff" + strings.ReplaceAll(fixture(t), "\n", "\r\n")} {
		if got, err := storeOf(t, text).Load(); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%+v, %v", got, err)
		}
	}
}

func TestBadSettingsAreNamedAndLeftAlone(t *testing.T) {
	for _, c := range [][3]string{
		{"version: 1", "version: 2", "newer Tunic"},
		{"version: 1", "", "version: 1"},
		{"port: 9000", "port: 70000", "settings.yaml:3"},
		{"traces: 50", "traces: 0", "between 1 and"},
		{"active: work", "active: home", `no profile "home"`},
		{"name: ollama", "name: work", "two profiles"},
		{"https://relay", "http://relay", "https"},
		{"kind: openai", "relay: https://r.example", "either a relay or a provider"},
		{"CREDIT_CARD", "CARD", `no category "CARD"`},
		{`\d{4}`, "(", "ticket"},
		{`'ACME-\d{4}'`, `"\bACME\b"`, "backspace"},
		{`'ACME-\d{4}'`, "“ACME”", "straight quotes"},
		{"[Bluebird]", "[“Bluebird”]", "straight quotes"},
		{"[Bluebird]", "[蓝鸟，白鹭]", "plain comma"},
	} {
		text := strings.Replace(fixture(t), c[0], c[1], 1)
		s := storeOf(t, text)
		err := s.Use("ollama")
		if now, _ := os.ReadFile(s.Path()); err == nil || !strings.Contains(err.Error(), c[2]) || string(now) != text {
			t.Errorf("%s: %v", c[1], err)
		}
	}
}

func TestCommentsSurviveAChange(t *testing.T) {
	s := storeOf(t, fixture(t))
	if _, err := s.Update(func(s *Settings) error {
		s.Port, s.Policy.Always = 9001, append(s.Policy.Always, "Heron")
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(s.Path())
	for _, want := range []string{"# My settings.", "9001 # the usual one", "# From the office.\n  - name: work", "[Bluebird, Heron] # our code name"} {
		if !strings.Contains(string(text), want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestVariablesAndNotesOnEmptySettingsSurviveAChange(t *testing.T) {
	t.Setenv("CLIENT", "Initech")
	t.Setenv("TRACES", "7")
	s := storeOf(t, "version: 1\nport: ${TRACES}\ntraces: ${TRACES}\npolicy:\n  always: [\"${CLIENT} Ltd\", '$${X}']\n"+
		"  # None so far.\n  never: []\n  patterns: # ask Bo\n")
	want, err := s.Update(func(s *Settings) error {
		s.Port, s.Policy.Always = 9001, append(s.Policy.Always, "Heron")
		return nil
	})
	if got, loadErr := s.Load(); err != nil || loadErr != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("%+v, %v, %v", got, err, loadErr)
	}
	text, _ := os.ReadFile(s.Path())
	for _, want := range []string{"port: 9001", "traces: ${TRACES}", `["${CLIENT} Ltd", '$${X}', Heron]`, "# None so far.\n  never: []", "patterns: # ask Bo"} {
		if !strings.Contains(string(text), want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestExitKeyIsTakenAsItWasPasted(t *testing.T) {
	link := invite.Link{Kind: invite.ToRelay, URL: "https://relay.example.org", Token: invite.NewToken()}.Encode()
	key := keyset.NewIdentity().ExitKey().String()
	for _, pasted := range []string{"\ufeff" + key + "\r\n", key[:30] + "\n " + key[30:], "`" + key + "`"} {
		if c, err := Private("", link, pasted); err != nil || c.ExitKey != key {
			t.Errorf("%q: %v", pasted, err)
		}
	}
	if _, err := Private("", key, link); err == nil || !strings.Contains(err.Error(), "in the invite's place") {
		t.Errorf("swapped: %v", err)
	}
}

func TestSimultaneousChangesAllLand(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			c, err := Direct(fmt.Sprint(i), "http://127.0.0.1:1", "", "")
			if err == nil {
				err = At(dir).Add(t.Context(), c)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if settings, err := At(dir).Load(); err != nil || len(settings.Profiles) != 8 {
		t.Fatal(settings.Profiles, err)
	}
}

func TestConnectionPrintsNoSecret(t *testing.T) {
	c, err := Direct("", "https://api.example.org", "sk-SECRET", "")
	if text := fmt.Sprintf("%v %+v %#v %s", c, c, &c, c); err != nil || strings.Contains(text, "SECRET") {
		t.Fatal(text, err)
	}
}

// Whatever the file looked like, what is saved into it is what is read back.
func FuzzSavedSettings(f *testing.F) {
	f.Add(fixture(f), "${HOME}, #1: [a]")
	f.Add("{version: 1, policy: {always: [a, # one\n b]}} # end", "null")
	f.Add("version: &v 1\npolicy:\n  always: # none\n", "$${x}")
	f.Fuzz(func(t *testing.T, text, term string) {
		unset := func(string) (string, bool) { return "", false }
		want, got := Defaults(), Defaults()
		err := conf.Parse("old", []byte(text), &want, unset)
		if want.Policy.Always = append(want.Policy.Always, term); err != nil || want.Check() != nil {
			t.Skip()
		}
		saved, err := marshalOver([]byte(text), want)
		if err != nil {
			return // nothing is written
		}
		if err := conf.Parse("new", saved, &got, unset); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("saved %+v\nread %+v, %v\nfrom %s", want, got, err, saved)
		}
	})
}

func TestProvidersAndProxyOpenAndSurviveAChange(t *testing.T) {
	text, err := os.ReadFile("testdata/providers-v1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	s := storeOf(t, string(text))
	want, err := s.Update(func(s *Settings) error { s.Port = 9001; return nil })
	got, loadErr := s.Load()
	if err != nil || loadErr != nil || !reflect.DeepEqual(got, want) || got.Proxy.URL != "http://proxy.example.org:3128" {
		t.Fatalf("%+v, %v, %v", got, err, loadErr)
	}
	p := got.Profiles[0]
	var kinds []dialect.Kind
	for _, provider := range p.Direct() {
		kinds = append(kinds, provider.API)
	}
	if !slices.Equal(kinds, []dialect.Kind{"", dialect.Anthropic, dialect.OpenAI}) || !p.TakesLogin(dialect.Anthropic) || p.TakesLogin(dialect.OpenAI) || len(p.entries()) != 2 {
		t.Errorf("%+v", p.Direct())
	}
}

func TestASecretInAVariableNeverReachesTheFile(t *testing.T) {
	t.Setenv("ONE", "hunter-1")
	t.Setenv("TWO", "hunter-2")
	const profile = "profiles:\n  - name: mine\n    providers:\n"
	for name, text := range map[string]string{
		"several providers": profile +
			"      - {base_url: 'https://a.example/v1', models: [a], headers: {X-Token: '${ONE}'}} # first\n" +
			"      - {base_url: 'https://a.example/v1', models: [b], headers: {X-Token: '${TWO}'}} # second\n" +
			"      - {base_url: 'https://b.example/v1'}\n",
		"an alias": profile +
			"      - {base_url: 'https://a.example/v1', models: [a], headers: &shared {X-Token: 'Bearer ${ONE}'}}\n" +
			"      - {base_url: 'https://b.example/v1', headers: *shared}\n",
		"a proxy's long form": "proxy: {url: 'http://ada:${ONE}@proxy.example:3128'}\n",
	} {
		s := storeOf(t, "version: 1\n"+text)
		want, err := s.Update(func(s *Settings) error { s.Port = 9001; return nil })
		if got, loadErr := s.Load(); err != nil || loadErr != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: %+v, %v, %v", name, got, err, loadErr)
		}
		saved, _ := os.ReadFile(s.Path())
		if strings.Contains(string(saved), "hunter") || strings.Contains(text, "# first") && !strings.Contains(string(saved), "'${ONE}'}} # first") {
			t.Errorf("%s:\n%s", name, saved)
		}
	}
}
