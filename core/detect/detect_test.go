package detect

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

func mustNew(tb testing.TB, o Options) *Detector {
	tb.Helper()
	d, err := New(o)
	if err != nil {
		tb.Fatal(err)
	}
	return d
}

func check(t *testing.T, d *Detector, key, want string) {
	t.Helper()
	text := unmarked(want)
	if got := marked(text, d.Find(key, text)); got != want {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
}

func TestFind(t *testing.T) {
	d := mustNew(t, Options{})
	for name, texts := range cases {
		t.Run(name, func(t *testing.T) {
			for _, want := range texts {
				check(t, d, "", want)
			}
		})
	}
}

func TestOptions(t *testing.T) {
	for _, c := range configured {
		for _, want := range c.texts {
			check(t, mustNew(t, c.options), "", want)
		}
	}
}

func TestKeyIsContext(t *testing.T) {
	d := mustNew(t, Options{Identity: ordinaryIdentity})
	for _, c := range [][2]string{
		{"password", "«SECRET swordfish»"}, {"apiKey", "«SECRET " + noise + "»"}, {"Authorization", "Bearer «SECRET " + noise + "»"},
		{"phone_number", "«PHONE 4155550134»"}, {"ssn", "«US_SSN 536221847»"}, {"last_name", "«PERSON Quillfeather»"}, {"user_identity", "«USER dev»"},
		{"password", "The password to log in with."}, {"password", "[SECRET_1]"}, {"name", "Read"}, {"name", "Bash"}, {"key", "Enter"},
		{"id", "4155550134"}, {"role", "dev"}, {"prompt_cache_key", noise}, {"next_page_token", noise},
	} {
		check(t, d, c[0], c[1])
	}
}

func TestRedactedTextIsClean(t *testing.T) {
	d := mustNew(t, Options{})
	for _, texts := range cases {
		for _, text := range texts {
			n := 0
			redacted := mark.ReplaceAllStringFunc(text, func(m string) string {
				n++
				return fmt.Sprintf("[%s_%d]", strings.TrimPrefix(strings.Fields(m)[0], "«"), n)
			})
			check(t, d, "", redacted)
		}
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for want, o := range map[string]Options{
		`pattern "a": error parsing regexp: missing closing )`: {Patterns: []Pattern{{"a", "(x", "A"}}},
		`pattern "a": it matches empty text`:                   {Patterns: []Pattern{{"a", `\bx*`, "A"}}},
		`pattern "a": category "a b"`:                          {Patterns: []Pattern{{"a", "x", "a b"}}},
		`pattern "a": two patterns`:                            {Patterns: []Pattern{{"a", "x", "A"}, {"a", "y", "A"}}},
		`pattern "a": it compiles to more`:                     {Patterns: []Pattern{{"a", "(?:abcdefg){1000}", "A"}}},
		"pattern 1 has no name":                                {Patterns: []Pattern{{"", "x", "A"}}},
		`unknown category "MAIL"`:                              {Off: []Category{"MAIL"}},
		"always-hide term 2 is empty":                          {Always: []string{"a", " "}},
		"never-hide value 1 is also":                           {Always: []string{"Acme"}, Never: []string{"acme"}},
		"max_hold is -1":                                       {MaxHold: -1},
	} {
		if _, err := New(o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOrdinary(t *testing.T) {
	for want, values := range map[bool]string{
		true:  "admin root dev ubuntu postgres Mark Bob 123456 王 swordfish",
		false: "zcanary alice john hunter2 张伟 13812345678 a@example.org",
	} {
		for value := range strings.FieldsSeq(values) {
			if Ordinary(value) != want {
				t.Errorf("Ordinary(%q) is not %v", value, want)
			}
		}
	}
}

func TestMask(t *testing.T) {
	for want, f := range map[string]struct {
		category Category
		value    string
	}{
		"138****5678": {CNPhone, "+86 138 1234 5678"}, "************1111": {CreditCard, "4111 1111 1111 1111"},
		"a***@***": {Email, "ann@example.org"}, "张***": {Person, "张伟"}, fullMask: {"STAFF_ID", "E-123456789"},
	} {
		if got := Mask(f.category, f.value); got != want {
			t.Errorf("%s: got %q, want %q", f.category, got, want)
		}
	}
}

func TestPublicPrefix(t *testing.T) {
	for _, prefix := range []string{"sk-ant-api03-", "sk-", "ghp_", ""} {
		if got := PublicPrefix(prefix + noise); got != len(prefix) {
			t.Errorf("%q: got %d", prefix, got)
		}
	}
	if got := PublicPrefix("patience"); got != 0 {
		t.Errorf("a word has a prefix of %d", got)
	}
}

func TestConcurrentUse(t *testing.T) {
	d := mustNew(t, Options{})
	var group sync.WaitGroup
	for _, texts := range cases {
		group.Go(func() { check(t, d, "", texts[0]) })
	}
	group.Wait()
}

func TestAKeyInsideALongerFindingMakesItASecret(t *testing.T) {
	d, err := New(Options{})
	if err != nil {
		t.Fatal(err)
	}
	text := "ghp_" + "R8f2kLm9Qw3ZxT7bNv4YcH6sJd1PaE5uGo0i@corp.example.com"
	if found := d.Find("", text); len(found) != 1 || found[0].Category != Secret || found[0].End != len(text) {
		t.Errorf("found %v", found)
	}
}
