package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tunic/core/base/fault"
	"tunic/desktop/control"
	"tunic/desktop/doctor"
	"tunic/desktop/ipc"
	"tunic/desktop/profile"
	"tunic/desktop/tally"
	"tunic/desktop/trace"
)

const pickHelp = "the `ADDR` of the sidecar that is meant, if several run"

var errNotRunning = fault.WithRemedy(errors.New("no sidecar is running"), "Start the app, `tunic serve` or `tunic demo`.")

// sidecars returns the running sidecars, or the one at address, the likeliest first.
func sidecars(ctx context.Context, store *profile.Store, address string) []*ipc.Client {
	address = strings.Replace(address, "localhost:", "127.0.0.1:", 1)
	return slices.DeleteFunc(ipc.Running(ctx, store), func(r *ipc.Client) bool {
		return address != "" && r.State.Address != address
	})
}

// shared returns the sidecar that tools should use, or nil.
func shared(running []*ipc.Client) *ipc.Client {
	if len(running) == 0 || running[0].OneTool || running[0].State.Address == "" {
		return nil
	}
	return running[0]
}

type statusReport struct {
	Sidecars []ipc.Info
	Today    tally.Totals
}

func statusCommand() *cobra.Command {
	var address string
	var asJSON bool
	cmd := &cobra.Command{
		Use: "status", Short: "Show the running sidecars and today's totals", Args: takes(0),
		Long: "Show the running sidecars and today's totals. The exit status is 0 only if one is ready for requests.",
		RunE: withStore(func(cmd *cobra.Command, store *profile.Store, _ []string) (err error) {
			report := statusReport{Sidecars: []ipc.Info{}}
			for _, remote := range sidecars(cmd.Context(), store, address) {
				remote.ControlKey, remote.State.Key, remote.ProfileDigest = "", "", "" // this output gets pasted into bug reports
				report.Sidecars = append(report.Sidecars, remote.Info)
			}
			if report.Today, err = tally.Open(store.LogDir()).Today(); err != nil {
				complain(cmd.ErrOrStderr(), err.Error(), "")
			}
			if !asJSON {
				report.print(cmd.OutOrStdout())
			} else if err := json.NewEncoder(cmd.OutOrStdout()).Encode(report); err != nil {
				return err
			}
			for _, info := range report.Sidecars {
				if info.State.Status == control.Ready || info.State.Status == control.Busy {
					return nil
				}
			}
			if len(report.Sidecars) == 0 {
				return errNotRunning
			}
			return exitStatus(1)
		}),
	}
	cmd.Flags().StringVar(&address, "listen", "", pickHelp)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

func (r statusReport) print(w io.Writer) {
	for _, info := range r.Sidecars {
		s := info.State
		fmt.Fprintln(w, trace.Line(s.Words()))
		row(w, "remedy", s.Problem.Remedy)
		row(w, "program", fmt.Sprintf("%s, process %d", info.Program, info.PID))
		row(w, "profile", s.Profile)
		passes, crowd := s.PassLines()
		row(w, "passes", passes)
		row(w, "crowd", crowd)
		row(w, "locked by", s.LockedBy)
		row(w, "base URL", s.BaseURL)
		row(w, "tool calls", strings.Join(info.Calls, "\n"))
		row(w, "notice", s.Notice.Text+"\n"+s.Notice.Remedy)
	}
	fmt.Fprintln(w, "Today")
	row(w, "requests", fmt.Sprintf("%d (%d refused, %d failed)", r.Today.Requests, r.Today.Refused, r.Today.Failed))
	row(w, "hidden", trace.Describe(r.Today.Hidden))
	row(w, "not hidden", trace.Describe(r.Today.Passed))
	row(w, "blocked", trace.Describe(r.Today.Blocked))
	row(w, "checks", strings.Join(trace.DescribeChecks(r.Today.Checks), ", "))
}

func pauseCommand(pause bool) *cobra.Command {
	cmd := &cobra.Command{
		Use: "resume", Short: "Take requests again", Args: takes(0),
		RunE: withStore(func(cmd *cobra.Command, store *profile.Store, _ []string) error {
			running := ipc.Running(cmd.Context(), store)
			if len(running) == 0 {
				say(cmd, "No sidecar is running; this holds for the next one that starts.")
				return store.SetPaused(pause)
			}
			var failures []error
			for _, remote := range running {
				failures = append(failures, remote.Pause(cmd.Context(), pause))
				say(cmd, remote.Program+": "+remote.State.Words())
			}
			return errors.Join(failures...)
		}),
	}
	if pause {
		cmd.Use, cmd.Short = "pause", "Refuse all requests until `tunic resume`"
	}
	return cmd
}

func keyCommand() *cobra.Command {
	var address string
	var renew bool
	cmd := &cobra.Command{
		Use: "key", Short: "Print the local API key, which tools present to the sidecar", Args: takes(0),
		RunE: withStore(func(cmd *cobra.Command, store *profile.Store, _ []string) (err error) {
			var key string
			switch remote := shared(sidecars(cmd.Context(), store, address)); {
			case renew:
				if key, err = store.NewLocalKey(cmd.Context()); err == nil {
					say(cmd, "The old key no longer works. Give this one to your tools.")
					err = tellSidecars(cmd, store)
				}
			case remote != nil && remote.State.Key != "":
				if key = remote.State.Key; remote.State.Mode == trace.Demo {
					say(cmd, "This is the key of the running demo.")
				}
			default:
				key, err = store.LocalKey(cmd.Context())
			}
			if key != "" {
				fmt.Fprintln(cmd.OutOrStdout(), key)
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&address, "listen", "", pickHelp)
	cmd.Flags().BoolVar(&renew, "new", false, "replace the key first")
	return cmd
}

func doctorCommand() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check keychain, port, relay, exit key, clock and provider", Args: takes(0),
		Long: "Check each thing that a request depends on, and say how to mend it. No prompt is sent.",
		RunE: withStore(func(cmd *cobra.Command, store *profile.Store, _ []string) error {
			show := func(check doctor.Check) {
				out := cmd.OutOrStdout()
				fmt.Fprintln(out, strings.TrimSpace(fmt.Sprintf("%-8s %-9s %s", check.Result, check.Name, check.Detail)))
				if check.Remedy != "" {
					fmt.Fprintf(out, "%19s%s\n", "", trace.Line(check.Remedy))
				}
			}
			var checks []doctor.Check
			// A running sidecar may have another environment than this shell, or be a demo.
			if remote := shared(sidecars(cmd.Context(), store, address)); remote != nil && serves(remote) {
				var err error
				if checks, err = remote.Check(cmd.Context()); err != nil {
					return err
				}
				say(cmd, "Checked by "+remote.Program+", which is running.")
				for _, check := range checks {
					show(check)
				}
			} else {
				subject := doctor.Subject{Store: store, Listen: address}
				if remote != nil {
					subject.Listening = []string{remote.State.Address}
				}
				checks = doctor.Run(cmd.Context(), subject, show)
			}
			if !doctor.Healthy(checks) {
				return exitStatus(1)
			}
			return nil
		}),
	}
	cmd.Flags().StringVar(&address, "listen", "", "the `ADDR` to check (default: the running sidecar's, or the settings')")
	return cmd
}

// serves reports whether a sidecar goes the way that this shell asks for. A
// relay named in the environment must not give way to a direct sidecar.
func serves(remote *ipc.Client) bool {
	chosen, err := profile.Defaults().Chosen()
	if errors.Is(err, profile.ErrNoProfile) { // the environment asks for nothing
		return true
	}
	return err == nil && chosen.Digest() == remote.ProfileDigest
}
