package guard_test

import (
	"slices"
	"testing"

	"tunic/core/guard"
	"tunic/core/privacy"
)

func TestPadKeepsEachLabelThroughEditsAndCorrections(t *testing.T) {
	pad, config := guard.NewPad(), guard.Config{Policy: privacy.SidecarPolicy()}
	hide := func(text, want string) {
		t.Helper()
		if got, err := pad.Hide(config, text); err != nil || got.After != want {
			t.Fatalf("%q became %q, %v", text, got.After, err)
		}
	}
	hide("nothing yet", "nothing yet")
	hide("mail ada@example.org\non \"it\"", "mail [EMAIL_1]\non \"it\"")
	hide("mail bob@example.org on heron", "mail [EMAIL_2] on heron")
	config.Policy.Always = []string{"heron"}
	hide("mail bob@example.org on heron", "mail [EMAIL_2] on [TERM_1]")
	config.Policy.Never = []string{"bob@example.org"}
	hide("mail bob@example.org on heron", "mail bob@example.org on [TERM_1]")
	got, unknown := pad.Restore("[EMAIL_1], [EMAIL_2], [TERM_1], [EMAIL_9]")
	if got.After != "ada@example.org, bob@example.org, heron, [EMAIL_9]" || !slices.Equal(unknown, []string{"[EMAIL_9]"}) {
		t.Errorf("restored %q, and not %q", got.After, unknown)
	}
}
