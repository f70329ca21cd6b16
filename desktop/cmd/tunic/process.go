package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"tunic/desktop/launch"
)

// runTool runs a command to its end, then calls ended, and returns its status as a shell would.
func runTool(cmd *cobra.Command, command launch.Command, ended func()) error {
	argv := command.Args
	if path, err := exec.LookPath(argv[0]); err == nil && runtime.GOOS == "windows" {
		if argv, err = launch.AvoidBatch(path, argv[1:]); err != nil {
			return err
		}
	}
	tool := exec.Command(argv[0], argv[1:]...)
	tool.Env, tool.Stdin, tool.Stdout, tool.Stderr = command.Env, os.Stdin, os.Stdout, os.Stderr
	signals := make(chan os.Signal, len(passedOn))
	for _, s := range passedOn {
		if !signal.Ignored(s) { // under nohup the tool inherits that
			signal.Notify(signals, s)
		}
	}
	defer close(signals)
	defer signal.Stop(signals)
	if err := tool.Start(); err != nil {
		complain(cmd.ErrOrStderr(), err.Error(), "")
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			return exitStatus(127)
		}
		return exitStatus(126)
	}
	go func() {
		for s := range signals {
			if !toolHasIt(s) {
				_ = tool.Process.Signal(s)
			}
		}
	}()
	err := tool.Wait()
	ended()
	exit, failed := errors.AsType[*exec.ExitError](err)
	if !failed {
		return err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return exitStatus(128 + int(status.Signal()))
	}
	return exitStatus(exit.ExitCode())
}
