//go:build unix

package main

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tunic/test/testenv"
)

// tunicd runs the program, which TestMain puts on PATH, and returns its standard output.
func tunicd(t *testing.T, stdin []byte, args ...string) []byte {
	t.Helper()
	var advice strings.Builder
	cmd := exec.Command("tunicd", args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &advice
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v: %s", args, err, &advice)
	}
	return out
}

func newExit(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	tunicd(t, nil, "exit", "init", "--listen", testenv.FreeAddr(t), "--provider", "http://"+testenv.FreeAddr(t)+"/v1")
}

func TestLinkAsPowerShellSavesIt(t *testing.T) {
	newExit(t)
	link, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(tunicd(t, nil, "exit", "invite", "acme"))
	testenv.Must(t, err)
	tunicd(t, link, "relay", "init", "--exit", "-")
}

func TestInviteThatNobodyReadIsWithdrawn(t *testing.T) {
	newExit(t)
	reader, writer, err := os.Pipe()
	testenv.Must(t, err)
	defer writer.Close()
	reader.Close()
	cmd := exec.Command("tunicd", "exit", "invite", "acme")
	if cmd.Stdout = writer; cmd.Run() == nil {
		t.Error("the invite seemed to succeed")
	}
	tunicd(t, nil, "exit", "invite", "acme")
}

func TestServerStopsInOrderAfterItsLogsReaderHasGone(t *testing.T) {
	newExit(t)
	cmd := exec.CommandContext(t.Context(), "tunicd", "exit", "run")
	log, err := cmd.StderrPipe()
	testenv.Must(t, err)
	testenv.Must(t, cmd.Start())
	_, err = bufio.NewReader(log).ReadString('\n')
	testenv.Must(t, err)
	log.Close()
	testenv.Must(t, cmd.Process.Signal(os.Interrupt))
	testenv.Must(t, cmd.Wait())
}
