package detect

import (
	"slices"
	"testing"
)

func TestWhatAgentsSayOfTheirWorkplace(t *testing.T) {
	with, err := New(Options{Identity: Identity{Workplace: true}})
	if err != nil {
		t.Fatal(err)
	}
	without, _ := New(Options{})
	for text, want := range map[string][]string{
		" - Primary working directory: /srv/acme-merger\n - Is a git repository: true":          {"srv/acme-merger"},
		"Working directory: D:\\new work\\kiln\r\nPlatform: win32":                              {`new work\kiln`},
		"Additional working directories: /srv/one, /srv/two\n":                                  {"srv/one", "srv/two"},
		"<environment_context>\n  <cwd>/srv/kiln</cwd>":                                         {"srv/kiln"},
		"- **Workspace Directories:**\n  - /srv/kiln\n  - /opt/glaze\n- **Structure:**":         {"srv/kiln", "opt/glaze"},
		"I'm currently working in the directory: /srv/kiln\nHere is the folder structure":       {"srv/kiln"},
		"memory at `~/.claude/projects/-srv-acme-merger/memory/`":                               {"-srv-acme-merger"},
		"scratch in /tmp/claude-0/-srv-acme-merger/tasks":                                       {"-srv-acme-merger"},
		"Current branch: fix/kiln-412\n\nMain branch (you will usually use this for PRs): main": {"fix/kiln-412"},
		"Contents of /srv/kiln/CLAUDE.md (project instructions):\nContents of /etc/hosts:":      {"srv/kiln"},
		"On branch glaze\nnothing to commit":                                                    {"glaze"},
		"OS Version: Linux 6.8.0-51-generic\n</env>":                                            {"6.8.0-51-generic"},
		"Working directory: /app\nOn branch master":                                             nil,
		"The working directory: it depends on branch prediction. OS version: any":               nil,
	} {
		var got []string
		for _, f := range with.Find("", text) {
			got = append(got, text[f.Start:f.End])
		}
		if !slices.Equal(got, want) || len(without.Find("", text)) > 0 {
			t.Errorf("%q: got %q, and %v when it is off", text, got, without.Find("", text))
		}
	}
}
