package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tunic/core/base/conf"
	"tunic/core/base/fault"
	"tunic/core/oblivious/invite"
	"tunic/desktop/anonymous"
	"tunic/desktop/ipc"
	"tunic/desktop/profile"
	"tunic/desktop/trace"
)

func joinCommand() *cobra.Command {
	var name, exitKey string
	var anonymously profile.Anonymous
	cmd := &cobra.Command{
		Use: "join INVITE --exit-key KEY", Short: "Store a relay's invite as a profile, and switch to it", Args: takes(1),
		Long: `Store a relay's invite as a profile, and switch to it. The invite goes to the
keychain. "-" in its place reads it from standard input, which keeps it out of
your shell's history.

Get the exit key from the exit's operator, never from whoever sent the invite:
a relay that could choose the key could read your requests.

With --card the profile is anonymous: Tunic draws blind passes under your name
once a day, and spends them through Tor with no name. Take the fingerprint from
where the relay posts it for everybody, never from whoever sent the invite.`,
		RunE: withStore(func(cmd *cobra.Command, store *profile.Store, args []string) (err error) {
			link := args[0]
			switch {
			case exitKey == "":
				return fault.WithRemedy(errors.New("--exit-key is missing"), "Get it from the exit's operator, not from whoever sent the invite.")
			case cmd.Flags().Changed("card") && anonymously.Card == "":
				return errors.New("--card is empty")
			case link == "-" && exitKey == "-":
				return errors.New("only one of the invite and the exit key can come from standard input")
			case link == "-":
				link, err = readSecret(cmd, "Invite: ")
			case exitKey == "-":
				exitKey, err = readSecret(cmd, "Exit key: ")
			}
			if err != nil {
				return err
			}
			connection, err := profile.Join(name, link, exitKey, anonymously)
			if err != nil {
				return err
			}
			if err := store.Add(cmd.Context(), connection); err != nil {
				return err
			}
			return announce(cmd, store, connection)
		}),
	}
	cmd.Flags().StringVar(&exitKey, "exit-key", "", "the exit's public `KEY`, from its operator")
	cmd.Flags().StringVar(&anonymously.Card, "card", "", "the `FINGERPRINT` of the relay's card, for anonymous mode")
	cmd.Flags().StringVar(&anonymously.Socks, "socks", "", "with --card, the SOCKS5 proxy's `ADDRESS` (default: Tor's "+profile.DefaultSocks+")")
	cmd.Flags().BoolVar(&anonymously.NoRest, "no-rest", false, "with --card, spend new passes at once, so that the relay can guess whose they are")
	cmd.Flags().StringVar(&name, "name", "", "the profile's `NAME` (default: the relay's host)")
	return cmd
}

func readSecret(cmd *cobra.Command, prompt string) (string, error) {
	stdin := int(os.Stdin.Fd())
	if !term.IsTerminal(stdin) {
		secret, err := io.ReadAll(io.LimitReader(conf.Text(os.Stdin), 2*invite.MaxLink))
		return strings.TrimSpace(string(secret)), err
	}
	// In raw mode Ctrl-C ends the line and not the process, which would leave echo off.
	before, err := term.MakeRaw(stdin)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(stdin, before) }()
	secret, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, cmd.ErrOrStderr()}, "").ReadPassword(prompt)
	if errors.Is(err, io.EOF) {
		return "", exitStatus(130)
	}
	return strings.TrimSpace(secret), err
}

// announce tells the user and the running sidecars of a profile that has been stored.
func announce(cmd *cobra.Command, store *profile.Store, connection profile.Connection) error {
	say(cmd, fmt.Sprintf("Profile %q is stored and active. `tunic doctor` tests it.", connection.Name))
	if connection.IsDirect() {
		say(cmd, trace.Direct.Caveat())
	}
	if connection.IsAnonymous() {
		say(cmd, "It needs Tor at "+connection.SocksAddress()+". "+anonymous.GetTor)
		if !connection.NoRest {
			say(cmd, "Start the app or `tunic serve`, and leave it running: its first passes can be used one to six hours later.")
		}
	}
	return tellSidecars(cmd, store)
}

// tellSidecars has the running sidecars take up a change before the command ends.
func tellSidecars(cmd *cobra.Command, store *profile.Store) error {
	if profile.InEnvironment() {
		say(cmd, "The TUNIC_ variables in this environment win over the active profile.")
	}
	var failures []error
	for _, remote := range ipc.Running(cmd.Context(), store) {
		if err := remote.Reload(cmd.Context()); err != nil {
			failures = append(failures, err)
		} else {
			say(cmd, remote.Program+": "+remote.State.Words())
		}
	}
	return errors.Join(failures...)
}

func profileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "profile", Aliases: []string{"profiles"}, Short: "List, switch and remove profiles", Args: takes(0), RunE: withStore(listProfiles),
	}
	cmd.AddCommand(&cobra.Command{
		Use: "list", Short: "List the profiles; * marks the active one", Args: takes(0), RunE: withStore(listProfiles),
	}, &cobra.Command{
		Use: "use NAME", Short: "Switch to a profile", Args: takes(1), ValidArgsFunction: completeProfile,
		RunE: withStore(func(cmd *cobra.Command, store *profile.Store, args []string) error {
			if err := store.Use(args[0]); err != nil {
				return err
			}
			say(cmd, fmt.Sprintf("Profile %q is active.", args[0]))
			return tellSidecars(cmd, store)
		}),
	}, &cobra.Command{
		Use: "remove NAME", Short: "Delete a profile and its secret", Args: takes(1), ValidArgsFunction: completeProfile,
		RunE: withStore(func(cmd *cobra.Command, store *profile.Store, args []string) error {
			if err := store.Remove(cmd.Context(), args[0]); err != nil {
				return err
			}
			say(cmd, fmt.Sprintf("Profile %q is removed.", args[0]))
			return tellSidecars(cmd, store)
		}),
	})
	return cmd
}

func listProfiles(cmd *cobra.Command, store *profile.Store, _ []string) error {
	settings, err := store.Load()
	if err != nil {
		return err
	}
	if len(settings.Profiles) == 0 {
		say(cmd, "There are no profiles. `tunic join` and `tunic direct` make them.")
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, p := range settings.Profiles {
		mark, mode := " ", trace.Private
		if p.Name == settings.Active {
			mark = "*"
		}
		if p.IsDirect() {
			mode = trace.Direct
		} else if p.IsAnonymous() {
			mode = trace.Anonymous
		}
		fmt.Fprintf(table, "%s %s\t%s\t%s\n", mark, p.Name, mode, trace.Line(strings.Join(p.Addresses(), ", ")))
	}
	return table.Flush()
}
