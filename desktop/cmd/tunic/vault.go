package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"tunic/desktop/profile"
	"tunic/desktop/vault"
)

func forgetCommand() *cobra.Command {
	return &cobra.Command{
		Use: "forget", Short: "Empty the vault, which keeps each conversation's labels and hidden values", Args: takes(0),
		RunE: withStore(func(cmd *cobra.Command, store *profile.Store, _ []string) error {
			if err := vault.Forget(store.Dir); err != nil {
				return err
			}
			say(cmd, "The vault is empty. A conversation that you resume now has only the detectors to protect it.")
			return nil
		}),
	}
}

func embeddingKeyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "embedding-key", Short: "Print the key behind the stand-ins in embeddings, for " + profile.EnvEmbeddingKey + " on another computer", Args: takes(0),
		RunE: withStore(func(cmd *cobra.Command, store *profile.Store, _ []string) error {
			key, err := store.EmbeddingKey(cmd.Context())
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), key)
			}
			return err
		}),
	}
}
