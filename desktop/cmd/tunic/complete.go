package main

import (
	"github.com/spf13/cobra"

	"tunic/desktop/profile"
)

// completeFlags has a shell offer the values that a flag takes, in place of files.
func completeFlags(root *cobra.Command) {
	oneOf := func(values ...string) cobra.CompletionFunc {
		return cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
	}
	actions := oneOf("redact", "block", "alert", "off")
	for flag, complete := range map[string]cobra.CompletionFunc{
		"profile": completeProfile, "input": actions, "output": actions,
		"secrets-in-calls": oneOf("ask", "allow", "withhold"), "kind": oneOf("openai", "anthropic", "gemini"),
	} {
		for _, cmd := range root.Commands() {
			_ = cmd.RegisterFlagCompletionFunc(flag, complete) // it fails for a command without that flag
		}
	}
}

func completeProfile(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	store, err := profile.Default()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	settings, err := store.Load()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var names []string
	for _, p := range settings.Profiles {
		names = append(names, p.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
