package main

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"tunic/server/admit"
	"tunic/server/config"
)

var afterInvite = map[config.Role]string{
	config.RoleExit:    "Send this link privately to the relay's operator, for `tunicd relay init --exit LINK`. Give users `tunicd exit key` yourself, not through the relay.",
	config.RoleRelay:   "Send this invite privately to the user, for `tunic join INVITE --exit-key KEY`. They get KEY from the exit's operator.",
	config.RoleGateway: "Applications use this as their API key.",
}

func (s *server) inviteCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "invite NAME", Short: "Let in one more " + s.caller + ", and print its secret", Args: oneArgument("NAME")}
	var given admit.Limits
	if defaults := admit.DefaultLimits(); s.role != config.RoleExit {
		cmd.Flags().IntVar(&given.RPM, "rpm", defaults.RPM, "requests a minute; 0 means no limit")
		cmd.Flags().IntVar(&given.TPM, "tpm", defaults.TPM, "tokens a minute; 0 means no limit")
		cmd.Flags().IntVar(&given.Concurrency, "concurrency", defaults.Concurrency, "requests at once; 0 means no limit")
	}
	ifGiven := func(flag string, value *int) *int {
		if cmd.Flags().Changed(flag) {
			return value
		}
		return nil
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		limits := config.Limits{RPM: ifGiven("rpm", &given.RPM), TPM: ifGiven("tpm", &given.TPM), Concurrency: ifGiven("concurrency", &given.Concurrency)}
		secret, err := config.Invite(s.role, s.path, args[0], limits)
		if err != nil {
			return err
		}
		ignoreSIGPIPE()
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), secret); err != nil {
			// Nobody has the secret, and the name would stand in the way of another try.
			if revokeErr := config.Revoke(s.role, s.path, args[0]); revokeErr != nil {
				return errors.Join(err, revokeErr)
			}
			return fmt.Errorf("the invite is withdrawn: %w", err)
		}
		advise(cmd, "%s\nIt is shown only once.", afterInvite[s.role])
		return nil
	}
	return cmd
}

func (s *server) revokeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "revoke NAME", Short: "Shut a " + s.caller + " out, and end its running requests", Args: oneArgument("NAME"),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := config.Revoke(s.role, s.path, args[0])
			if err == nil {
				advise(cmd, "Revoked %s. A running %s follows within a second.", args[0], s.role)
			}
			return err
		},
	}
}

func (s *server) listCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the " + s.caller + "s", Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			file, err := config.Inspect(s.role, s.path)
			if err != nil {
				return err
			}
			rows := [][]string{{"NAME", "RPM", "TPM", "CONCURRENCY"}}
			for _, caller := range file.Callers() {
				rows = append(rows, []string{caller.Name, limit(caller.Limits.RPM), limit(caller.Limits.TPM), limit(caller.Limits.Concurrency)})
			}
			if s.role == config.RoleExit { // relays have no limits
				for i := range rows {
					rows[i] = rows[i][:1]
				}
			}
			return writeTable(cmd.OutOrStdout(), rows)
		},
	}
}

func limit(n int) string {
	if n == 0 {
		return "unlimited"
	}
	return strconv.Itoa(n)
}
