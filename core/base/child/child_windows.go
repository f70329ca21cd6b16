// Package child prepares the programs that Tunic runs for itself.
package child

import (
	"os/exec"
	"syscall"
)

// HideWindow keeps a console from flashing up when the tray app runs cmd.
func HideWindow(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{HideWindow: true} }
