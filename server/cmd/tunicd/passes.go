package main

import (
	"fmt"
	"net/url"

	"github.com/spf13/cobra"

	"tunic/server/config"
)

func (s *server) passesCommand() *cobra.Command {
	var renew bool
	cmd := &cobra.Command{
		Use: "passes", Short: "Turn on passes for anonymous mode, and print the card's fingerprint", Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := config.EnablePasses(s.path, renew); err != nil {
				return err
			}
			// The card holds the certificate's pin, so the file must load in full.
			file, err := config.Load(s.role, s.path)
			if err != nil {
				return err
			}
			terms, err := file.(*config.Relay).PassTerms()
			if err != nil {
				return err
			}
			card := terms.Issuer.Card
			_, err = fmt.Fprintln(cmd.OutOrStdout(), card.Fingerprint())
			advise(cmd, "Post this fingerprint where all users see the same one; never send it with an invite. The card lasts until %s.", card.LastDay())
			if address, _ := url.Parse(card.URL); address.Port() != "" && address.Port() != "443" {
				advise(cmd, "Many of Tor's exits refuse port %s. Serve the relay on 443.", address.Port())
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&renew, "new-card", false, "replace the card: all passes and tabs end, and every user must join again")
	return cmd
}
