package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tunic/core/base/conf"
	"tunic/server/admit"
	"tunic/server/config"
)

var afterInvite = map[config.Role]string{
	config.RoleExit:    "Send this link privately to the relay's operator, for `tunicd relay init --exit LINK`. Give users `tunicd exit key` yourself, not through the relay.",
	config.RoleRelay:   "Send this invite privately to the user, for `tunic join INVITE --exit-key KEY`. They get KEY from the exit's operator.",
	config.RoleGateway: "Applications use this as their API key.",
}

func (s *server) inviteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "invite NAME…", Short: "Let in one more " + s.caller + " or several, and print the secrets",
		Long: "Let in one more " + s.caller + " and print its secret. With several names or --from, each line\n" +
			"has a name, a tab and a secret, and either all are invited or none.",
	}
	var terms config.Terms
	var from, expires string
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&from, "from", "", "a `file` with one name on each line, or - for standard input")
	flags.StringVar(&expires, "expires", "", "the `time` at which the secret stops working: in 12h or 30d, a day (2027-01-31, in UTC) or RFC 3339")
	limits := map[string]**int{}
	limitFlag := func(name string, into **int, byDefault int, usage string) {
		limits[name], *into = into, flags.Int(name, byDefault, usage+"; 0 means no limit")
	}
	if defaults := admit.DefaultLimits(); s.role != config.RoleExit {
		limitFlag("rpm", &terms.RPM, defaults.RPM, "requests a minute")
		limitFlag("tpm", &terms.TPM, defaults.TPM, "tokens a minute")
		limitFlag("concurrency", &terms.Concurrency, defaults.Concurrency, "requests at once")
		limitFlag("tokens-per-day", &terms.TokensPerDay, 0, "tokens a calendar day, in UTC")
		limitFlag("tokens-per-month", &terms.TokensPerMonth, 0, "tokens a calendar month, in UTC")
	}
	if s.role == config.RoleGateway {
		flags.StringSliceVar(&terms.Models, "models", nil, "the only `models` that the key may use, with commas between; * stands for any text")
	}
	cmd.RunE = func(cmd *cobra.Command, names []string) (err error) {
		for name, limit := range limits {
			if !flags.Changed(name) {
				*limit = nil // so that it follows the file's defaults
			}
		}
		if flags.Changed("models") && len(terms.Models) == 0 {
			return errors.New("--models names no model; leave it out to allow all")
		}
		for i, model := range terms.Models {
			terms.Models[i] = strings.TrimSpace(model)
		}
		if terms.Expires, err = parseExpiry(expires); err != nil {
			return err
		}
		if from != "" {
			listed, err := readNames(cmd, from)
			if err != nil {
				return err
			}
			names = append(names, listed...)
		}
		if len(names) == 0 {
			return fmt.Errorf("`%s` takes one NAME or more, or --from a file of names", cmd.CommandPath())
		}
		return s.invite(cmd, names, terms, from != "" || len(names) > 1)
	}
	return cmd
}

func (s *server) invite(cmd *cobra.Command, names []string, terms config.Terms, withNames bool) error {
	lines, err := config.Invite(s.role, s.path, names, terms)
	if err != nil {
		return err
	}
	if withNames {
		for i, name := range names {
			lines[i] = name + "\t" + lines[i]
		}
	}
	ignoreSIGPIPE()
	if _, err := fmt.Fprintln(cmd.OutOrStdout(), strings.Join(lines, "\n")); err != nil {
		// Nobody has the secrets, and the names would stand in the way of another try.
		if revokeErr := config.Revoke(s.role, s.path, names...); revokeErr != nil {
			return errors.Join(err, revokeErr)
		}
		return fmt.Errorf("the invite is withdrawn: %w", err)
	}
	advise(cmd, "%s\nIt is shown only once.", afterInvite[s.role])
	if !terms.Expires.IsZero() {
		advise(cmd, "It expires at %s.", terms.Expires)
	}
	return nil
}

func parseExpiry(text string) (config.Moment, error) {
	expiry, err := parseTime("expires", text, ahead)
	if !expiry.IsZero() && !expiry.After(time.Now()) {
		err = fmt.Errorf("--expires %s has passed already", config.Moment(expiry))
	}
	return config.Moment(expiry), err
}

func readNames(cmd *cobra.Command, path string) (names []string, err error) {
	var text []byte
	if path == "-" {
		text, err = io.ReadAll(io.LimitReader(conf.Text(cmd.InOrStdin()), conf.MaxFile))
	} else {
		text, err = conf.Read(path)
	}
	for line := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if name := strings.TrimSpace(line); name != "" {
			names = append(names, name)
		}
	}
	return names, err
}

func (s *server) rotateCommand() *cobra.Command {
	var grace, expires string
	cmd := &cobra.Command{
		Use: "rotate NAME", Short: "Give a " + s.caller + " a new secret, and let the old one run out", Args: oneArgument("NAME"),
		RunE: func(cmd *cobra.Command, args []string) error {
			oldUntil, err := parseTime("grace", grace, ahead)
			if err != nil {
				return err
			}
			expiry, err := parseExpiry(expires)
			if err != nil {
				return err
			}
			ignoreSIGPIPE()
			oldUntil, err = config.Rotate(s.role, s.path, args[0], oldUntil, expiry, func(secret string) error {
				_, err := fmt.Fprintln(cmd.OutOrStdout(), secret)
				return err
			})
			if err != nil {
				return err
			}
			advise(cmd, "This is the new secret of %s. It is shown only once.", args[0])
			if oldUntil.IsZero() {
				advise(cmd, "The old one no longer works.")
			} else {
				advise(cmd, "The old one works until %s.", config.Moment(oldUntil))
			}
			if s.role == config.RoleExit {
				advise(cmd, "The relay's operator puts it in the file as `exit`. If the exit dials that relay, it then needs a new `tunicd relay dial` link.")
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&grace, "grace", "24h", "the `time` for which the old secret stays good, such as 1h or 7d; 0 ends it now")
	cmd.Flags().StringVar(&expires, "expires", "", "the `time` at which the new secret stops working (default: when the old one would have)")
	return cmd
}
