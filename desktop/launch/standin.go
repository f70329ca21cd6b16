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

// Variables alone do not keep these tools from a provider in their own
// settings. So that a script or a shell cannot start one past the sidecar, each
// has a stand-in at the front of PATH, which calls `tunic run --stand-in`.
var needStandIn = []string{"codex", "qwen"}

// What a stand-in needs to know, besides keyVariable.
const (
	programVariable = "TUNIC_PROGRAM"
	addressVariable = "TUNIC_BASE_URL"
)

// WithStandIns returns c with a stand-in for each installed tool that needs one.
func (c Command) WithStandIns(baseURL string) (Command, error) {
	program, err := os.Executable()
	if err != nil {
		return c, err
	}
	own, _ := identify(c.Args)
	path := filepath.SplitList(lookup(c.Env, "PATH"))
	for _, tool := range needStandIn {
		if _, err := exec.LookPath(tool); err != nil || tool == own {
			continue
		}
		dir, err := writeStandIn(tool)
		if err != nil {
			return c, fmt.Errorf("keeping %s from going past Tunic: %w", tool, err)
		}
		path = slices.Insert(path, 0, dir)
	}
	c.Env = withVariables(c.Env, "PATH="+joinPath(path), programVariable+"="+program, addressVariable+"="+baseURL)
	return c, nil
}

// FromStandIn is Prepare for the sidecar that this process's environment names.
// It takes the stand-in off this process's PATH, so that the real tool is found.
func FromStandIn(argv []string) (Command, error) {
	baseURL, key := os.Getenv(addressVariable), os.Getenv(keyVariable)
	if baseURL == "" || key == "" {
		return Command{}, errors.New(addressVariable + " or " + keyVariable + " has been unset, so the sidecar is unknown")
	}
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return filepath.Base(dir) == standInFolder(argv[0])
	})
	if err := os.Setenv("PATH", joinPath(path)); err != nil {
		return Command{}, err
	}
	return Prepare(baseURL, key, argv, os.Environ())
}

func joinPath(dirs []string) string { return strings.Join(dirs, string(os.PathListSeparator)) }

func standInFolder(tool string) string { return "tunic-" + tool }

// writeStandIn uses the cache folder, since an editor or a terminal that
// `tunic run` starts can outlive it.
func writeStandIn(tool string) (dir string, err error) {
	if dir, err = cachePath(standInFolder(tool)); err != nil {
		return "", err
	}
	call := " run --stand-in -- " + tool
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

func cachePath(name string) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "tunic", name), err
}
