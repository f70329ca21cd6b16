package release

import (
	"strings"
	"testing"
)

// Left to itself, the shell's parser overflows the stack on these, which no recover can catch.
func TestACommandNestedWithoutEndIsStopped(t *testing.T) {
	for _, opening := range []string{"$[", "$(", "if ", "a && "} {
		command := "x [SECRET_1]; " + strings.Repeat(opening, 1_000_000/len(opening)) + "a"
		if plan := Prepare(jsonCall("Bash", "command", command), known.find, POSIX); plan.Stop == "" {
			t.Errorf("%q is not stopped", opening)
		}
	}
}

func TestALongDocumentFullOfBracketsIsParsed(t *testing.T) {
	command := "cat > a.json <<'E'\n[" + strings.Repeat("{},", 30_000) + `"[SECRET_8]"]` + "\nE"
	if plan := Prepare(jsonCall("Bash", "command", command), known.find, POSIX); !strings.Contains(argument(t, plan, "command"), `"q\"t"`) {
		t.Error(plan.Stop)
	}
}
