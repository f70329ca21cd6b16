package main

import (
	"net/url"

	"github.com/spf13/cobra"

	"tunic/desktop/profile"
)

func proxyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "proxy URL|off", Short: "Set the proxy; with NAME@ in the URL, ask for its password and keep that in the keychain", Args: takes(1),
		RunE: withStore(func(cmd *cobra.Command, store *profile.Store, args []string) (err error) {
			address, password := args[0], ""
			if address == "off" {
				address = ""
			} else if parsed, invalid := url.Parse(address); invalid == nil && parsed.User != nil {
				if password, _ = parsed.User.Password(); password == "" {
					password, err = readSecret(cmd, "The proxy's password: ")
				}
				parsed.User = url.User(parsed.User.Username())
				address = parsed.String()
			}
			if err != nil {
				return err
			}
			return store.SetProxy(cmd.Context(), address, password)
		}),
	}
}
