//go:build !windows

package identity

import "os/exec"

func hideWindow(*exec.Cmd) {}
