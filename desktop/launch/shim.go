package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"tunic/core/base/conf"
)

// Variables alone do not hold most tools to the sidecar. So that a script or a
// shell cannot start one past it, each has a shim at the front of PATH, which
// calls `tunic run --shim`.

// What a shim needs to know, besides keyVariable.
const (
	programVariable = "TUNIC_PROGRAM"
	addressVariable = "TUNIC_BASE_URL"
	loginsVariable  = "TUNIC_LOGINS" // the tools that use their own
)

// WithShims returns c with a shim for each installed tool that needs one.
func (c Command) WithShims(s Sidecar) (Command, error) {
	program, err := os.Executable()
	if err != nil {
		return c, err
	}
	path := filepath.SplitList(lookup(c.Env, "PATH"))
	for _, t := range tools {
		if _, err := exec.LookPath(t.program); err != nil || t.prepare == nil || t.title == c.Tool {
			continue
		}
		dir, err := writeShim(t.program)
		if err != nil {
			return c, fmt.Errorf("keeping %s from going past Tunic: %w", t.title, err)
		}
		path = slices.Insert(path, 0, dir)
	}
	var logins []string
	if s.ClaudeLogin {
		logins = append(logins, "claude")
	}
	if s.CodexLogin {
		logins = append(logins, "codex")
	}
	c.Env = withVariables(c.Env, "PATH="+joinPath(path), programVariable+"="+program,
		addressVariable+"="+s.BaseURL, loginsVariable+"="+strings.Join(logins, " "))
	return c, nil
}

// FromShim is Prepare for the sidecar that this process's environment names.
func FromShim(argv []string) (Command, error) {
	logins := strings.Fields(os.Getenv(loginsVariable))
	s := Sidecar{
		BaseURL: os.Getenv(addressVariable), Key: os.Getenv(keyVariable),
		ClaudeLogin: slices.Contains(logins, "claude"), CodexLogin: slices.Contains(logins, "codex"),
	}
	if s.BaseURL == "" || s.Key == "" {
		return Command{}, errors.New(addressVariable + " or " + keyVariable + " has been unset, so the sidecar is unknown")
	}
	return Prepare(s, argv, os.Environ())
}

// SkipShim takes the shim of argv's tool off this process's PATH, so that the
// real tool is found inside another `tunic run`.
func SkipShim(argv []string) error {
	known, _ := identify(argv)
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return filepath.Base(dir) == shimFolder(known.program)
	})
	return os.Setenv("PATH", joinPath(path))
}

func joinPath(dirs []string) string { return strings.Join(dirs, string(os.PathListSeparator)) }

func shimFolder(tool string) string { return "tunic-" + tool }

// writeShim uses the cache folder, since an editor or a terminal that
// `tunic run` starts can outlive it.
func writeShim(tool string) (dir string, err error) {
	if dir, err = cachePath(shimFolder(tool)); err != nil {
		return "", err
	}
	call := " run --shim -- " + tool
	scripts := map[string]string{tool: "#!/bin/sh\nexec \"$" + programVariable + `"` + call + " \"$@\"\n"}
	if runtime.GOOS == "windows" {
		scripts[tool+".cmd"] = `@"%` + programVariable + `%"` + call + " %*\r\n"
	}
	for name, script := range scripts {
		file := filepath.Join(dir, name)
		// A rewritten file is not executable for a moment, and a shell would pass it over.
		if old, _ := os.ReadFile(file); string(old) != script {
			if err := conf.Write(file, []byte(script)); err != nil {
				return "", err
			}
		}
		if err := os.Chmod(file, 0o700); err != nil {
			return "", err
		}
	}
	return dir, nil
}
