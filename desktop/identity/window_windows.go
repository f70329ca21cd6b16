package identity

import (
	"os/exec"
	"syscall"
)

// hideWindow keeps a console from flashing up when the tray app runs git.
func hideWindow(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{HideWindow: true} }
