package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"tunic/desktop/profile"
	"tunic/desktop/trace"
)

func settingsCommand() *cobra.Command {
	var pathOnly bool
	cmd := &cobra.Command{
		Use: "settings", Short: "Check the settings file, and print the settings that are in force", Args: takes(0),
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
			floor, err := profile.LoadFloor()
			if err != nil {
				return err
			}
			printLocks(cmd.OutOrStdout(), floor)
			settings.Policy = floor.Raise(settings.Policy)
			text, err := store.YAML(settings)
			fmt.Fprint(cmd.OutOrStdout(), string(text))
			return err
		}),
	}
	cmd.Flags().BoolVar(&pathOnly, "path", false, "print the file's path, and write the defaults there if it is missing")
	return cmd
}

// printLocks writes comments, so that the output stays YAML.
func printLocks(w io.Writer, floor profile.Floor) {
	if floor.IsSet() {
		fmt.Fprintf(w, "# Locked by %s:\n", profile.FloorPath)
	}
	for _, lock := range floor.Locks() {
		fmt.Fprintf(w, "#   %s: %s\n", lock.Key, trace.Line(lock.Rule))
	}
}
