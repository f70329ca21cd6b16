// Package linux checks what can be checked of the systemd unit without systemd.
package linux

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"tunic/test/testenv"
)

// Once ExecStop returns, systemd may kill a server that took over at a reload.
func TestExecStopWaitsUntilTheServerHasFinished(t *testing.T) {
	unit, err := os.ReadFile("tunicd@.service")
	testenv.Must(t, err)
	line := regexp.MustCompile(`(?m)^ExecStop=(.*)$`).FindSubmatch(unit)
	if line == nil {
		t.Fatal("the unit has no ExecStop")
	}
	stop := func(pid string) {
		command := exec.CommandContext(t.Context(), "sh", "-c", strings.ReplaceAll(string(line[1]), "$$", "$"))
		command.Env = append(os.Environ(), "MAINPID="+pid)
		testenv.Must(t, command.Run())
	}

	finished := filepath.Join(t.TempDir(), "finished")
	server := exec.CommandContext(t.Context(), "sh", "-c", `trap 'sleep 0.5; touch "$0"; exit' TERM; echo; while sleep 0.1; do :; done`, finished)
	started, err := server.StdoutPipe()
	testenv.Must(t, err)
	testenv.Must(t, server.Start())
	_, err = bufio.NewReader(started).ReadByte()
	testenv.Must(t, err)
	go func() { _ = server.Wait() }()

	stop(strconv.Itoa(server.Process.Pid))
	if _, err := os.Stat(finished); err != nil {
		t.Errorf("it returned too soon: %v", err)
	}
	stop("") // the server ended by itself
}
