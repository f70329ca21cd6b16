package attach

import (
	"bytes"
	"encoding/base64"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"tunic/test/attachments"
	"tunic/test/testenv"
)

// countOCR puts a script before tesseract, and returns how many pictures have gone through it.
func countOCR(t *testing.T) func() int {
	testenv.Need(t, "tesseract")
	if runtime.GOOS == "windows" {
		t.Skip("the counter is a shell script")
	}
	program, _ := exec.LookPath("tesseract")
	folder := t.TempDir()
	script := "#!/bin/sh\necho \"$1\" >>'" + folder + "/calls'\nexec '" + program + "' \"$@\"\n"
	if err := os.WriteFile(filepath.Join(folder, "tesseract"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
	return func() int {
		calls, _ := os.ReadFile(filepath.Join(folder, "calls"))
		return strings.Count(string(calls), "stdin")
	}
}

func TestAPictureIsReadOnceInEachScope(t *testing.T) {
	calls, reader := countOCR(t), NewReader()
	encoded := base64.StdEncoding.EncodeToString(attachments.Bytes("terminal-light.png"))
	read := func(scope string) {
		if file, err := reader.Read(t.Context(), NewSource(scope, encoded)); err != nil || file.Kind != Picture {
			t.Errorf("%v, %v", file, err)
		}
	}
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() { read("one") })
	}
	all.Wait()
	if read("one"); calls() != 1 {
		t.Errorf("OCR ran %d times for one tenant", calls())
	}
	if read("another"); calls() != 2 {
		t.Errorf("OCR ran %d times for two tenants", calls())
	}
	reader.Clear()
	if _, known := reader.Known(NewSource("one", encoded)); known {
		t.Error("a cleared Reader still knows the picture")
	}
}

func TestBase64AsToolsWriteIt(t *testing.T) {
	for _, encoded := range []string{"+/8=", "-_8", "+/\r\n8=\n"} {
		if data, err := NewSource("", encoded).Bytes(); err != nil || !bytes.Equal(data, []byte{0xfb, 0xff}) {
			t.Errorf("%q: %x, %v", encoded, data, err)
		}
	}
}
