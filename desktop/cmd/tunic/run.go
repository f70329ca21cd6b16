package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"tunic/core/base/fault"
	"tunic/desktop/control"
	"tunic/desktop/identity"
	"tunic/desktop/ipc"
	"tunic/desktop/launch"
	"tunic/desktop/profile"
)

func runCommand() *cobra.Command {
	var address string
	var standIn, strict bool
	cmd := &cobra.Command{
		Use: "run -- TOOL [ARG...]", Short: "Start a tool pointed at the sidecar, with its telemetry off",
		Long: `Start a tool pointed at the sidecar, with its telemetry off: claude, codex,
opencode, qwen, or any program that reads the usual environment variables. None
of the tool's files is changed.

If no sidecar is running, one runs for as long as the tool does.`,
		Example: "  tunic run -- claude\n  tunic run -- python agent.py",
		RunE: withStore(func(cmd *cobra.Command, store *profile.Store, argv []string) error {
			if len(argv) == 0 {
				return usageError(cmd, errors.New("no tool is named"))
			}
			if standIn {
				command, err := launch.FromStandIn(argv)
				if err != nil {
					return err
				}
				return runTool(cmd, command)
			}
			state, stop, err := sidecarFor(cmd, store, address, strict)
			if err != nil {
				return err
			}
			defer stop()
			command, err := launch.Prepare(state.BaseURL, state.Key, argv, os.Environ())
			if err == nil {
				command, err = command.WithStandIns(state.BaseURL)
			}
			if err != nil {
				return err
			}
			complain(cmd.ErrOrStderr(), state.Words(), state.Problem.Remedy)
			sayProblem(cmd, state.Notice)
			return runTool(cmd, command)
		}),
	}
	cmd.Flags().SetInterspersed(false) // flags after the tool's name are the tool's
	cmd.Flags().StringVar(&address, "listen", "", "the `ADDR` of the sidecar to use, or to start one on (default: any)")
	cmd.Flags().BoolVar(&strict, "strict", false, strictHelp)
	cmd.Flags().BoolVar(&standIn, "stand-in", false, "use the sidecar of the tunic run that this is inside")
	_ = cmd.Flags().MarkHidden("stand-in") // only the stand-ins on a tool's PATH pass it
	return cmd
}

// sidecarFor finds or starts a sidecar that knows this folder's git identity.
func sidecarFor(cmd *cobra.Command, store *profile.Store, address string, strict bool) (state control.State, stop func(), err error) {
	ctx := cmd.Context()
	project := identity.Project(identity.Learn(ctx, "."))
	// A strict run has a sidecar of its own, so that other tools keep their policy.
	if remote := shared(sidecars(ctx, store, address)); !strict && remote != nil && serves(remote) {
		if err := remote.Learn(ctx, project); err != nil {
			return state, nil, err
		}
		if state = remote.State; state.Status == control.NoProfile {
			return state, nil, fault.WithRemedy(errors.New(state.Problem.Text), state.Problem.Remedy)
		}
		return state, func() {}, nil
	}
	// Any free port, so that the usual one stays free for the app.
	c := control.New(control.Options{Store: store, OneTool: true, Strict: strict, Listen: cmp.Or(address, "127.0.0.1:0")})
	stopSocket := ipc.Serve(c, cmd.CommandPath())
	stop = func() {
		stopSocket()
		c.Close()
	}
	if err = start(ctx, cmd, c); err == nil {
		err = c.Learn(ctx, project)
	}
	if err != nil {
		stop()
		return state, nil, err
	}
	return c.State(), stop, nil
}

// runTool runs a command to its end, and returns its status as a shell would.
func runTool(cmd *cobra.Command, command launch.Command) error {
	tool := exec.Command(command.Args[0], command.Args[1:]...)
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
	ended, failed := errors.AsType[*exec.ExitError](err)
	if !failed {
		return err
	}
	if status, ok := ended.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return exitStatus(128 + int(status.Signal()))
	}
	return exitStatus(ended.ExitCode())
}
