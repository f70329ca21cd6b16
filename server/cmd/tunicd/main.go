// Tunicd runs and administers Tunic's servers: relay, exit, gateway and a mock provider.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"tunic/core/base/version"
	"tunic/server/config"
)

func main() {
	if err := rootCommand().Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "tunicd:", err)
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "tunicd",
		Short: "Run and administer Tunic's servers",
		Long: `Run and administer Tunic's servers.

A relay knows who is asking and cannot read the request. An exit reads it and is
not told who is asking; have a different operator run each. A gateway is one
server that puts keys, limits and redaction in front of a team's own model.

Links and keys are printed alone on standard output, advice on standard error.`,
		Version: version.Number, SilenceErrors: true, SilenceUsage: true,
	}
	root.SetVersionTemplate("tunicd {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(
		server{role: config.RoleExit, caller: "relay"}.command("The server that opens requests and calls the provider"),
		server{role: config.RoleRelay, caller: "user"}.command("The server that admits users and forwards what they sealed"),
		server{role: config.RoleGateway, caller: "key"}.command("Keys, limits, redaction and audit in front of a model server"),
		usageCommand(), mockCommand(),
	)
	return root
}

// noArguments does not quote a stray argument, as cobra.NoArgs does: it may be a link.
func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("`%s` takes only flags; see its --help", cmd.CommandPath())
	}
	return nil
}

func oneArgument(name string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("`%s` takes one %s", cmd.CommandPath(), name)
		}
		return nil
	}
}

// advise writes to standard error, which keeps standard output fit for a pipe.
func advise(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintf(cmd.ErrOrStderr(), format+"\n", args...)
}
