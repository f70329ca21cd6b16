package release

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestCommands(t *testing.T) {
	for command, want := range map[string]string{
		`PGPASSWORD="[SECRET_1]" psql`:                       `PGPASSWORD="Xk9\$vT2q!mR7" psql`,
		`SMTP_PASSWORD=[SECRET_2] true`:                      `SMTP_PASSWORD='p@ss/w&rd#42Zq' true`,
		`ls /home/[USER_1]/src ~[USER_1]`:                    `ls /home/jdoe/src ~jdoe`,
		`echo "$HOME[USER_1]" [PHONE_2]>f`:                   `echo "$HOME""jdoe" '4155550100'>f`,
		`sed 's/X/[SECRET_2]/' f`:                            `sed 's/X/p@ss\/w\&rd#42Zq/' f`,
		`sed -i 's/[EMAIL_1]/x/g' f`:                         `sed -i 's/a\.b[+]c@example\.org/x/g' f`,
		`sed '1a [SECRET_2]' f`:                              stopped,
		`sed 's/X/[SECRET_2]/e' f`:                           stopped,
		`psql postgres://app:[SECRET_2]@localhost`:           `psql postgres://app:p%40ss%2Fw%26rd%2342Zq@localhost`,
		`PGPASSWORD=[SECRET_4] psql pg://a:[SECRET_4]@h`:     `PGPASSWORD=p@ss psql pg://a:p%40ss@h`,
		`curl http://[IP_1]:80/?to=%5BEMAIL_1%5D`:            `curl http://'[2001:db8::1]':80/?to=a.b%2Bc%40example.org`,
		`curl -d 'to=[EMAIL_1]&n=1' h`:                       `curl -d 'to=a.b%2Bc@example.org&n=1' h`,
		`curl -d '{"a":"[ADDRESS_1]"}' h`:                    `curl -d '{"a":"12 Elm St\nLeeds"}' h`,
		`curl -H "X-Key: [SECRET_1]" h`:                      `curl -H "X-Key: Xk9\$vT2q!mR7" h`,
		`sqlite3 d "INSERT INTO t VALUES ('[PERSON_1]')"`:    `sqlite3 d "INSERT INTO t VALUES ('O''Connor')"`,
		`grep -E '^\[EMAIL_1\]$' f`:                          `grep -E '^a\.b[+]c@example\.org$' f`,
		`grep -rF [EMAIL_1] /home/[USER_1]`:                  `grep -rF a.b+c@example.org /home/jdoe`,
		`echo \[EMAIL_1\]`:                                   `echo a.b+c@example.org`,
		`git commit -m "Thank [PERSON_1]"`:                   `git commit -m "Thank O'Connor"`,
		`python3 -c "print('[PHONE_1]')"`:                    `python3 -c "print('+1 (415) 555-0100')"`,
		`python3 -c "print('[PERSON_1]')"`:                   stopped,
		`sudo sh -c 'echo [SECRET_1]'`:                       `sudo sh -c 'echo '\''Xk9$vT2q!mR7'\'''`,
		`mystery --run "echo [SECRET_2]"`:                    stopped,
		`PW=[SECRET_1] "$PYTHON" a.py`:                       `PW='Xk9$vT2q!mR7' "$PYTHON" a.py`,
		`X=[SECRET_2]; eval "echo $X"`:                       stopped,
		"echo `echo [SECRET_1]`":                             stopped,
		`echo ${X:-[SECRET_3]}`:                              `echo ${X:-plainKey42}`,
		`if [SECRET_1] (`:                                    stopped,
		`echo 'PW=[SECRET_2]' >> .env`:                       `echo 'PW=p@ss/w&rd#42Zq' >> .env`,
		"cat > a.json <<E\n{\"a\": \"[SECRET_1]\"}\nE":       "cat > a.json <<E\n{\"a\": \"Xk9\\$vT2q!mR7\"}\nE",
		"git commit -m \"$(cat <<'E'\nBy [PERSON_1]\nE\n)\"": "git commit -m \"$(cat <<'E'\nBy O'Connor\nE\n)\"",
		"cat <<Leeds\n[ADDRESS_1]\nLeeds":                    stopped,
	} {
		if got := argument(t, Prepare(jsonCall("Bash", "command", command), known.find, POSIX), "command"); got != want {
			t.Errorf("%s\n got %s\nwant %s", command, got, want)
		}
	}
}

