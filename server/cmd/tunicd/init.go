package main

import (
	"io"

	"github.com/spf13/cobra"

	"tunic/core/base/conf"
	"tunic/core/oblivious/invite"
	"tunic/server/config"
)

func (s *server) initCommand() *cobra.Command {
	var setup config.Setup
	cmd := &cobra.Command{
		Use: "init", Short: "Write a new configuration, and a certificate if TLS needs one", Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if setup.Exit, err = linkText(cmd, setup.Exit); err != nil {
				return err
			}
			file, err := config.Init(s.role, s.path, setup)
			if err == nil {
				s.adviseAfterInit(cmd, setup, file)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&setup.Listen, "listen", s.role.DefaultListen(), "the `address` to listen on")
	flags.StringVar(&setup.URL, "url", "", "the `URL` at which callers reach this server (default: from --listen)")
	if s.role == config.RoleRelay {
		flags.StringVar(&setup.Exit, "exit", "", "the `link` from the exit's operator, or - to read it from standard input")
		cobra.CheckErr(cmd.MarkFlagRequired("exit"))
	} else {
		flags.StringVar(&setup.Provider, "provider", "", "the provider's base `URL`, which ends in /v1")
		flags.StringVar(&setup.ProviderKeyEnv, "provider-key-env", "", "the environment `variable` that holds the provider's key")
		flags.BoolVar(&setup.AllowPlainHTTP, "allow-plain-http", false, "allow an http:// provider off loopback, on a network that you trust")
		cobra.CheckErr(cmd.MarkFlagRequired("provider"))
	}
	flags.StringVar(&setup.Redis, "redis", "", "the `URL` of a Redis or Valkey that several instances share")
	flags.StringVar(&setup.Metrics, "metrics", "", "the `address` to serve Prometheus metrics on")
	flags.StringVar(&setup.TLSCert, "tls-cert", "", "a certificate `file` to use in place of a self-signed one")
	flags.StringVar(&setup.TLSKey, "tls-key", "", "the `file` with that certificate's key")
	flags.BoolVar(&setup.BehindProxy, "behind-proxy", false, "a proxy in front ends TLS")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	if s.role == config.RoleExit {
		flags.BoolVar(&setup.BehindNAT, "behind-nat", false, "listen nowhere, and dial the relays instead")
		cmd.MarkFlagsMutuallyExclusive("behind-nat", "listen")
		cmd.MarkFlagsMutuallyExclusive("behind-nat", "url")
	}
	return cmd
}

func (s *server) adviseAfterInit(cmd *cobra.Command, setup config.Setup, file config.File) {
	advise(cmd, "Wrote %s.", s.path)
	if common := file.Common(); common.TLS.Cert != "" && setup.TLSCert == "" {
		trust := "Links carry its pin, so it needs no authority."
		if s.role == config.RoleGateway {
			trust = "Applications must trust that file, as with `curl --cacert`."
		}
		advise(cmd, "Wrote the self-signed certificate %s. %s", common.Resolve(common.TLS.Cert), trust)
	}
	if s.role != config.RoleRelay && setup.ProviderKeyEnv == "" {
		advise(cmd, "If the provider needs a key, set api_key in %s.", s.path)
	}
	advise(cmd, "Next:\n  %s NAME\n  %s", s.commandLine("invite"), s.commandLine("run"))
	if relay, ok := file.(*config.Relay); ok {
		if _, err := relay.DialLink(); err == nil {
			advise(cmd, "This exit dials the relay. Send its operator the link from:\n  %s", s.commandLine("dial"))
		}
	}
}

// linkText returns argument, or standard input if that is "-".
func linkText(cmd *cobra.Command, argument string) (string, error) {
	if argument != "-" {
		return argument, nil
	}
	text, err := io.ReadAll(io.LimitReader(conf.Text(cmd.InOrStdin()), invite.MaxLink+1))
	return string(text), err
}
