package config

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"tunic/core/oblivious/invite"
	"tunic/core/privacy"
	"tunic/server/admit"
)

const fixtureExitKey = "tunic-exit-key1-V1v4Njw7lvS4KB--pcaiq9j73r-7kUZQKowZuUAZfttB"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestFilesOfVersion1Open(t *testing.T) {
	t.Setenv("UPSTREAM_API_KEY", "sk-upstream")
	gateway := must(Load(RoleGateway, "testdata/gateway-v1.yaml")).(*Gateway)
	algo := admit.Tenant{Name: "algo", Hash: admit.HashOf("ig-algo-x1"), Limits: admit.Limits{RPM: 2000, TPM: 500000, Concurrency: 64}}
	if !reflect.DeepEqual(gateway.Callers()[0], algo) || gateway.Upstream.APIKey != "sk-upstream" || gateway.Listen != "127.0.0.1:8080" ||
		gateway.Policy().Patterns[0].Regex != `(?i)Project\s+Phoenix` || !gateway.Audit.Enabled {
		t.Errorf("gateway: %+v", gateway)
	}
	exit := must(Load(RoleExit, "testdata/exit-v1.yaml")).(*Exit)
	if _, screens := exit.Policy(); screens || exit.Identity.ExitKey().String() != fixtureExitKey {
		t.Errorf("exit: %+v", exit)
	}
	relay := must(Load(RoleRelay, "testdata/relay-v1.yaml")).(*Relay)
	if admit.HashOf(must(relay.ExitLink()).Token.Reveal()) != exit.Callers()[0].Hash || relay.Callers()[0].Limits.RPM != 60 {
		t.Errorf("relay: %+v", relay)
	}
}

const minimal = "upstream: {base_url: 'http://localhost:8000/v1'}\n"

