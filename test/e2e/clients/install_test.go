//go:build clients && linux

package clients

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"tunic/test/rig"
	"tunic/test/testenv"
)

// The oldest Node that the packages accept, and the one installed in place of an older.
const nodeMajor, nodePackage = 22, "nodejs=24.16.0"

// install puts the packages of the lock file under bin/clients, and returns a
// PATH that has Node and the agents.
func install(t *testing.T) string {
	t.Helper()
	root, err := rig.Root()
	testenv.Must(t, err)
	dir, node := filepath.Join(root, "bin", "clients"), nodeFolder(t, filepath.Join(root, "bin", "node"))
	lock, err := os.ReadFile("testdata/package-lock.json")
	testenv.Must(t, err)
	stamp := filepath.Join(dir, "installed-lock.json")
	if installed, _ := os.ReadFile(stamp); !bytes.Equal(installed, lock) {
		manifest, err := os.ReadFile("testdata/package.json")
		testenv.Must(t, err)
		write(t, filepath.Join(dir, "package.json"), string(manifest))
		write(t, filepath.Join(dir, "package-lock.json"), string(lock))
		// With no install scripts, none of their code runs outside the namespace.
		rig.Output(t, append(os.Environ(), "PATH="+node+":"+os.Getenv("PATH")),
			filepath.Join(node, "npm"), "ci", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund")
		write(t, stamp, string(lock))
	}
	modules, platform := filepath.Join(dir, "node_modules"), "linux-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	return strings.Join([]string{
		// Those scripts would have linked these two programs into .bin.
		filepath.Join(modules, "@anthropic-ai", "claude-code-"+platform), filepath.Join(modules, "opencode-"+platform, "bin"),
		filepath.Join(modules, ".bin"), node, "/usr/bin", "/bin",
	}, ":")
}

// nodeFolder finds a recent Node, or else installs one in own.
func nodeFolder(t *testing.T, own string) string {
	t.Helper()
	for _, program := range []string{"node", filepath.Join(own, "bin", "node")} {
		out, _ := exec.Command(program, "-p", `process.versions.node.split(".")[0] + " " + path.dirname(process.execPath)`).Output()
		version, folder, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
		if major, _ := strconv.Atoi(version); major >= nodeMajor {
			return folder
		}
	}
	if _, err := exec.LookPath("micromamba"); err != nil {
		t.Fatalf("these tests need Node %d or later, or micromamba to install it", nodeMajor)
	}
	rig.Output(t, os.Environ(), "micromamba", "create", "--yes", "--quiet", "--prefix", own, "--channel", "conda-forge", nodePackage)
	return filepath.Join(own, "bin")
}

func write(t *testing.T, file, text string) {
	t.Helper()
	testenv.Must(t, os.MkdirAll(filepath.Dir(file), 0o755))
	testenv.Must(t, os.WriteFile(file, []byte(text), 0o644))
}
