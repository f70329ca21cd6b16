package profile

import (
	"os"
	"strings"
	"testing"

	"tunic/test/testenv"
)

// A user who cannot even look for the floor can send nothing.
func TestTheFloorIsInNoFolderThatTheServersPackageCloses(t *testing.T) {
	rules, err := os.ReadFile("../../packaging/linux/tunicd.tmpfiles")
	testenv.Must(t, err)
	for line := range strings.Lines(string(rules)) {
		if rule := strings.Fields(line); len(rule) > 2 && rule[2] == "0700" && strings.HasPrefix(floorPath(), rule[1]+"/") {
			t.Errorf("%s is under %s", floorPath(), rule[1])
		}
	}
}
