package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"tunic/core/base/fault"
	"tunic/desktop/control"
	"tunic/desktop/identity"
	"tunic/desktop/ipc"
	"tunic/desktop/launch"
	"tunic/desktop/profile"
	"tunic/desktop/sidecar"
	"tunic/desktop/trace"
)

func runCommand() *cobra.Command {
	options := control.Options{OneTool: true}
	var shim bool
	cmd := &cobra.Command{
		Use: "run -- TOOL [ARG...]", Short: "Start a tool pointed at the sidecar, with its telemetry off",
		Long: `Start a tool pointed at the sidecar, with its telemetry off: claude, codex,
gemini, opencode or qwen. Any other program gets the usual SDKs' variables, and
may ignore them. None of the tool's files is changed.

If no sidecar is running, one runs for as long as the tool does. At the end you
are told how many requests passed.`,
		Example: "  tunic run -- claude\n  tunic run --profile work -- python agent.py",
		RunE: withStore(func(cmd *cobra.Command, store *profile.Store, argv []string) error {
			if len(argv) == 0 {
				return usageError(cmd, errors.New("no tool is named"))
			}
			if err := launch.SkipShim(argv); err != nil {
				return err
			}
			if shim {
				command, err := launch.FromShim(argv)
				if err != nil {
					return err
				}
				sayNotes(cmd, command.Notes...)
				return runTool(cmd, command, func() {})
			}
			options.Store = store
			return run(cmd, options, argv)
		}),
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // flags after the tool's name are the tool's
	flags.StringVar(&options.Listen, "listen", "", "the `ADDR` of the sidecar to use, or to start one on (default: any)")
	flags.StringVar(&options.Profile, "profile", "", "use the profile `NAME` for this run, in place of the active one")
	flags.BoolVar(&options.Strict, "strict", false, strictHelp)
	flags.Var(secretsFlag{&options.SecretsInCalls}, "secrets-in-calls", secretsHelp)
	flags.BoolVar(&shim, "shim", false, "use the sidecar of the tunic run that this is inside")
	_ = flags.MarkHidden("shim") // only the shims on a tool's PATH pass it
	return cmd
}

func run(cmd *cobra.Command, options control.Options, argv []string) error {
	s, err := openSession(cmd, options)
	if err != nil {
		return err
	}
	defer s.stop()
	target := s.state.ForTools()
	target.Key = sidecar.RunKey(target.Key, s.name)
	command, err := launch.Prepare(target, argv, os.Environ())
	if err == nil {
		command, err = command.WithShims(target)
	}
	if err != nil {
		return err
	}
	introduce(cmd, s.state, command)
	return runTool(cmd, command, func() { sayNotes(cmd, describeCount(s.count())) })
}

// session is one run at a sidecar.
type session struct {
	state control.State
	name  string
	count func() (count sidecar.RunCount, known bool) // ends the counting
	stop  func()
}

// openSession finds or starts a sidecar that knows this folder's git identity.
func openSession(cmd *cobra.Command, options control.Options) (session, error) {
	ctx := cmd.Context()
	project := identity.Project(identity.Learn(ctx, "."))
	// A run with choices of its own gets its own sidecar, so that neither it nor other tools lose theirs.
	if !options.Strict && options.SecretsInCalls == "" && options.Profile == "" {
		if remote := shared(sidecars(ctx, options.Store, options.Listen)); remote != nil && serves(remote) {
			return joinSidecar(ctx, remote, project)
		}
	}
	options.Listen = cmp.Or(options.Listen, "127.0.0.1:0") // the usual port stays free for the app
	options.AskApp = ipc.AskApp(options.Store)
	c := control.New(options)
	stopSocket := ipc.Serve(c, cmd.CommandPath())
	stop := func() {
		stopSocket()
		c.Close()
	}
	err := start(ctx, cmd, c)
	if err == nil {
		err = c.Learn(ctx, project)
	}
	if err != nil {
		stop()
		return session{}, err
	}
	name := c.Runs().Open()
	return session{c.State(), name, func() (sidecar.RunCount, bool) { return c.Runs().Close(name) }, stop}, nil
}

func joinSidecar(ctx context.Context, remote *ipc.Client, project identity.Projects) (session, error) {
	if err := remote.Learn(ctx, project); err != nil {
		return session{}, err
	}
	if state := remote.State; state.Status == control.NoProfile {
		return session{}, fault.WithRemedy(errors.New(state.Problem.Text), state.Problem.Remedy)
	}
	name, err := remote.OpenRun(ctx)
	if err != nil {
		return session{}, fault.WithRemedy(err, "If Tunic has been updated since "+remote.Program+" started, start that again.")
	}
	count := func() (sidecar.RunCount, bool) {
		count, err := remote.CloseRun(ctx, name)
		return count, err == nil
	}
	return session{remote.State, name, count, func() { count() }}, nil
}

// introduce says what the run will be, and claims no more than Tunic can hold the program to.
func introduce(cmd *cobra.Command, state control.State, command launch.Command) {
	words := state.Words()
	if command.Tool == "" {
		sayNotes(cmd, trace.Line(command.Args[0])+" is not a tool that Tunic knows, and may ignore the address that it is given.")
		words = state.WordsOnRoute()
	}
	complain(cmd.ErrOrStderr(), words, state.Problem.Remedy)
	sayProblem(cmd, state.Notice)
	switch {
	case command.LoginHidden && state.Mode == trace.Direct:
		sayNotes(cmd, "The profile's key is billed, and not your subscription.")
	case command.LoginHidden && (state.Mode == trace.Private || state.Mode == trace.Anonymous):
		sayNotes(cmd, "The profile's exit is billed on its own key, and not your subscription.")
	}
	if len(command.Withheld) > 0 {
		sayNotes(cmd, "Taken away or replaced for this run: "+trace.Line(strings.Join(command.Withheld, ", ")))
	}
	sayNotes(cmd, command.Notes...)
}

func describeCount(count sidecar.RunCount, known bool) string {
	var words string
	switch {
	case !known:
		return "The sidecar stopped during this run, so it cannot say how many requests passed."
	case count == sidecar.RunCount{}:
		return "No request passed through Tunic. If the program used a model, it went another way."
	case count.Passed == 0:
		words = "No request passed through Tunic"
	case count.Passed == 1:
		words = "1 request passed through Tunic"
	default:
		words = fmt.Sprintf("%d requests passed through Tunic", count.Passed)
	}
	if count.Refused > 0 {
		words += fmt.Sprintf("; it refused %d", count.Refused)
	}
	return words + "."
}

func sayNotes(cmd *cobra.Command, notes ...string) {
	for _, note := range notes {
		complain(cmd.ErrOrStderr(), note, "")
	}
}
