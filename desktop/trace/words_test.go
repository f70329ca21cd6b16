package trace

import (
	"cmp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"tunic/core/base/fault"
	"tunic/core/guard"
	"tunic/core/privacy"
)

func TestPrintableKeepsTextAndSpellsOutTheRest(t *testing.T) {
	if got, want := Printable("你好\r\n\té\x1b]0;\a\r\u009b\u202e\xff"), "你好\n\té"+`\x1b]0;\x07\x0d\x9b\u202e`+"\ufffd"; got != want {
		t.Fatalf("%q", got)
	}
}

// Whatever a prompt holds, what is shown of it has no control character and no
// secret, and its marks still fit.
func FuzzShownPassage(f *testing.F) {
	f.Add("the password is hunter2Xy9, ada@example.org \x1b[2J [SECRET_1]", true)
	f.Add("API_KEY=sk-ant-api03-Zk3vQ9mXw2LpT7nBc4RdY8hJ \u202e\xff", false)
	guards := map[bool]*guard.Guard{}
	for hide, action := range map[bool]privacy.Action{true: privacy.Redact, false: privacy.Alert} {
		policy := privacy.SidecarPolicy()
		policy.Input.Default = action
		var err error
		if guards[hide], err = guard.New(guard.Config{Hop: fault.Sidecar, Policy: policy}, nil); err != nil {
			f.Fatal(err)
		}
	}
	f.Fuzz(func(t *testing.T, text string, hide bool) {
		p, err := guards[hide].Preview(text)
		if err != nil {
			t.Skip()
		}
		covered := Cover(p)
		for i, m := range covered.Marks {
			before, after := covered.Before[m.Before.Start:m.Before.End], covered.After[m.After.Start:m.After.End]
			was := p.Marks[i]
			want := p.Before[was.Before.Start:was.Before.End]
			if isSecret(m) {
				want = Covered
			}
			sent := cmp.Or(m.Label, want)
			if isSecret(m) && m.Action == privacy.Alert {
				sent = InClear
			}
			if before != want || after != sent {
				t.Fatalf("mark %d is %q and %q", i, before, after)
			}
		}
		if shown := Line(covered.Before); !utf8.ValidString(shown) || strings.ContainsFunc(shown, unicode.IsControl) {
			t.Fatalf("%q", shown)
		}
	})
}
