package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"tunic/desktop/ipc"
	"tunic/desktop/profile"
	"tunic/desktop/sidecar"
	"tunic/desktop/trace"
)

func traceCommand() *cobra.Command {
	var address string
	var once, full, brief, asJSON bool
	var export uint64
	cmd := &cobra.Command{
		Use: "trace", Short: "Show what happens to each request", Args: takes(0),
		Long: `Print the traces that the running sidecars hold, and then each new one as its
request ends. Secrets are covered; other personal data is shown as you wrote it.`,
		RunE: withStore(func(cmd *cobra.Command, store *profile.Store, _ []string) error {
			ctx, stop := untilInterrupted(cmd)
			defer stop()
			out := cmd.OutOrStdout()
			running := slices.DeleteFunc(sidecars(ctx, store, address), func(r *ipc.Client) bool { return r.State.Address == "" })
			if len(running) == 0 {
				return errNotRunning
			}
			if cmd.Flags().Changed("export") {
				exported, err := running[0].Export(ctx, trace.ID(export))
				if err == nil {
					fmt.Fprintf(out, "%s\n", escapeInvisible(exported))
				}
				return err
			}
			feed := sidecar.Feed{Text: trace.NewText, Once: once}
			if full {
				feed.Text = trace.FullText
			} else if brief {
				feed.Text = trace.NoText
			}
			var printing sync.Mutex
			var followers errgroup.Group
			for _, remote := range running {
				say(cmd, fmt.Sprintf("Traces of %s on %s", remote.Program, remote.State.Address))
				followers.Go(func() error {
					return feed.Follow(ctx, remote.State.Address, remote.ControlKey, func(v trace.View) {
						printing.Lock()
						defer printing.Unlock()
						switch {
						case v.State == trace.Running && !once:
						case asJSON:
							line, _ := json.Marshal(v) // it has just come from JSON
							fmt.Fprintf(out, "%s\n", escapeInvisible(line))
						default:
							printTrace(out, v, feed.Text)
						}
					})
				})
			}
			return followers.Wait()
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&once, "once", false, "end after the traces so far")
	flags.BoolVar(&full, "full", false, "print the whole conversation, not the start of its newest turn")
	flags.BoolVar(&brief, "brief", false, "print one line for each request, and no text")
	flags.BoolVar(&asJSON, "json", false, "print one JSON object for each request")
	flags.Uint64Var(&export, "export", 0, "print trace `N` as JSON without its original values")
	flags.StringVar(&address, "listen", "", pickHelp)
	cmd.MarkFlagsMutuallyExclusive("full", "brief")
	return cmd
}

// escapeInvisible escapes the control characters that encoding/json leaves bare.
func escapeInvisible(encoded []byte) []byte {
	return invisible.ReplaceAllFunc(encoded, func(char []byte) []byte {
		r, _ := utf8.DecodeRune(char)
		return fmt.Appendf(nil, `\u%04x`, r)
	})
}

var invisible = regexp.MustCompile(`[\x7f-\x9f\x{61c}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)
