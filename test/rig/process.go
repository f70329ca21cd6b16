// Package rig sets Tunic up for end-to-end tests: in one process (Start) or as
// real processes (Deploy), with a witness at each hop and a client that shares
// no code with the guard.
package rig

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"tunic/test/testenv"
)

// Root is the module's folder.
var Root = sync.OnceValues(func() (string, error) {
	out, err := exec.Command("go", "env", "GOMOD").Output()
	return filepath.Dir(strings.TrimSpace(string(out))), err
})

var build = sync.OnceValues(func() (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, "bin", "e2e")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	// Several packages' tests run at once, and share the folder.
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", dir, "./desktop/cmd/tunic", "./server/cmd/tunicd")
	cmd.Dir, cmd.Env = root, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return dir, nil
})

// Bin returns the path of tunic or tunicd, which are built once per run.
func Bin(t testing.TB, name string) string {
	t.Helper()
	dir, err := build()
	testenv.Must(t, err)
	return filepath.Join(dir, name)
}

// Tape collects bytes from any goroutine.
type Tape struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (t *Tape) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.data.Write(p)
}

func (t *Tape) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.data.String()
}

// Process is a program that a test can kill and start again.
type Process struct {
	Args []string
	Env  []string // the whole environment
	Log  Tape     // standard output and error, of every run

	cmd    *exec.Cmd
	exited chan struct{}
}

// Spawn starts a program that is killed when the test ends.
func Spawn(t testing.TB, env []string, args ...string) *Process {
	t.Helper()
	p := &Process{Args: args, Env: env}
	t.Cleanup(func() {
		p.Kill()
		if log := p.Log.String(); t.Failed() && log != "" {
			t.Logf("%s wrote:\n%s", strings.Join(args, " "), log[max(0, len(log)-2000):])
		}
	})
	p.Start(t)
	return p
}

// Start runs the program again after a Kill.
func (p *Process) Start(t testing.TB) {
	t.Helper()
	cmd, exited := exec.Command(p.Args[0], p.Args[1:]...), make(chan struct{})
	cmd.Env, cmd.Stdout, cmd.Stderr = append([]string{}, p.Env...), &p.Log, &p.Log
	testenv.Must(t, cmd.Start())
	p.cmd, p.exited = cmd, exited
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
}

// Kill ends the program with no warning.
func (p *Process) Kill() {
	if p.cmd != nil {
		_ = p.cmd.Process.Kill()
		<-p.exited
	}
}

// Signal sends the program a signal.
func (p *Process) Signal(t testing.TB, signal os.Signal) {
	t.Helper()
	testenv.Must(t, p.cmd.Process.Signal(signal))
}

// End sends a signal and waits for the program to end.
func (p *Process) End(t testing.TB, signal os.Signal) {
	t.Helper()
	p.Signal(t, signal)
	select {
	case <-p.exited:
	case <-time.After(testenv.Patience):
		t.Fatalf("%s outlived the signal %q", p.Args[0], signal)
	}
}

// Pid identifies the current run.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Output runs a program to its end and returns its trimmed standard output.
func Output(t testing.TB, env []string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Env, cmd.Stderr = append([]string{}, env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}
