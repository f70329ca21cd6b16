package spell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file follows a value through a command, to the program or file that reads it.

var asCode = place{name: "text that the command then runs as code", escape: allowing(InertMarks)}

// survey notes what the rest of a command does with variables and files.
func (s *shellScript) survey(node syntax.Node, ancestors []syntax.Node) {
	switch node := node.(type) {
	case *syntax.Lit:
		// Without quotes, \[ is the shell's own escape.
		if _, bare := ancestors[len(ancestors)-1].(*syntax.Word); bare && heredocOf(ancestors) == nil {
			for h := range s.In(node.Value) {
				h.pattern = false
			}
		}
	case *syntax.ParamExp:
		_, bare := ancestors[len(ancestors)-1].(*syntax.Word)
		if _, argument := ancestors[len(ancestors)-2].(*syntax.CallExpr); bare && argument && node.Param != nil {
			s.split = append(s.split, node.Param.Value)
		}
	case *syntax.Stmt:
		run := invocationOf(node)
		if run.name == "" {
			return
		}
		code := run.code()
		s.runsExpansion = s.runsExpansion || run.computed || slices.ContainsFunc(code, func(w word) bool { return w.dynamic })
		if run.reader() != nil && len(code) == 0 {
			for _, redirect := range node.Redirs {
				input, _ := readInput(redirect)
				s.runsExpansion = s.runsExpansion || input.dynamic
			}
			s.runsExpansion = s.runsExpansion || pipedFrom(node, ancestors)
		}
		if IsShell(run.name) || run.name == "source" || run.name == "." {
			for _, arg := range run.args {
				s.sourced = append(s.sourced, path.Base(arg.text))
				s.runsExpansion = s.runsExpansion || (arg.dynamic && len(code) == 0)
			}
		}
	}
}

func isPipe(node syntax.Node) (*syntax.BinaryCmd, bool) {
	pipe, ok := node.(*syntax.BinaryCmd)
	return pipe, ok && (pipe.Op == syntax.Pipe || pipe.Op == syntax.PipeAll)
}

// pipedFrom reports whether a statement reads from a pipe.
func pipedFrom(stmt *syntax.Stmt, ancestors []syntax.Node) bool {
	pipe, ok := isPipe(ancestors[len(ancestors)-1])
	return ok && pipe.Y == stmt
}

// spellForProgram spells the holes of one node for whatever reads them after the shell.
func (s *shellScript) spellForProgram(node syntax.Node, ancestors []syntax.Node) {
	switch node := node.(type) {
	case *syntax.Assign:
		value := readWord(node.Value).text
		s.argument(value)
		if node.Name != nil && s.Marked(value) && slices.Contains(s.split, node.Name.Value) {
			s.put(value, place{name: "a variable that is then used without quotes", escape: refusing(" \t\n*?[")})
		}
		if s.runsExpansion && s.Marked(value) && (node.Name == nil || s.expands(node.Name.Value)) {
			s.mayRun(value)
		}
	case *syntax.ArrayElem:
		s.mayRun(readWord(node.Value).text)
	case *syntax.WordIter:
		for _, item := range node.Items {
			s.mayRun(readWord(item).text)
		}
	case *syntax.Stmt:
		s.statement(node, ancestors)
	}
}

// expands reports whether the command, or one quoted within it, may expand a variable.
func (s *shellScript) expands(name string) bool {
	return strings.Contains(s.source, "$"+name) || strings.Contains(s.source, "${"+name) || strings.Contains(s.source, "${!")
}

// mayRun spells a text that an expansion will yield.
func (s *shellScript) mayRun(text string) {
	if s.runsExpansion {
		s.put(text, asCode)
	}
}

func (s *shellScript) statement(stmt *syntax.Stmt, ancestors []syntax.Node) {
	run := invocationOf(stmt)
	var inputs []string
	for _, redirect := range stmt.Redirs {
		if input, ok := readInput(redirect); ok && s.Marked(input.text) {
			inputs = append(inputs, input.text)
		}
	}
	if len(inputs) == 0 && !slices.ContainsFunc(run.words, func(w word) bool { return s.Marked(w.text) }) {
		return
	}
	output, runs := s.outputOf(stmt, ancestors)
	for _, input := range inputs {
		s.inputOf(run, output, runs)(s.Draft, input)
	}
	s.arguments(run, output, runs)
}