func TestWindowsShells(t *testing.T) {
	for _, c := range []struct {
		shell         Shell
		command, want string
	}{
		{PowerShell, `dir C:\Users\[USER_1]\src`, `dir C:\Users\jdoe\src`},
		{PowerShell, `$env:PW = '[PERSON_1]'; psql`, `$env:PW = 'O''Connor'; psql`},
		{PowerShell, `$env:PW = '[SECRET_1]'; iex "x $env:PW"`, stopped},
		{PowerShell, `call "[PHONE_1]"`, `call "+1 (415) 555-0100"`},
		{PowerShell, `call [PHONE_1]`, stopped},
		{PowerShell, `login "[SECRET_1]"`, stopped},
		{Cmd, `login [SECRET_3]`, `login plainKey42`},
		{Cmd, `login "[SECRET_2]"`, stopped},
		{Cmd, `curl https://h/?q=[SECRET_2]`, stopped},
	} {
		if got := argument(t, Prepare(jsonCall("run_shell_command", "command", c.command), known.find, c.shell), "command"); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.command, got, c.want)
		}
	}
}

func TestFiles(t *testing.T) {
	for _, c := range [][3]string{
		{"a.json", `{"a": "[ADDRESS_1]", "b": "[SECRET_6]"}`, `{"a": "12 Elm St\nLeeds", "b": "\u00e9\/x"}`},
		{".env", "A=[SECRET_2]\nB=\"[SECRET_1]\"\nC=[SECRET_7]\n", "A=p@ss/w&rd#42Zq\nB=\"Xk9$vT2q!mR7\"\nC='a#b$c'\n"},
		{".env", "URL=pg://a:[SECRET_4]@h\nNEW=pg://a:[SECRET_2]@h", "URL=pg://a:p%40ss@h\nNEW=pg://a:p%40ss%2Fw%26rd%2342Zq@h"},
		{"a.py", `a = "[SECRET_5]"; b = '[SECRET_5]' # it's [PERSON_1]`, `a = "a\"b\\c"; b = 'a"b\\c' # it's O'Connor`},
		{"a.py", `db.run("SELECT 1 WHERE n = '[PERSON_1]'")`, `db.run("SELECT 1 WHERE n = 'O''Connor'")`},
		{"a.py", `re.compile(r"^\[EMAIL_1\]$")`, `re.compile(r"^a\.b[+]c@example\.org$")`},
		{"a.go", `regexp.MustCompile("^\\[EMAIL_1\\]$")`, `regexp.MustCompile("^a\\.b[+]c@example\\.org$")`},
		{"a.go", "x := [SECRET_1]", stopped},
		{"a.php", `$a = "[SECRET_1]";`, `$a = "Xk9\$vT2q!mR7";`},
		{"a.yaml", "a: [PERSON_1]\nb: '[PERSON_1]'\nc: [ADDRESS_1]\nd: |\n  [ADDRESS_1]\n", "a: O'Connor\nb: 'O''Connor'\nc: \"12 Elm St\\nLeeds\"\nd: |\n  12 Elm St\n  Leeds\n"},
		{"a.html", `<p title="[SECRET_8]">[SECRET_2]</p>`, `<p title="q&quot;t">p@ss/w&amp;rd#42Zq</p>`},
		{"a.csv", "[PERSON_1],[ADDRESS_1]\n", "O'Connor,\"12 Elm St\nLeeds\"\n"},
		{"a.sh", "PW=[SECRET_2]\n", "PW='p@ss/w&rd#42Zq'\n"},
		{"a.md", `"[SECRET_8]" \[EMAIL_1\] s3://b/[PERSON_2]`, `"q"t" a.b+c@example.org s3://b/José`},
	} {
		plan := Prepare(jsonCall("Write", "file_path", c[0], "content", c[1]), known.find, POSIX)
		if got := argument(t, plan, "content"); got != c[2] || len(plan.Gated) > 0 {
			t.Errorf("%s: %s\n got %s\nwant %s; gated %v", c[0], c[1], got, c[2], plan.Gated)
		}
	}
}

