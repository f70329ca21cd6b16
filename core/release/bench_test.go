package release

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkPrepare runs each kind of call at two sizes, so that growth past linear shows.
func BenchmarkPrepare(b *testing.B) {
	for _, n := range []int{200, 3200} {
		many := func(text string) string { return strings.Repeat(text, n) }
		for name, call := range map[string]Call{
			"arguments": jsonCall("Bash", "command", "grep"+many(" [EMAIL_1]")),
			"lines":     jsonCall("Bash", "command", many("A=[EMAIL_1] sed -i 's/a/[EMAIL_1]/' $f\n")),
			"pipes":     jsonCall("Bash", "command", many("echo [USER_1] | ")+"cat"),
			"options":   jsonCall("Bash", "command", "sh"+many(" -x")+" [USER_1]; grep"+many(" -e [USER_1]")),
			"group":     jsonCall("Bash", "command", "{ "+many("echo [USER_1]\n")+"} | x"+many(" a")),
			"variables": jsonCall("Bash", "command", "eval $a\n"+many("A=[USER_1] x $b\n")),
			"printf":    jsonCall("Bash", "command", "printf "+many("a")+"%s"+many(" [USER_1]")),
			"heredoc":   jsonCall("Bash", "command", "cat > a.sql <<E\n"+many("INSERT INTO t VALUES ('[PERSON_1]');\n")+"E"),
			"python":    jsonCall("Write", "file_path", "a.py", "content", many("a = f('[PERSON_1]') # b\n")),
			"yaml":      jsonCall("Write", "file_path", "a.yaml", "content", many("- a: [EMAIL_1]\n")),
			"json":      jsonCall("Write", "file_path", "a.json", "content", "["+many(`{"a":"[EMAIL_1]"},`)+"0]"),
			"list":      {"send", JSON, `{"to":[` + many(`"[EMAIL_1]",`) + `""]}`},
			"edits":     {"MultiEdit", JSON, `{"file_path":"a.go","edits":[` + many(`{"old_string":"[USER_1]","new_string":"[USER_1]"},`) + `{}]}`},
			"script":    {"exec", Script, "tools.apply_patch(" + quote("*** Begin Patch\n*** Add File: a.go\n"+many("+a := \"[PERSON_1]\"\n")) + ")"},
		} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				b.SetBytes(int64(len(call.Arguments)))
				for b.Loop() {
					if plan := Prepare(call, known.find, POSIX); plan.Stop != "" {
						b.Fatal(plan.Stop)
					}
				}
			})
		}
	}
}
