package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"tunic/core/base/heap"
	"tunic/core/privacy"
	"tunic/desktop/control"
	"tunic/desktop/demo"
	"tunic/desktop/ipc"
	"tunic/desktop/profile"
	"tunic/desktop/trace"
)

const listenHelp = "loopback `ADDR` to listen on (default: the settings' port, 127.0.0.1:8788)"

const strictHelp = "also hide organisations, places, dates and public figures"

// actionFlag is a flag that takes a privacy.Action.
type actionFlag struct{ *privacy.Action }

func (f actionFlag) String() string { return string(*f.Action) }
func (actionFlag) Type() string     { return "ACTION" }

func (f actionFlag) Set(text string) error {
	if *f.Action = privacy.Action(strings.ToLower(text)); !slices.Contains(privacy.Actions(), *f.Action) {
		return errors.New("it is not redact, block, alert or off")
	}
	return nil
}

const secretsHelp = "ask, allow or withhold, when the model puts a secret into a command or another tool's call"

// secretsFlag is a flag that takes a privacy.SecretsInCalls.
type secretsFlag struct{ *privacy.SecretsInCalls }

func (f secretsFlag) String() string { return string(*f.SecretsInCalls) }
func (secretsFlag) Type() string     { return "CHOICE" }

func (f secretsFlag) Set(text string) error {
	if *f.SecretsInCalls = privacy.SecretsInCalls(strings.ToLower(text)); !slices.Contains(privacy.SecretsChoices(), *f.SecretsInCalls) {
		return errors.New("it is not ask, allow or withhold")
	}
	return nil
}

func serveCommand() *cobra.Command {
	var options control.Options
	cmd := &cobra.Command{
		Use: "serve", Short: "Run the sidecar", Args: takes(0),
		Long: `Run the sidecar with the active profile, until it is interrupted.

With no keychain, set TUNIC_INVITE and TUNIC_EXIT_KEY (or, for direct mode,
TUNIC_PROVIDER_URL and TUNIC_PROVIDER_KEY), and TUNIC_API_KEY for the local key.`,
		RunE: withStore(func(cmd *cobra.Command, store *profile.Store, _ []string) error {
			options.Store = store
			// Tools must not lose their sidecar because whatever read its messages has gone.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			go heap.Pace()
			return serve(cmd, options, func(ctx context.Context, c *control.Controller) {
				say(cmd, "The API key is what `tunic key` prints. `tunic trace` shows each request.")
				<-ctx.Done()
			})
		}),
	}
	cmd.Flags().StringVar(&options.Listen, "listen", "", listenHelp)
	cmd.Flags().Var(actionFlag{&options.Input}, "input", "redact, block, alert or off, for every value in a request")
	cmd.Flags().Var(actionFlag{&options.Output}, "output", "the same for every value in an answer")
	cmd.Flags().BoolVar(&options.Strict, "strict", false, strictHelp)
	cmd.Flags().Var(secretsFlag{&options.SecretsInCalls}, "secrets-in-calls", secretsHelp)
	return cmd
}

func demoCommand() *cobra.Command {
	options := control.Options{Demo: true}
	var servers demo.Options
	var quiet bool
	cmd := &cobra.Command{
		Use: "demo", Short: "Run sidecar, relay, exit and a mock provider, and print each trace", Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			options.Store, _ = profile.Default() // the demo does without a home folder
			servers.ProviderKey = strings.TrimSpace(os.Getenv(profile.EnvProviderKey))
			if servers.ProviderURL != "" {
				if err := profile.Permit(profile.Profile{Provider: servers.ProviderURL}); err != nil {
					return err
				}
			}
			options.OpenDemo = servers.Open
			return serve(cmd, options, func(ctx context.Context, c *control.Controller) {
				model := demo.Model
				if servers.ProviderURL != "" {
					model = "MODEL"
				}
				say(cmd, "The API key is "+demo.Key+". Try:", "", fmt.Sprintf(
					`  curl %s/chat/completions -H "Authorization: Bearer %s" -H "Content-Type: application/json" \
    -d '{"model":"%s","messages":[{"role":"user","content":"Write to ada@example.org"}]}'`, c.State().BaseURL, demo.Key, model), "")
				if quiet {
					<-ctx.Done()
					return
				}
				_ = c.Traces().Follow(ctx, false, func(t trace.Trace) error {
					if t.State != trace.Running {
						printTrace(cmd.OutOrStdout(), t.View(trace.NewText), trace.NewText)
					}
					return nil
				})
			})
		},
	}
	cmd.Flags().StringVar(&options.Listen, "listen", "", listenHelp)
	cmd.Flags().StringVar(&servers.ProviderURL, "provider", "",
		"base `URL` of a provider to use in place of the mock; its key is "+profile.EnvProviderKey)
	cmd.Flags().BoolVar(&quiet, "quiet", false, "print no traces")
	return cmd
}

// serve runs a sidecar for as long as during takes.
func serve(cmd *cobra.Command, options control.Options, during func(context.Context, *control.Controller)) error {
	ctx, stop := untilInterrupted(cmd)
	defer stop()
	options.AskApp = ipc.AskApp(options.Store)
	c := control.New(options)
	defer c.Close()
	defer ipc.Serve(c, cmd.CommandPath())()
	if err := start(ctx, cmd, c); err != nil {
		return err
	}
	state := c.State()
	say(cmd, state.Words(), "Listening on "+state.BaseURL+" (for Anthropic's tools, "+state.Origin+")")
	if state.LockedBy != "" {
		say(cmd, state.LockedBy+" sets a floor that settings and flags cannot lower. `tunic settings` shows it.")
	}
	sayProblem(cmd, state.Notice)
	changed, stopWatching := c.Watch()
	defer stopWatching()
	go reportChanges(cmd, c, state, changed)
	during(ctx, c)
	return nil
}

// start starts c, and explains the silence if that takes long.
func start(ctx context.Context, cmd *cobra.Command, c *control.Controller) error {
	defer time.AfterFunc(3*time.Second, func() { say(cmd, "Waiting for the keychain; it may be asking for its password.") }).Stop()
	return c.Start(ctx)
}

func reportChanges(cmd *cobra.Command, c *control.Controller, told control.State, changed <-chan struct{}) {
	for range changed {
		time.Sleep(100 * time.Millisecond) // every request is a change
		state := c.State()
		if state.Status == control.Busy || state.Status == control.Starting {
			state.Status, state.Problem, state.Mode, state.Peer = told.Status, told.Problem, told.Mode, told.Peer
		}
		if state.Words() != told.Words() {
			say(cmd, strings.TrimSpace(state.Words()+"\n"+state.Problem.Remedy))
		}
		if state.Address != told.Address {
			say(cmd, "Listening on "+state.BaseURL)
		}
		if state.Notice != told.Notice {
			sayProblem(cmd, state.Notice)
		}
		told = state
	}
}

func sayProblem(cmd *cobra.Command, problem control.Problem) {
	if problem.Text != "" {
		complain(cmd.ErrOrStderr(), problem.Text, problem.Remedy)
	}
}