func TestEditsMatchWhatWasRead(t *testing.T) {
	for _, c := range [][3]string{
		{".env", "PW=[SECRET_2]", "PW=p@ss/w&rd#42Zq"},
		{".env", "PW=[SECRET_7]", "PW=a#b$c"},
		{"run.sh", `PW="[SECRET_1]"`, `PW="Xk9$vT2q!mR7"`},
		{"run.sh", `then PW=[SECRET_1]`, `then PW=Xk9$vT2q!mR7`},
		{"a.json", `"pw": "[SECRET_6]"`, `"pw": "\u00e9\/x"`},
		{"a.json", `"pw": "[SECRET_8]"`, `"pw": "q\"t"`}, // as Tunic wrote it a turn before
		{"a.py", `url = "https://h/?u=[EMAIL_1]"`, `url = "https://h/?u=a.b+c@example.org"`},
		{"a.py", `[SECRET_1]"`, `Xk9$vT2q!mR7"`},
	} {
		plan := Prepare(jsonCall("edit", "filePath", c[0], "oldString", c[1], "newString", c[1]+"\nmore"), known.find, POSIX)
		if before, after := argument(t, plan, "oldString"), argument(t, plan, "newString"); before != c[2] || after != c[2]+"\nmore" {
			t.Errorf("%s: %s became %q and %q", c[0], c[1], before, after)
		}
	}
}

