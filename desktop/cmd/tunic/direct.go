package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tunic/core/base/fault"
	"tunic/core/dialect"
	"tunic/desktop/profile"
	"tunic/desktop/trace"
)

// directFlags are those of `tunic direct`.
type directFlags struct {
	name, kind             string
	noKey, ownLogin, add   bool
	models                 []string
	headers, secretHeaders []string
}

func directCommand() *cobra.Command {
	var f directFlags
	cmd := &cobra.Command{
		Use: "direct URL", Short: "Store a provider and your key for it as a profile, and switch to it", Args: takes(1),
		Long: `Store a provider's base URL and your key for it as a profile, and switch to it.
Requests are redacted but take no relay, so the provider knows who you are.

The key is read from standard input, and goes to the keychain. The value of each
--secret-header follows it, on a line of its own.`,
		Example: `  tunic direct https://api.openai.com/v1
  tunic direct https://api.anthropic.com/v1 --add
  tunic direct http://127.0.0.1:11434/v1 --no-key --add --model 'llama*'
  tunic direct https://api.anthropic.com/v1 --own-login`,
		RunE: withStore(func(cmd *cobra.Command, store *profile.Store, args []string) error {
			return f.store(cmd, store, args[0])
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&f.name, "name", "", "the profile's `NAME` (default: the provider's host, or with --add the active profile)")
	flags.StringVar(&f.kind, "kind", "", "the `KIND` of API that it serves: openai, anthropic or gemini (default: all)")
	flags.BoolVar(&f.noKey, "no-key", false, "the provider needs no key")
	flags.BoolVar(&f.ownLogin, "own-login", false, "store no key, and pass each tool's own login on to this provider")
	flags.BoolVar(&f.add, "add", false, "add the provider to a direct profile, beside those that it has")
	flags.StringSliceVar(&f.models, "model", nil, "send it only these `MODELS`, in which * stands for any text")
	flags.StringArrayVar(&f.headers, "header", nil, "send `'NAME: VALUE'` with every request; it is kept in the settings file")
	flags.StringArrayVar(&f.secretHeaders, "secret-header", nil, "send the header `NAME`, with a value that is kept in the keychain")
	cmd.MarkFlagsMutuallyExclusive("no-key", "own-login")
	return cmd
}

func (f directFlags) store(cmd *cobra.Command, store *profile.Store, baseURL string) error {
	provider, err := f.provider(baseURL)
	if err != nil {
		return err
	}
	save := store.Add
	if f.add {
		settings, err := store.Load()
		if err != nil {
			return err
		}
		save, f.name = store.AddProvider, cmp.Or(f.name, settings.Active)
	}
	// Find fault with the rest before asking for a key.
	connection, err := profile.DirectTo(f.name, provider, profile.ProviderSecrets{})
	if err == nil {
		err = profile.Permit(connection.Profile)
	}
	if err != nil {
		return err
	}
	secrets, err := f.readSecrets(cmd)
	if err != nil {
		return err
	}
	if connection, err = profile.DirectTo(f.name, provider, secrets); err != nil {
		return err
	}
	if err := save(cmd.Context(), connection); err != nil {
		return err
	}
	if f.ownLogin {
		say(cmd, "Each tool's own login will pass through Tunic to "+connection.Peer()+". Whether a subscription may be used so is for its vendor's terms to say: see docs/direct.md.")
	}
	return announce(cmd, store, connection)
}

func (f directFlags) provider(baseURL string) (profile.Provider, error) {
	p := profile.Provider{BaseURL: baseURL, API: dialect.Kind(strings.ToLower(f.kind)), Models: f.models, OwnLogin: f.ownLogin}
	for _, header := range f.headers {
		name, value, ok := strings.Cut(header, ":")
		if name = strings.TrimSpace(name); !ok || p.Headers[name] != "" {
			return p, errors.New("--header takes 'NAME: VALUE', and each name once")
		}
		if p.Headers == nil {
			p.Headers = map[string]string{}
		}
		p.Headers[name] = strings.TrimSpace(value)
	}
	return p, nil
}

// readSecrets asks for each in turn at a terminal, and else reads one a line.
func (f directFlags) readSecrets(cmd *cobra.Command) (secrets profile.ProviderSecrets, err error) {
	var prompts, values []string
	needsKey := !f.noKey && !f.ownLogin
	if needsKey {
		prompts = append(prompts, "The provider's API key: ")
	}
	for _, name := range f.secretHeaders {
		prompts = append(prompts, trace.Line(name)+": ")
	}
	for _, prompt := range prompts {
		text, err := readSecret(cmd, prompt)
		if err != nil {
			return secrets, err
		}
		for line := range strings.Lines(text) {
			values = append(values, strings.TrimSpace(line))
		}
		if !term.IsTerminal(int(os.Stdin.Fd())) {
			break // that was all of the input
		}
	}
	switch {
	case needsKey && len(values) == 0:
		return secrets, fault.WithRemedy(errors.New("standard input held no key"), "If the provider needs none, add --no-key.")
	case len(values) != len(prompts):
		return secrets, fmt.Errorf("standard input held %d line(s), and not %d: the key, then each secret header", len(values), len(prompts))
	case needsKey:
		secrets.Key, values = values[0], values[1:]
	}
	secrets.Headers = map[string]string{}
	for i, name := range f.secretHeaders {
		secrets.Headers[name] = values[i]
	}
	return secrets, nil
}