func TestPolicyRedactsUnlessToldOtherwise(t *testing.T) {
	for text, want := range map[string][2]privacy.Action{
		"": {privacy.Redact, privacy.Redact},
		"policy: {input: {default: alert, categories: {EMAIL: block}}, output: {categories: {SECRET: off}}}": {privacy.Block, privacy.Redact},
		"policy: {input: &a alert, output: *a}": {privacy.Alert, privacy.Alert},
		"pii:":                                  {privacy.Redact, privacy.Redact},
		"pii: {output: off}":                    {privacy.Redact, privacy.Off},
		"pii: {enabled: false}":                 {privacy.Off, privacy.Off},
		"pii: {input: alert, input_categories: {EMAIL: block}, output_categories: {SECRET: off}}": {privacy.Block, privacy.Redact},
	} {
		policy := must(parse(RoleGateway, "f", []byte(minimal+text), os.LookupEnv)).(*Gateway).Policy()
		if got := [2]privacy.Action{policy.Input.For("EMAIL"), policy.Output.For("EMAIL")}; got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestBadValuesNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"keys:\n- {name: a, key: $ALGO_KEY}":                       "f:3: keys[0].key: a variable is written ${NAME}",
		`pii: {custom: [{regex: "\bX\b"}]}`:                        "f:2: pii.custom[0].regex: in double quotes",
		"pii: {custom: [{regex: “X”}]}":                            "f:2: pii.custom[0].regex: use straight quotes",
		"policy: {}\npii: {}":                                      "f:3: pii: this is another name for policy",
		"policy:\n  custom: []\n  patterns: []":                    "f:3: policy.custom: this is another name for patterns",
		"policy:\n  input:\n    categories:\n      EMAIL: hide":    "f:5: policy.input.categories.EMAIL: expected redact",
		"policy:\n  inptu: off":                                    "f:3: policy: unknown key",
		"keys:\n- {name: a, key: k, expires: soon}":                "f:3: keys[0].expires: expected a day",
		"keys:\n- {name: a, key: k, models: []}":                   "f:3: keys[0].models: name each model",
		"keys:\n- {name: a, key: k, previous_expires: 2027-01-01}": "f:3: keys[0]: previous_hash and previous_expires go together",
		"limits: {tokens_per_day: -1}":                             "f:2: limits.tokens_per_day:",
		"version: 2":                                               "f:2: version: this tunicd reads version 1",
		"listen: 8080":                                             "f:2: listen: expected host:port",
		"listen: 0.0.0.0:8080":                                     "f:2: listen: plain HTTP is refused",
		"metrics: :9464":                                           "f:2: metrics: plain HTTP is refused",
		"tls:\n  cert: a\n  key: b":                                "f:3: tls.cert: open a",
		"audit:\n  keep: 0":                                        "f:3: audit.keep:",
		"log_level: loud":                                          "f:2: log_level:",
		"timeouts: {idle: -1s}":                                    "f:2: timeouts: must not be negative",
		"limits:\n  tpm: -1":                                       "f:3: limits.tpm:",
		"keys:\n- {name: a}":                                       "f:3: keys[0]: needs either a key or a hash",
		"keys:\n- {key: k}":                                        "f:3: keys[0].name: a name is needed",
		"keys:\n- {name: a, key: 密钥}":                              "f:3: keys[0].key: must be ASCII",
		"keys:\n- {name: a, hash: abc}":                            "f:3: keys[0].hash: expected sha256:",
		"keys:\n- {name: \"a\\e[2J\", key: k}":                     "f:3: keys[0].name: a name is printable",
		"keys:\n- {name: a, key: k}\n- {name: A, key: l}":          `f:4: keys[1].name: "A" is used twice`,
		"keys:\n- {name: a, key: k}\n- {name: b, key: k}":          `f:4: keys[1]: has the same key as "a"`,
		"pii:\n  mode: mask\n  restore: true":                      "f:4: pii.restore:",
		"pii:\n  enabled: false\n  output: Redact":                 "f:4: pii.output: expected redact, block",
		"pii:\n  input_categories:\n    email: block":              `f:4: pii.input_categories.email: there is no category "email"`,
		"pii:\n  custom:\n  - {name: a, regex: a, category: A}\n  - {name: b, regex: '(', category: B}": "f:5: pii.custom[1]:",
	} {
		if _, err := parse(RoleGateway, "f", []byte(minimal+text), os.LookupEnv); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestEveryExampleThatInitWritesWorksOnceUncommented(t *testing.T) {
	example := regexp.MustCompile(`(?m)^( *)# ( *- \{|[a-z_]+:(?: |$))`)
	exit := invite.Link{Kind: invite.ToExit, Token: invite.NewToken()}.Encode()
	for _, role := range []Role{RoleExit, RoleRelay, RoleGateway} {
		path := filepath.Join(t.TempDir(), "f.yaml")
		must(Init(role, path, Setup{URL: "https://localhost:1", Provider: "https://api.example.org/v1", Exit: exit}))
		text := example.ReplaceAll(must(os.ReadFile(path)), []byte("$1$2"))
		file, err := parse(role, path, text, func(string) (string, bool) { return "set", true })
		if err != nil || file.Common().Redis == "" {
			t.Errorf("%s: %v\n%s", role, err, text)
		}
	}
}

func TestLinksCarryAPinOnlyForACertificateThatCallersSee(t *testing.T) {
	for edit, pinned := range map[string]bool{"": true, "  proxy: true\n": false, "  pin: false\n": false} {
		path := filepath.Join(t.TempDir(), "exit.yaml")
		must(Init(RoleExit, path, Setup{Listen: ":8786", URL: "https://203.0.113.7:8786/", Provider: "https://api.example.org/v1"}))
		must(0, os.WriteFile(path, []byte(strings.Replace(string(must(os.ReadFile(path))), "tls:\n", "tls:\n"+edit, 1)), 0o600))
		link := must(invite.Parse(invite.ToExit, must(Invite(RoleExit, path, []string{"relay"}, Terms{}))[0]))
		if (link.Pin != "") != pinned || link.URL != "https://203.0.113.7:8786" {
			t.Errorf("%q: %+v", edit, link)
		}
	}
}

func TestAnExitsRedisKeepsItsKeysOffTheNetwork(t *testing.T) {
	for url, want := range map[string]string{
		"redis://127.0.0.1:6379": "", "redis://localhost": "", "unix:///run/redis.sock": "", "rediss://redis.example.org": "",
		"redis://redis.example.org":                   "plain redis:// is refused",
		"rediss://redis.example.org?skip_verify=true": "skip_verify",
		"redis://127.0.0.1:26379?master_name=tunic":   "cannot use Sentinel",
	} {
		setup := Setup{Provider: "https://api.example.org/v1", Redis: url}
		_, err := Init(RoleExit, filepath.Join(t.TempDir(), "f.yaml"), setup)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", url, err)
		}
		must(Init(RoleGateway, filepath.Join(t.TempDir(), "f.yaml"), setup))
	}
}
