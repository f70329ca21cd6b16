// Package shell parses a command for Bash or a POSIX shell, within limits, and
// reads its words as a program would get them.
package shell

import (
	"errors"
	"io"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Past these limits a command is not parsed.
const (
	MaxCommand   = 1 << 20
	maxNesting   = 500  // of the syntax tree, in which each && or | adds two levels
	maxFrames    = 5000 // of the parser, which recurses without a bound of its own
	maxDelimiter = 256  // of a here-document
)

// Parse returns nil for a command that is not valid, or is past a limit.
func Parse(text string) *syntax.File {
	// The parser takes CRLF for a line's end, and shells do not.
	if len(text) > MaxCommand || strings.Contains(text, "\r") {
		return nil
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(shallowReader{strings.NewReader(text)}, "")
	if err != nil || !withinLimits(file) {
		return nil
	}
	return file
}

// shallowReader fails a parser that has recursed too far, since a stack that
// overflows ends the process. The parser asks for a kilobyte at a time.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	if runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errors.New("nested too deeply")
	}
	return r.Reader.Read(p)
}

func withinLimits(file *syntax.File) bool {
	depth, within := 0, true
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil {
			depth--
			return true
		}
		depth++
		redirect, ok := node.(*syntax.Redirect)
		longDelimiter := ok && redirect.Hdoc != nil && redirect.Word.End().Offset()-redirect.Word.Pos().Offset() > maxDelimiter
		within = within && depth <= maxNesting && !longDelimiter
		return within
	})
	return within
}

// Walk visits each node with its ancestors, the nearest last.
func Walk(root syntax.Node, visit func(node syntax.Node, ancestors []syntax.Node)) {
	var ancestors []syntax.Node
	syntax.Walk(root, func(node syntax.Node) bool {
		if node == nil {
			ancestors = ancestors[:len(ancestors)-1]
		} else {
			visit(node, ancestors)
			ancestors = append(ancestors, node)
		}
		return true
	})
}
