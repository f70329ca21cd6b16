package spell

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tunic/core/release/internal/shell"
)

// This file tells which values stay on this computer, and so need no leave from the user.

// remotePatch matches a patch's line that names a file on another host.
var remotePatch = regexp.MustCompile(`\*\*\* [A-Za-z ]+:\s*[\\/]{2}`)

// KeepLocal notes that the values in text do not leave this computer, unless
// text is a patch that says otherwise.
func (d *Draft) KeepLocal(text string) {
	if !d.Marked(text) || remotePatch.MatchString(text) {
		return
	}
	for h := range d.In(text) {
		h.Local = true
	}
}

// KeepArgvLocal is KeepWrittenLocal for a command that is a list of words.
func (d *Draft) KeepArgvLocal(args []string) {
	switch {
	case len(args) == 3 && IsShell(args[0]) && shellCodeOption.MatchString(args[1]):
		d.KeepWrittenLocal(args[2])
	case len(args) == 2 && args[0] == "apply_patch":
		d.KeepLocal(args[1])
	}
}

// KeepWrittenLocal notes the values in here-documents as local, if the command
// does nothing but write files.
func (d *Draft) KeepWrittenLocal(command string) {
	file := shell.Parse(command)
	if file == nil {
		return
	}
	var bodies []string
	onlyWrites := true
	shell.Walk(file, func(node syntax.Node, _ []syntax.Node) {
		switch node := node.(type) {
		case *syntax.Stmt:
			onlyWrites = onlyWrites && writesOrPrepares(node)
			for _, redirect := range node.Redirs {
				if input, _ := shell.ReadInput(redirect); redirect.Hdoc != nil {
					bodies = append(bodies, input.Text)
				}
			}
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.Assign, *syntax.ArithmExp:
			onlyWrites = false
		case *syntax.ParamExp:
			onlyWrites = onlyWrites && node.Exp == nil && node.Repl == nil && node.Slice == nil && node.Index == nil
		}
	})
	if onlyWrites {
		d.KeepLocal(strings.Join(bodies, "\n"))
	}
}

// writesOrPrepares reports whether a statement at most writes a here-document
// to a file, or makes ready for that.
func writesOrPrepares(stmt *syntax.Stmt) bool {
	for _, redirect := range stmt.Redirs {
		// Bash opens a connection for /dev/tcp, and Windows for //host.
		if target := shell.ReadWord(redirect.Word); target.Dynamic || !isOrdinaryFile(target.Text) {
			return false
		}
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return cmd.Op == syntax.AndStmt
	case *syntax.CallExpr:
		run := invocationOf(stmt)
		if len(run.words) == 0 || slices.ContainsFunc(run.words, func(w shell.Word) bool { return w.Dynamic || !isOrdinaryFile(w.Text) }) {
			return false
		}
		switch run.words[0].Text {
		case "cat":
			_, redirected := outputFile(stmt)
			return redirected && len(run.words) == 1
		case "tee":
			return len(run.operands()) > 0
		case "apply_patch", "cd", "mkdir", "chmod", "umask", "touch", "echo", "set":
			return true
		}
	}
	return false
}

func isOrdinaryFile(name string) bool {
	clean := path.Clean(name)
	return clean == "/dev/null" || (!IsRemotePath(name) && !strings.HasPrefix(name, "/dev/") &&
		!strings.HasPrefix(clean, "/dev/") && !strings.HasPrefix(clean, "/proc/"))
}

// IsRemotePath reports whether Windows would take a path for one on another host.
func IsRemotePath(name string) bool {
	return strings.HasPrefix(strings.ReplaceAll(name, `\`, "/"), "//")
}
