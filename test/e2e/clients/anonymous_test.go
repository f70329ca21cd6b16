//go:build clients && linux

package clients

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// standIn is a folder that the scripted models recognise. It stays in their thinking.
const standIn = "/hidden/work/garden"

var hiddenFolder = regexp.MustCompile(`(?:irectory: |<cwd>| - )(/\[USER_\d+\])`)

// inHiddenFolder has the agent's model work in the folder that it was told of.
func inHiddenFolder(a agent) func(mock.Request) mock.Reply {
	return func(r mock.Request) mock.Reply {
		folder := hiddenFolder.FindSubmatch(r.Body)
		r.Body = slices.Concat([]byte(standIn+" "), r.Body)
		reply := a.model(r)
		for i := 0; folder != nil && i < len(reply.Calls); i++ {
			reply.Calls[i].Arguments = strings.ReplaceAll(reply.Calls[i].Arguments, standIn, string(folder[1]))
		}
		return reply
	}
}

// The agents finish their task on passes, and what they say of their workplace stays hidden.
func TestClientsAnonymously(t *testing.T) {
	if !enterMachine(t) {
		return
	}
	outside = watchNetwork(t)
	release, err := os.ReadFile("/proc/sys/kernel/osrelease")
	testenv.Must(t, err)
	for _, run := range []struct {
		agent agent
		args  []string
	}{
		{claude, []string{"claude", "-p", task, "--allowedTools", "Read", "Bash", "Edit"}},
		{codex, []string{"codex", "exec", "--sandbox", "danger-full-access", task}},
		{gemini, []string{"gemini", "--skip-trust", "--yolo", "--model", "gemini-2.5-pro", "-p", task}},
		{opencode, []string{"opencode", "run", "-m", "tunic/some-model", task}},
		{qwen, []string{"qwen", "--model", "some-model", "--yolo", task}},
	} {
		t.Run(run.args[0], func(t *testing.T) {
			d := newDesk(t, inHiddenFolder(run.agent))
			rig.Output(t, d.env, "git", "-C", d.project, "checkout", "-b", "fix/kiln-412")
			card := rig.Output(t, nil, rig.Bin(t, "tunicd"), "relay", "passes", "--config", filepath.Join(d.Dir, "relay", "relay.yaml"))
			socks := rig.NewSocks(t, map[string]string{d.Relay.Addr: d.Relay.Addr})
			d.Sidecar.Kill()
			d.Sidecar.Env = append(d.Sidecar.Env, "TUNIC_CARD="+card, "TUNIC_SOCKS="+socks.Addr, "TUNIC_NO_REST=1")
			d.Sidecar.Start(t)
			if output := d.run(t, run.args...); !strings.Contains(output, "Finished: "+summary) || !strings.Contains(output, "and Tor") {
				t.Errorf("the agent printed:\n%s", output)
			}
			hidden := []string{"work/garden", "work-garden", "kiln-412"}
			if run.args[0] == "claude" { // the others show it only if a tool prints it
				hidden = append(hidden, strings.TrimSpace(string(release)))
			}
			rig.WantNone(t, "the provider", strings.ReplaceAll(d.provider.Everything(), standIn, ""), hidden...)
			logins := map[string]bool{}
			for _, stream := range socks.Streams() {
				logins[stream.Login] = true
			}
			t.Logf("%d requests on %d circuits, two of them for the card and for drawing", len(d.provider.Seen()), len(logins))
		})
	}
}