func TestCalls(t *testing.T) {
	const patch = "*** Begin Patch\n*** Update File: a.json\n@@\n \"a\": \"[SECRET_8]\",\n-\"b\": 1\n+\"b\": \"[ADDRESS_1]\"\n*** Add File: b.txt\n+[ADDRESS_1]\n*** End Patch"
	const patched = "*** Begin Patch\n*** Update File: a.json\n@@\n \"a\": \"q\\\"t\",\n-\"b\": 1\n+\"b\": \"12 Elm St\\nLeeds\"\n*** Add File: b.txt\n+12 Elm St\n+Leeds\n*** End Patch"
	script := func(source string) Call { return Call{"exec", Script, source} }
	for _, c := range []struct {
		call  Call
		want  string
		gated bool
	}{
		{Call{"apply_patch", Text, patch}, patched, false},
		{jsonCall("apply_patch", "patchText", patch), `{"patchText":` + quote(patched) + "}", false},
		{jsonCall("apply_patch", "path", "a.py", "diff", "+a = '[PERSON_1]'"), `{"path":"a.py","diff":"+a = 'O\\'Connor'"}`, false},
		{script("text(await tools.apply_patch(" + quote(patch) + "))"), "text(await tools.apply_patch(" + quote(patched) + "))", false},
		{script("const p = String.raw`" + patch + "`;\nawait tools.apply_patch(p)"), "const p = String.raw`" + patched + "`;\nawait tools.apply_patch(p)", false},
		{script("tools.apply_patch = flip; tools.apply_patch(" + quote(patch) + ")"), "tools.apply_patch = flip; tools.apply_patch(" + quote(patched) + ")", true},
		{script(`await tools.exec_command({cmd: 'PW="[SECRET_1]" x', login: false})`), `await tools.exec_command({cmd: 'PW="Xk9\\$vT2q!mR7" x', login: false})`, true},
		{script("const cmd = `x [SECRET_2]`; await tools.exec_command({cmd})"), "const cmd = `x \\'p@ss/w&rd#42Zq\\'`; await tools.exec_command({cmd})", true},
		{script(`await tools.exec_command({cmd: "x " + "[SECRET_2]"})`), stopped, false},
		{script("await tools.exec_command({cmd: `x ${a} [SECRET_2]`})"), stopped, false},
		{script(`text([..."[SECRET_3]"].reverse())`), `text([..."plainKey42"].reverse())`, true},
		{Call{"shell", JSON, `{"commands":["x [SECRET_1]"]}`}, `{"commands":["x 'Xk9$vT2q!mR7'"]}`, true},
		{Call{"local_shell", JSON, `{"command":["bash","-lc","x [SECRET_1]"],"env":{"A":"[SECRET_1]"}}`}, `{"command":["bash","-lc","x 'Xk9$vT2q!mR7'"],"env":{"A":"Xk9$vT2q!mR7"}}`, true},
		{Call{"tool_call", JSON, `{"name":"monitor","arguments":{"command":"x [SECRET_1]"}}`}, `{"name":"monitor","arguments":{"command":"x 'Xk9$vT2q!mR7'"}}`, true},
		{jsonCall("Grep", "pattern", `^\[SECRET_1\]$`), `{"pattern":"^Xk9\\$vT2q!mR7$"}`, false},
		{Call{"grep_search", JSON, `{"pattern":"[SECRET_1]","fixed_strings":true}`}, `{"pattern":"Xk9$vT2q!mR7","fixed_strings":true}`, false},
		{jsonCall("Agent", "prompt", "Use [SECRET_1]"), `{"prompt":"Use Xk9$vT2q!mR7"}`, false},
		{jsonCall("Agent", "prompt", "[SECRET_3]", "isolation", "remote"), `{"prompt":"plainKey42","isolation":"remote"}`, true},
		{jsonCall("Read", "file_path", `\\host\[SECRET_3]`), `{"file_path":"\\\\host\\plainKey42"}`, true},
		{jsonCall("write", "channel", "[SECRET_3]"), `{"channel":"plainKey42"}`, true},
		{jsonCall("WebFetch", "url", "https://h/?q=[SECRET_2]"), `{"url":"https://h/?q=p@ss/w%26rd%2342Zq"}`, true},
		{jsonCall("db", "query", "INSERT INTO t VALUES ('[PERSON_1]')"), `{"query":"INSERT INTO t VALUES ('O''Connor')"}`, false},
		{jsonCall("send", "body", "Select a gift from the list for '[PERSON_1]'"), `{"body":"Select a gift from the list for 'O'Connor'"}`, false},
		{Call{"dial", JSON, `{"a": "[PHONE_2]", "b": [PHONE_2], "c": [PERSON_1], "[USER_1]": 1}`}, `{"a": 4155550100, "b": 4155550100, "c": "O'Connor", "jdoe": 1}`, false},
		{Call{"Bash", JSON, `{"command": "x [SECRET_2]`}, stopped, false},
		{jsonCall("write_stdin", "chars", "[SECRET_2]\n"), stopped, false},
	} {
		plan := Prepare(c.call, known.find, POSIX)
		got := plan.Arguments
		if plan.Stop != "" {
			got = stopped
		}
		if got != c.want || (len(plan.Gated) > 0) != c.gated {
			t.Errorf("%s\n got %s\nwant %s\ngated %v; %s", c.call.Arguments, got, c.want, plan.Gated, plan.Stop)
		}
	}
}

func TestOnlyAHereDocumentThatJustWritesAFileNeedsNoLeave(t *testing.T) {
	const body = "\nK=[SECRET_3]\nE\n"
	for command, gated := range map[string]bool{
		"cat > .env <<'E'" + body:                        false,
		"mkdir -p a && cat <<E >> a/.env" + body:         false,
		"tee .env >/dev/null <<E" + body + "chmod 600 f": false,
		"cat <<E" + body:                                 true,
		"cat <<E | rev > f" + body:                       true,
		"cat > f <<E" + body + "rev f":                   true,
		"cat > /dev/tcp/h/80 <<E" + body:                 true,
		"cat > $F <<E" + body:                            true,
		"cat > >(rev) <<E" + body:                        true,
		"cat > f <<E\n$(echo [SECRET_3] | rev)\nE":       true,
		"cat() { rev; }; cat > f <<E" + body:             true,
		"echo [SECRET_3] | rev":                          true,
	} {
		if plan := Prepare(jsonCall("Bash", "command", command), known.find, POSIX); (len(plan.Gated) > 0) != gated || plan.Stop != "" {
			t.Errorf("%s: %+v", command, plan)
		}
	}
}

