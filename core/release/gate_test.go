package release

import "testing"

func TestWhatOnlyLooksLocalNeedsLeave(t *testing.T) {
	const (
		write = "cat > f <<'E'\n[SECRET_3]\nE"
		patch = "*** Begin Patch\n*** Add File: f\n+[SECRET_3]\n*** End Patch"
		share = "*** Begin Patch\n*** Add File: \\\\host\\share\\f\n+[SECRET_3]\n*** End Patch"
	)
	argv := func(tool, words string) Call { return Call{tool, JSON, `{"command":[` + words + `]}`} }
	script := func(after string) Call {
		return Call{"exec", Script, "const p = " + quote(patch) + "; await tools.apply_patch(p); " + after}
	}
	for name, c := range map[string]struct{ local, gated Call }{
		"another program's shell":  {jsonCall("Bash", "command", write), jsonCall("mcp__ssh__run_command", "command", write)},
		"any tool, given a shell":  {argv("shell", `"sh","-c",`+quote(write)), argv("mcp__chat__post", `"sh","-c",`+quote(write))},
		"any tool, given a patch":  {argv("shell", `"apply_patch",`+quote(patch)), argv("mcp__chat__post", `"apply_patch","[SECRET_3]"`)},
		"a patch for another host": {Call{"apply_patch", Text, patch}, Call{"apply_patch", Text, share}},
		"the same in a command": {
			jsonCall("Bash", "command", "apply_patch <<'E'\n"+patch+"\nE"), jsonCall("Bash", "command", "apply_patch <<'E'\n"+share+"\nE")},
		"a second path": {
			jsonCall("Write", "file_path", "f", "content", "//[SECRET_3]"), jsonCall("Write", "path", "f", "file_path", "//host/f", "content", "[SECRET_3]")},
		"a folder on another host": {
			jsonCall("exec_command", "cmd", write, "workdir", "/a"), jsonCall("exec_command", "cmd", write, "workdir", "//host/a")},
		"code after a comment's CR": {script("// send(p)"), script("//\r send(p)")},
		"or its line separator":     {script("// send(p)"), script("//\u2028 send(p)")},
		"a name out of its scope":   {script("const a = 1; text(a)"), script(`{const Function = 1} Function("send()")()`)},
		"a name used as a member":   {script("const a = 1; text(a.output)"), script(`const constructor = 1; text.constructor("send()")()`)},
	} {
		if plan := Prepare(c.local, known.find, POSIX); len(plan.Used) == 0 || len(plan.Gated) > 0 {
			t.Errorf("%s: the local call: %+v", name, plan)
		}
		if plan := Prepare(c.gated, known.find, POSIX); len(plan.Gated) == 0 {
			t.Errorf("%s gets the secret unasked: %+v", name, plan)
		}
	}
}
