//go:build prove

package proof

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tunic/test/testenv"
)

// claims are the files of the model. A control turns one switch off, and must give an attack.
var claims = []struct {
	file     string
	controls []string
}{
	{"secret", []string{"checksSignature"}},
	{"honest-exit", []string{"exitIsHonest"}},
	{"honest-relay", []string{"relayIsHonest"}},
	{"passes", []string{"blindsPasses", "usesTor", "pinsCard", "drawsEarly"}},
	{"once", []string{"keysEndWithMarks", "doubtsStaleKeys", "wantsSealedMiss"}},
	{"spend", []string{"recordsAsItChecks"}},
	{"forward", []string{"keysStayInMemory", "forgetsSpliceKeys"}},
}

const (
	bothWorlds = "letfun either(a: bitstring, b: bitstring) = choice[a, b].\n"
	oneWorld   = "letfun either(a: bitstring, b: bitstring) = a.\n"
)

var (
	resultLine = regexp.MustCompile(`(?m)^RESULT [^(].*`)
	queries    = regexp.MustCompile(`(?ms)^query .*?\.$`)
)

func model(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join("model", name+".pv"))
	testenv.Must(t, err)
	return string(text)
}

// prove returns ProVerif's verdicts, and whether it found an attack that can really be run.
func prove(t *testing.T, off, worlds, claim string) (results []string, attacked bool) {
	var text strings.Builder
	for _, c := range claims {
		for _, name := range c.controls {
			fmt.Fprintf(&text, "letfun %s = %t.\n", name, name != off)
		}
	}
	if !strings.Contains(claim, "either(") {
		worlds = oneWorld // ProVerif takes no query beside a choice
	}
	path := filepath.Join(t.TempDir(), "claim.pv")
	testenv.Must(t, os.WriteFile(path, []byte(text.String()+worlds+model(t, "protocol")+claim), 0o600))
	out, err := exec.CommandContext(t.Context(), "proverif", path).CombinedOutput()
	if results = resultLine.FindAllString(string(out), -1); err != nil || len(results) == 0 {
		t.Fatalf("proverif, which must be on the PATH: %v\n%s", err, out[max(0, len(out)-2000):])
	}
	t.Log(strings.Join(results, "\n"))
	return results, strings.Contains(string(out), "\nA trace has been found.")
}

func TestProve(t *testing.T) {
	for _, c := range claims {
		claim := model(t, c.file)
		t.Run(c.file+"/holds", func(t *testing.T) {
			results, _ := prove(t, "", bothWorlds, claim)
			for _, result := range results {
				if !strings.HasSuffix(result, " is true.") {
					t.Error("not proved")
				}
			}
		})
		// A model in which nothing can happen proves anything.
		t.Run(c.file+"/a conversation completes", func(t *testing.T) {
			if _, reached := prove(t, "", oneWorld, "query event(Completed()).\n"+queries.ReplaceAllString(claim, "")); !reached {
				t.Error("none does")
			}
		})
		for _, off := range c.controls {
			t.Run(c.file+"/fails unless "+off, func(t *testing.T) {
				if _, attacked := prove(t, off, bothWorlds, claim); !attacked {
					t.Error("no attack was found")
				}
			})
		}
	}
}
