//go:build clients && linux

package clients

import (
	"context"
	"flag"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// The made-up user.
const (
	login    = "zcanary"
	host     = "wrenbox-17"
	gitName  = "Zelda Vantongeren"
	gitEmail = "zv.dev@corp.example.com"
	remote   = "git@code.example.com:acme-holdings/merger.git"
	ownKey   = "sk-the-users-own-made-up-key"
)

var identity = []string{login, "wrenbox", "Zelda", "Vantongeren", "zv.dev", "acme-holdings", ownKey}

// toolsVariable holds the tools' PATH, and tells the test that it runs inside.
const toolsVariable = "TUNIC_TEST_TOOLS"

// enterMachine runs the calling test again on a made-up computer: namespaces
// with only loopback, the made-up user's names, and no process that outlives
// the test. It reports whether this is that inner run.
func enterMachine(t *testing.T) bool {
	t.Helper()
	if os.Getenv(toolsVariable) == "" {
		testenv.Namespaces(t)
		testenv.Need(t, "git", "script")
		rig.Bin(t, "tunic") // while modules can still be fetched
		// Each test has a machine of its own, and runs the subtests that were asked for.
		_, subtests, _ := strings.Cut(flag.Lookup("test.run").Value.String(), "/")
		inner := exec.CommandContext(t.Context(), "unshare", "--net", "--uts", "--mount", "--pid", "--mount-proc", "--kill-child",
			os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$/"+subtests)
		inner.Env = append(os.Environ(), toolsVariable+"="+install(t))
		out, err := inner.CombinedOutput()
		t.Logf("\n%s", out)
		testenv.Must(t, err)
		return false
	}
	if os.Getpid() != 1 {
		t.Fatal("not in namespaces of its own; unset " + toolsVariable)
	}
	rig.Output(t, os.Environ(), "ip", "link", "set", "lo", "up")
	interfaces, err := net.Interfaces()
	testenv.Must(t, err)
	for _, other := range interfaces {
		if other.Flags&net.FlagUp != 0 && other.Flags&net.FlagLoopback == 0 {
			t.Fatalf("the namespace has a way out: %s", other.Name)
		}
	}
	testenv.Must(t, syscall.Sethostname([]byte(host)))
	return true
}

// outside is what the tools try to reach. Tests run one at a time.
var outside *network

// desk is the user's account, with a project in it and Tunic running.
type desk struct {
	*rig.Deployment
	provider      *rig.Provider
	home, project string
	env           []string
	// elsewhere is the provider and the HTTP proxy that the user had before Tunic.
	elsewhere string
}

func newDesk(t *testing.T, script func(mock.Request) mock.Reply) *desk {
	t.Helper()
	dir, err := os.MkdirTemp("", "desk")
	testenv.Must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	d := &desk{provider: rig.NewProvider(script), home: filepath.Join(dir, "home", login)}
	d.project = filepath.Join(d.home, "work", "garden")
	write(t, filepath.Join(dir, "passwd"), login+":x:0:0::"+d.home+":/bin/bash\n")
	testenv.Must(t, syscall.Mount(filepath.Join(dir, "passwd"), "/etc/passwd", "", syscall.MS_BIND, ""))
	t.Cleanup(func() { _ = syscall.Unmount("/etc/passwd", 0) })
	testenv.Must(t, os.Mkdir(filepath.Join(dir, "tmp"), 0o755))

	var strayed rig.Tape
	old := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = strayed.Write([]byte(r.Method + " " + r.RequestURI + "\n"))
		w.WriteHeader(http.StatusBadRequest)
	}))
	t.Cleanup(func() {
		if old.Close(); strayed.String() != "" {
			t.Errorf("requests went past Tunic:\n%s", &strayed)
		}
	})
	t.Cleanup(func() {
		if tried, vendorHosts := outside.take(); len(vendorHosts) > 0 {
			t.Errorf("the tool reached for %q, past Tunic", vendorHosts)
		} else if len(tried) > 0 {
			t.Logf("the tool also tried to reach %q", tried)
		}
	})
	d.elsewhere = old.URL
	d.env = []string{"HOME=" + d.home, "USER=" + login, "PATH=" + os.Getenv(toolsVariable), "TMPDIR=" + filepath.Join(dir, "tmp"), "TERM=xterm-256color", "LANG=C.UTF-8",
		"npm_config_offline=true"} // or opencode installs its plug-in package, by way of the user's proxy

	write(t, filepath.Join(d.project, "notes.txt"), notes)
	for _, name := range []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md", "QWEN.md"} {
		write(t, filepath.Join(d.project, name), "Report problems to "+rig.Email2+".\n")
	}
	for _, args := range [][]string{
		{"config", "--global", "user.name", gitName}, {"config", "--global", "user.email", gitEmail},
		{"init"}, {"remote", "add", "origin", remote}, {"add", "."}, {"commit", "-m", "Start"},
	} {
		rig.Output(t, d.env, append([]string{"git", "-C", d.project}, args...)...)
	}
	d.Deployment = rig.Deploy(t, rig.Plan{Provider: d.provider, SidecarEnv: d.env})
	d.env = append(d.env, "OPENAI_API_KEY="+ownKey, "ANTHROPIC_API_KEY="+ownKey, "OPENAI_BASE_URL="+d.elsewhere, "ANTHROPIC_BASE_URL="+d.elsewhere)
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		d.env = append(d.env, name+"="+d.elsewhere)
	}
	return d
}

// configure writes a settings file of the user's, with ELSEWHERE for their old provider.
func (d *desk) configure(t *testing.T, name, text string) {
	t.Helper()
	write(t, filepath.Join(d.home, name), strings.ReplaceAll(text, "ELSEWHERE", d.elsewhere))
}

// command returns a program in the project's folder, with nothing of the test's environment.
func (d *desk) command(t *testing.T, args ...string) (*exec.Cmd, *rig.Tape) {
	ctx, cancel := context.WithTimeout(t.Context(), 3*testenv.Patience)
	t.Cleanup(cancel)
	cmd, output := exec.CommandContext(ctx, "env", append(append([]string{"-i"}, d.env...), args...)...), &rig.Tape{}
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = d.project, output, output, time.Second
	return cmd, output
}

// run starts a tool with `tunic run` and returns what it printed.
func (d *desk) run(t *testing.T, tool ...string) string {
	t.Helper()
	cmd, output := d.command(t, append([]string{rig.Bin(t, "tunic"), "run", "--"}, tool...)...)
	if err := cmd.Run(); err != nil {
		t.Fatalf("%s: %v\n%s", tool[0], err, output)
	}
	return output.String()
}
