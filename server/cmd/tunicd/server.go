package main

import (
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"tunic/core/base/heap"
	"tunic/core/base/memory"
	"tunic/server/config"
	"tunic/server/daemon"
	"tunic/server/handover"
)

// server is the commands of one kind of server.
type server struct {
	role   config.Role
	caller string // what its callers are called
	path   string
}

func (s server) command(short string) *cobra.Command {
	cmd := &cobra.Command{
		Use: string(s.role), Short: short,
		// Without these, a mistyped command would print help and succeed.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.PersistentFlags().StringVarP(&s.path, "config", "c", string(s.role)+".yaml", "the configuration `file`")
	cmd.AddCommand(s.initCommand(), s.runCommand(), s.checkCommand(), s.inviteCommand(), s.listCommand(), s.rotateCommand(), s.revokeCommand())
	switch s.role {
	case config.RoleExit:
		cmd.AddCommand(s.keyCommand(), s.addDialCommand())
	case config.RoleRelay:
		cmd.AddCommand(s.dialLinkCommand(), s.passesCommand())
	}
	return cmd
}

// commandLine writes one of this server's commands for the operator to run.
func (s *server) commandLine(verb string) string {
	path := s.path
	if !plainPath.MatchString(path) {
		path = "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	}
	return fmt.Sprintf("tunicd %s %s --config %s", s.role, verb, path)
}

var plainPath = regexp.MustCompile(`^[\pL\pN_./:-]+$`)

// ignoreSIGPIPE makes a write to a closed pipe an error, where it would end the process.
func ignoreSIGPIPE() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

func (s *server) runCommand() *cobra.Command {
	return &cobra.Command{
		Use: "run", Short: "Serve until a signal, following changes to the configuration", Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			stops, reloads := make(chan os.Signal, 2), make(chan os.Signal, 1)
			signal.Notify(stops, os.Interrupt, syscall.SIGTERM)
			signal.Notify(reloads, append([]os.Signal{syscall.SIGHUP}, handover.Signals...)...)
			memory.LimitHeap()
			ignoreSIGPIPE() // Ctrl-C ends a `| tee` first, and running requests must still finish
			running, err := daemon.Start(s.role, s.path, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			go heap.Pace()
			return running.Wait(stops, reloads)
		},
	}
}

func (s *server) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use: "check", Short: "Validate the configuration, contacting nobody", Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			file, err := config.Load(s.role, s.path)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s is valid: listen %s, %d invited\n", s.path, file.Common().Listen, len(file.Callers()))
			return err
		},
	}
}
