//go:build !windows

// Package child prepares the programs that Tunic runs for itself.
package child

import "os/exec"

// HideWindow does nothing: only Windows opens a console for a child.
func HideWindow(*exec.Cmd) {}
