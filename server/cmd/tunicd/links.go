package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"tunic/core/oblivious/invite"
	"tunic/server/config"
)

func (s *server) keyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "key", Short: "Print the exit key, which users need", Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			file, err := config.Inspect(s.role, s.path)
			if err != nil {
				return err
			}
			identity := file.(*config.Exit).Identity
			if identity.IsZero() {
				_, err := config.Load(s.role, s.path) // says which variable is missing
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), identity.ExitKey())
			advise(cmd, "This key is public. Give it to users yourself: a relay that hands it out could name a key of its own.")
			return err
		},
	}
}

func (s *server) dialLinkCommand() *cobra.Command {
	return &cobra.Command{
		Use: "dial", Short: "Print the link with which an exit behind NAT dials this relay", Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			file, err := config.Load(s.role, s.path)
			if err != nil {
				return err
			}
			link, err := file.(*config.Relay).DialLink()
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), link.Encode())
			advise(cmd, "Send this link privately to the exit's operator, for `tunicd exit dial LINK`.")
			return err
		},
	}
}

func (s *server) addDialCommand() *cobra.Command {
	return &cobra.Command{
		Use: "dial LINK", Short: "Dial a relay, from behind NAT; - reads the link from standard input", Args: oneArgument("LINK"),
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := linkText(cmd, args[0])
			if err != nil {
				return err
			}
			link, err := invite.Parse(invite.ToDial, text)
			if err != nil {
				return err
			}
			name, err := config.AddDial(s.path, link)
			if err == nil {
				advise(cmd, "The exit dials %s at %s while it runs.", name, link.URL)
			}
			return err
		},
	}
}
