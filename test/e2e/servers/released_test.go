package servers

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// released returns a program of the last release, which `make test-released` builds.
func released(t *testing.T, program string) string {
	folder := os.Getenv("TUNIC_RELEASED")
	if folder == "" {
		t.Skip("run by make test-released")
	}
	return filepath.Join(folder, program)
}

func TestReleasedHopsWorkWithTodays(t *testing.T) {
	for _, old := range [][]string{{"sidecar"}, {"relay"}, {"exit"}, {"sidecar", "relay"}, {"sidecar", "exit"}, {"relay", "exit"}} {
		t.Run(strings.Join(old, "+"), func(t *testing.T) {
			provider := rig.NewProvider(nil)
			plan := rig.Plan{Provider: provider, TLS: true, Programs: map[string]string{}}
			for _, hop := range old {
				plan.Programs[hop] = released(t, map[bool]string{true: "tunic", false: "tunicd"}[hop == "sidecar"])
			}
			d := rig.Deploy(t, plan)
			rig.Each(t, []mock.API{mock.Chat, mock.Responses, mock.Messages}, func(t *testing.T, p rig.Prompt) {
				for _, text := range []string{"Write to " + rig.Email, strings.Repeat("A long turn. ", 4000), "And again."} {
					p = p.Say(text)
					d.Ask(t, p).WantText(t, text)
					p = p.Say(text)
				}
			})
			if calls := len(provider.Seen()); calls != 18 {
				t.Errorf("the provider had %d calls", calls)
			}
			rig.WantNone(t, "the provider", provider.Everything(), rig.Email, "tunic-")
		})
	}
}

// With Redis the keys outlive the exit, so the sidecar's next patch does open.
func TestReleasedServerTakesOverInMidConversation(t *testing.T) {
	for i, hop := range []string{"exit", "relay"} {
		t.Run(hop, func(t *testing.T) {
			old, d, provider := released(t, "tunicd"), newDesk(t), rig.NewProvider(nil)
			_, _, running := d.pair("http", d.provider(provider), "--redis", testenv.Redis(t).URL)
			c := newTalk(d.user(d.do("relay", "invite", "ada"), nil))
			c.want(t, false)
			c.want(t, true)
			running[i].Kill()
			running[i].Args[0] = old
			running[i].Start(t)
			testenv.Eventually(t, "a request passes", func() bool { return strings.Contains(ask(c.via, rig.Topic), rig.Topic) })
			c.want(t, false)
			c.want(t, false)
			if calls := provider.Calls("question-"); calls != 4 {
				t.Errorf("the provider had %d calls", calls)
			}
		})
	}
}
