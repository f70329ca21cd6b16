package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tunic/core/base/fault"
)

// npmTarget finds the line with which a batch file of npm, pnpm or Yarn starts
// the real program: an .exe, or a script for Node.
var npmTarget = regexp.MustCompile(`(?im)(?:^@?|(?:"%_prog%"|node(?:\.exe")?) +)"%~?dp0%?\\([^"%]+\.(?:exe|[cm]?js))" +%\*\s*$`)

// cmdSpecial are the characters at which cmd.exe ends or rewrites a command.
const cmdSpecial = "&|<>^%!\"\r\n"

// AvoidBatch returns the command line for the program at path. Windows runs a
// batch file through cmd.exe, which cuts its arguments at a line break or an &,
// and so could drop those that point the tool at Tunic. The program behind the
// file is started in its place; failing that, such arguments are refused.
func AvoidBatch(path string, args []string) ([]string, error) {
	if extension := strings.ToLower(filepath.Ext(path)); extension != ".cmd" && extension != ".bat" {
		return append([]string{path}, args...), nil
	}
	script, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if match := npmTarget.FindSubmatch(script); match != nil {
		dir := filepath.Dir(path)
		target := filepath.Join(dir, filepath.FromSlash(strings.ReplaceAll(string(match[1]), `\`, "/")))
		if strings.EqualFold(filepath.Ext(target), ".exe") {
			return append([]string{target}, args...), nil
		}
		node := filepath.Join(dir, "node.exe")
		if _, err := os.Stat(node); err != nil {
			node = "node.exe"
		}
		return append([]string{node, target}, args...), nil
	}
	if slices.ContainsFunc(args, func(arg string) bool { return strings.ContainsAny(arg, cmdSpecial) }) {
		return nil, fault.WithRemedy(
			fmt.Errorf("%s is a batch file, and cmd.exe would cut or change an argument with a line break or one of & | < > ^ %% ! \"", path),
			"Name the program that the file starts, or give the text on standard input.")
	}
	return append([]string{path}, args...), nil
}
