// Tunic runs the sidecar without a window, and looks after its profiles.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"tunic/core/base/fault"
	"tunic/core/base/memory"
	"tunic/core/base/version"
	"tunic/desktop/keychain"
	"tunic/desktop/profile"
	"tunic/desktop/trace"
)

// exitStatus ends the program with a status, when all has been said.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// output remembers a failed write, so that no command passes a cut result for a whole one.
type output struct{ err error }

func (o *output) Write(p []byte) (int, error) {
	n, err := os.Stdout.Write(p)
	o.err = cmp.Or(o.err, err)
	return n, err
}

func main() {
	keychain.ServeChild()
	memory.LimitHeap()
	root, out := newRoot(), &output{}
	root.SetOut(out)
	err := root.Execute()
	if err == nil {
		err = out.err
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		os.Exit(int(status))
	}
	if err != nil {
		complain(os.Stderr, err.Error(), fault.Remedy(err))
		os.Exit(1)
	}
}

func newRoot() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "tunic",
		Short: "Use hosted language models without telling them who you are",
		Long: `Tunic hides personal data and secrets in what your AI tools send, seals each
request to an exit, and sends it through a relay that cannot read it.

Try it with "tunic demo". To use it, "tunic join" a relay and then start a tool
with "tunic run -- claude", or point any tool at "tunic serve".`,
		Version: version.Number, SilenceErrors: true, SilenceUsage: true,
	}
	root.SetVersionTemplate("tunic {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(demoCommand(), joinCommand(), directCommand(), profileCommand(), serveCommand(), runCommand(), keyCommand(),
		statusCommand(), traceCommand(), pauseCommand(true), pauseCommand(false), doctorCommand(), scanCommand(), settingsCommand(),
		proxyCommand(), forgetCommand(), embeddingKeyCommand())
	completeFlags(root)
	return root
}

func usageError(cmd *cobra.Command, err error) error {
	return fault.WithRemedy(err, "Usage: "+cmd.UseLine())
}

// takes checks the number of arguments without quoting them, as cobra's own
// checks do: a stray one may be an invite or a key.
func takes(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != n && cmd.HasSubCommands() {
			return fault.WithRemedy(fmt.Errorf("%s has no such command", cmd.Name()), "`"+cmd.CommandPath()+" --help` lists them.")
		}
		if len(args) != n {
			return usageError(cmd, fmt.Errorf("%s takes %d argument(s), not %d", cmd.Name(), n, len(args)))
		}
		return nil
	}
}

// withStore makes a command's body of one that needs the user's settings.
func withStore(body func(cmd *cobra.Command, store *profile.Store, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		store, err := profile.Default()
		if err != nil {
			return err
		}
		return body(cmd, store, args)
	}
}

// untilInterrupted ends with the first Ctrl-C, and leaves a second one fatal.
func untilInterrupted(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

func complain(w io.Writer, text, remedy string) {
	fmt.Fprintln(w, "tunic:", strings.TrimSpace(trace.Printable(text)))
	if remedy != "" {
		fmt.Fprintln(w, trace.Printable(remedy))
	}
}

// say writes a line of advice, which goes to standard error.
func say(cmd *cobra.Command, lines ...string) {
	fmt.Fprintln(cmd.ErrOrStderr(), trace.Printable(strings.Join(lines, "\n")))
}