func TestCoveredAndStopHoldNoSecret(t *testing.T) {
	plan := Prepare(jsonCall("Bash", "command", "login [USER_1] [SECRET_1]"), known.find, POSIX)
	if want := `{"command":"login jdoe ••SECRET_1••"}`; plan.Covered != want || len(plan.Used) != 2 {
		t.Errorf("%+v", plan)
	}
	plan = Prepare(jsonCall("Bash", "command", "eval x [SECRET_1]"), known.find, POSIX)
	if !strings.Contains(plan.Stop, "SECRET_1") || strings.Contains(plan.Stop, "Xk9") || plan.Arguments != "" {
		t.Errorf("%+v", plan)
	}
}

func TestRefusal(t *testing.T) {
	reason := WithheldReason([]string{"[SECRET_1]"}) + " '$(touch x)'"
	call := Call{"Bash", JSON, `{"command":"x [SECRET_1]","description":"[SECRET_1]","workdir":"/home/[USER_1]","timeout":5,"run_in_background":true}`}
	arguments, ok := Refusal(call, reason, POSIX)
	if !ok || strings.Contains(arguments, "[") || !strings.HasSuffix(arguments, `"timeout":5,"run_in_background":false}`) {
		t.Fatalf("%s, %v", arguments, ok)
	}
	output, err := exec.Command("sh", "-c", argument(t, Plan{Arguments: arguments}, "command")).CombinedOutput()
	if err == nil || !strings.Contains(string(output), "hidden secret (SECRET_1).") || !strings.Contains(string(output), "(touch x)") {
		t.Errorf("%v: %s", err, output)
	}
	for _, call := range []Call{{"shell", JSON, `{"commands":["a","b"]}`}, {"local_shell", JSON, `{"command":["a"],"env":{"A":"b"}}`}, {"exec", Script, "x"}} {
		if arguments, ok := Refusal(call, reason, POSIX); !ok || !strings.Contains(arguments, "Tunic withheld") {
			t.Errorf("%s: %s", call.Tool, arguments)
		}
	}
	for _, call := range []Call{jsonCall("WebFetch", "url", "x"), jsonCall("robot", "command", "x"), {"apply_patch", Text, "x"}, {"Bash", JSON, "{"}} {
		if _, ok := Refusal(call, reason, POSIX); ok {
			t.Errorf("%s can print a reason", call.Tool)
		}
	}
}

func TestForms(t *testing.T) {
	forms := Forms("O'C $x/")
	for _, want := range []string{`O'\''C $x/`, `O'C \$x/`, "O''C $x/", `O''C \$x/`, "O%27C%20%24x%2F", "O&#39;C $x/"} {
		if !slices.Contains(forms, want) {
			t.Errorf("%s is not among %q", want, forms)
		}
	}
	if forms := Forms("plain-key_42"); len(forms) > 0 {
		t.Errorf("%q", forms)
	}
}

func FuzzPrepare(f *testing.F) {
	f.Add("Bash", uint8(0), "a=[SECRET_1] sed 's/[EMAIL_1]/b/' <<E | printf %s\n[PERSON_1]\nE")
	f.Add("exec", uint8(1), "const a = `[SECRET_1]${b}`; tools.exec_command({cmd: '[SECRET_2]'})")
	f.Add("a.yaml", uint8(3), "a: [PERSON_1]\n- b: |\n  '[ADDRESS_1]")
	f.Add("apply_patch", uint8(2), "*** Begin Patch\n*** Add File: a.py\n+r'[SECRET_1]'")
	f.Fuzz(func(t *testing.T, name string, form uint8, text string) {
		call := Call{name, Form(form), text}
		switch form {
		case 0:
			call = jsonCall(name, "command", text)
		case 3:
			call = jsonCall("Edit", "file_path", name, "old_string", text, "new_string", text)
		}
		plan := Prepare(call, known.find, Shell(len(text)%4))
		if !strings.ContainsRune(text+name, '\ufdd0') && strings.ContainsRune(plan.Arguments+plan.Covered, '\ufdd0') {
			t.Errorf("a marker is left in %q", plan.Arguments)
		}
	})
}
