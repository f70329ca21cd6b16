package attach

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"
)

func TestABundleHasAProblemIfAFileInItCannotBeRead(t *testing.T) {
	for _, c := range []struct{ name, content, problem, text string }{
		{"notes.md", "ada@corp.io", "", "ada@corp.io"},
		{"font.woff2", "wOF2\x00\x01\x00\x00", "", ""},
		{"run.pyc", "\xa7\r\r\n\x00\x00\x01/home/jkowalski/run.py\x02", "", "/home/jkowalski/run.py"},
		{"staff.csv.gz", "\x1f\x8b\x08\x00\x00\x01", "binary", ""},
		{"letter.rtf", `{\rtf1 ada}`, "RTF", ""},
		{"call.wav", "RIFF\x00\x01\x00\x00WAVEfmt ", "sound", ""},
	} {
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		_, _ = archive.Create("skill/")
		member, _ := archive.Create("skill/" + c.name)
		_, _ = member.Write([]byte(c.content))
		_ = archive.Close()
		file := Bundle(t.Context(), packed.Bytes())
		if (file.Problem == nil) != (c.problem == "") || file.Problem != nil && !strings.Contains(file.Problem.Error(), c.problem) || !strings.Contains(file.Text, c.text) {
			t.Errorf("%s: %v, with the text %q", c.name, file.Problem, file.Text)
		}
	}
}