// maxPipes bounds how far output is followed.
const maxPipes = 32

// pipesIn counts the pipes among the nodes, up to one past maxPipes.
func pipesIn(nodes []syntax.Node) (count int) {
	for i := 0; i < len(nodes) && count <= maxPipes; i++ {
		if _, ok := isPipe(nodes[i]); ok {
			count++
		}
	}
	return count
}

// outputOf returns the filler for what a statement prints, and whether that is then run.
func (s *shellScript) outputOf(stmt *syntax.Stmt, ancestors []syntax.Node) (output Filler, runs bool) {
	if pipesIn(ancestors) > maxPipes {
		return func(d *Draft, text string) { d.put(text, asCode) }, true
	}
	var child syntax.Node = stmt
	for i := len(ancestors) - 1; i >= 0; child, i = ancestors[i], i-1 {
		if stmt, ok := child.(*syntax.Stmt); ok {
			if file, ok := outputFile(stmt); ok {
				return s.fileOutput(file)
			}
		}
		switch ancestors[i].(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			return func(d *Draft, text string) { d.Data(text); s.mayRun(text) }, s.runsExpansion
		}
		if pipe, ok := isPipe(ancestors[i]); ok && pipe.X == child {
			next := invocationOf(pipe.Y)
			// The ancestors of both sides of a pipe are the same.
			output, runs = s.outputOf(pipe.Y, ancestors[:i+1])
			return s.inputOf(next, output, runs), runs || next.reader() != nil
		}
	}
	return func(d *Draft, text string) { d.Data(text) }, false
}

func (s *shellScript) fileOutput(file string) (output Filler, runs bool) {
	if slices.Contains(s.sourced, path.Base(file)) {
		return (*Draft).Command, true
	}
	return FileFiller(file), false
}

// outputFile returns the file to which a statement's output is redirected.
func outputFile(stmt *syntax.Stmt) (string, bool) {
	for _, redirect := range slices.Backward(stmt.Redirs) {
		switch redirect.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			if redirect.N == nil || redirect.N.Value == "1" {
				return readWord(redirect.Word).text, true
			}
		}
	}
	return "", false
}

// inputOf returns the filler for what a program reads, given that for what it prints.
func (s *shellScript) inputOf(run invocation, output Filler, outputRuns bool) Filler {
	if reader := run.reader(); reader != nil {
		return reader
	}
	if files := run.operands(); run.name == "tee" && len(files) > 0 && !outputRuns {
		output, _ = s.fileOutput(files[0].text)
		return output
	}
	switch {
	case run.name == "cat":
		return output
	case run.name == "apply_patch":
		return (*Draft).Patch
	case outputRuns, run.name == "", run.name == "read" && s.runsExpansion:
		return func(d *Draft, text string) { d.put(text, asCode) }
	}
	return func(d *Draft, text string) { d.Data(text) }
}

// KeepWrittenLocal notes the values in here-documents as local, if the command
// does nothing but write files.
func (d *Draft) KeepWrittenLocal(command string) {
	file := parseCommand(command)
	if file == nil {
		return
	}
	var bodies []string
	onlyWrites := true
	walk(file, func(node syntax.Node, _ []syntax.Node) {
		switch node := node.(type) {
		case *syntax.Stmt:
			onlyWrites = onlyWrites && writesOrPrepares(node)
			for _, redirect := range node.Redirs {
				if input, _ := readInput(redirect); redirect.Hdoc != nil {
					bodies = append(bodies, input.text)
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
		if target := readWord(redirect.Word); target.dynamic || !isOrdinaryFile(target.text) {
			return false
		}
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return cmd.Op == syntax.AndStmt
	case *syntax.CallExpr:
		run := invocationOf(stmt)
		if len(run.words) == 0 || slices.ContainsFunc(run.words, func(w word) bool { return w.dynamic || !isOrdinaryFile(w.text) }) {
			return false
		}
		switch run.words[0].text {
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
