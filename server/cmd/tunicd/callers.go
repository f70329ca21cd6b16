package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tunic/server/admit"
	"tunic/server/config"
)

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
			budgets, err := admit.OpenLedger(file.Common().BudgetFile(), nil)
			if err != nil {
				return err
			}
			return writeTable(cmd.OutOrStdout(), s.callerRows(file.Callers(), budgets))
		},
	}
}

func (s *server) callerRows(callers []admit.Tenant, budgets *admit.Ledger) [][]string {
	rows := [][]string{{"NAME", "RPM", "TPM", "CONCURRENCY", "TODAY", "THIS MONTH", "MODELS", "EXPIRES", "OLD SECRET UNTIL"}}
	for _, caller := range callers {
		limits := caller.Limits
		today, thisMonth := budgets.Used(caller.Name)
		row := []string{
			caller.Name, limit(limits.RPM), limit(limits.TPM), limit(limits.Concurrency),
			budget(today, limits.TokensPerDay), budget(thisMonth, limits.TokensPerMonth), strings.Join(caller.Models, ","), "", "",
		}
		if s.role == config.RoleExit { // relays have no limits
			clear(row[1:4])
		}
		if !caller.Expires.IsZero() {
			row[7] = config.Moment(caller.Expires).String()
		}
		if time.Now().Before(caller.PreviousExpires) {
			row[8] = config.Moment(caller.PreviousExpires).String()
		}
		rows = append(rows, row)
	}
	return withoutEmptyColumns(rows)
}

func limit(n int) string {
	if n == 0 {
		return "unlimited"
	}
	return strconv.Itoa(n)
}

func budget(used, allowed int) string {
	if allowed == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", used, allowed)
}
