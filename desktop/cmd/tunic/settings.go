package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"tunic/desktop/profile"
)

func settingsCommand() *cobra.Command {
	var pathOnly bool
	cmd := &cobra.Command{
		Use: "settings", Short: "Check the settings file, and print the settings as they are understood", Args: takes(0),
		RunE: withStore(func(cmd *cobra.Command, store *profile.Store, _ []string) error {
			if pathOnly {
				if err := store.Create(); err != nil {
					return err
				}
				fmt.Fprintln(cmd.OutOrStdout(), store.Path())
				return nil
			}
			settings, err := store.Load()
			if err != nil {
				return err
			}
			text, err := settings.YAML()
			fmt.Fprint(cmd.OutOrStdout(), string(text))
			return err
		}),
	}
	cmd.Flags().BoolVar(&pathOnly, "path", false, "print the file's path, and write the defaults there if it is missing")
	return cmd
}
