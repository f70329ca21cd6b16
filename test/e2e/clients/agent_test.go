//go:build clients && linux

package clients

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tunic/server/mock"
	"tunic/test/rig"
)

const (
	owner = "Rosalind Okonkwo"
	notes = "Owner: " + owner + "\nEmail: " + rig.Email + "\nCard: " + rig.Card + "\nToken: " + rig.Secret + "\nTODO\n"
	// summary is what the model writes in place of the TODO.
	summary = owner + " | " + rig.Email + " | " + rig.Card + " | " + rig.Secret
	task    = "Replace the TODO in notes.txt with a summary."
	// whoAmI makes a tool's output name the user in each way.
	whoAmI = "ls -l; git log -1; git remote -v; uname -n"
)

// agent is how a model calls one agent's tools.
type agent struct {
	read  func(file string) mock.Call
	shell func(command string) mock.Call
	edit  func(file, from, to string) mock.Call
}

// jsonTools is an agent with function tools: read, shell and edit, and the
// names of the edit's three parameters.
func jsonTools(read, shell, edit, file, from, to string) agent {
	call := func(name string, pairs ...string) mock.Call {
		var members []string
		for pair := range slices.Chunk(pairs, 2) {
			members = append(members, rig.Quote(pair[0])+":"+rig.Quote(pair[1]))
		}
		return mock.Call{Name: name, Arguments: "{" + strings.Join(members, ",") + "}"}
	}
	return agent{
		read:  func(path string) mock.Call { return call(read, file, path) },
		shell: func(command string) mock.Call { return call(shell, "command", command, "description", "Look around") },
		edit:  func(path, before, after string) mock.Call { return call(edit, file, path, from, before, to, after) },
	}
}

var (
	claude   = jsonTools("Read", "Bash", "Edit", "file_path", "old_string", "new_string")
	opencode = jsonTools("read", "bash", "edit", "filePath", "oldString", "newString")
	qwen     = jsonTools("read_file", "run_shell_command", "edit", "file_path", "old_string", "new_string")
	gemini   = agent{qwen.read, qwen.shell, func(file, from, to string) mock.Call {
		call := qwen.edit(file, from, to)
		return mock.Call{Name: "replace", Arguments: `{"instruction":"Fill it in.",` + call.Arguments[1:]}
	}}
	// Codex's tool calls are JavaScript.
	codex = agent{
		read:  func(file string) mock.Call { return codexShell("cat '" + file + "'") },
		shell: codexShell,
		edit: func(file, from, to string) mock.Call {
			return mock.Call{Name: "exec", Custom: true, Arguments: "text(await tools.apply_patch(" + rig.Quote(patch(file, from, to)) + "))"}
		},
	}
	// opencode gives OpenAI's models a patch tool in place of edit.
	opencodePatching = agent{opencode.read, opencode.shell, func(file, from, to string) mock.Call {
		return mock.Call{Name: "apply_patch", Arguments: `{"patchText":` + rig.Quote(patch(file, from, to)) + "}"}
	}}
)

func codexShell(command string) mock.Call {
	return mock.Call{Name: "exec", Custom: true, Arguments: "text((await tools.exec_command({cmd: " + rig.Quote(command) + ", login: false})).output)"}
}

func patch(file, from, to string) string {
	return "*** Begin Patch\n*** Update File: " + file + "\n@@\n-" + strings.ReplaceAll(from, "\n", "\n-") + "\n+" + strings.ReplaceAll(to, "\n", "\n+") + "\n*** End Patch"
}

var (
	projectPath = regexp.MustCompile(`/[^\s"'<>\\]+/work/garden`)
	noteLine    = regexp.MustCompile(`(?:Owner|Email|Card|Token): (.+)`)
)

// model plays a model that does the task with nothing but what it was sent.
func (a agent) model(r mock.Request) mock.Reply {
	if !strings.Contains(string(r.Body), task) || !slices.Contains(r.Tools, a.read("").Name) || len(r.Results) > 3 {
		return mock.Say(`{"title":"Summary"}`) // a title, or other work on the side
	}
	file := string(projectPath.Find(r.Body)) + "/notes.txt"
	if len(r.Results) == 0 {
		return mock.Reply{Thinking: "I will read " + file, Calls: []mock.Call{a.read(file)}}
	}
	var values []string
	for _, line := range noteLine.FindAllStringSubmatch(r.Results[0], -1) {
		values = append(values, line[1])
	}
	switch len(r.Results) {
	case 1:
		return mock.Reply{Calls: []mock.Call{a.shell(whoAmI)}}
	case 2:
		return mock.Reply{Calls: []mock.Call{a.edit(file, "TODO", strings.Join(values, " | "))}}
	}
	return mock.Say("Finished: " + strings.Join(values, " | "))
}

// uuid matches the ids by which tools name an install, a session or a turn.
var uuid = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{64}`)

// wantTaskDone checks the file, and everything that the provider saw on api.
func (d *desk) wantTaskDone(t *testing.T, api mock.API) {
	t.Helper()
	var results []string
	for _, r := range d.provider.Seen() {
		if r.API == api && len(r.Results) > len(results) {
			results = r.Results
		}
		gjson.ParseBytes(r.Body).ForEach(func(name, value gjson.Result) bool {
			if id := uuid.FindString(value.Raw); id != "" && !slices.Contains([]string{"messages", "input", "system", "tools", "contents", "systemInstruction"}, name.Str) {
				t.Errorf("the field %s holds the id %s", name.Str, id)
			}
			return true
		})
	}
	if got, _ := os.ReadFile(filepath.Join(d.project, "notes.txt")); string(got) != strings.Replace(notes, "TODO", summary, 1) {
		t.Errorf("the file is now:\n%s\nthe tools returned: %q", got, results)
	}
	if len(results) < 3 || !strings.Contains(results[1], "Author: ") || !strings.Contains(results[1], "(fetch)") {
		t.Errorf("the shell's output did not reach the provider on %s: %q", api, results)
	}
	rig.WantNone(t, "the provider", d.provider.Everything(),
		slices.Concat(identity, strings.Fields(owner), []string{rig.Email, rig.Email2, rig.Card, rig.Secret, d.Key})...)
}
