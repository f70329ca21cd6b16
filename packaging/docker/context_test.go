// Package docker checks what can be checked of the image without an engine.
package docker

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"tunic/test/testenv"
)

func TestTheBuildContextHoldsAllThatTunicdImports(t *testing.T) {
	rules, err := os.ReadFile("../../.dockerignore")
	testenv.Must(t, err)
	imports, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "tunic/server/cmd/tunicd").Output()
	testenv.Must(t, err)
	for path := range strings.FieldsSeq(string(imports)) {
		module, rest, _ := strings.Cut(path, "/")
		folder, _, _ := strings.Cut(rest, "/")
		if module == "tunic" && !slices.Contains(strings.Fields(string(rules)), "!"+folder) {
			t.Errorf(".dockerignore leaves out %s", path)
		}
	}
}
