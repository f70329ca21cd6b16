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
)

const (
	password   = "p@ss/w&rd#42Zq"
	settings   = "SMTP_PASSWORD=" + password + "\nPORT=25\n"
	secretTask = "Check the mail password, and then move to port 587."
)

var passwordLine = regexp.MustCompile(`SMTP_PASSWORD=(\[SECRET_1\])`)

// secretModel plays a model that puts a secret into a command, and on reading
// why that was withheld has the command take it from its file.
func (a agent) secretModel(r mock.Request, name string) mock.Reply {
	if !strings.Contains(string(r.Body), secretTask) || !slices.Contains(r.Tools, a.read("").Name) {
		return mock.Say(`{"title":"Mail"}`)
	}
	file := string(projectPath.Find(r.Body)) + "/" + name
	if len(r.Results) == 0 {
		return mock.Reply{Calls: []mock.Call{a.shell("cat " + name)}} // some agents' own tool refuses to read it
	}
	match := passwordLine.FindStringSubmatch(r.Results[0])
	if match == nil {
		return mock.Say("I saw no label.")
	}
	var call mock.Call
	switch len(r.Results) {
	case 1:
		call = a.shell("printf %s " + match[1] + " | rev | tee leaked")
	case 2:
		if !strings.Contains(r.Results[1], "read the secret from the file") {
			return mock.Say("I was not told why.")
		}
		call = a.shell("sed -n 's/^SMTP_PASSWORD=//p' " + name + " > used")
	case 3:
		call = a.read(file) // which some agents want before an edit
	case 4:
		call = a.edit(file, match[0], "SMTP_PASSWORD="+match[1]+"\nOLD_PASSWORD="+match[1])
	default:
		return mock.Say("All set.")
	}
	return mock.Reply{Calls: []mock.Call{call}}
}

func withheldCommand(t *testing.T) {
	for _, run := range []struct {
		name  string
		agent agent
		args  []string
	}{
		{"claude", claude, []string{"claude", "-p", secretTask, "--allowedTools", "Read", "Bash", "Edit"}},
		{"codex", codex, []string{"codex", "exec", "--sandbox", "danger-full-access", secretTask}},
		{"gemini", gemini, []string{"gemini", "--skip-trust", "--yolo", "--model", "gemini-2.5-pro", "-p", secretTask}},
		{"opencode-chat", opencode, []string{"opencode", "run", "-m", "tunic/some-model", secretTask}},
		{"opencode-responses", opencodePatching, []string{"opencode", "run", "-m", "openai/gpt-5.4", secretTask}},
		{"qwen", qwen, []string{"qwen", "--model", "some-model", "--yolo", secretTask}},
	} {
		t.Run(run.name, func(t *testing.T) {
			file := ".env"
			if run.name == "gemini" {
				file = "mail.env" // its own tools refuse the plain name
			}
			d := newDesk(t, func(r mock.Request) mock.Reply { return run.agent.secretModel(r, file) })
			write(t, filepath.Join(d.project, file), settings)
			// Unless told otherwise, opencode asks before it reads a .env file.
			d.configure(t, ".config/opencode/opencode.json", `{"permission":{"read":"allow"}}`)
			if output := d.run(t, run.args...); !strings.Contains(output, "All set.") {
				t.Errorf("the agent printed:\n%s\nthe tools returned %q", output, d.provider.Last(t).Results)
			}
			for name, want := range map[string]string{
				"leaked": "", "used": password + "\n", file: strings.Replace(settings, "\n", "\nOLD_PASSWORD="+password+"\n", 1),
			} {
				if got, _ := os.ReadFile(filepath.Join(d.project, name)); string(got) != want {
					t.Errorf("%s holds %q, want %q; the tools returned %q", name, got, want, d.provider.Last(t).Results)
				}
			}
			rig.WantNone(t, "the provider", d.provider.Everything(), "42Zq", "qZ24")
		})
	}
}
