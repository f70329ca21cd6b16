package release_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"tunic/core/release"
)

func TestAlignGivesBackWhatTheModelWroteHoweverValuesWereQuoted(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	words := []string{"", " ", "echo ", `"`, "'", "é", "a b", "\n", "O'C"}
	pick := func() string { return words[random.IntN(len(words))] + words[random.IntN(len(words))] }
	for range 5000 {
		var written, given string
		var slots []release.Slot
		for range 1 + random.IntN(4) {
			between, value := pick(), "v"+pick()
			written, given = written+between, given+between
			slots = append(slots, release.Slot{Start: len(written), End: len(written) + 5, Label: "[A_1]", Value: value})
			written += "[A_1]"
			given += []string{value, "'" + strings.ReplaceAll(value, "'", `'\''`) + "'", `"` + value}[random.IntN(3)]
		}
		end := pick()
		written, given = written+end, given+end
		back, copied := "", 0
		for _, edit := range release.Align(written, given, slots) {
			back, copied = back+given[copied:edit.Start]+edit.Written, edit.End
		}
		if back += given[copied:]; back != written {
			t.Fatalf("%q as %q came back as %q", written, given, back)
		}
	}
}
