package spell

import (
	"path"
	"regexp"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"tunic/core/release/internal/shell"
)

// This file follows a value through a command, to the program or file that reads it.

var asCode = place{name: "text that the command then runs as code", escape: allowing(InertMarks)}

func asRunCode(d *Draft, text string) { d.put(text, asCode) }
func asData(d *Draft, text string)    { d.Data(text) }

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
			s.split[node.Param.Value] = true
		}
	case *syntax.Stmt:
		run := invocationOf(node)
		if run.name == "" {
			return
		}
		code := run.code()
		s.runsExpansion = s.runsExpansion || run.computed || slices.ContainsFunc(code, func(w shell.Word) bool { return w.Dynamic })
		if run.reader() != nil && len(code) == 0 {
			for _, redirect := range node.Redirs {
				input, _ := shell.ReadInput(redirect)
				s.runsExpansion = s.runsExpansion || input.Dynamic
			}
			s.runsExpansion = s.runsExpansion || pipedFrom(node, ancestors)
		}
		if IsShell(run.name) || run.name == "source" || run.name == "." {
			for _, arg := range run.args {
				s.sourced[path.Base(arg.Text)] = true
				s.runsExpansion = s.runsExpansion || (arg.Dynamic && len(code) == 0)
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
		value := shell.ReadWord(node.Value).Text
		s.argument(value)
		if node.Name != nil && s.Marked(value) && s.split[node.Name.Value] {
			s.put(value, place{name: "a variable that is then used without quotes", escape: refusing(" \t\n*?[")})
		}
		if s.runsExpansion && s.Marked(value) && (node.Name == nil || s.expands(node.Name.Value)) {
			s.mayRun(value)
		}
	case *syntax.ArrayElem:
		s.mayRun(shell.ReadWord(node.Value).Text)
	case *syntax.WordIter:
		for _, item := range node.Items {
			s.mayRun(shell.ReadWord(item).Text)
		}
	case *syntax.Stmt:
		s.statement(node, ancestors)
	}
}

// expands reports whether the command, or one quoted within it, may expand a variable.
func (s *shellScript) expands(name string) bool {
	if s.expanded == nil {
		s.expanded = map[string]bool{}
		for _, match := range expansion.FindAllStringSubmatch(s.source, -1) {
			s.expanded[match[1]] = true
		}
	}
	return s.expanded[name] || s.expanded["!"] // ${!a} may be any
}

var expansion = regexp.MustCompile(`\$\{?(!|\w+)`)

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
		if input, ok := shell.ReadInput(redirect); ok && s.Marked(input.Text) {
			inputs = append(inputs, input.Text)
		}
	}
	if len(inputs) == 0 && !slices.ContainsFunc(run.words, func(w shell.Word) bool { return s.Marked(w.Text) }) {
		return
	}
	to := s.outputOf(stmt, ancestors)
	fill := s.inputOf(run, to)
	for _, input := range inputs {
		fill(s.Draft, input)
	}
	s.arguments(run, to.fill, to.runs)
}

// A destination is where what a program prints ends up.
type destination struct {
	fill Filler
	runs bool // it is run as code
}

// outputOf returns the destination of what a node prints. Many statements may
// share one, so each is worked out once.
func (s *shellScript) outputOf(node syntax.Node, ancestors []syntax.Node) destination {
	to, known := s.outputs[node]
	if !known {
		to = s.follow(node, ancestors)
		s.outputs[node] = to
	}
	return to
}

func (s *shellScript) follow(node syntax.Node, ancestors []syntax.Node) destination {
	if stmt, ok := node.(*syntax.Stmt); ok {
		if file, ok := outputFile(stmt); ok {
			return s.fileOutput(file)
		}
	}
	if len(ancestors) == 0 {
		return destination{fill: asData}
	}
	parent := ancestors[len(ancestors)-1]
	switch parent.(type) {
	case *syntax.CmdSubst, *syntax.ProcSubst:
		return destination{func(d *Draft, text string) { d.Data(text); s.mayRun(text) }, s.runsExpansion}
	}
	if pipe, ok := isPipe(parent); ok && pipe.X == node {
		// The ancestors of both sides of a pipe are the same.
		next, to := invocationOf(pipe.Y), s.outputOf(pipe.Y, ancestors)
		return destination{s.inputOf(next, to), to.runs || next.reader() != nil}
	}
	return s.outputOf(parent, ancestors[:len(ancestors)-1])
}

func (s *shellScript) fileOutput(file string) destination {
	if s.sourced[path.Base(file)] {
		return destination{(*Draft).Command, true}
	}
	return destination{fill: FileFiller(file)}
}

// outputFile returns the file to which a statement's output is redirected.
func outputFile(stmt *syntax.Stmt) (string, bool) {
	for _, redirect := range slices.Backward(stmt.Redirs) {
		switch redirect.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			if redirect.N == nil || redirect.N.Value == "1" {
				return shell.ReadWord(redirect.Word).Text, true
			}
		}
	}
	return "", false
}

// inputOf returns the filler for what a program reads, given where its output goes.
func (s *shellScript) inputOf(run invocation, to destination) Filler {
	if reader := run.reader(); reader != nil {
		return reader
	}
	if files := run.operands(); run.name == "tee" && len(files) > 0 && !to.runs {
		return s.fileOutput(files[0].Text).fill
	}
	switch {
	case run.name == "cat":
		return to.fill
	case run.name == "apply_patch":
		return (*Draft).Patch
	case to.runs, run.name == "", run.name == "read" && s.runsExpansion:
		return asRunCode
	}
	return asData
}
